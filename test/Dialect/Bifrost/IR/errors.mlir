// RUN: ir3-opt %s --split-input-file --verify-diagnostics

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{FADD.f32 needs 2 sources}}
  %a = bifrost.FADD.f32(%x) -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{source 0 of IADD.u32 has no modifier 'neg'}}
  %a = bifrost.IADD.u32(neg %x, %x) -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{IADD.u32 has no modifier 'rtz'}}
  %a = bifrost.IADD.u32(%x, %x) <rtz> -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{'index' cannot be 99}}
  %a = bifrost.LD_VAR_IMM(%x) <center, index = 99> -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{expected a register, such as 'reg' or 'r0'}}
  %a = bifrost.MOV.i32(%x) -> r64
  bifrost.exit
}

// -----

bifrost.shader selected main {
  // expected-error @+1 {{expected a uniform from 'u0.w0' to 'u63.w1'}}
  %a = bifrost.uniform u64.w0
  bifrost.exit
}

// -----

bifrost.shader selected main {
  // expected-error @+1 {{expected a special value}}
  %a = bifrost.special moon.x
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{cannot be encoded with these modifiers}}
  %a = bifrost.FADD.v2f16(b0 %x, %x) -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{cannot run on 'add'}}
  %a = bifrost.FMA.f32(%x, %x, %x) on add -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{is half of a pair}}
  %a = bifrost.CUBEFACE2(%x) -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{takes both units}}
  %a:2 = bifrost.CUBEFACE1(%x, %x, %x) on fma -> reg, reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{must be a terminator}}
  bifrost.JUMP(%x)
  bifrost.exit
}

// -----

bifrost.shader selected main {
  // expected-error @+1 {{is no op}}
  bifrost.NOP()
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{needs 2 results, not 1}}
  %a = bifrost.LOAD.i64(%x, %x) -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{needs 2 staging values, not 1}}
  bifrost.STORE.i64(%x, %x) staging [%x]
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{needs 1 to 4 staging values, not 0}}
  bifrost.BLEND(%x, %x, %x)
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{needs 0 second values, not 1}}
  bifrost.STORE.i32(%x, %x) staging [%x] second [%x]
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{needs a literal for its descriptor}}
  %a = bifrost.TEXC(%x, %x, %x) -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{is no message}}
  %a = bifrost.MOV.i32(%x) <volatile> -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %a = bifrost.preload r7 -> reg
  // expected-error @+1 {{must precede every instruction, and be the only one of its register}}
  %b = bifrost.preload r7 -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  bifrost.goto ^next
^next:
  // expected-error @+1 {{must be in the first block}}
  %a = bifrost.preload r7 -> reg
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{branch has 1 operands for successor #0, but target block has 0}}
  bifrost.goto ^next(%x)
^next:
  bifrost.exit
}

// -----

bifrost.shader selected main {
  // expected-error @+1 {{expected a conditional branch}}
  bifrost.branch JUMP() ^next, ^next
^next:
  bifrost.exit
}

// -----

bifrost.shader selected main {
  bifrost.exit
^lost:
  // expected-error @+1 {{a block must be the first, without arguments, or have a predecessor before it}}
  bifrost.exit
}

// -----

bifrost.shader selected main {
  // expected-error @+1 {{cannot stand in a 'bifrost.shader'}}
  %a = nir.constant 0 : i32
  bifrost.exit
}

// -----

bifrost.shader selected main {
  // expected-error @+1 {{in phase 'selected' is too early}}
  bifrost.tuple
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{in phase 'selected' cannot have a passthrough}}
  %a = bifrost.MOV.i32(%x) -> t
  bifrost.exit
}

// -----

// expected-error @+1 {{needs 'main', or 'position' and perhaps 'varying'}}
bifrost.shader selected varying {
  bifrost.exit
}

// -----

// expected-error @+1 {{has 'position', but is no vertex shader}}
bifrost.shader selected position {
  bifrost.exit
}

// -----

bifrost.shader allocated main {
  %x = bifrost.preload r0 -> r0
  // expected-error @+1 {{needs a register for its result}}
  %a = bifrost.MOV.i32(%x:r0) -> reg
  bifrost.exit
}

// -----

bifrost.shader allocated main {
  // expected-error @+1 {{needs its result in r60}}
  %a = bifrost.preload r60 -> r0
  bifrost.exit
}

// -----

bifrost.shader allocated main {
  %x = bifrost.preload r0 -> r0
  // expected-error @+1 {{needs operand 0 in r60}}
  %a = bifrost.ATEST(%x:r0, %x:r0) -> r60
  bifrost.exit
}

// -----

