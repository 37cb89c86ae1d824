// RUN: ir3-opt %s --split-input-file --bifrost-fold | FileCheck %s

// CHECK-LABEL: module @signs
// CHECK-DAG:  %[[X:.+]] = bifrost.preload r0
// CHECK-DAG:  %[[Y:.+]] = bifrost.preload r1
// CHECK:      %[[NEG:.+]] = bifrost.FADD.f32(neg %[[X]],
// CHECK-NEXT: bifrost.FMA.f32(%[[X]], abs %[[X]], neg %[[X]])
// CHECK-NEXT: bifrost.FADD.f32(neg h0 %[[Y]], %[[X]])
// An integer has no sign to set, and FREXPE would negate its result.
// CHECK-NEXT: bifrost.IADD.u32(%[[NEG]], %[[X]])
// CHECK-NEXT: bifrost.FREXPE.f32(%[[NEG]])
module @signs attributes {ir3.target = {gpu = "g52", features = "+inferred_forms"}} {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %y = bifrost.preload r1 -> reg
    %zero = bifrost.imm 0
    %neg = bifrost.FADD.f32(neg %x, neg %zero) -> reg
    %a = bifrost.FMA.f32(neg %neg, abs %neg, %neg) -> reg
    %swapped = bifrost.FADD.v2f16(neg h10 %y, neg %zero) -> reg
    %wide = bifrost.F16_TO_F32(h1 %swapped) -> reg
    %b = bifrost.FADD.f32(%wide, %x) -> reg
    %c = bifrost.IADD.u32(%neg, %x) -> reg
    %d = bifrost.FREXPE.f32(%neg) -> reg
    bifrost.exit
  }
}

// -----

