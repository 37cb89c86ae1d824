// RUN: ir3-opt %s --nir-fuse-floats | FileCheck %s

// CHECK-LABEL: @addend_starts_a_dot_product
// CHECK-SAME:    (%[[A:.+]]: f32, %[[B:.+]]: f32, %[[C:.+]]: f32)
// CHECK-NEXT:    %[[FIRST:.+]] = nir.ffma %[[A]], %[[A]], %[[C]]
// CHECK-NEXT:    %[[SUM:.+]] = nir.ffma %[[B]], %[[B]], %[[FIRST]]
// CHECK-NEXT:    return %[[SUM]]
func.func @addend_starts_a_dot_product(%a: f32, %b: f32, %c: f32) -> f32 {
  %aa = nir.fmul %a, %a : f32
  %bb = nir.fmul %b, %b : f32
  %dot = nir.fadd %aa, %bb : f32
  %sum = nir.fadd %dot, %c : f32
  return %sum : f32
}

// CHECK-LABEL: @exact_sum_rounds_twice
// CHECK-NEXT:    nir.fmul
// CHECK-NEXT:    nir.fadd exact
func.func @exact_sum_rounds_twice(%a: f32, %b: f32, %c: f32) -> f32 {
  %product = nir.fmul %a, %b : f32
  %sum = nir.fadd exact %product, %c : f32
  return %sum : f32
}

// CHECK-LABEL: @product_is_needed_anyway
// CHECK-NEXT:    nir.fmul
// CHECK-NEXT:    nir.fadd
func.func @product_is_needed_anyway(%a: f32, %b: f32) -> (f32, f32) {
  %product = nir.fmul %a, %b : f32
  %sum = nir.fadd %product, %b : f32
  return %product, %sum : f32, f32
}

// CHECK-LABEL: @uniform_product_stays_apart
// CHECK:         nir.fmul
// CHECK-NEXT:    nir.fadd
func.func @uniform_product_stays_apart(%x: f32) -> f32 {
  %zero = nir.constant 0 : i32
  %u = nir.load push_constant[%zero] : f32
  %square = nir.fmul %u, %u : f32
  %sum = nir.fadd %square, %x : f32
  return %sum : f32
}

// CHECK-LABEL: @negated_output
// CHECK-SAME:    (%[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK-NEXT:    %[[MINUS_A:.+]] = nir.fneg %[[A]]
// CHECK-NEXT:    %[[OPPOSITE:.+]] = nir.fmul %[[MINUS_A]], %[[B]]
// CHECK-NEXT:    %[[PRODUCT:.+]] = nir.fneg %[[OPPOSITE]]
// CHECK-NEXT:    %[[ROOT:.+]] = nir.fsqrt %[[PRODUCT]]
// CHECK-NEXT:    return %[[OPPOSITE]], %[[ROOT]]
func.func @negated_output(%a: f32, %b: f32) -> (f32, f32) {
  %product = nir.fmul %a, %b : f32
  %opposite = nir.fneg %product : f32
  %root = nir.fsqrt %product : f32
  return %opposite, %root : f32, f32
}
