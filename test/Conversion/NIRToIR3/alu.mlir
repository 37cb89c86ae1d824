// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 | FileCheck %s

// CHECK-LABEL: module @floats
// CHECK:      %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK-NEXT: %[[NEG:.+]] = ir3.absneg.f(neg %[[IN]]#0) -> full
// CHECK-NEXT: %[[MAD:.+]] = ir3.mad.f32(%[[NEG]], %[[IN]]#1, %[[IN]]#0) -> full
// CHECK-NEXT: ir3.max.f(%[[MAD]], %[[MAD]]) <sat> -> full
// CHECK-NEXT: ir3.rsq(%[[IN]]#0) -> full
// CHECK-NEXT: ir3.sin(%[[IN]]#1) -> full
// CHECK-NEXT: %[[H:.+]] = ir3.mov(%[[IN]]#0) <from = f32, type = f16> -> half
// CHECK-NEXT: ir3.hrsq(%[[H]]:half) -> half
// CHECK-NEXT: ir3.mad.f16(%[[H]]:half, %[[H]]:half, %[[H]]:half) -> half
module @floats attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : f32
    %b = nir.load_input component 1 : f32
    %neg = nir.fneg %a : f32
    %mad = nir.ffma %neg, %b, %a : f32
    %sat = nir.fsat %mad : f32
    %rsq = nir.frsq %a : f32
    %sin = nir.fsin reduced %b : f32
    %h = nir.f2f %a : f32 to f16
    %hrsq = nir.frsq %h : f16
    %hmad = nir.ffma %h, %h, %h : f16
    return
  }
}

// -----

// A factor of 16 bits has no cross term of its own.
// CHECK-LABEL: module @products
// CHECK-DAG:  %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK-DAG:  %[[K:.+]] = ir3.imm 100 -> full
// CHECK:      %[[LOW:.+]] = ir3.mull.u(%[[IN]]#0, %[[IN]]#1)
// CHECK-NEXT: %[[MID:.+]] = ir3.madsh.m16(%[[IN]]#1, %[[IN]]#0, %[[LOW]])
// CHECK-NEXT: ir3.madsh.m16(%[[IN]]#0, %[[IN]]#1, %[[MID]])
// CHECK-NEXT: %[[SMALL:.+]] = ir3.mull.u(%[[IN]]#0, %[[K]])
// CHECK-NEXT: ir3.madsh.m16(%[[K]], %[[IN]]#0, %[[SMALL]])
// CHECK-NEXT: ir3.mul.u24(%[[IN]]#0, %[[IN]]#1)
module @products attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : i32
    %b = nir.load_input component 1 : i32
    %k = nir.constant 100 : i32
    %any = nir.imul %a, %b : i32
    %small = nir.imul %k, %a : i32
    %short = nir.umul24 %a, %b : i32
    return
  }
}

// -----

// CHECK-LABEL: module @bits
// CHECK:      %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK:      %[[LOW:.+]] = ir3.cbits.b(%{{.+}}:half)
// CHECK-NEXT: %[[TOP:.+]] = ir3.shr.b(%[[IN]]#0, %{{.+}}) -> half
// CHECK-NEXT: %[[HIGH:.+]] = ir3.cbits.b(%[[TOP]]:half)
// CHECK-NEXT: ir3.add.u(%[[LOW]]:half, %[[HIGH]]:half) -> full
// CHECK-NEXT: %[[REVERSED:.+]] = ir3.bfrev.b(%[[IN]]#0)
// CHECK-NEXT: ir3.clz.b(%[[REVERSED]])
// CHECK-NEXT: %[[COUNT:.+]] = ir3.clz.s(%[[IN]]#0)
// CHECK-NEXT: %[[FLIPPED:.+]] = ir3.xor.b(%[[COUNT]],
// CHECK-NEXT: ir3.max.s(%[[FLIPPED]],
module @bits attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : i32
    %count = nir.bit_count %a : i32
    %low = nir.find_lsb %a : i32
    %high = nir.ifind_msb %a : i32
    return
  }
}

