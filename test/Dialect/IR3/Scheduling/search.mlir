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

// Here it pays to do an arm's work while the load is under way.
// CHECK-LABEL: ir3.shader pinned
// CHECK-SAME:    attributes {ir3.strategy = {{[1-9][0-9]*}} : i64}
// ORDER-LABEL: ir3.shader pinned
// ORDER:         ir3.ldp
// ORDER-COUNT-8: ir3.mul.f
// ORDER-NEXT:    ir3.stp
ir3.shader pinned {
  %x:4 = ir3.input attribute 0 -> full, full, full, full
  %p = ir3.cmps.u(%x#0, %x#1) -> p0.x
  %v = ir3.ldp(%x#0) -> full
  ir3.stp(%x#1, _, %v)
  ir3.branch if(%p:p0.x) ^next, ^else
^next:
  %a = ir3.mul.f(%x#0, %x#2) -> full
  %b = ir3.mul.f(%x#1, %x#2) -> full
  %c = ir3.mul.f(%x#2, %x#2) -> full
  %d = ir3.mul.f(%x#3, %x#2) -> full
  %e = ir3.mul.f(%x#0, %x#3) -> full
  %f = ir3.mul.f(%x#1, %x#3) -> full
  %g = ir3.mul.f(%x#2, %x#3) -> full
  %h = ir3.mul.f(%x#3, %x#3) -> full
  ir3.stp(%x#0, _, [%a, %b, %c, %d]) <count = 4>
  ir3.stp(%x#1, _, [%e, %f, %g, %h]) <count = 4>
  ir3.goto ^join
^else:
  ir3.goto ^join
^join:
  ir3.exit
}