// A sum with +0 turns -0 into +0, and an addend cannot be widened.
// CHECK-LABEL: module @not_moves
// CHECK:      %[[SUM:.+]] = bifrost.FADD.f32(neg
// CHECK-NEXT: %[[WIDE:.+]] = bifrost.F16_TO_F32
// CHECK-NEXT: bifrost.FMA.f32(%[[SUM]], %{{[0-9]+}}, %[[WIDE]])
module @not_moves attributes {ir3.target = {gpu = "g52", features = "+inferred_forms"}} {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %zero = bifrost.imm 0
    %sum = bifrost.FADD.f32(neg %x, %zero) -> reg
    %wide = bifrost.F16_TO_F32(%x) -> reg
    %a = bifrost.FMA.f32(%sum, %x, %wide) -> reg
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @clamps
// CHECK:      bifrost.FMA.f32({{.+}}) <clamp_0_1>
// CHECK-NEXT: %[[KEPT:.+]] = bifrost.FMA.f32({{[^)]+}}) -> reg
// CHECK-NEXT: bifrost.FADD.f32(%[[KEPT]], {{.+}}) <clamp_0_1>
// CHECK-NEXT: %[[RCP:.+]] = bifrost.FRCP.f32(%[[KEPT]]) -> reg
// CHECK-NEXT: bifrost.FADD.f32(%[[RCP]], {{.+}}) <clamp_0_1>
module @clamps {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %zero = bifrost.imm 0
    %own = bifrost.FMA.f32(%x, %x, %x) -> reg
    %a = bifrost.FADD.f32(%own, neg %zero) <clamp_0_1> -> reg
    %shared = bifrost.FMA.f32(%a, %x, %x) -> reg
    %b = bifrost.FADD.f32(%shared, neg %zero) <clamp_0_1> -> reg
    %rcp = bifrost.FRCP.f32(%shared) -> reg
    %c = bifrost.FADD.f32(%rcp, neg %zero) <clamp_0_1> -> reg
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @lanes
// CHECK-DAG:  %[[X:.+]] = bifrost.preload r0
// CHECK-DAG:  %[[Y:.+]] = bifrost.preload r1
// CHECK:      bifrost.U8_TO_F32(b3 %[[X]])
// CHECK-NEXT: bifrost.FADD.v2f16(h10 %[[X]], %[[Y]])
// CHECK-NEXT: bifrost.POPCOUNT.i32(%[[X]])
// Halves of two registers have to be put together.
// CHECK-NEXT: %[[MIXED:.+]] = bifrost.MKVEC.v2i16(h1 %[[X]], %[[Y]])
// CHECK-NEXT: bifrost.FADD.v2f16(%[[MIXED]], %[[Y]])
// CHECK-NEXT: bifrost.V2F32_TO_V2F16(%[[X]], %[[Y]])
module @lanes {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %y = bifrost.preload r1 -> reg
    %high = bifrost.U16_TO_U32(h1 %x) -> reg
    %byte = bifrost.U8_TO_U32(b1 %high) -> reg
    %a = bifrost.U32_TO_F32(%byte) -> reg
    %swapped = bifrost.MKVEC.v2i16(%high, %x) -> reg
    %b = bifrost.FADD.v2f16(%swapped, %y) -> reg
    %same = bifrost.MKVEC.v2i16(%x, %high) -> reg
    %c = bifrost.POPCOUNT.i32(%same) -> reg
    %mixed = bifrost.MKVEC.v2i16(%high, %y) -> reg
    %d = bifrost.FADD.v2f16(%mixed, %y) -> reg
    %nx = bifrost.V2F32_TO_V2F16(%x, %x) -> reg
    %ny = bifrost.V2F32_TO_V2F16(%y, %y) -> reg
    %e = bifrost.MKVEC.v2i16(%nx, %ny) -> reg
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @shifts
// CHECK-DAG:  %[[X:.+]] = bifrost.preload r0
// CHECK-DAG:  %[[Y:.+]] = bifrost.preload r1
// CHECK:      bifrost.LSHIFT_XOR.i32(%[[X]], %[[Y]], %[[Y]])
// CHECK-NEXT: bifrost.LSHIFT_AND.i32(%[[Y]], not %[[X]],
// A shift that is needed anyway stays apart.
// CHECK-NEXT: %[[KEPT:.+]] = bifrost.RSHIFT_OR.i32(%[[X]],
// CHECK-NEXT: bifrost.LSHIFT_OR.i32(%[[KEPT]], %[[KEPT]],
// The second nibble of byte 2.
// CHECK-NEXT: %[[MASK:.+]] = bifrost.imm 0xF0F0F0F
// CHECK-NEXT: %[[FOUR:.+]] = bifrost.imm 4
// CHECK-NEXT: %[[ALL:.+]] = bifrost.RSHIFT_AND.i32(%[[X]], %[[MASK]], %[[FOUR]])
// CHECK-NEXT: bifrost.U8_TO_F32(b2 %[[ALL]])
module @shifts attributes {ir3.target = {gpu = "g52", features = "+inferred_forms"}} {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %y = bifrost.preload r1 -> reg
    %zero = bifrost.imm 0
    %four = bifrost.imm 4
    %left = bifrost.LSHIFT_OR.i32(%x, %zero, %y) -> reg
    %a = bifrost.LSHIFT_XOR.i32(%y, %left, %zero) -> reg
    %not = bifrost.LSHIFT_OR.i32(%zero, not %x, %zero) -> reg
    %b = bifrost.LSHIFT_AND.i32(%not, %y, %zero) -> reg
    %right = bifrost.RSHIFT_OR.i32(%x, %zero, %y) -> reg
    %c = bifrost.LSHIFT_OR.i32(%right, %right, %zero) -> reg
    %byte = bifrost.U8_TO_U32(b2 %x) -> reg
    %nibble = bifrost.RSHIFT_OR.i32(%byte, %zero, %four) -> reg
    %d = bifrost.U32_TO_F32(%nibble) -> reg
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @comparisons
// CHECK-DAG:  %[[X:.+]] = bifrost.preload r0
// CHECK-DAG:  %[[Y:.+]] = bifrost.preload r1
// CHECK:      %[[A:.+]] = bifrost.CSEL.s32(%[[X]], %[[Y]], %[[Y]], %[[X]]) <lt>
// CHECK-NEXT: bifrost.MUX.i32(%[[Y]], %[[X]], %[[A]])
// CHECK-NEXT: bifrost.ICMP.u32(%[[X]], %[[Y]]) <ge>
// CSEL has no modifiers, and BRANCH is only inferred.
// CHECK-NEXT: %[[SMALL:.+]] = bifrost.FCMP.f32(abs
// CHECK-NEXT: bifrost.MUX.i32(%[[X]], %[[Y]], %[[SMALL]])
// CHECK-NEXT: %[[MORE:.+]] = bifrost.ICMP.u32
// CHECK-NEXT: bifrost.branch BRANCHZ.i16(h0 %[[MORE]])
module @comparisons {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %y = bifrost.preload r1 -> reg
    %zero = bifrost.imm 0
    %one = bifrost.imm 1
    %less = bifrost.ICMP.s32(%x, %y) <m1, lt> -> reg
    %a = bifrost.MUX.i32(%x, %y, %less) -> reg
    %none = bifrost.ICMP.i32(%a, %zero) <m1, eq> -> reg
    %b = bifrost.MUX.i32(%x, %y, %none) -> reg
    %enough = bifrost.ICMP.u32(%x, %y) <m1, ge> -> reg
    %c = bifrost.LSHIFT_AND.i32(%enough, %one, %zero) -> reg
    %small = bifrost.FCMP.f32(abs %x, %y) <m1, lt> -> reg
    %d = bifrost.MUX.i32(%x, %y, %small) -> reg
    %more = bifrost.ICMP.u32(%x, %y) <m1, gt> -> reg
    bifrost.branch BRANCHZ.i16(h0 %more) <eq> ^after, ^then
  ^then:
    bifrost.goto ^after
  ^after:
    bifrost.exit
  }
}

// -----

// By default each fusion is one that Mesa emits too.
// CHECK-LABEL: module @proven
// CHECK-DAG:  %[[X:.+]] = bifrost.preload r0
// CHECK-DAG:  %[[Y:.+]] = bifrost.preload r1
// CHECK:      %[[WIDE:.+]] = bifrost.F16_TO_F32(%[[X]])
// CHECK-NEXT: bifrost.FADD.f32(%[[Y]], %[[WIDE]])
// CHECK-NEXT: bifrost.FMA.f32(h0 %[[X]], %[[Y]], %[[Y]])
// CHECK-NEXT: bifrost.LSHIFT_OR.i32(%[[X]], %[[Y]], %[[Y]])
// CHECK-NEXT: %[[LEFT:.+]] = bifrost.LSHIFT_OR.i32(%[[Y]],
// CHECK-NEXT: bifrost.LSHIFT_XOR.i32(%[[X]], %[[LEFT]],
// CHECK-NEXT: bifrost.CSEL.s32(%[[X]], %[[Y]], %[[X]], %[[Y]]) <lt>
// CHECK-NEXT: bifrost.FCMP.f32
// CHECK-NEXT: bifrost.MUX.i32
module @proven {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %y = bifrost.preload r1 -> reg
    %zero = bifrost.imm 0
    %wide = bifrost.F16_TO_F32(%x) -> reg
    %a = bifrost.FADD.f32(%y, %wide) -> reg
    %b = bifrost.FMA.f32(%y, %wide, %y) -> reg
    %left = bifrost.LSHIFT_OR.i32(%x, %zero, %y) -> reg
    %c = bifrost.LSHIFT_OR.i32(%y, %left, %zero) -> reg
    %other = bifrost.LSHIFT_OR.i32(%y, %zero, %x) -> reg
    %d = bifrost.LSHIFT_XOR.i32(%x, %other, %zero) -> reg
    %enough = bifrost.ICMP.s32(%x, %y) <m1, ge> -> reg
    %e = bifrost.MUX.i32(%x, %y, %enough) -> reg
    %less = bifrost.FCMP.f32(%x, %y) <m1, lt> -> reg
    %f = bifrost.MUX.i32(%x, %y, %less) -> reg
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @inferred
// CHECK-NOT:  bifrost.ICMP
// CHECK:      bifrost.branch BRANCH.u32(%{{.+}}, %{{.+}}) <gt> ^[[THEN:.+]], ^
// CHECK-NEXT: ^[[THEN]]:
module @inferred attributes {ir3.target = {gpu = "g52", features = "+inferred_forms"}} {
  bifrost.shader selected main {
    %x = bifrost.preload r0 -> reg
    %y = bifrost.preload r1 -> reg
    %more = bifrost.ICMP.u32(%x, %y) <m1, gt> -> reg
    bifrost.branch BRANCHZ.i16(h0 %more) <eq> ^after, ^then
  ^then:
    bifrost.goto ^after
  ^after:
    bifrost.exit
  }
}