// -----

// NaN keeps the comparison from being reversed, so the select is.
// CHECK-LABEL: module @negated_condition
// CHECK:      %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK:      %[[LESS:.+]] = ir3.cmps.f(%[[IN]]#0, %[[IN]]#1) <cond = lt> -> half
// CHECK:      %[[WIDE:.+]] = ir3.mov(%[[LESS]]:half) <from = u16, type = u32> -> full
// CHECK-NEXT: ir3.sel.b32(%[[IN]]#1, %[[WIDE]], %[[IN]]#0)
module @negated_condition attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : f32
    %b = nir.load_input component 1 : f32
    %less = nir.flt %a, %b : f32
    %not = nir.inot %less : i1
    %r = nir.select %not, %a, %b : f32
    return
  }
}

// -----

// CHECK-LABEL: module @casts
// CHECK-DAG:  %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK-DAG:  %[[MASK:.+]] = ir3.imm {{255|0xFF}} -> half
// CHECK:      %[[BYTE:.+]] = ir3.mov(%[[IN]]#0) <from = u32, type = u16> -> half
// CHECK-NEXT: ir3.and.b(%[[BYTE]]:half, %[[MASK]]:half) -> full
// CHECK-NEXT: ir3.mov(%[[BYTE]]:half) <from = u8, type = s32> -> full
// CHECK-NEXT: %[[F:.+]] = ir3.mov(%[[IN]]#0) <from = s32, type = f32, round = even>
// CHECK-NEXT: ir3.mov(%[[F]]) <from = f32, type = f16, round = even> -> half
module @casts attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : i32
    %byte = nir.trunc %a : i32 to i8
    %unsigned = nir.zext %byte : i8 to i32
    %signed = nir.sext %byte : i8 to i32
    %f = nir.i2f %a : i32 to f32
    %h = nir.f2f rte %f : f32 to f16
    return
  }
}

// -----

// The count wraps at 8, and the top of the register is left as it falls.
// CHECK-LABEL: module @byte_shifts
// CHECK-DAG:  %[[SEVEN:.+]] = ir3.imm 7 -> half
// CHECK-DAG:  %[[THREE:.+]] = ir3.imm 3 -> half
// CHECK:      %[[BYTE:.+]] = ir3.mov(%{{.+}}) <from = u32, type = u16> -> half
// CHECK-NEXT: ir3.shl.b(%[[BYTE]]:half, %[[THREE]]:half) -> half
// CHECK-NEXT: %[[COUNT:.+]] = ir3.and.b(%[[BYTE]]:half, %[[SEVEN]]:half) -> half
// CHECK-NEXT: ir3.shl.b(%[[BYTE]]:half, %[[COUNT]]:half) -> half
module @byte_shifts attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %eleven = nir.constant 11 : i8
    %a = nir.load_input : i32
    %byte = nir.trunc %a : i32 to i8
    %fixed = nir.ishl %byte, %eleven : i8
    %varying = nir.ishl %byte, %byte : i8
    return
  }
}

// -----

// CHECK-LABEL: module @array
// CHECK:      %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK:      %[[I:.+]] = ir3.min.u(%[[IN]]#0, %{{.+}}) -> half
// CHECK-NEXT: %[[A0:.+]] = ir3.mov(%[[I]]:half) <from = s16, type = s16> -> a0.x
// CHECK-NEXT: %[[NEW:.+]]:2 = ir3.mov(%[[IN]]#0) tied(%[[IN]]#1, %[[IN]]#2) index(%[[A0]]:a0.x)
// CHECK:      ir3.mov(indexed [%[[NEW]]#0, %[[NEW]]#1]) index(
module @array attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %i = nir.load_input : i32
    %array = nir.load_input component 1 : vector<2xi32>
    %new = nir.insert_dynamic %i into %array[%i] : vector<2xi32>
    %r = nir.extract_dynamic %new[%i] : vector<2xi32>
    return
  }
}
