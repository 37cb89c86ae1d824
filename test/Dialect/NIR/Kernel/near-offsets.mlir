// RUN: ir3-opt %s --nir-fold-offsets --nir-dce | FileCheck %s

// %i itself may be -4, so both use the lower of their offsets.
// CHECK-LABEL: @neighbours
// CHECK: %[[FOUR:.*]] = nir.constant 4
// CHECK: %[[LOW:.*]] = nir.iadd %arg1, %[[FOUR]]
// CHECK: nir.load global {{.*}}[%[[LOW]]] base 8
// CHECK: %[[SAME:.*]] = nir.iadd %arg1
// CHECK: nir.load global {{.*}}[%[[SAME]]] :
func.func @neighbours(%address: i64, %i: i32) -> (f32, f32) {
  %four = nir.constant 4 : i32
  %twelve = nir.constant 12 : i32
  %low = nir.iadd %i, %four : i32
  %high = nir.iadd %i, %twelve : i32
  %x = nir.load global near at %address[%high] : f32
  %y = nir.load global near at %address[%low] : f32
  return %x, %y : f32, f32
}

// The lower offset may be negative wherever its access is skipped.
// CHECK-LABEL: @guarded
// CHECK-NOT: base
// CHECK: return
func.func @guarded(%address: i64, %i: i32, %c: i1) -> f32 {
  %four = nir.constant 4 : i32
  %next = nir.iadd %i, %four : i32
  %x = nir.load global near at %address[%next] : f32
  %z = nir.if %c -> f32 {
    %y = nir.load global near at %address[%i] : f32
    nir.yield %y : f32
  } else {
    nir.yield %x : f32
  }
  return %z : f32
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
