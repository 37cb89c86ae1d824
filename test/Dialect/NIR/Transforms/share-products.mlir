// RUN: ir3-opt %s --nir-share-products --nir-optimize | FileCheck %s

// CHECK-LABEL: @rows
// CHECK-SAME:    (%[[I:.+]]: i32, %[[J:.+]]: i32)
// CHECK:         %[[STRIDE:.+]] = nir.load
// CHECK-NEXT:    %[[GAP:.+]] = nir.load
// CHECK:         %[[FIRST:.+]] = nir.imul
// CHECK-NEXT:    %[[STEP:.+]] = nir.imul %[[STRIDE]], %[[GAP]]
// CHECK-NEXT:    %[[NEXT:.+]] = nir.iadd %[[FIRST]], %[[STEP]]
// CHECK-NEXT:    return %[[FIRST]], %[[NEXT]]
func.func @rows(%i: i32, %j: i32) -> (i32, i32) {
  %zero = nir.constant 0 : i32
  %stride = nir.load push_constant[%zero] : i32
  %gap = nir.load push_constant[%zero] base 4 : i32
  %row = nir.iadd %i, %j : i32
  %first = nir.imul %row, %stride : i32
  %below = nir.iadd %j, %gap : i32
  %other = nir.iadd %below, %i : i32
  %next = nir.imul %stride, %other : i32
  return %first, %next : i32, i32
}

// CHECK-LABEL: @varying_stride
// CHECK-SAME:    (%[[I:.+]]: i32, %[[STRIDE:.+]]: i32)
// CHECK-NEXT:    %[[FIRST:.+]] = nir.imul %[[I]], %[[STRIDE]]
// CHECK-NEXT:    nir.iadd %[[FIRST]], %[[STRIDE]]
func.func @varying_stride(%i: i32, %stride: i32) -> (i32, i32) {
  %one = nir.constant 1 : i32
  %first = nir.imul %i, %stride : i32
  %j = nir.iadd %i, %one : i32
  %next = nir.imul %j, %stride : i32
  return %first, %next : i32, i32
}

// CHECK-LABEL: @first_may_be_skipped
// CHECK:         nir.imul
// CHECK:       } else {
// CHECK:         nir.imul
func.func @first_may_be_skipped(%i: i32, %stride: i32, %c: i1) -> (i32, i32) {
  %one = nir.constant 1 : i32
  %first = nir.if %c -> i32 {
    %p = nir.imul %i, %stride : i32
    nir.yield %p : i32
  } else {
    nir.yield %one : i32
  }
  %j = nir.iadd %i, %one : i32
  %next = nir.imul %j, %stride : i32
  return %first, %next : i32, i32
}
