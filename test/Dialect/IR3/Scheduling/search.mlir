// RUN: ir3-opt %s --split-input-file --ir3-search | FileCheck %s
// RUN: ir3-opt %s --split-input-file --ir3-search --ir3-schedule --ir3-fill-slots \
// RUN:   | FileCheck %s --check-prefix=ORDER

// Nothing is better than the strategy of -O2.
// CHECK-LABEL: ir3.shader pinned
// CHECK-SAME:    attributes {ir3.strategy = 0 : i64}
// ORDER-LABEL: ir3.shader pinned
ir3.shader pinned info {outputs = [{semantic = "color", mask = 1, reg = "r0.x"}]} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.add.f(%x, %x) -> full
  ir3.exit [%a]
}

// -----

// Here it pays to do the next block's work while the load is under way.
// CHECK-LABEL: ir3.shader pinned
// CHECK-SAME:    attributes {ir3.strategy = {{[1-9][0-9]*}} : i64}
// ORDER-LABEL: ir3.shader pinned
// ORDER:         ir3.ldp
// ORDER-COUNT-3: ir3.mul.f
// ORDER-NEXT:    ir3.stp
ir3.shader pinned info {outputs = [{semantic = "color", mask = 7, reg = "r0.x"}]} {
  %x:4 = ir3.input attribute 0 -> full, full, full, full
  %v = ir3.ldp(%x#0) -> full
  ir3.stp(%x#1, _, %v)
  ir3.goto ^next
^next:
  %a = ir3.mul.f(%x#0, %x#2) -> full
  %b = ir3.mul.f(%x#1, %x#3) -> full
  %c = ir3.mul.f(%x#2, %x#3) -> full
  ir3.exit [%a, %b, %c]
}
