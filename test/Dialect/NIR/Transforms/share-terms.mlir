// RUN: ir3-opt %s --nir-share-terms --nir-dce | FileCheck %s

// CHECK-LABEL: @common_factors
// CHECK-SAME:    (%[[X:.+]]: f32, %[[Y:.+]]: f32, %[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK-NEXT:    %[[AB:.+]] = nir.fmul %[[A]], %[[B]]
// CHECK-NEXT:    %[[P:.+]] = nir.fmul %[[X]], %[[AB]]
// CHECK-NEXT:    %[[Q:.+]] = nir.fmul %[[Y]], %[[AB]]
// CHECK-NEXT:    return %[[P]], %[[Q]]
func.func @common_factors(%x: f32, %y: f32, %a: f32, %b: f32) -> (f32, f32) {
  %xa = nir.fmul %x, %a : f32
  %p = nir.fmul %xa, %b : f32
  %yb = nir.fmul %y, %b : f32
  %q = nir.fmul %yb, %a : f32
  return %p, %q : f32, f32
}

// CHECK-LABEL: @opposite_differences
// CHECK:         %[[D:.+]] = nir.fadd
// CHECK-NEXT:    %[[MINUS:.+]] = nir.fneg %[[D]]
// CHECK-NEXT:    return %[[D]], %[[MINUS]]
func.func @opposite_differences(%a: f32, %b: f32) -> (f32, f32) {
  %nb = nir.fneg %b : f32
  %p = nir.fadd %a, %nb : f32
  %na = nir.fneg %a : f32
  %q = nir.fadd %b, %na : f32
  return %p, %q : f32, f32
}

// The pair is needed by the chain that ends last before the other has begun.
// CHECK-LABEL: @nested_chains
// CHECK-SAME:    (%[[X:.+]]: i1, %[[Y:.+]]: i1, %[[A:.+]]: i1, %[[B:.+]]: i1)
// CHECK-NEXT:    %[[AB:.+]] = nir.iand %[[A]], %[[B]]
// CHECK-NEXT:    nir.iand %[[Y]], %[[AB]]
// CHECK-NEXT:    nir.iand %[[AB]], %[[X]]
// CHECK-NEXT:    return
func.func @nested_chains(%x: i1, %y: i1, %a: i1, %b: i1) -> (i1, i1) {
  %ab = nir.iand %a, %b : i1
  %ya = nir.iand %y, %a : i1
  %q = nir.iand %ya, %b : i1
  %p = nir.iand %ab, %x : i1
  return %p, %q : i1, i1
}

// CHECK-LABEL: @exact_products_stay
// CHECK-COUNT-4: nir.fmul
func.func @exact_products_stay(%x: f32, %y: f32, %a: f32, %b: f32)
    -> (f32, f32) {
  %xa = nir.fmul exact %x, %a : f32
  %p = nir.fmul %xa, %b : f32
  %ya = nir.fmul %y, %a : f32
  %q = nir.fmul %ya, %b : f32
  return %p, %q : f32, f32
}

// CHECK-LABEL: @differences_stay_whole
// CHECK-SAME:    (%[[A:.+]]: f32, %[[B:.+]]: f32, %[[C:.+]]: f32)
// CHECK-NEXT:    %[[MINUS:.+]] = nir.fneg %[[B]]
// CHECK-NEXT:    %[[D:.+]] = nir.fadd %[[A]], %[[MINUS]]
// CHECK-NEXT:    nir.fadd %[[D]], %[[C]]
func.func @differences_stay_whole(%a: f32, %b: f32, %c: f32) -> (f32, f32) {
  %nb = nir.fneg %b : f32
  %d = nir.fadd %a, %nb : f32
  %p = nir.fadd %d, %c : f32
  %q = nir.fadd %a, %c : f32
  return %p, %q : f32, f32
}