bifrost.shader allocated main {
  %x = bifrost.preload r0 -> r0
  %z = bifrost.preload r2 -> r2
  // expected-error @+1 {{needs consecutive staging registers}}
  bifrost.STORE.i64(%x:r0, %x:r0) staging [%x:r0, %z:r2]
  bifrost.exit
}

// -----

bifrost.shader allocated main {
  %x = bifrost.preload r0 -> r0
  // expected-error @+1 {{which start where its results do}}
  %a = bifrost.AXCHG.i32(%x:r0, %x:r0) staging [%x:r0] -> r1
  bifrost.exit
}

// -----

bifrost.shader allocated main {
  %x = bifrost.preload r0 -> r0
  // expected-error @+1 {{cannot pass '!bifrost.r0' as '!bifrost.r1'}}
  bifrost.goto ^next(%x:r0)
^next(%a: !bifrost.r1):
  bifrost.exit
}

// -----

bifrost.shader linear main {
  %x = bifrost.preload r0 -> r0
  // expected-error @+1 {{needs the next block for the lanes that do not branch}}
  bifrost.branch BRANCHZ.i16(h0 %x:r0) <eq> ^a, ^b
^a:
  bifrost.goto ^b
^b:
  bifrost.exit
}

// -----

bifrost.shader packed main {
  // expected-error @+1 {{'slot' cannot be 8}}
  bifrost.clause <slot = 8>
  bifrost.exit
}

// -----

bifrost.shader packed main {
  // expected-error @+1 {{a clause has no field 'fast'}}
  bifrost.clause <fast>
  bifrost.exit
}

// -----

bifrost.shader packed main {
  // expected-error @+1 {{needs 1 to 8 tuples}}
  bifrost.clause
  bifrost.exit
}

// -----

bifrost.shader packed main {
  // expected-error @+1 {{needs a clause}}
  bifrost.tuple
  bifrost.exit
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  // expected-error @+1 {{needs a tuple}}
  %a = bifrost.MOV.i32(%x:r0) on fma -> r1
  bifrost.exit
}

// -----

bifrost.shader packed main {
  bifrost.goto ^a
^a:
  // expected-error @+1 {{needs a tuple}}
  bifrost.goto ^a
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  bifrost.clause
  bifrost.tuple
  // expected-error @+1 {{needs a unit}}
  %a = bifrost.MOV.i32(%x:r0) -> r1
  bifrost.exit
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  bifrost.clause
  bifrost.tuple
  %a = bifrost.MOV.i32(%x:r0) on add -> r1
  // expected-error @+1 {{comes too late for its unit in this tuple}}
  %b = bifrost.MOV.i32(%x:r0) on fma -> r2
  bifrost.exit
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  bifrost.clause
  bifrost.tuple
  %a = bifrost.MOV.i32(%x:r0) on add -> r1
  bifrost.tuple
  // expected-error @+1 {{source 0 must come through 't1'}}
  %b = bifrost.MOV.i32(%a:r1) on fma -> r2
  bifrost.exit
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  bifrost.clause
  bifrost.tuple
  %a = bifrost.MOV.i32(%x:r0) on add -> t
  bifrost.clause
  bifrost.tuple
  // expected-error @+1 {{source 0 is not within reach of a passthrough}}
  %b = bifrost.MOV.i32(t1 %a:t) on fma -> r2
  bifrost.exit
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  bifrost.clause
  bifrost.tuple
  %a = bifrost.MOV.i32(%x:r0) on fma -> t
  // expected-error @+1 {{cannot read t in source 0}}
  %b = bifrost.FRCP.f32(t %a:t) on add -> r2
  bifrost.exit
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  bifrost.clause
  bifrost.tuple
  %a = bifrost.LOAD.i32(%x:r0, %x:r0) on add -> r1
  bifrost.tuple
  // expected-error @+1 {{a staging register of an earlier tuple}}
  %b = bifrost.MOV.i32(%a:r1) on fma -> r2
  bifrost.exit
}

// -----

bifrost.shader packed main {
  %x = bifrost.preload r0 -> r0
  %y = bifrost.preload r1 -> r1
  %z = bifrost.preload r2 -> r2
  %w = bifrost.preload r3 -> r3
  bifrost.clause
  bifrost.tuple
  %a = bifrost.IMUL.i32(%x:r0, %y:r1) on fma -> t
  // expected-error @+1 {{registers}}
  %b = bifrost.IADD.u32(%z:r2, %w:r3) on add -> r2
  bifrost.exit
}

// -----

bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  // expected-error @+1 {{leads to a block whose arguments are not registers}}
  bifrost.goto ^next(%x)
^next(%a: i32):
  bifrost.exit
}
