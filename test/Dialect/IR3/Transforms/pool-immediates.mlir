// RUN: ir3-opt %s --ir3-pool-immediates | FileCheck %s --check-prefixes=CHECK,A630
// RUN: sed s/a630/a750/ %s | ir3-opt --ir3-pool-immediates | FileCheck %s --check-prefixes=CHECK,A750
// RUN: sed 's/= 0}/= 256}/' %s | ir3-opt --ir3-pool-immediates | FileCheck %s --check-prefix=FULL

// The half 3.0 shares the dword of the full one.
// A630:      immediates = [1077936128, 1065353216, 1000]
// A750:      constantData = "000040400000803fe8030000{{0+}}"
// CHECK:     %[[THREE:.+]] = ir3.const c0.x -> full
// CHECK:     %[[HALF:.+]] = ir3.const c0.x -> half
// CHECK:     %[[ONE:.+]] = ir3.const c0.y -> full
// CHECK:     %[[LARGE:.+]] = ir3.const c0.z -> full
// CHECK:     %[[X:.+]] = ir3.input attribute
// CHECK:     %[[TABLE:.+]] = ir3.imm 0x3F800000
// CHECK:     ir3.mul.f(%[[X]], %[[THREE]])
// CHECK:     ir3.mul.f(%{{.+}}:half, %[[HALF]]:half)
// CHECK:     ir3.add.f(%[[X]], %[[TABLE]])
// CHECK:     ir3.mad.f32(%[[X]], %[[X]], %[[ONE]])
// CHECK:     ir3.add.u(%[[X]], %[[LARGE]])
// A630-NOT:  preamble {
// A750:      ir3.ldc.k

// FULL-NOT:  ir3.const
module attributes {ir3.target = {gpu = "a630"}} {
  ir3.shader selected info {stage = "compute", consts = {allocatedVec4 = 0}} {
    %x = ir3.input attribute 0 -> full
    %h = ir3.input system "facing" -> half
    %one = ir3.imm 0x3F800000 -> full
    %three = ir3.imm 0x40400000 -> full
    %half = ir3.imm 0x4200 -> half
    %large = ir3.imm 1000 -> full
    %a = ir3.mul.f(%x, %three) -> full
    %b = ir3.mul.f(%h:half, %half:half) -> half
    %c = ir3.add.f(%x, %one) -> full
    %d = ir3.mad.f32(%x, %x, %one) -> full
    %e = ir3.add.u(%x, %large) -> full
    ir3.exit
  }
}
