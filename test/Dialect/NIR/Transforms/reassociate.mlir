// RUN: ir3-opt %s --nir-reassociate --nir-dce | FileCheck %s

// CHECK-LABEL: @uniform_factors
// CHECK-SAME:    (%[[X:.+]]: f32)
// CHECK:         %[[U:.+]] = nir.load
// CHECK-NEXT:    %[[V:.+]] = nir.load
// CHECK-NEXT:    %[[UV:.+]] = nir.fmul %[[U]], %[[V]]
// CHECK-NEXT:    nir.fmul %[[UV]], %[[X]]
func.func @uniform_factors(%x: f32) -> f32 {
  %zero = nir.constant 0 : i32
  %u = nir.load push_constant[%zero] : f32
  %v = nir.load push_constant[%zero] base 4 : f32
  %t = nir.fmul %x, %u : f32
  %r = nir.fmul %t, %v : f32
  return %r : f32
}

// CHECK-LABEL: @exact_order_stays
// CHECK-SAME:    (%[[X:.+]]: f32)
// CHECK:         %[[T:.+]] = nir.fmul exact %[[X]]
// CHECK-NEXT:    nir.fmul %[[T]]
func.func @exact_order_stays(%x: f32) -> f32 {
  %zero = nir.constant 0 : i32
  %u = nir.load push_constant[%zero] : f32
  %t = nir.fmul exact %x, %u : f32
  %r = nir.fmul %t, %u : f32
  return %r : f32
}

// CHECK-LABEL: @invariant_terms
// CHECK-SAME:    (%{{.+}}: i1, %[[A:.+]]: i32, %[[B:.+]]: i32)
// CHECK:         nir.loop (%[[I:[^ ]+]] =
// CHECK:           %[[AB:.+]] = nir.iadd %[[A]], %[[B]]
// CHECK-NEXT:      nir.iadd %[[AB]], %[[I]]
func.func @invariant_terms(%c: i1, %a: i32, %b: i32) -> i32 {
  %r = nir.loop (%i = %a : i32) -> i32 {
    nir.if %c {
      nir.break %i : i32
    }
    %t = nir.iadd %i, %a : i32
    %next = nir.iadd %t, %b : i32
    nir.continue %next : i32
  }
  return %r : i32
}
