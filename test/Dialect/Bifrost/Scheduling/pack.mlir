// RUN: ir3-opt %s --split-input-file --bifrost-pack | FileCheck %s

// Five sources share three ports, and one result of four is written.
// CHECK-LABEL: module @passthroughs
// CHECK:       bifrost.clause
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  %[[A:.+]] = bifrost.IMUL.i32({{.*}}) on fma -> t
// CHECK-NEXT:  %[[B:.+]] = bifrost.FMAX.f32({{.*}}) on add -> t
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  %[[C:.+]] = bifrost.FMA.f32(t0 %[[A]]:t, t1 %[[B]]:t, %{{.+}}:r2) on fma -> t
// CHECK-NEXT:  bifrost.FMIN.f32(t %[[C]]:t, %{{.+}}:r0) on add -> r0
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.STORE.i32
module @passthroughs {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %y = bifrost.preload r1 -> r1
    %z = bifrost.preload r2 -> r2
    %a = bifrost.IMUL.i32(%x:r0, %y:r1) -> r3
    %b = bifrost.FMAX.f32(%y:r1, %z:r2) -> r4
    %c = bifrost.FMA.f32(%a:r3, %b:r4, %z:r2) -> r3
    %d = bifrost.FMIN.f32(%c:r3, %x:r0) -> r0
    bifrost.STORE.i32(%y:r1, %z:r2) staging [%d:r0]
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @too_many_ports
// CHECK:       bifrost.FMA.f32
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.FMAX.f32
module @too_many_ports {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %y = bifrost.preload r1 -> r1
    %z = bifrost.preload r2 -> r2
    %w = bifrost.preload r3 -> r3
    %a = bifrost.FMA.f32(%x:r0, %y:r1, %z:r2) -> r0
    %b = bifrost.FMAX.f32(%a:r0, %w:r3) -> r0
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @two_uniform_pairs
// CHECK:       bifrost.IMUL.i32
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.FMAX.f32
module @two_uniform_pairs {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %u = bifrost.uniform u0.w1
    %v = bifrost.uniform u1.w0
    %a = bifrost.IMUL.i32(%x:r0, %u) -> r0
    %b = bifrost.FMAX.f32(%a:r0, %v) -> r0
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @four_registers
// CHECK:       bifrost.tuple
// CHECK-NEXT:  %[[COPY:.+]] = bifrost.MOV.i32(%{{.+}}:r0) on fma -> t
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.CSEL.s32(t0 %[[COPY]]:t,
module @four_registers {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %y = bifrost.preload r1 -> r1
    %z = bifrost.preload r2 -> r2
    %w = bifrost.preload r3 -> r3
    %a = bifrost.CSEL.s32(%x:r0, %y:r1, %z:r2, %w:r3) <gt> -> r0
    bifrost.exit
  }
}

// -----

// A table lookup cannot read `t`, and CLPER no passthrough at all.
// CHECK-LABEL: module @limits_of_passthroughs
// CHECK:       bifrost.IMUL.i32
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.FRCP.f32(t0 {{.*}}) on add -> r0
// CHECK-NEXT:  bifrost.clause
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.CLPER.i32(%
module @limits_of_passthroughs {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %one = bifrost.imm 1
    %a = bifrost.IMUL.i32(%x:r0, %x:r0) -> r0
    %b = bifrost.FRCP.f32(%a:r0) -> r0
    %c = bifrost.CLPER.i32(%b:r0, %one) <subgroup4> -> r0
    bifrost.exit
  }
}

// -----

// The last tuple may write one register.
// CHECK-LABEL: module @pair_needs_a_tuple_after_it
// CHECK:       bifrost.CUBEFACE1({{.*}}) -> r0, r1
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.goto
module @pair_needs_a_tuple_after_it {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %v:2 = bifrost.CUBEFACE1(%x:r0, %x:r0, %x:r0) -> r0, r1
    bifrost.goto ^next(%v#0:r0, %v#1:r1)
  ^next(%a: !bifrost.r0, %b: !bifrost.r1):
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @staging_ends_the_clause
// CHECK:       bifrost.STORE.i32
// CHECK-NEXT:  bifrost.clause
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.MOV.i32
module @staging_ends_the_clause {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %y = bifrost.preload r1 -> r1
    bifrost.STORE.i32(%y:r1, %y:r1) staging [%x:r0]
    %a = bifrost.MOV.i32(%y:r1) -> r0
    bifrost.goto ^next(%a:r0)
  ^next(%b: !bifrost.r0):
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @flush
// CHECK:       bifrost.clause <ftz>
// CHECK:       bifrost.V2F32_TO_V2F16
// CHECK:       bifrost.clause{{$}}
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.FADD.f32
module @flush {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    %a = bifrost.V2F32_TO_V2F16(%x:r0, %x:r0) <ftz> -> r0
    %b = bifrost.FADD.f32(%a:r0, %a:r0) -> r0
    bifrost.exit
  }
}

// -----

// A comparison shares the branch's tuple, and the other lanes need a clause.
// CHECK-LABEL: module @loop_at_the_end
// CHECK:       %[[C:.+]] = bifrost.FCMP.f32({{.*}}) {{.*}} on fma -> t
// CHECK-NEXT:  bifrost.branch BRANCHZ.i16(h0 t %[[C]]:t)
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:  bifrost.clause
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.exit
module @loop_at_the_end {
  bifrost.shader linear main {
    %x = bifrost.preload r0 -> r0
    bifrost.goto ^loop
  ^loop:
    %v = bifrost.LOAD.i32(%x:r0, %x:r0) -> r1
    %c = bifrost.FCMP.f32(%v:r1, %x:r0) <gt, m1> -> r1
    bifrost.branch BRANCHZ.i16(h0 %c:r1) <eq> ^loop, ^end
  ^end:
    bifrost.exit
  }
}

// -----

// Seven tuples with a constant each are too many for one clause.
// CHECK-LABEL:   module @constants_end_the_clause
// CHECK:         bifrost.clause
// CHECK-COUNT-5: bifrost.FMA.f32
// CHECK:         bifrost.clause
// CHECK:         bifrost.FMA.f32
module @constants_end_the_clause {
  bifrost.shader linear main {
    %v0 = bifrost.preload r0 -> r0
    %a0 = bifrost.imm 1.25
    %b0 = bifrost.imm 1.75
    %v1 = bifrost.FMA.f32(%v0:r0, %a0, %b0) -> r0
    %a1 = bifrost.imm 2.25
    %b1 = bifrost.imm 2.75
    %v2 = bifrost.FMA.f32(%v1:r0, %a1, %b1) -> r0
    %a2 = bifrost.imm 3.25
    %b2 = bifrost.imm 3.75
    %v3 = bifrost.FMA.f32(%v2:r0, %a2, %b2) -> r0
    %a3 = bifrost.imm 4.25
    %b3 = bifrost.imm 4.75
    %v4 = bifrost.FMA.f32(%v3:r0, %a3, %b3) -> r0
    %a4 = bifrost.imm 5.25
    %b4 = bifrost.imm 5.75
    %v5 = bifrost.FMA.f32(%v4:r0, %a4, %b4) -> r0
    %a5 = bifrost.imm 6.25
    %b5 = bifrost.imm 6.75
    %v6 = bifrost.FMA.f32(%v5:r0, %a5, %b5) -> r0
    %a6 = bifrost.imm 7.25
    %b6 = bifrost.imm 7.75
    %v7 = bifrost.FMA.f32(%v6:r0, %a6, %b6) -> r0
    bifrost.exit
  }
}
