// RUN: ir3-opt %s --split-input-file --convert-nir-to-bifrost | FileCheck %s

// CHECK-LABEL: module @floats
// CHECK-DAG:  %[[ZERO:.+]] = bifrost.imm 0{{$}}
// CHECK:      %[[X:.+]] = bifrost.LOAD.i32
// CHECK-NEXT: %[[NEG:.+]] = bifrost.FADD.f32(neg %[[X]], neg %[[ZERO]])
// CHECK-NEXT: %[[MUL:.+]] = bifrost.FMA.f32(%[[NEG]], %[[X]], neg %[[ZERO]])
// CHECK-NEXT: bifrost.FADD.f32(%[[MUL]], neg %[[ZERO]]) <clamp_0_1>
// CHECK-NEXT: bifrost.FADD.f32(%[[X]], neg %[[ZERO]]) <clamp_0_inf>
// CHECK-NEXT: bifrost.FMAX.f32(%[[X]],
// CHECK-NEXT: %[[H:.+]] = bifrost.V2F32_TO_V2F16(%[[X]], %[[X]]) <rtz>
// CHECK-NEXT: bifrost.FADD.v2f16(h00 %[[H]], h00 %[[H]])
// CHECK-NEXT: %[[TWO:.+]] = bifrost.MKVEC.v2i16(%[[H]], %[[H]])
// CHECK-NEXT: bifrost.FADD.v2f16(%[[TWO]], %[[TWO]])
module @floats attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %none = nir.constant 0.0 : f32
    %half = nir.constant 0.5 : f32
    %x = nir.load workgroup[%zero] : f32
    %neg = nir.fneg %x : f32
    %mul = nir.fmul %neg, %x : f32
    %sat = nir.fsat %mul : f32
    %positive = nir.fmax %x, %none : f32
    %bounded = nir.fmax %x, %half : f32
    %h = nir.f2f rtz %x : f32 to f16
    %sum = nir.fadd %h, %h : f16
    %two = nir.vec %h, %h : vector<2xf16>
    %sums = nir.fadd %two, %two : vector<2xf16>
    return
  }
}

// -----

// Only the width that the shader names is flushed.
// CHECK-LABEL: module @modes
// CHECK:      bifrost.FADD.f32({{.+}}) <{{rtz, ftz|ftz, rtz}}>
// CHECK:      bifrost.FADD.v2f16({{[^)]+}}) -> reg
module @modes attributes {nir.shader = #nir.shader<float_controls = flush32|rtz32>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %x = nir.load workgroup[%zero] : f32
    %h = nir.load workgroup[%zero] : f16
    %wide = nir.fadd %x, %x : f32
    %narrow = nir.fadd %h, %h : f16
    return
  }
}

// -----

// CHECK-LABEL: module @bytes_and_halves
// CHECK:      %[[X:.+]] = bifrost.LOAD.i32
// CHECK-NEXT: bifrost.U16_TO_U32(h1 %[[X]])
// CHECK-NEXT: bifrost.S8_TO_S32(b3 %[[X]])
// CHECK-NEXT: bifrost.U8_TO_U32(%[[X]])
// CHECK-NEXT: bifrost.RSHIFT_OR.i32(%[[X]],
// CHECK-NEXT: bifrost.LSHIFT_AND.i32(%[[X]],
module @bytes_and_halves attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %c15 = nir.constant 15 : i32
    %c16 = nir.constant 16 : i32
    %c24 = nir.constant 24 : i32
    %c255 = nir.constant 255 : i32
    %x = nir.load workgroup[%zero] : i32
    %half = nir.ushr %x, %c16 : i32
    %top = nir.ishr %x, %c24 : i32
    %byte = nir.iand %x, %c255 : i32
    %shifted = nir.ushr %x, %c15 : i32
    %nibble = nir.iand %x, %c15 : i32
    return
  }
}

// -----

// A 24-bit product masks only the factor that may be larger.
// CHECK-LABEL: module @products
// CHECK:      %[[X:.+]] = bifrost.LOAD.i32
// CHECK-NEXT: %[[SMALL:.+]] = bifrost.U16_TO_U32(h1 %[[X]])
// CHECK-NEXT: %[[MASKED:.+]] = bifrost.LSHIFT_AND.i32(%[[X]],
// CHECK-NEXT: bifrost.IMUL.i32(%[[MASKED]], %[[SMALL]])
// CHECK-COUNT-3: bifrost.IMUL.i32
// CHECK:      bifrost.HADD.u32
module @products attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %c16 = nir.constant 16 : i32
    %x = nir.load workgroup[%zero] : i32
    %small = nir.ushr %x, %c16 : i32
    %product = nir.umul24 %x, %small : i32
    %high = nir.umul_high %x, %x : i32
    return
  }
}

// -----

// The scaling takes a product that nothing else needs.
// CHECK-LABEL: module @powers
// CHECK:      %[[V:.+]]:2 = bifrost.LOAD.i64
// CHECK:      bifrost.FMA_RSCALE.f32(%[[V]]#0, %[[V]]#1,
// CHECK:      bifrost.FEXP.f32
// CHECK:      %[[SHARED:.+]] = bifrost.FMA.f32(%[[V]]#0, %[[V]]#0,
// CHECK-NEXT: bifrost.FMA_RSCALE.f32(%[[SHARED]],
module @powers attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %v = nir.load workgroup[%zero] : vector<2xf32>
    %x = nir.extract %v[0] : vector<2xf32>
    %y = nir.extract %v[1] : vector<2xf32>
    %own = nir.fmul %x, %y : f32
    %first = nir.fexp2 %own : f32
    %shared = nir.fmul %x, %x : f32
    %second = nir.fexp2 %shared : f32
    nir.store %shared to workgroup[%zero] : f32
    return
  }
}

// -----

// CHECK-LABEL: module @tables_only
// CHECK-NOT:  bifrost.{{FRCP|FEXP|FLOGD}}.f32
// CHECK:      bifrost.FRCP_APPROX.f32
// CHECK:      bifrost.FEXP_TABLE.u4
// CHECK:      bifrost.FLOG_TABLE.f32
// CHECK-NOT:  bifrost.{{FRCP|FEXP|FLOGD}}.f32
// CHECK:      bifrost.exit
module @tables_only attributes {ir3.target = {gpu = "g71"}, nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %x = nir.load workgroup[%zero] : f32
    %a = nir.frcp %x : f32
    %b = nir.fexp2 %x : f32
    %c = nir.flog2 %x : f32
    return
  }
}
