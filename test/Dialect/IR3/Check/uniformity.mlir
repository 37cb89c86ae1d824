// RUN: ir3-opt %s --split-input-file --ir3-check --verify-diagnostics

ir3.shader selected {
  // expected-note @+1 {{lanes come to differ here}}
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{has an operand for a shared result that may differ between lanes}}
  %s = ir3.add.u(%x, %x) -> shared
  ir3.exit
}

// -----

ir3.shader selected {
  %z = ir3.imm 0 -> full
  // expected-note @+1 {{lanes come to differ here}}
  %x = ir3.input attribute 0 -> full
  %q = ir3.cmps.u(%x, %z) -> pred
  // expected-error @+1 {{is marked uniform, but lanes may part at it}}
  ir3.branch uniform if(%q:pred) ^yes, ^end
^yes:
  ir3.goto ^end
^end:
  ir3.exit
}

// -----

// The first lane's value is the same for all.
ir3.shader selected {
  %z = ir3.imm 0 -> full
  %x = ir3.input attribute 0 -> full
  %first = ir3.mov(%x) -> shared
  %all = ir3.mov(%first:shared) -> full
  %q = ir3.cmps.u(%all, %z) -> pred
  ir3.branch uniform if(%q:pred) ^yes, ^end
^yes:
  ir3.goto ^end
^end:
  ir3.exit
}

// -----

// Lanes bring different constants to a join.
ir3.shader selected {
  %z = ir3.imm 0 -> full
  // expected-note @+1 {{lanes come to differ here}}
  %x = ir3.input attribute 0 -> full
  %one = ir3.imm 1 -> full
  %p = ir3.cmps.u(%x, %z) -> pred
  ir3.branch if(%p:pred) ^then, ^join(%z)
^then:
  ir3.goto ^join(%one)
^join(%r: !ir3.full):
  %q = ir3.cmps.u(%r, %z) -> pred
  // expected-error @+1 {{is marked uniform, but lanes may part at it}}
  ir3.branch uniform if(%q:pred) ^yes, ^end
^yes:
  ir3.goto ^end
^end:
  ir3.exit
}

// -----

// After a vote they all bring the same.
ir3.shader selected {
  %z = ir3.imm 0 -> full
  %x = ir3.input attribute 0 -> full
  %one = ir3.imm 1 -> full
  %p = ir3.cmps.u(%x, %z) -> pred
  ir3.branch any(%p:pred) ^then, ^join(%z)
^then:
  ir3.goto ^join(%one)
^join(%r: !ir3.full):
  %q = ir3.cmps.u(%r, %z) -> pred
  ir3.branch uniform if(%q:pred) ^yes, ^end
^yes:
  ir3.goto ^end
^end:
  ir3.exit
}

// -----

ir3.shader selected {
  %z = ir3.imm 0 -> full
  // expected-note @+1 {{lanes come to differ here}}
  %x = ir3.input attribute 0 -> full
  %one = ir3.imm 1 -> full
  %p = ir3.cmps.u(%x, %z) -> pred
  ir3.branch if(%p:pred) ^then, ^join(%z)
^then:
  ir3.goto ^join(%one)
  // expected-error @+1 {{block argument 0 is shared, but may differ between lanes}}
^join(%r: !ir3.shared):
  ir3.exit
}

// -----

// A counter is uniform in its loop, but not once lanes have left in different trips.
ir3.shader selected {
  %z = ir3.imm 0 -> full
  // expected-note @+1 {{lanes come to differ here}}
  %x = ir3.input attribute 0 -> full
  %one = ir3.imm 1 -> full
  ir3.goto ^loop(%z)
^loop(%i: !ir3.shared):
  %next = ir3.add.u(%i:shared, %one) -> shared
  %copy = ir3.mov(%next:shared) -> full
  %fixed = ir3.not.b(%one) -> full
  %p = ir3.cmps.u(%copy, %x) -> pred
  ir3.branch if(%p:pred) ^loop(%next:shared), ^done
^done:
  %q = ir3.cmps.u(%copy, %z) -> pred
  // expected-error @+1 {{is marked uniform, but lanes may part at it}}
  ir3.branch uniform if(%q:pred) ^yes, ^end
^yes:
  ir3.goto ^end
^end:
  ir3.exit
}

