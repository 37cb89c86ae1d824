// RUN: ir3-opt %s --nir-fold-offsets --nir-dce | FileCheck %s

// ((i + 1) * 3 + j) << 2 is ((i * 3 + j) << 2) + 12.
// CHECK-LABEL: @through_sums_and_products
// CHECK-SAME:    (%[[I:.+]]: i32, %[[J:.+]]: i32)
// CHECK:         %[[ROW:.+]] = nir.imul %[[I]]
// CHECK-NEXT:    %[[AT:.+]] = nir.iadd %[[ROW]], %[[J]]
// CHECK-NEXT:    nir.load workgroup[%[[AT]]] shift 2 base 12
func.func @through_sums_and_products(%i: i32, %j: i32) -> f32 {
  %one = nir.constant 1 : i32
  %three = nir.constant 3 : i32
  %next = nir.iadd %i, %one : i32
  %row = nir.imul %next, %three : i32
  %at = nir.iadd %row, %j : i32
  %x = nir.load workgroup[%at] shift 2 : f32
  return %x : f32
}

// CHECK-LABEL: @or_is_a_sum_if_no_bits_meet
// CHECK:         %[[EVEN:.+]] = nir.ishl
// CHECK:         %[[ODD:.+]] = nir.ior
// CHECK-NEXT:    nir.load workgroup[%[[EVEN]]] shift 2 base 4 :
// CHECK-NEXT:    nir.load workgroup[%[[ODD]]] shift 2 :
func.func @or_is_a_sum_if_no_bits_meet(%i: i32) -> (f32, f32) {
  %one = nir.constant 1 : i32
  %even = nir.ishl %i, %one : i32
  %next = nir.ior %even, %one : i32
  %odd = nir.ior %i, %one : i32
  %x = nir.load workgroup[%next] shift 2 : f32
  %y = nir.load workgroup[%odd] shift 2 : f32
  return %x, %y : f32, f32
}

// CHECK-LABEL: @global_offset_may_wrap
// CHECK:         %[[NEXT:.+]] = nir.iadd
// CHECK-NEXT:    nir.load global at %{{.+}}[%[[NEXT]]] shift 2 :
func.func @global_offset_may_wrap(%address: i64, %i: i32) -> f32 {
  %one = nir.constant 1 : i32
  %next = nir.iadd %i, %one : i32
  %x = nir.load global at %address[%next] shift 2 : f32
  return %x : f32
}
