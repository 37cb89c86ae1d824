// RUN: ir3-opt %s --load-pass-plugin=%plugin --compare-squares | FileCheck %s

// CHECK-LABEL: @two_roots
// CHECK-SAME:    (%[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK:         %[[LESS:.+]] = nir.flt %[[A]], %[[B]]
// CHECK-NEXT:    return %[[LESS]]
func.func @two_roots(%a: f32, %b: f32) -> i1 {
  %x = nir.fsqrt %a : f32
  %y = nir.fsqrt %b : f32
  %less = nir.flt %x, %y : f32
  return %less : i1
}

// CHECK-LABEL: @exact_root
// CHECK-NEXT:    %[[X:.+]] = nir.fsqrt exact
// CHECK-NEXT:    %[[Y:.+]] = nir.fsqrt
// CHECK-NEXT:    nir.flt %[[X]], %[[Y]]
func.func @exact_root(%a: f32, %b: f32) -> i1 {
  %x = nir.fsqrt exact %a : f32
  %y = nir.fsqrt %b : f32
  %less = nir.flt %x, %y : f32
  return %less : i1
}
