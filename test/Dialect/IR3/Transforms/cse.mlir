// RUN: ir3-opt %s --ir3-cse | FileCheck %s

// CHECK:      %[[X:.+]] = ir3.input
// CHECK-NEXT: %[[SUM:.+]] = ir3.add.u(%[[X]], %[[X]])
// CHECK-NEXT: %[[P:.+]] = ir3.cmps.s
// CHECK-NEXT: ir3.branch
ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  %sum = ir3.add.u(%x, %x) -> full
  %p = ir3.cmps.s(%x, %sum) -> pred
  ir3.branch if(%p:pred) ^then, ^join

// CHECK:      %[[NOT:.+]] = ir3.not.b(%[[SUM]])
// CHECK-NEXT: ir3.stp(%[[NOT]], _, %[[SUM]])
^then:
  %again = ir3.add.u(%x, %x) -> full
  %not = ir3.not.b(%again) -> full
  ir3.stp(%not, _, %again)
  ir3.goto ^join

// What does not dominate, a predicate and a load that may see a store all stay.
// CHECK:      ir3.not.b(%[[SUM]])
// CHECK-NEXT: ir3.cmps.s
// CHECK-NEXT: ir3.ldp
// CHECK-NEXT: ir3.ldp
// CHECK-NEXT: ir3.add.u(%[[X]], %[[X]]) <sat>
^join:
  %other = ir3.not.b(%sum) -> full
  %q = ir3.cmps.s(%x, %sum) -> pred
  %a = ir3.ldp(%x) -> full
  %b = ir3.ldp(%x) -> full
  %saturated = ir3.add.u(%x, %x) <sat> -> full
  ir3.exit
}
