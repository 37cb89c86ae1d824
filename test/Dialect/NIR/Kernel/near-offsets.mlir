// RUN: ir3-opt %s --nir-fold-offsets --nir-dce | FileCheck %s

// Taking 4 from the second offset might wrap, so both use the higher one.
// CHECK-LABEL: @neighbours
// CHECK: %[[HIGH:.*]] = nir.iadd %arg1
// CHECK: nir.load global {{.*}}[%[[HIGH]]] base -4
// CHECK: %[[SAME:.*]] = nir.iadd %arg1
// CHECK: nir.load global {{.*}}[%[[SAME]]] :
func.func @neighbours(%address: i64, %i: i32) -> (f32, f32) {
  %four = nir.constant 4 : i32
  %next = nir.iadd %i, %four : i32
  %x = nir.load global near at %address[%i] : f32
  %y = nir.load global near at %address[%next] : f32
  return %x, %y : f32, f32
}

// CHECK-LABEL: @not_near
// CHECK-NOT: base
// CHECK: return
func.func @not_near(%address: i64, %i: i32) -> (f32, f32) {
  %four = nir.constant 4 : i32
  %next = nir.iadd %i, %four : i32
  %x = nir.load global at %address[%i] : f32
  %y = nir.load global at %address[%next] : f32
  return %x, %y : f32, f32
}
