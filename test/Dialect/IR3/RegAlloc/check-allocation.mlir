// RUN: ir3-opt %s --split-input-file --ir3-check-allocation --verify-diagnostics

// A register may be reused once its value is dead.
ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  %a = ir3.not.b(%x:r0.x) -> r0.x
  ir3.stp(%a:r0.x, _, %a:r0.x)
  ir3.exit
}

// -----

ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  %h = ir3.mov(%x:r0.x) <type = u16> -> hr0.y
  // expected-error @+1 {{operand 0 is no longer in r0.x}}
  %a = ir3.not.b(%x:r0.x) -> r0.y
  ir3.exit
}

// -----

ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  ir3.goto ^loop
^loop:
  // expected-error @+1 {{operand 0 is no longer in r0.x}}
  %a = ir3.not.b(%x:r0.x) -> r0.x
  %p = ir3.cmps.u(%a:r0.x, %a:r0.x) -> p0.x
  ir3.branch if(%p:p0.x) ^loop, ^done
^done:
  ir3.exit
}

// -----

ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  %y = ir3.input attribute 1 -> r0.z
  // expected-error @+1 {{has a run that is not in consecutive registers}}
  %v = ir3.ldg([%x:r0.x, %y:r0.z]) -> r0.y
  ir3.exit
}

// -----

ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  // expected-error @+1 {{passes a value that is not in r0.y}}
  ir3.goto ^next(%x:r0.x)
^next(%y: !ir3.r0.y):
  ir3.exit
}

// -----

// No lane goes from `then` to `else`, but the wave does.
ir3.shader allocated {
  %x = ir3.input attribute 0 -> r0.x
  %c = ir3.const c0.x -> full
  %s = ir3.mov(%c) -> r48.x
  %p = ir3.cmps.u(%x:r0.x, %c) -> p0.x
  ir3.branch if(%p:p0.x) ^then, ^else
^then:
  %t = ir3.mov(%c) -> r48.x
  ir3.goto ^join
^else:
  // expected-error @+1 {{operand 0 is no longer in r48.x}}
  %v = ir3.mov(%s:r48.x) -> r0.y
  ir3.goto ^join
^join:
  ir3.exit
}
