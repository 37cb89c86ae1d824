// RUN: ir3-opt %s --split-input-file --ir3-fill-slots | FileCheck %s

// The branch waits for its predicate, so arithmetic and the next condition come up.
// The load stays behind its guard.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ir3.cmps.u
// CHECK-NEXT: ir3.not.b
// CHECK-NEXT: ir3.cmps.s
// CHECK-NEXT: ir3.branch
// CHECK:      ir3.ldp
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  %p = ir3.cmps.u(%x, %x) -> p0.x
  ir3.branch if(%p:p0.x) ^then, ^else
^then:
  %a = ir3.not.b(%x) -> full
  %b = ir3.ldp(%x) -> full
  ir3.stp(%a, _, %b)
  ir3.goto ^join
^else:
  ir3.goto ^join
^join:
  %q = ir3.cmps.s(%x, %x) -> p0.y
  ir3.kill(%q:p0.y)
  ir3.exit
}

// -----

// Nothing overwrites a live predicate, or enters a loop.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ir3.cmps.u
// CHECK-NEXT: ir3.kill
// CHECK-NEXT: ir3.cmps.s
// CHECK-NEXT: ir3.branch
// CHECK:      ir3.not.b
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  ir3.goto ^loop
^loop:
  %p = ir3.cmps.u(%x, %x) -> p0.x
  ir3.kill(%p:p0.x)
  %q = ir3.cmps.s(%x, %x) -> p0.x
  ir3.branch if(%q:p0.x) ^latch, ^done
^latch:
  ir3.goto ^loop
^done:
  %a = ir3.not.b(%x) -> full
  ir3.stp(%a, _, %a)
  ir3.exit
}

// -----

// The first value of p0.x is still wanted on the second side, although the first
// side has reused the register.
// CHECK-LABEL: ir3.shader
// CHECK:      cond = gt> -> p0.y
// CHECK-NEXT: ir3.branch
// CHECK:      ir3.branch
// CHECK:      cond = eq> -> p0.x
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  %c = ir3.const c0.x -> full
  %kept = ir3.cmps.u(%x, %c) -> p0.x
  ir3.branch if(%kept:p0.x) ^first, ^second
^first:
  %p = ir3.cmps.u(%x, %c) <cond = ne> -> p0.x
  ir3.kill(%p:p0.x)
  ir3.goto ^done
^second:
  %q = ir3.cmps.u(%x, %c) <cond = gt> -> p0.y
  ir3.branch if(%q:p0.y) ^test, ^skip
^test:
  ir3.branch if(%kept:p0.x) ^last, ^other
^last:
  %r = ir3.cmps.u(%x, %c) <cond = eq> -> p0.x
  ir3.kill(%r:p0.x)
  ir3.goto ^done
^other:
  ir3.goto ^done
^skip:
  ir3.goto ^done
^done:
  ir3.exit
}

// -----

// A stall takes work from the join, which is sure to run, and none from an arm.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      ir3.ldp
// CHECK-NEXT: ir3.clz.b
// CHECK-NEXT: ir3.cmps.u
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  %y = ir3.ldp(%x) -> full
  %p = ir3.cmps.u(%y, %x) -> p0.x
  ir3.branch if(%p:p0.x) ^then, ^else
^then:
  %a = ir3.not.b(%x) -> full
  ir3.goto ^join(%a)
^else:
  ir3.goto ^join(%y)
^join(%b: !ir3.full):
  %c = ir3.clz.b(%x) -> full
  ir3.stp(%b, _, %c)
  ir3.exit
}
