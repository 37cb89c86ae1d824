// RUN: ir3-opt %s --ir3-branch-on-indices | FileCheck %s --check-prefixes=CHECK,INDEXED
// RUN: sed s/a5[3]0/a330/ %s | ir3-opt --ir3-branch-on-indices | FileCheck %s --check-prefixes=CHECK,FIXED
// RUN: sed s/a5[3]0/a630/ %s | ir3-opt --ir3-branch-on-indices | not grep nir.if

module attributes {ir3.target = {gpu = "a530"}, nir.shader = #nir.shader<stage = fragment, bindings = [
    <binding = 0, kind = storage_buffer, count = 3>,
    <binding = 1, kind = combined_image_sampler, count = 2>,
    <binding = 2, kind = uniform_buffer, count = 2>]>} {

// No generation takes the slot of a size query from a register.
// CHECK-LABEL: @size
// CHECK:         nir.ult %arg0
// CHECK:         nir.if
// CHECK:           nir.buffer_size
// CHECK:         } else {
// CHECK:           nir.ult %arg0
// CHECK:           nir.if
// CHECK-COUNT-2:     nir.buffer_size
func.func @size(%i: i32) -> i32 {
  %h = nir.resource storage_buffer set 0 binding 0 [%i]
  %size = nir.buffer_size %h : !nir.handle
  return %size : i32
}

// One branch chooses both halves of a combined descriptor.
// CHECK-LABEL:   @sample
// INDEXED-NOT:     nir.if
// FIXED:           nir.if
// FIXED-NOT:       nir.if
func.func @sample(%i: i32, %uv: vector<2xf32>) -> f32 {
  %image = nir.resource sampled_image set 0 binding 1 [%i]
  %sampler = nir.resource sampler set 0 binding 1 [%i]
  %texel = nir.tex sample dim_2d %image sampler(%sampler) coord(%uv : vector<2xf32>) : f32
  return %texel : f32
}

// CHECK-LABEL: @uniform
// CHECK-NOT:     nir.if
func.func @uniform(%i: i32) -> f32 {
  %h = nir.resource uniform_buffer set 0 binding 2 [%i]
  %v = nir.load uniform %h[%i] : f32
  return %v : f32
}

func.func @main() {
  return
}
}
