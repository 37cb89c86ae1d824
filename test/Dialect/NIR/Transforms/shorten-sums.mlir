// RUN: ir3-opt %s --nir-shorten-sums=min-terms=6 | FileCheck %s

// CHECK-LABEL: @six_terms
// CHECK-SAME:    (%[[A:.+]]: f32, %[[B:.+]]: f32, %[[C:.+]]: f32, %[[D:.+]]: f32, %[[E:.+]]: f32, %[[F:.+]]: f32)
// CHECK-NEXT:    %[[AB:.+]] = nir.fadd %[[A]], %[[B]]
// CHECK-NEXT:    %[[DC:.+]] = nir.fadd %[[D]], %[[C]]
// CHECK-NEXT:    %[[EF:.+]] = nir.fadd %[[E]], %[[F]]
// CHECK-NEXT:    %[[REST:.+]] = nir.fadd %[[EF]], %[[DC]]
// CHECK-NEXT:    %[[SUM:.+]] = nir.fadd %[[AB]], %[[REST]]
// CHECK-NEXT:    return %[[SUM]]
func.func @six_terms(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32) -> f32 {
  %0 = nir.fadd %a, %b : f32
  %1 = nir.fadd %0, %c : f32
  %2 = nir.fadd %1, %d : f32
  %3 = nir.fadd %e, %2 : f32
  %4 = nir.fadd %3, %f : f32
  return %4 : f32
}

// CHECK-LABEL: @exact_order_stays
// CHECK-NEXT:    %0 = nir.fadd exact
// CHECK-NEXT:    %1 = nir.fadd exact %0,
// CHECK-NEXT:    %2 = nir.fadd exact %1,
// CHECK-NEXT:    %3 = nir.fadd exact %2,
// CHECK-NEXT:    %4 = nir.fadd exact %3,
func.func @exact_order_stays(%a: f32, %b: f32) -> f32 {
  %0 = nir.fadd exact %a, %b : f32
  %1 = nir.fadd exact %0, %b : f32
  %2 = nir.fadd exact %1, %b : f32
  %3 = nir.fadd exact %2, %b : f32
  %4 = nir.fadd exact %3, %b : f32
  return %4 : f32
}

// CHECK-LABEL: @partial_sum_is_wanted
// CHECK-NEXT:    %0 = nir.fadd
// CHECK-NEXT:    %1 = nir.fadd %0,
// CHECK-NEXT:    %2 = nir.fadd %1,
// CHECK-NEXT:    %3 = nir.fadd %2,
// CHECK-NEXT:    %4 = nir.fadd %3,
func.func @partial_sum_is_wanted(%a: f32, %b: f32) -> (f32, f32) {
  %0 = nir.fadd %a, %b : f32
  %1 = nir.fadd %0, %b : f32
  %2 = nir.fadd %1, %b : f32
  %3 = nir.fadd %2, %b : f32
  %4 = nir.fadd %3, %b : f32
  return %2, %4 : f32, f32
}
