// RUN: ir3-opt %s --nir-optimize --nir-fuse-floats --split-input-file \
// RUN:   | FileCheck %s

// CHECK-LABEL: @contraction_needs_nothing_else
// CHECK-NEXT:    nir.ffma no_reassoc no_recip keep_nan
func.func @contraction_needs_nothing_else(%a: f32, %b: f32, %c: f32) -> f32 {
  %product = nir.fmul no_reassoc keep_nan %a, %b : f32
  %sum = nir.fadd no_recip %product, %c : f32
  return %sum : f32
}

// CHECK-LABEL: @no_contraction
// CHECK-NOT:     nir.ffma
func.func @no_contraction(%a: f32, %b: f32, %c: f32) -> f32 {
  %product = nir.fmul no_contract %a, %b : f32
  %sum = nir.fadd %product, %c : f32
  return %sum : f32
}

// CHECK-LABEL: @dot_product_is_not_regrouped
// CHECK-NEXT:    nir.fmul
// CHECK-NEXT:    nir.ffma
// CHECK-NEXT:    nir.fadd no_reassoc
func.func @dot_product_is_not_regrouped(%a: f32, %b: f32, %c: f32) -> f32 {
  %first = nir.fmul %a, %a : f32
  %second = nir.fmul %b, %b : f32
  %dot = nir.fadd %first, %second : f32
  %sum = nir.fadd no_reassoc %dot, %c : f32
  return %sum : f32
}

// CHECK-LABEL: @reciprocals
// CHECK-DAG:     nir.frcp no_reassoc
// CHECK-DAG:     nir.fdiv no_recip
func.func @reciprocals(%a: f32, %b: f32) -> (f32, f32) {
  %may = nir.fdiv no_reassoc %a, %b : f32
  %may_not = nir.fdiv no_recip %b, %a : f32
  return %may, %may_not : f32, f32
}

// CHECK-LABEL: @special_values
// CHECK-SAME:    (%[[A:.+]]: f32)
// CHECK-NEXT:    %[[ZERO:.+]] = nir.constant 0.0
// CHECK-NEXT:    %[[PRODUCT:.+]] = nir.fmul keep_inf
// CHECK-NEXT:    %[[SUM:.+]] = nir.fadd keep_signed_zero
// CHECK-NEXT:    return %[[PRODUCT]], %[[SUM]], %[[A]]
func.func @special_values(%a: f32) -> (f32, f32, f32) {
  %zero = nir.constant 0.0 : f32
  %product = nir.fmul keep_inf %a, %zero : f32
  %signed = nir.fadd keep_signed_zero %a, %zero : f32
  %unsigned = nir.fadd keep_nan keep_inf %a, %zero : f32
  return %product, %signed, %unsigned : f32, f32, f32
}

// CHECK-LABEL: @negated_comparison
// CHECK-NEXT:    nir.flt
// CHECK-NEXT:    nir.inot
func.func @negated_comparison(%a: f32, %b: f32) -> i1 {
  %less = nir.flt %a, %b : f32
  %not = nir.inot %less : i1
  return %not : i1
}

// CHECK-LABEL: @bound_only_beside_a_number
// CHECK-COUNT-2: nir.fmax keep_nan
// CHECK-NEXT:    nir.flt
// CHECK-NEXT:    nir.select
func.func @bound_only_beside_a_number(%a: f32, %b: f32, %c: f32) -> f32 {
  %one = nir.constant 1.0 : f32
  %0 = nir.flt %one, %a : f32
  %first = nir.select %0, %a, %one : f32
  %1 = nir.flt %first, %b : f32
  %second = nir.select %1, %b, %first : f32
  %2 = nir.flt %c, %second : f32
  %third = nir.select %2, %second, %c : f32
  return %third : f32
}

// CHECK-LABEL: @folded_only_where_targets_agree
// CHECK-DAG:     %[[HALF:.+]] = nir.constant 5.0{{0*}}e-01
// CHECK:         %[[THIRD:.+]] = nir.frcp exact
// CHECK-NEXT:    %[[DENORMAL:.+]] = nir.fmul exact
// CHECK-NEXT:    %[[NARROW:.+]] = nir.f2f exact
// CHECK-NEXT:    return %[[HALF]], %[[THIRD]], %[[DENORMAL]], %[[NARROW]]
func.func @folded_only_where_targets_agree() -> (f32, f32, f32, f16) {
  %two = nir.constant 2.0 : f32
  %three = nir.constant 3.0 : f32
  %tiny = nir.constant 1.0e-20 : f32
  %odd = nir.constant 1.0009 : f32
  %half = nir.frcp exact %two : f32
  %third = nir.frcp exact %three : f32
  %denormal = nir.fmul exact %tiny, %tiny : f32
  %narrow = nir.f2f exact %odd : f32 to f16
  return %half, %third, %denormal, %narrow : f32, f32, f32, f16
}

// -----

// CHECK-LABEL: @flushing
// CHECK-COUNT-2: nir.fneg
// CHECK:         nir.ffma
module attributes {nir.shader = #nir.shader<float_controls = flush32>} {
  func.func @flushing(%a: f32, %b: f32) -> (f32, f32) {
    %opposite = nir.fneg %a : f32
    %flushed = nir.fneg %opposite : f32
    %product = nir.fmul %b, %b : f32
    %sum = nir.fadd %product, %a : f32
    return %flushed, %sum : f32, f32
  }
}
