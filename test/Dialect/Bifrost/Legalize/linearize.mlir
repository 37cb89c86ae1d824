// RUN: ir3-opt %s --split-input-file --bifrost-linearize | FileCheck %s

// CHECK-LABEL: module @empty_arm
// CHECK:       %[[X:.+]] = bifrost.preload
// CHECK-NEXT:  bifrost.branch BRANCHZ.i16({{.*}}) <eq> ^bb2(%[[X]]:r0), ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:  bifrost.IADD.u32
// CHECK-NEXT:  bifrost.goto ^bb2
// CHECK-NEXT:  ^bb2(
module @empty_arm {
  bifrost.shader allocated main {
    %x = bifrost.preload r0 -> r0
    bifrost.branch BRANCHZ.i16(h0 %x:r0) <eq> ^else, ^then
  ^then:
    %y = bifrost.IADD.u32(%x:r0, %x:r0) -> r0
    bifrost.goto ^join(%y:r0)
  ^else:
    bifrost.goto ^join(%x:r0)
  ^join(%z: !bifrost.r0):
    bifrost.STORE.i32(%z:r0, %z:r0) staging [%z:r0]
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @test_at_the_bottom
// CHECK:       ^bb1:
// CHECK-NEXT:  bifrost.LOAD.i32
// CHECK-NEXT:  bifrost.branch BRANCHZ.i16({{.*}}) <ne> ^bb1, ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:  bifrost.BARRIER
module @test_at_the_bottom attributes {ir3.target = {gpu = "g52", features = "+inferred_forms"}} {
  bifrost.shader allocated main {
    %x = bifrost.preload r0 -> r0
    bifrost.goto ^loop
  ^loop:
    %more = bifrost.LOAD.i32(%x:r0, %x:r0) -> r1
    bifrost.branch BRANCHZ.i16(h0 %more:r1) <eq> ^after, ^latch
  ^latch:
    bifrost.goto ^loop
  ^after:
    bifrost.BARRIER()
    bifrost.exit
  }
}

// -----

// BRANCHZ.i16.ne is only inferred, so the comparison turns round instead.
// CHECK-LABEL: module @comparison_at_the_bottom
// CHECK:       bifrost.ICMP.u32({{.*}}) <m1, ge>
// CHECK-NEXT:  bifrost.branch BRANCHZ.i16({{.*}}) <eq> ^bb1, ^bb2
module @comparison_at_the_bottom {
  bifrost.shader allocated main {
    %x = bifrost.preload r0 -> r0
    bifrost.goto ^loop
  ^loop:
    %y = bifrost.LOAD.i32(%x:r0, %x:r0) -> r1
    %more = bifrost.ICMP.u32(%x:r0, %y:r1) <m1, lt> -> r1
    bifrost.branch BRANCHZ.i16(h0 %more:r1) <eq> ^after, ^latch
  ^latch:
    bifrost.goto ^loop
  ^after:
    bifrost.BARRIER()
    bifrost.exit
  }
}

// -----

// The lanes that skip the store wait at the latch for those that do not.
// CHECK-LABEL: module @latch_is_a_join
// CHECK:       <eq> ^[[LATCH:bb.]], ^
// CHECK:       bifrost.STORE.i32
// CHECK-NEXT:  bifrost.goto ^[[LATCH]]
// CHECK-NEXT:  ^[[LATCH]]:
// CHECK-NEXT:  bifrost.goto ^bb1
module @latch_is_a_join {
  bifrost.shader allocated main {
    %x = bifrost.preload r0 -> r0
    bifrost.goto ^loop
  ^loop:
    %c = bifrost.LOAD.i32(%x:r0, %x:r0) -> r1
    bifrost.branch BRANCHZ.i16(h0 %c:r1) <eq> ^latch, ^then
  ^then:
    bifrost.STORE.i32(%x:r0, %x:r0) staging [%x:r0]
    bifrost.goto ^latch
  ^latch:
    bifrost.goto ^loop
  }
}

// -----

// With a NaN, neither `lt` nor `ge` holds.
// CHECK-LABEL: module @not_reversible
// CHECK:       bifrost.branch BRANCHZ.f32({{.*}}) <lt> ^bb2, ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:  bifrost.goto ^bb3
module @not_reversible attributes {ir3.target = {features = "+inferred_forms"}} {
  bifrost.shader allocated main {
    %x = bifrost.preload r0 -> r0
    bifrost.branch BRANCHZ.f32(%x:r0) <lt> ^then, ^join
  ^then:
    bifrost.BARRIER()
    bifrost.goto ^join
  ^join:
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @one_exit
// CHECK:       bifrost.branch BRANCHZ.i16({{.*}}) <ne> ^bb2, ^bb1
// CHECK:       bifrost.BARRIER
// CHECK-NEXT:  bifrost.goto ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:  bifrost.exit
module @one_exit attributes {ir3.target = {gpu = "g52", features = "+inferred_forms"}} {
  bifrost.shader allocated main {
    %x = bifrost.preload r0 -> r0
    bifrost.branch BRANCHZ.i16(h0 %x:r0) <eq> ^rest, ^early
  ^early:
    bifrost.exit
  ^rest:
    bifrost.BARRIER()
    bifrost.exit
  }
}

// -----

// Two fp32 samples into r8 on: the second starts at r12.
// CHECK-LABEL: module @dual_texture
// CHECK:       %[[DESCRIPTOR:.+]] = bifrost.imm 0xF9F0C144
// CHECK-NEXT:  bifrost.TEXC({{.*}}, %[[DESCRIPTOR]])
module @dual_texture {
  bifrost.shader allocated main {
    %x = bifrost.preload r0 -> r0
    %descriptor = bifrost.imm 0xF9F00144
    %v:8 = bifrost.TEXC(%x:r0, %x:r0, %descriptor) -> r8, r9, r10, r11, r12, r13, r14, r15
    bifrost.exit
  }
}
