// RUN: ir3-opt %s --split-input-file --bifrost-lower-no-perspective | FileCheck %s

// CHECK-LABEL: @main
// CHECK-SAME:    (%[[P:.+]]: vector<4xf32>, %[[X:.+]]: f32, %[[H:.+]]: f16, %[[I:.+]]: i32)
// CHECK-NEXT:    nir.store_output %[[X]] : f32
// CHECK-NEXT:    nir.store_output %[[I]] location 3 : i32
// CHECK-NEXT:    nir.store_output %[[P]] builtin position
// CHECK-NEXT:    %[[W:.+]] = nir.extract %[[P]][3]
// CHECK-NEXT:    %[[XW:.+]] = nir.fmul %[[X]], %[[W]]
// CHECK-NEXT:    nir.store_output %[[XW]] location 1 : f32
// CHECK-NEXT:    %[[WIDE:.+]] = nir.f2f %[[H]]
// CHECK-NEXT:    %[[HW:.+]] = nir.fmul %[[WIDE]], %[[W]]
// CHECK-NEXT:    nir.store_output %[[HW]] location 2 : f32
module attributes {ir3.target = {gpu = "g52", no_perspective = 14}, nir.shader = #nir.shader<stage = vertex>} {
func.func @main(%p: vector<4xf32>, %x: f32, %h: f16, %i: i32) {
  nir.store_output %x : f32
  nir.store_output %x location 1 : f32
  nir.store_output %h location 2 : f16
  nir.store_output %i location 3 : i32
  nir.store_output %p builtin position : vector<4xf32>
  return
}
}

// -----

// CHECK-LABEL: @main
// CHECK-NOT:     nir.fmul
module attributes {ir3.target = {gpu = "g52"}, nir.shader = #nir.shader<stage = vertex>} {
func.func @main(%p: vector<4xf32>, %x: f32) {
  nir.store_output %x location 1 : f32
  nir.store_output %p builtin position : vector<4xf32>
  return
}
}
