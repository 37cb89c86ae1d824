// RUN: ir3-opt %s --apply-pdll=file=%S/../merge-roots.pdll | FileCheck %s

// CHECK-LABEL: @two_roots
// CHECK-SAME:    (%[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK:         %[[PRODUCT:.+]] = nir.fmul %[[A]], %[[B]]
// CHECK-NEXT:    %[[ROOT:.+]] = nir.fsqrt %[[PRODUCT]]
// CHECK-NEXT:    return %[[ROOT]]
func.func @two_roots(%a: f32, %b: f32) -> f32 {
  %x = nir.fsqrt %a : f32
  %y = nir.fsqrt %b : f32
  %product = nir.fmul %x, %y : f32
  return %product : f32
}

// CHECK-LABEL: @exact_product
// CHECK:         %[[PRODUCT:.+]] = nir.fmul exact
// CHECK-NEXT:    return %[[PRODUCT]]
func.func @exact_product(%a: f32, %b: f32) -> f32 {
  %x = nir.fsqrt %a : f32
  %y = nir.fsqrt %b : f32
  %product = nir.fmul exact %x, %y : f32
  return %product : f32
}
