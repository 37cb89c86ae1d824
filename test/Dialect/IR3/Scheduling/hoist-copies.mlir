// RUN: ir3-opt %s --split-input-file --ir3-hoist-copies --ir3-check-allocation | FileCheck %s

// The lanes that leave want the old r1.y. Its copy stays, and so does the one
// that overwrites that copy's source.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.mov({{.*}}) -> r1.x
// CHECK-NEXT: ir3.branch
// CHECK:      ir3.mov({{.*}}) -> r1.y
// CHECK-NEXT: ir3.mov({{.*}}) -> r1.z
// CHECK-NEXT: ir3.goto
ir3.shader allocated {
  %x:3 = ir3.input attribute 0 -> r1.x, r1.y, r1.z
  ir3.goto ^loop(%x#0:r1.x, %x#1:r1.y, %x#2:r1.z)
^loop(%a: !ir3.r1.x, %b: !ir3.r1.y, %c: !ir3.r1.z):
  %d = ir3.not.b(%a:r1.x) -> r0.x
  %p = ir3.cmps.u(%a:r1.x, %d:r0.x) -> p0.x
  ir3.branch if(%p:p0.x) ^back, ^done
^back:
  %a2 = ir3.mov(%b:r1.y) -> r1.x
  %b2 = ir3.mov(%c:r1.z) -> r1.y
  %c2 = ir3.mov(%d:r0.x) -> r1.z
  ir3.goto ^loop(%a2:r1.x, %b2:r1.y, %c2:r1.z)
^done:
  ir3.stp(%b:r1.y, _, %b:r1.y)
  ir3.exit
}

// -----

// An edge that leaves the loop is taken only once.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.branch
// CHECK:      ir3.mov
ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  ir3.goto ^loop
^loop:
  %p = ir3.cmps.u(%x:r0.x, %x:r0.x) -> p0.x
  ir3.branch if(%p:p0.x) ^back, ^leave
^back:
  ir3.goto ^loop
^leave:
  %y = ir3.mov(%x:r0.x) -> r0.y
  ir3.goto ^done
^done:
  ir3.exit
}
