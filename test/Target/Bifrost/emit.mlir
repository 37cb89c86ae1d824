// RUN: split-file %s %t
// RUN: ir3-translate %t/pairs.mlir --check | FileCheck %s --check-prefix=PAIRS
// RUN: ir3-translate %t/record.mlir --check --emit=json | tr -d " \n" \
// RUN:   | FileCheck %s --check-prefix=RECORD
// RUN: ir3-translate %t/halves.mlir --check --emit=json | FileCheck %s --check-prefix=HALVES
// RUN: not ir3-translate %t/two.mlir 2>&1 | FileCheck %s --check-prefix=TWO

// A pair becomes two instructions, and a branch to the end goes to address 0.
// PAIRS:      *SEG_ADD.wls t0, r55
// PAIRS-NEXT: +SEG_ADD.wls t1, #0.x
// PAIRS-NEXT: *ATOM_C.i32.aor t0, t0, t1, r55
// PAIRS-NEXT: +ATOM_CX t1, t0, t1, r55, @r55
// PAIRS:      +BRANCHZ.i16.eq t1, r56.h0, #0.x
// PAIRS-NEXT: clause_{{[0-9]+}}: {{.*}}eos
// PAIRS-NEXT: *CUBEFACE1 t0, r56.neg, r56.neg, r56.neg
// PAIRS-NEXT: +CUBEFACE2 t1, t
// PAIRS-NEXT: *DTSEL_IMM.attribute_1 t0, t0
// PAIRS-NEXT: +LEA_ATTR_TEX.u32 t1, t, t1, r56, @r0

// A blend shader returns to the next clause, or to 0 after the last.
// RECORD: "preload":[59,60],"registers":32
// RECORD: "blendReturns":[{{[1-9][0-9]+}},0,{{.*}}],"canDiscard":true

// HALVES:     "role": "position"
// HALVES-NOT: "role": "varying"

// TWO: error: encoding requires one 'bifrost.shader'

//--- pairs.mlir
module attributes {ir3.target = {gpu = "g52"}} {
  bifrost.shader packed info {writesMemory = true} main {
    %x = bifrost.preload r55 -> r55
    %y = bifrost.preload r56 -> r56
    %zero = bifrost.imm 0
    bifrost.clause
    bifrost.tuple
    %at:2 = bifrost.SEG_ADD(%x:r55, %zero) <wls> -> t, t
    bifrost.tuple
    bifrost.ATOM_C.i32(t0 %at#0:t, t1 %at#1:t, %x:r55) staging [%x:r55] <aor>
    bifrost.tuple
    bifrost.branch BRANCHZ.i16(h0 %y:r56) <eq> ^end, ^more
  ^more:
    bifrost.clause
    bifrost.tuple
    %cube:2 = bifrost.CUBEFACE1(neg %y:r56, neg %y:r56, neg %y:r56) -> t, t
    bifrost.tuple
    %texel:3 = bifrost.LEA_ATTR_TEX(t0 %cube#0:t, t1 %cube#1:t, %y:r56) <u32> -> r0, r1, r2
    bifrost.goto ^end
  ^end:
    bifrost.exit
  }
}

//--- record.mlir
module attributes {ir3.target = {gpu = "g52"}} {
  bifrost.shader materialized
      info {stage = "fragment", fragment = {colorTypes = ["float16", "float16",
        "none", "none", "none", "none", "none", "none"]}} main {
    %mask = bifrost.preload r60 -> reg
    %pixel = bifrost.preload r59 -> reg
    %a = bifrost.special blend_descriptor_0.x
    %b = bifrost.special blend_descriptor_0.y
    %c = bifrost.special blend_descriptor_1.x
    %d = bifrost.special blend_descriptor_1.y
    bifrost.DISCARD.f32(%pixel, %mask) <eq>
    %left = bifrost.ATEST(%mask, %pixel) -> reg
    bifrost.BLEND(%left, %a, %b) staging [%pixel, %pixel] <f16>
    bifrost.BLEND(%left, %c, %d) staging [%pixel, %pixel] <f16>
    bifrost.exit
  }
}

//--- halves.mlir
// An entry point that does nothing is left out.
module attributes {ir3.target = {gpu = "g52"}} {
  bifrost.shader materialized info {stage = "vertex"} position {
    %low = bifrost.preload r58 -> reg
    %high = bifrost.preload r59 -> reg
    %format = bifrost.imm 0x0105E000
    bifrost.ST_CVT(%low, %high, %format) staging [%low, %low, %low, %low] <v4, f32>
    bifrost.exit
  } varying {
    bifrost.exit
  }
}

//--- two.mlir
module attributes {ir3.target = {gpu = "g52"}} {
  bifrost.shader legal main {
    bifrost.exit
  }
  bifrost.shader legal main {
    bifrost.exit
  }
}
