// RUN: ir3-opt %s --split-input-file --nir-lower=compute-derivatives | FileCheck %s

// CHECK-LABEL: @fine
// CHECK:         nir.shuffle xor
// CHECK-NOT:     nir.shuffle
// CHECK-NOT:     nir.derivative
// CHECK-LABEL: @coarse
// CHECK-COUNT-2: nir.shuffle xor
// CHECK-NOT:     nir.derivative
module attributes {nir.shader = #nir.shader<entry = "fine", workgroup_size = [2, 2, 1], derivative_group = quads>} {
  func.func @fine(%x: f32) -> f32 {
    %d = nir.derivative y_fine %x : f32
    return %d : f32
  }
  func.func @coarse(%x: f32) -> f32 {
    %d = nir.derivative x %x : f32
    return %d : f32
  }
}

// -----

// CHECK-LABEL: @fragment
// CHECK-NEXT:    nir.derivative x
module attributes {nir.shader = #nir.shader<stage = fragment, entry = "fragment">} {
  func.func @fragment(%x: f32) -> f32 {
    %d = nir.derivative x %x : f32
    return %d : f32
  }
}
