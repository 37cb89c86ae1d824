// RUN: ir3-opt %s --split-input-file --ir3-schedule | FileCheck %s

// Two chains fill each other's delay slots.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ir3.add.{{[fu]}}
// CHECK-NEXT: ir3.add.{{[fu]}}
// CHECK-NEXT: ir3.mul.
// CHECK-NEXT: ir3.mul.
ir3.shader pinned info {outputs = [{semantic = "color", mask = 3, reg = "r0.x"}]} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.add.f(%x, %x) -> full
  %b = ir3.mul.f(%a, %a) -> full
  %c = ir3.add.u(%x, %x) -> full
  %d = ir3.mul.u24(%c, %c) -> full
  ir3.exit [%b, %d]
}

// -----

// Loads go out together, so that one wait serves both.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ir3.ldp
// CHECK-NEXT: ir3.ldp
// CHECK-NEXT: ir3.not.b
ir3.shader pinned info {outputs = [{semantic = "color", mask = 3, reg = "r0.x"}]} {
  %x:2 = ir3.input attribute 0 -> full, full
  %a = ir3.ldp(%x#0) -> full
  %b = ir3.not.b(%a) -> full
  %c = ir3.ldp(%x#1) -> full
  %d = ir3.not.b(%c) -> full
  ir3.exit [%b, %d]
}

// -----

// Not past a store that it may see.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ir3.ldp
// CHECK-NEXT: ir3.stp
// CHECK-NEXT: ir3.ldp
ir3.shader pinned info {outputs = [{semantic = "color", mask = 1, reg = "r0.x"}]} {
  %x:2 = ir3.input attribute 0 -> full, full
  %a = ir3.ldp(%x#0) -> full
  ir3.stp(%x#0, _, %a)
  %c = ir3.ldp(%x#1) -> full
  ir3.exit [%c]
}

// -----

// Nor, after allocation, past a reader of the register that it overwrites.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.add.f
// CHECK-NEXT: ir3.mul.f
// CHECK-NEXT: ir3.add.u
ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  %a = ir3.add.f(%x:r0.x, %x:r0.x) -> r0.y
  %b = ir3.mul.f(%a:r0.y, %a:r0.y) -> r0.z
  %c = ir3.add.u(%x:r0.x, %x:r0.x) -> r0.y
  ir3.exit
}

// -----

// A load passes stores to other words of private memory, but not to its own.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ir3.ldp
// CHECK-NEXT: ir3.ldp
// CHECK:      ir3.stp
// CHECK:      ir3.ldp
ir3.shader pinned {
  %zero = ir3.imm 0 -> full
  %four = ir3.imm 4 -> full
  %eight = ir3.imm 8 -> full
  %base = ir3.mov(%zero) -> full
  %a = ir3.ldp(%base, %zero) -> full
  ir3.stp(%base, %eight, %a)
  %b = ir3.ldp(%base, %four) -> full
  ir3.stp(%base, %zero, %b)
  %c = ir3.ldp(%base, %eight) -> full
  ir3.stp(%b, _, %c)
  ir3.exit
}

// -----

// What another block has left in flight is read last.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ^bb1:
// CHECK-NEXT: ir3.clz.b
// CHECK-NEXT: ir3.not.b
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  %y = ir3.ldp(%x) -> full
  ir3.goto ^next
^next:
  %a = ir3.not.b(%y) -> full
  %b = ir3.clz.b(%x) -> full
  ir3.stp(%a, _, %b)
  ir3.exit
}

// -----

// The parts of a repeat read a slot apart, so its sources are written in order.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.add.f
// CHECK-NEXT: ir3.mul.f
ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  %b = ir3.mul.f(%x:r0.x, %x:r0.x) -> r1.y
  %a = ir3.add.f(%x:r0.x, %x:r0.x) -> r1.x
  %c:2 = ir3.exp2(step [%a:r1.x, %b:r1.y]) <rpt = 1> -> r2.x, r2.y
  ir3.exit
}
