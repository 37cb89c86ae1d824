// RUN: ir3-opt %s --split-input-file --bifrost-materialize | FileCheck %s

// CHECK-LABEL: module @all_fit
// CHECK:       bifrost.shader materialized
// CHECK-NOT:   bifrost.MOV
module @all_fit {
  bifrost.shader selected main {
    %x = bifrost.preload r60 -> reg
    %u0 = bifrost.uniform u4.w0
    %u1 = bifrost.uniform u4.w1
    %zero = bifrost.imm 0
    %one = bifrost.imm 1
    %two = bifrost.imm 2
    %any = bifrost.undef -> reg
    // The FMA unit's zero is free.
    %a = bifrost.FMA.f32(%u0, %u1, %zero) -> reg
    %b = bifrost.CSEL.i32(%x, %zero, %one, %two) <eq> -> reg
    bifrost.STORE.i96(%two, %zero) staging [%a, %any, %b] <wls>
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @commonest_is_moved
// CHECK:       %[[HALF:.+]] = bifrost.imm
// CHECK-NEXT:  %[[COPY:.+]] = bifrost.MOV.i32(%[[HALF]])
// CHECK-NEXT:  bifrost.FMA.f32(%[[COPY]],
// CHECK-NEXT:  bifrost.FMA.f32(%[[COPY]],
module @commonest_is_moved {
  bifrost.shader selected main {
    %x = bifrost.preload r60 -> reg
    %u = bifrost.uniform u0.w0
    %v = bifrost.uniform u1.w0
    %half = bifrost.imm 0.5
    %a = bifrost.FMA.f32(%half, %x, %u) -> reg
    %b = bifrost.FMA.f32(%half, %a, %v) -> reg
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @pair_is_kept
// CHECK:       %[[ONE:.+]] = bifrost.imm 1
// CHECK-NEXT:  bifrost.MOV.i32(%[[ONE]])
// CHECK-NEXT:  bifrost.FMA.f32
module @pair_is_kept {
  bifrost.shader selected main {
    %u = bifrost.uniform u0.w0
    %v = bifrost.uniform u0.w1
    %one = bifrost.imm 1
    %a = bifrost.FMA.f32(%one, %u, %v) -> reg
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @sources_that_need_registers
module @sources_that_need_registers {
  bifrost.shader selected main {
    %x = bifrost.preload r60 -> reg
    %u = bifrost.uniform u0.w0
    %zero = bifrost.imm 0
    %one = bifrost.imm 1.0
    %descriptor = bifrost.imm 0xF4687800
    // The ADD unit's zero takes the FAU value.
    // CHECK:      %[[U:.+]] = bifrost.MOV.i32
    // CHECK-NEXT: bifrost.LOAD.i32(%[[U]], %{{.+}})
    %a = bifrost.LOAD.i32(%u, %zero) <wls> -> reg
    // CHECK-NEXT: %[[B:.+]] = bifrost.MOV.i32
    // CHECK-NEXT: bifrost.ATEST(%{{.+}}, %[[B]])
    %b = bifrost.ATEST(%x, %one) -> reg
    // CHECK-NEXT: bifrost.CLPER.i32(%[[U]],
    %c = bifrost.CLPER.i32(%u, %x) <subgroup4> -> reg
    // CHECK-NEXT: bifrost.TEXC(%[[U]], %[[U]],
    %d:4 = bifrost.TEXC(%u, %u, %descriptor) -> reg, reg, reg, reg
    // The order of two sources holds a bit.
    // CHECK-NEXT: %[[X:.+]] = bifrost.MOV.i32
    // CHECK-NEXT: bifrost.FMAX.v2f16(abs %{{.+}}, abs h10 %[[X]])
    %e = bifrost.FMAX.v2f16(abs %x, abs h10 %x) -> reg
    // The target is a constant.
    // CHECK-NEXT: bifrost.branch BRANCHZ.i16(h0 %[[U]])
    bifrost.branch BRANCHZ.i16(h0 %u) <eq> ^end, ^end
  ^end:
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @runs_and_edges
// CHECK:       %[[X:.+]] = bifrost.preload
// CHECK:       %[[ONE:.+]] = bifrost.imm 1
// CHECK-NEXT:  %[[A:.+]] = bifrost.MOV.i32(%[[X]])
// CHECK-NEXT:  %[[B:.+]] = bifrost.MOV.i32(%[[ONE]])
// CHECK-NEXT:  staging [%[[X]], %[[A]], %[[B]]]
// CHECK-NEXT:  %[[C:.+]] = bifrost.MOV.i32(%[[ONE]])
// CHECK-NEXT:  bifrost.goto ^bb1(%[[C]], %[[X]])
module @runs_and_edges {
  bifrost.shader selected main {
    %x = bifrost.preload r60 -> reg
    %one = bifrost.imm 1
    bifrost.STORE.i96(%x, %x) staging [%x, %x, %one]
    bifrost.goto ^next(%one, %x)
  ^next(%a: !bifrost.reg, %b: !bifrost.reg):
    bifrost.exit
  }
}