// -----

// What the loop does not change stays uniform.
ir3.shader selected {
  %z = ir3.imm 0 -> full
  %x = ir3.input attribute 0 -> full
  %one = ir3.imm 1 -> full
  ir3.goto ^loop(%z)
^loop(%i: !ir3.shared):
  %next = ir3.add.u(%i:shared, %one) -> shared
  %copy = ir3.mov(%next:shared) -> full
  %fixed = ir3.not.b(%one) -> full
  %p = ir3.cmps.u(%copy, %x) -> pred
  ir3.branch if(%p:pred) ^loop(%next:shared), ^done
^done:
  %q = ir3.cmps.u(%fixed, %z) -> pred
  ir3.branch uniform if(%q:pred) ^yes, ^end
^yes:
  ir3.goto ^end
^end:
  ir3.exit
}

// -----

ir3.shader selected {
  // expected-note @+1 {{lanes come to differ here}}
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{has the source of a1.x}}
  %a1 = ir3.mov(%x) <type = u16> -> a1.x
  ir3.exit
}

// -----

ir3.shader selected {
  %z = ir3.imm 0 -> full
  // expected-note @+1 {{lanes come to differ here}}
  %x = ir3.input attribute 0 -> full
  %good = ir3.shfl(%x, %z) -> full
  // expected-error @+1 {{has a distance}}
  %bad = ir3.shfl(%z, %x) -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %z = ir3.imm 0 -> full
  %lane = ir3.getfiberid() -> full
  %good = ir3.ldc(%z, _, %lane) <bindless, nonuniform> -> full
  // expected-error @+1 {{is not 'nonuniform'}}
  %bad = ir3.ldc(%z, _, %lane) <bindless> -> full
  ir3.exit
}

// -----

// Killed lanes leave the loop for good, under whatever branch they were.
ir3.shader selected info {stage = "fragment", fragment = {hasKill = true}} {
  %z = ir3.imm 0 -> full
  %one = ir3.imm 1 -> full
  %xy:2 = ir3.input system "frag-coord-xy" -> full, full
  %first = ir3.cmps.u(%xy#0, %z) -> pred
  %second = ir3.cmps.u(%xy#1, %z) -> pred
  ir3.goto ^loop(%z)
^loop(%i: !ir3.full):
  ir3.branch if(%first:pred) ^kills, ^latch
^kills:
  ir3.kill(%first:pred)
  ir3.branch if(%first:pred) ^end, ^latch
^latch:
  %next = ir3.add.u(%i, %one) -> full
  %again = ir3.cmps.u(%next, %one) -> pred
  ir3.branch uniform if(%again:pred) ^loop(%next), ^after
^after:
  %last = ir3.cmps.u(%next, %z) -> pred
  ir3.branch uniform if(%last:pred) ^yes, ^no
^yes:
  ir3.goto ^end
^no:
  ir3.goto ^end
^end:
  ir3.exit
}

// -----

// The lanes that leave here need not be the killed ones.
ir3.shader selected info {stage = "fragment", fragment = {hasKill = true}} {
  %z = ir3.imm 0 -> full
  %one = ir3.imm 1 -> full
  // expected-note @+1 {{lanes come to differ here}}
  %xy:2 = ir3.input system "frag-coord-xy" -> full, full
  %first = ir3.cmps.u(%xy#0, %z) -> pred
  %second = ir3.cmps.u(%xy#1, %z) -> pred
  ir3.goto ^loop(%z)
^loop(%i: !ir3.full):
  ir3.branch if(%first:pred) ^kills, ^latch
^kills:
  ir3.kill(%first:pred)
  ir3.branch if(%second:pred) ^end, ^latch
^latch:
  %next = ir3.add.u(%i, %one) -> full
  %again = ir3.cmps.u(%next, %one) -> pred
  ir3.branch uniform if(%again:pred) ^loop(%next), ^after
^after:
  %last = ir3.cmps.u(%next, %z) -> pred
  // expected-error @+1 {{is marked uniform, but lanes may part at it}}
  ir3.branch uniform if(%last:pred) ^yes, ^no
^yes:
  ir3.goto ^end
^no:
  ir3.goto ^end
^end:
  ir3.exit
}
