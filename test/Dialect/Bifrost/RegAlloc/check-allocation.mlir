// RUN: ir3-opt %s --split-input-file --bifrost-check-allocation --verify-diagnostics

bifrost.shader allocated main {
  %one = bifrost.imm 1
  %a = bifrost.MOV.i32(%one) -> r0
  %b = bifrost.MOV.i32(%a:r0) -> r0
  // expected-error @below {{operand 0 is no longer in r0}}
  %c = bifrost.IADD.u32(%a:r0, %b:r0) -> r1
  bifrost.exit
}

// -----

bifrost.shader allocated info {stage = "fragment"} main {
  %color = bifrost.preload r0 -> r0
  %coverage = bifrost.preload r60 -> r60
  %low = bifrost.special blend_descriptor_0.x
  %high = bifrost.special blend_descriptor_0.y
  %lost = bifrost.MOV.i32(%color:r0) -> r48
  %safe = bifrost.MOV.i32(%color:r0) -> r49
  bifrost.BLEND(%coverage:r60, %low, %high) staging [%color:r0]
  // expected-error @below {{operand 1 is no longer in r48}}
  %sum = bifrost.IADD.u32(%safe:r49, %lost:r48) -> r1
  bifrost.exit
}

// -----

// Only the second round finds the register overwritten.
bifrost.shader allocated main {
  %x = bifrost.preload r60 -> r60
  bifrost.goto ^loop
^loop:
  // expected-error @below {{operand 0 is no longer in r60}}
  %y = bifrost.MOV.i32(%x:r60) -> r60
  bifrost.branch BRANCHZ.i16(h0 %y:r60) <ne> ^loop, ^done
^done:
  bifrost.exit
}

// -----

// The second word of the slot holds another value than the reader wants.
bifrost.shader allocated info {privateBytes = 8, stage = "compute"} attributes {bifrost.named = 0} main {
  // expected-note @below {{'x' is defined here}}
  %x = bifrost.preload r60 {bifrost.defines = ["x"]} -> r60
  %y = bifrost.preload r61 {bifrost.defines = ["y"]} -> r61
  %zero = bifrost.imm 0
  %four = bifrost.imm 4
  bifrost.STORE.i64(%zero, %zero) staging [%x:r60, %y:r61] <tl>
  %good = bifrost.LOAD.i32(%zero, %zero) <tl> -> r0
  // expected-note @below {{the operand is loaded here}}
  %bad = bifrost.LOAD.i32(%four, %zero) <tl> -> r1
  // expected-error @below {{operand 1 was 'x' before allocation, but is 'y' now}}
  %sum = bifrost.IADD.u32(%good:r0, %bad:r1) {bifrost.defines = ["sum"], bifrost.reads = ["x", "x"]} -> r0
  bifrost.exit
}

// -----

bifrost.shader allocated info {privateBytes = 32, stage = "compute"} attributes {bifrost.named = 16} main {
  %x = bifrost.preload r60 {bifrost.defines = ["x"]} -> r60
  %zero = bifrost.imm 0
  // expected-error @below {{reaches byte 0, but spill slots lie from 16 up to 32}}
  bifrost.STORE.i32(%zero, %zero) staging [%x:r60] <tl>
  bifrost.exit
}

// -----

bifrost.shader allocated info {privateBytes = 4, stage = "compute"} main {
  %x = bifrost.preload r60 -> r60
  %zero = bifrost.imm 0
  // expected-warning @below {{spill slots are not checked}}
  bifrost.STORE.i32(%zero, %zero) staging [%x:r60] <tl> {bifrost.spill}
  bifrost.exit
}

// -----

// A block that allocation has put on an edge may still make what the edge passes.
bifrost.shader allocated attributes {bifrost.named = 0} main {
  %x = bifrost.preload r60 {bifrost.defines = ["x"]} -> r60
  %one = bifrost.imm 1
  bifrost.branch BRANCHZ.i16(h0 %x:r60) <eq> ^edge, ^join(%x:r60) {bifrost.passes = [{y = "imm 1"}, {y = "x"}], bifrost.reads = ["x"]}
^edge:
  %made = bifrost.MOV.i32(%one) -> r60
  bifrost.goto ^join(%made:r60)
^join(%y: !bifrost.r60):
  %sum = bifrost.IADD.u32(%y:r60, %y:r60) {bifrost.defines = ["sum"], bifrost.reads = ["y", "y"]} -> r0
  bifrost.exit
}

// -----

// Without a register, the product would not last past the instruction between.
bifrost.shader allocated main {
  %x = bifrost.preload r60 -> r60
  // expected-error @below {{cannot have a passthrough}}
  %product = bifrost.IMUL.i32(%x:r60, %x:r60) on fma -> t
  %other = bifrost.IADD.u32(%x:r60, %x:r60) on add -> r0
  %sum = bifrost.IADD.u32(%product:t, %other:r0) on add -> r0
  bifrost.exit
}
