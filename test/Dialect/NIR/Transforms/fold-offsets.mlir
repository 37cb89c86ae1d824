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

// Element (i + 16) / 4 of an array of 16-byte elements.
// CHECK-LABEL: @quotient_that_is_scaled_again
// CHECK:       nir.load workgroup[%{{.+}}] base 64
func.func @quotient_that_is_scaled_again(%i: i32) -> f32 {
  %two = nir.constant 2 : i32
  %sixteen = nir.constant 16 : i32
  %sum = nir.iadd %i, %sixteen : i32
  %element = nir.ushr %sum, %two : i32
  %four = nir.constant 4 : i32
  %bytes = nir.ishl %element, %four : i32
  %v = nir.load workgroup[%bytes] : f32
  return %v : f32
}

// The sum may wrap, and the bits that it would lose are kept.
// CHECK-LABEL: @quotient_that_may_wrap
// CHECK:       nir.load workgroup[%{{.+}}] shift 1 align 2 : f16
func.func @quotient_that_may_wrap(%i: i32) -> f16 {
  %two = nir.constant 2 : i32
  %sixteen = nir.constant 16 : i32
  %sum = nir.iadd %i, %sixteen : i32
  %element = nir.ushr %sum, %two : i32
  %v = nir.load workgroup[%element] shift 1 align 2 : f16
  return %v : f16
}

// CHECK-LABEL: @rounded_down
// CHECK:       nir.load workgroup[%{{.+}}] base 16 : f32
// CHECK:       nir.load workgroup[%{{.+}}] : f32
func.func @rounded_down(%i: i32) -> (f32, f32) {
  %mask = nir.constant -4 : i32
  %six = nir.constant 6 : i32
  %sixteen = nir.constant 16 : i32
  %multiple = nir.iadd %i, %sixteen : i32
  %first = nir.iand %multiple, %mask : i32
  %a = nir.load workgroup[%first] : f32
  %other = nir.iadd %i, %six : i32
  %second = nir.iand %other, %mask : i32
  %b = nir.load workgroup[%second] : f32
  return %a, %b : f32, f32
}
