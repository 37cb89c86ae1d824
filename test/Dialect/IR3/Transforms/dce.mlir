// RUN: ir3-opt %s --ir3-dce | FileCheck %s

// CHECK:      ir3.shader
// CHECK-NEXT: %[[IN:.+]]:2 = ir3.input attribute 0 -> full, full
// CHECK-NEXT: %[[ZERO:.+]] = ir3.imm 0
// CHECK-NEXT: %[[V:.+]]:2 = ir3.ldl(%[[IN]]#0) <count = 2>
// CHECK-NEXT: %[[T:.+]]:3 = ir3.isam({{.*}}) <mask = 5>
// CHECK-NEXT: ir3.atomic.add
// CHECK-NEXT: ir3.goto ^[[NEXT:.+]](%[[T]]#2)
// CHECK-NEXT: ^[[NEXT]](%{{.+}}: !ir3.full):
// CHECK-NEXT: ir3.stp
ir3.shader selected {
  %in:4 = ir3.input attribute 0 -> full, full, full, full
  %unread = ir3.input attribute 1 -> full
  %zero = ir3.imm 0 -> full
  %v:4 = ir3.ldl(%in#0) <count = 4> -> full, full, full, full
  %t:4 = ir3.isam([%in#1, %v#1], _, %zero, %zero) <mask = 15> -> full, full, full, full
  %old = ir3.atomic.add(%t#0, %t#0) -> full
  %dead = ir3.add.u(%in#3, %v#3) -> full
  ir3.goto ^next(%dead, %t#2)
^next(%unused: !ir3.full, %x: !ir3.full):
  ir3.stp(%x, _, %x)
  ir3.exit
}
