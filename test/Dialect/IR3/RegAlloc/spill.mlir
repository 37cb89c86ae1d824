// RUN: ir3-opt %s --split-input-file --ir3-spill=registers=5 | FileCheck %s
// RUN: ir3-opt %s --split-input-file --ir3-spill | FileCheck %s --check-prefix=ROOMY

// ROOMY-NOT: ir3.ldp

// The values that are wanted last give way, and the immediate needs no slot.
// CHECK-LABEL: privateBytes = 4
// CHECK:      %[[FAR:.+]] = ir3.not.b
// CHECK:      ir3.stp(%[[BASE:[0-9]+]], %{{.+}}, %[[FAR]])
// CHECK:      %[[BACK:.+]] = ir3.ldp(%[[BASE]]
// CHECK-NEXT: ir3.xor.b(%{{.+}}, %[[BACK]])
// CHECK-NEXT: %[[AGAIN:.+]] = ir3.mov
// CHECK-NEXT: ir3.stl(%{{.+}}, _, %[[AGAIN]])
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  %bits = ir3.imm 0x12345 -> full
  %constant = ir3.mov(%bits) -> full
  %far = ir3.not.b(%x) -> full
  %a = ir3.add.u(%x, %x) -> full
  %b = ir3.mul.u24(%x, %x) -> full
  %c = ir3.mad.u24(%a, %b, %x) -> full
  %d = ir3.xor.b(%c, %far) -> full
  ir3.stl(%d, _, %constant)
  ir3.exit
}

// -----

// A loop value lives in one slot: a load and a store for each trip, and no copies.
// CHECK-LABEL: privateBytes = 4
// CHECK:      ir3.stp
// CHECK:      ^bb1:
// CHECK-NOT:  ir3.stp
// CHECK:      %[[OLD:.+]] = ir3.ldp
// CHECK-NEXT: %[[NEW:.+]] = ir3.xor.b(%{{.+}}, %[[OLD]])
// CHECK-NOT:  ir3.ldp
// CHECK:      ir3.stp(%{{.+}}, %{{.+}}, %[[NEW]])
// CHECK-NOT:  ir3.{{ldp|stp}}
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  %first = ir3.not.b(%x) -> full
  ir3.goto ^loop(%first)
^loop(%sum: !ir3.full):
  %a = ir3.add.u(%x, %x) -> full
  %b = ir3.mul.u24(%x, %x) -> full
  %c = ir3.mad.u24(%a, %b, %x) -> full
  %next = ir3.xor.b(%c, %sum) -> full
  %p = ir3.cmps.u(%next, %x) -> p0.x
  ir3.branch if(%p:p0.x) ^latch, ^done
^latch:
  ir3.goto ^loop(%next)
^done:
  ir3.exit
}
