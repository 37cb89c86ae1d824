// RUN: ir3-opt %s --split-input-file --ir3-repeat-special | FileCheck %s

// The parts take the order of the outputs.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      %[[A:.+]] = ir3.mul.f
// CHECK-NEXT: %[[B:.+]] = ir3.add.f
// CHECK-NEXT: %[[E:.+]]:2 = ir3.exp2(step [%[[B]], %[[A]]]) <rpt = 1>
// CHECK-NEXT: ir3.exit {{.*}}%[[E]]#0, %[[E]]#1
ir3.shader pinned info {outputs = [{semantic = "color", mask = 3, reg = "r0.x"}]} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.mul.f(%x, %x) -> full
  %b = ir3.add.f(%x, %x) -> full
  %c = ir3.exp2(%a) -> full
  %d = ir3.exp2(%b) -> full
  ir3.exit [%d, %c]
}

// -----

// rcp cannot be repeated, inputs need no delay, and a store has its own run.
// CHECK-LABEL: ir3.shader pinned
// CHECK-NOT: rpt
ir3.shader pinned {
  %x:2 = ir3.input attribute 0 -> full, full
  %a = ir3.mul.f(%x#0, %x#0) -> full
  %b = ir3.add.f(%x#0, %x#0) -> full
  %c = ir3.rcp(%a) -> full
  %d = ir3.rcp(%b) -> full
  %e = ir3.sqrt(%x#0) -> full
  %f = ir3.sqrt(%x#1) -> full
  %g = ir3.exp2(%a) -> full
  %h = ir3.exp2(%b) -> full
  ir3.stp(%x#0, _, [%h, %g]) <count = 2>
  ir3.exit
}
