// RUN: ir3-opt %s --split-input-file --ir3-fold | FileCheck %s

// CHECK-LABEL: module @modifiers
// CHECK:      %[[IN:.+]]:2 = ir3.input
// CHECK-NEXT: %[[ABS:.+]] = ir3.absneg.f(abs %[[IN]]#1)
// CHECK-NEXT: %[[MIN:.+]] = ir3.min.f(%[[IN]]#0, neg abs %[[IN]]#1)
// cat3 has no abs.
// CHECK-NEXT: %[[MAD:.+]] = ir3.mad.f32(neg %[[IN]]#0, %[[ABS]], %[[MIN]])
// CHECK-NEXT: ir3.stp(%[[MAD]], _, %[[MAD]])
module @modifiers {
  ir3.shader selected {
    %in:2 = ir3.input attribute 0 -> full, full
    %neg = ir3.absneg.f(neg %in#0) -> full
    %abs = ir3.absneg.f(abs %in#1) -> full
    %min = ir3.min.f(neg %neg, neg %abs) -> full
    %mad = ir3.mad.f32(%neg, %abs, %min) -> full
    ir3.stp(%mad, _, %mad)
    ir3.exit
  }
}

// -----

// CHECK-LABEL: module @saturated_half_mad
// CHECK:      %[[IN:.+]]:2 = ir3.input
// CHECK-NEXT: %[[C:.+]] = ir3.const
// CHECK-NEXT: ir3.mad.f32(%[[C]], neg %[[IN]]#0, %[[IN]]#1) <sat> -> half
// CHECK-NEXT: ir3.stp
module @saturated_half_mad {
  ir3.shader selected {
    %in:2 = ir3.input attribute 0 -> full, full
    %c = ir3.const c0.x -> full
    %product = ir3.mul.f(%in#0, %c) -> full
    %sum = ir3.add.f(%in#1, neg %product) -> full
    %clamped = ir3.max.f(%sum, %sum) <sat> -> full
    %half = ir3.mov(%clamped) <from = f32, type = f16> -> half
    ir3.stp(%in#0, _, %half:half) <type = u16>
    ir3.exit
  }
}

// -----

// CHECK-LABEL: module @other_uses_keep_their_value
// CHECK:      %[[PRODUCT:.+]] = ir3.mul.f({{.*}}) -> full
// CHECK-NEXT: ir3.max.f(%[[PRODUCT]], %[[PRODUCT]]) <sat>
// CHECK-NEXT: %[[SUM:.+]] = ir3.add.f(%[[PRODUCT]],
// CHECK-NEXT: ir3.mov(%[[SUM]]) <from = f32, type = f16, round = even>
module @other_uses_keep_their_value {
  ir3.shader selected {
    %in:2 = ir3.input attribute 0 -> full, full
    %product = ir3.mul.f(%in#0, %in#1) -> full
    %clamped = ir3.max.f(%product, %product) <sat> -> full
    %sum = ir3.add.f(%product, %clamped) -> full
    %half = ir3.mov(%sum) <from = f32, type = f16, round = even> -> half
    ir3.stp(%in#0, _, %half:half) <type = u16>
    ir3.exit
  }
}

// -----

// A 16-bit product wraps, which one with a full result would not.
// CHECK-LABEL: module @widening
// CHECK:      ir3.add.s(%[[X:.+]]:half, %[[X]]:half) -> full
// CHECK-NEXT: %[[PRODUCT:.+]] = ir3.mul.s24(%[[X]]:half, %[[X]]:half) -> half
// CHECK-NEXT: ir3.mov(%[[PRODUCT]]:half)
module @widening {
  ir3.shader selected {
    %x = ir3.input system "sample-id" -> half
    %sum = ir3.add.u(%x:half, %x:half) -> half
    %a = ir3.mov(%sum:half) <from = s16, type = s32> -> full
    %product = ir3.mul.s24(%x:half, %x:half) -> half
    %b = ir3.mov(%product:half) <from = s16, type = s32> -> full
    ir3.stp(%a, _, %b)
    ir3.exit
  }
}

// -----

// CHECK-LABEL: module @zero_tests
// CHECK:      %[[IN:.+]]:2 = ir3.input
// CHECK:      %[[P:.+]] = ir3.cmps.u(%[[IN]]#0, %[[IN]]#1) <cond = ge> -> pred
// CHECK-NEXT: ir3.kill(%[[P]]:pred)
// Neither a < b nor a >= b holds for NaN.
// CHECK-NEXT: %[[LESS:.+]] = ir3.cmps.f(%[[IN]]#0, %[[IN]]#1) <cond = lt> -> half
// CHECK-NEXT: ir3.cmps.s(%[[LESS]]:half, {{.*}}) <cond = eq> -> pred
// CHECK-NEXT: ir3.kill
// CHECK-NEXT: ir3.sel.b32(%[[IN]]#1, %[[IN]]#0, %[[IN]]#0)
module @zero_tests {
  ir3.shader selected {
    %in:2 = ir3.input attribute 0 -> full, full
    %zero = ir3.imm 0 -> full
    %false = ir3.imm 0 -> half
    %below = ir3.cmps.u(%in#0, %in#1) -> half
    %p = ir3.cmps.s(%below:half, %false:half) <cond = eq> -> pred
    ir3.kill(%p:pred)
    %less = ir3.cmps.f(%in#0, %in#1) -> half
    %q = ir3.cmps.s(%less:half, %false:half) <cond = eq> -> pred
    ir3.kill(%q:pred)
    %none = ir3.cmps.s(%in#0, %zero) <cond = eq> -> half
    %wide = ir3.mov(%none:half) <from = u16> -> full
    %r = ir3.sel.b32(%in#0, %wide, %in#1) -> full
    ir3.stp(%r, _, %r)
    ir3.exit
  }
}

// -----

// CHECK-LABEL: module @bit_fields
// CHECK:      %[[IN:.+]]:2 = ir3.input
// CHECK-NEXT: %[[FOUR:.+]] = ir3.imm 4
// CHECK:      %[[FIELD:.+]] = ir3.shrm(%[[FOUR]], %[[IN]]#0, %[[FOUR]])
// CHECK-NEXT: %[[JOINED:.+]] = ir3.shlg(%[[FOUR]], %[[FIELD]], %[[IN]]#1)
// This mask does not fit.
// CHECK-NEXT: ir3.shr.b(%[[JOINED]],
// CHECK-NEXT: ir3.and.b
module @bit_fields {
  ir3.shader selected {
    %in:2 = ir3.input attribute 0 -> full, full
    %four = ir3.imm 4 -> full
    %large = ir3.imm 0xFFFF -> full
    %down = ir3.ashr.b(%in#0, %four) -> full
    %field = ir3.and.b(%down, %four) -> full
    %up = ir3.shl.b(%field, %four) -> full
    %joined = ir3.or.b(%in#1, %up) -> full
    %again = ir3.shr.b(%joined, %four) -> full
    %r = ir3.and.b(%again, %large) -> full
    ir3.stp(%r, _, %r)
    ir3.exit
  }
}

// -----

// CHECK-LABEL: module @consts
// CHECK:      %[[C:.+]] = ir3.const c2.x -> full
// CHECK:      %[[NARROW:.+]] = ir3.const c2.x -> half
// CHECK-NEXT: ir3.min.f(%{{.+}}:half, %[[NARROW]]:half) -> half
// CHECK:      ir3.add.u(%{{.+}}, indexed %[[C]]) index(
module @consts {
  ir3.shader selected {
    %x = ir3.input attribute 0 -> full
    %i = ir3.input system "sample-id" -> half
    %c = ir3.const c2.x -> full
    %narrow = ir3.mov(%c) <from = f32, type = f16> -> half
    %min = ir3.min.f(%i:half, %narrow:half) -> half
    %a0 = ir3.mov(%min:half) <from = s16, type = s16> -> a0.x
    %element = ir3.mov(indexed %c) index(%a0:a0.x) -> full
    %r = ir3.add.u(%x, %element) -> full
    ir3.stp(%r, _, %r)
    ir3.exit
  }
}

// -----

// CHECK-LABEL: module @half_colour
// CHECK:      %[[X:.+]] = ir3.input
// CHECK:      %[[ONE:.+]] = ir3.imm {{15360|0x3C00}} -> half
// CHECK-NEXT: ir3.exit [%[[X]]:half, %[[ONE]]:half], [%{{[0-9]+}}]
module @half_colour {
  ir3.shader selected info {stage = "fragment", outputs = [
      {semantic = "color", reg = "r0.x", mask = 3},
      {semantic = "depth", reg = "r0.x", mask = 1}]} {
    %x = ir3.input system "facing" -> half
    %one = ir3.imm 0x3F800000 -> full
    %wide = ir3.mov(%x:half) <from = f16, type = f32> -> full
    ir3.exit [%wide, %one], [%wide]
  }
}
