// RUN: ir3-opt %s --split-input-file --convert-nir-to-bifrost --verify-diagnostics | FileCheck %s

// A combined descriptor takes two places in its set, and a dynamic one none.
// CHECK:      descriptors = [
// CHECK-SAME: {binding = 1, kind = "dynamic-storage-buffer", set = 0}
// CHECK-SAME: {binding = 2, index = 6, kind = "storage-buffer", set = 0}]
// CHECK-SAME: dynamicBuffers = [{index = 0, resource = {binding = 1}}]
// CHECK-SAME: pushed = [{buffer = {space = "dynamic-buffers"}, offset = 8, word = 0},
// CHECK-SAME: {buffer = {space = "set"}, offset = 200, word = 1}]
module attributes {
    ir3.target = {gpu = "g52", bindings = [
      [0, 0, "combined-image-sampler", 3],
      [0, 1, "dynamic-storage-buffer", 1],
      [0, 2, "storage-buffer", 1]]},
    nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %dynamic = nir.resource storage_buffer set 0 binding 1 [%zero]
    %first = nir.buffer_size %dynamic : !nir.handle
    %plain = nir.resource storage_buffer set 0 binding 2 [%zero]
    %second = nir.buffer_size %plain : !nir.handle
    return
  }
}

// -----

module attributes {ir3.target = {gpu = "g52", bindings = []}, nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    // expected-error @+1 {{set 0, binding 1}}
    %h = nir.resource storage_buffer set 0 binding 1 [%zero]
    return
  }
}

// -----

module attributes {
    ir3.target = {gpu = "g52", bindings = [
      [0, 0, "storage-buffer", 0],
      [0, 1, "storage-buffer", 1]]},
    nir.shader = #nir.shader<>} {
  // expected-error @+1 {{set 0, binding 1 follows an array of unknown length}}
  func.func @main() {
    return
  }
}
