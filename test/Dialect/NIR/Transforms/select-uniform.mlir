// RUN: ir3-opt %s --nir-select-uniform --nir-dce | FileCheck %s

// CHECK-LABEL: @one_result_leaves
// CHECK:         %[[U:.+]] = nir.load
// CHECK-NEXT:    %[[C:.+]] = nir.flt
// CHECK-NEXT:    %[[E:.+]] = nir.fexp2 %[[U]]
// CHECK-NEXT:    %[[CHOSEN:.+]] = nir.select %[[C]], %[[E]], %[[U]]
// CHECK-NEXT:    %[[REST:.+]] = nir.if %[[C]] -> f32 {
// CHECK-NEXT:      nir.fmul %[[E]]
// CHECK:         return %[[CHOSEN]], %[[REST]]
func.func @one_result_leaves(%x: f32) -> (f32, f32) {
  %zero = nir.constant 0 : i32
  %half = nir.constant 0.5 : f32
  %u = nir.load push_constant[%zero] : f32
  %c = nir.flt %u, %half : f32
  %r:2 = nir.if %c -> f32, f32 {
    %e = nir.fexp2 %u : f32
    %p = nir.fmul %e, %x : f32
    nir.yield %e, %p : f32, f32
  } else {
    nir.yield %u, %x : f32, f32
  }
  return %r#0, %r#1 : f32, f32
}

// CHECK-LABEL: @varying_condition
// CHECK-NOT:     nir.select
func.func @varying_condition(%c: i1) -> f32 {
  %zero = nir.constant 0 : i32
  %u = nir.load push_constant[%zero] : f32
  %r = nir.if %c -> f32 {
    %e = nir.fexp2 %u : f32
    nir.yield %e : f32
  } else {
    nir.yield %u : f32
  }
  return %r : f32
}

// The descriptor may be unwritten unless the branch is taken.
// CHECK-LABEL: @load_may_fault
// CHECK-NOT:     nir.select
func.func @load_may_fault() -> i32 {
  %zero = nir.constant 0 : i32
  %index = nir.load push_constant[%zero] : i32
  %c = nir.ine %index, %zero : i32
  %r = nir.if %c -> i32 {
    %buffer = nir.resource uniform_buffer set 0 binding 0 [%index]
    %v = nir.load uniform %buffer[%zero] : i32
    nir.yield %v : i32
  } else {
    nir.yield %zero : i32
  }
  return %r : i32
}
