// RUN: ir3-opt %s --split-input-file --nir-lower=textures | FileCheck %s
// RUN: ir3-opt %s --split-input-file --nir-lower=cube-gradients | FileCheck %s --check-prefix=CUBE
// RUN: ir3-opt %s --split-input-file --nir-lower="textures has-projection" | FileCheck %s --check-prefix=PROJECT

module attributes {nir.shader = #nir.shader<stage = fragment>} {

// PROJECT-LABEL: @plain_projector
// PROJECT-NEXT:    nir.tex {{.*}} projector
func.func @plain_projector(%t: !nir.handle, %s: !nir.handle, %uv: vector<2xf32>, %q: f32) -> f32 {
  %x = nir.tex sample dim_2d %t sampler(%s) coord(%uv : vector<2xf32>) projector(%q : f32) : f32
  return %x : f32
}

// PROJECT-LABEL: @projector
// PROJECT-NEXT:    nir.frcp
// CHECK-LABEL: @projector
// CHECK:         %[[SCALE:.+]] = nir.frcp
// CHECK-NEXT:    %[[U:.+]] = nir.fmul %{{.+}}, %[[SCALE]]
// CHECK-NEXT:    nir.tex sample dim_1d {{.*}} coord(%[[U]] : f32) : f32
func.func @projector(%t: !nir.handle, %s: !nir.handle, %u: f32, %q: f32) -> f32 {
  %x = nir.tex sample dim_1d %t sampler(%s) coord(%u : f32) projector(%q : f32) : f32
  return %x : f32
}

// CHECK-LABEL: @minimum_level
// CHECK:         nir.tex query_lod
// CHECK:         %[[LEVEL:.+]] = nir.fmax
// CHECK-NEXT:    nir.tex sample_lod {{.*}} lod(%[[LEVEL]] : f32) : f32
func.func @minimum_level(%t: !nir.handle, %s: !nir.handle, %u: f32, %least: f32) -> f32 {
  %x = nir.tex sample dim_1d %t sampler(%s) coord(%u : f32) min_lod(%least : f32) : f32
  return %x : f32
}

// CHECK-LABEL: @cube_gradients
// CHECK-NEXT:    nir.tex sample_grad cube
// CHECK:         nir.tex sample_lod cube
// CUBE-LABEL:  @cube_gradients
// CUBE:          nir.tex query_size cube
// CUBE:          nir.flog2
// CUBE-NOT:      sample_grad cube
// CUBE:          nir.tex sample_grad dim_3d
func.func @cube_gradients(%t: !nir.handle, %s: !nir.handle, %v: vector<3xf32>, %d: vector<3xf32>, %least: f32) -> (f32, f32, f32) {
  %x = nir.tex sample_grad cube %t sampler(%s) coord(%v : vector<3xf32>) ddx(%d : vector<3xf32>) ddy(%d : vector<3xf32>) : f32
  %y = nir.tex sample_grad cube %t sampler(%s) coord(%v : vector<3xf32>) min_lod(%least : f32) ddx(%d : vector<3xf32>) ddy(%d : vector<3xf32>) : f32
  %z = nir.tex sample_grad dim_3d %t sampler(%s) coord(%v : vector<3xf32>) ddx(%d : vector<3xf32>) ddy(%d : vector<3xf32>) : f32
  return %x, %y, %z : f32, f32, f32
}

// CHECK-LABEL: @with_derivatives
// CHECK-NEXT:    nir.tex sample dim_1d
func.func @with_derivatives(%t: !nir.handle, %s: !nir.handle, %u: f32) -> f32 {
  %x = nir.tex sample dim_1d %t sampler(%s) coord(%u : f32) : f32
  return %x : f32
}

}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex>} {

// CHECK-LABEL: @without_derivatives
// CHECK-NEXT:    %[[ZERO:.+]] = nir.constant 0.0
// CHECK-NEXT:    nir.tex sample_lod {{.*}} lod(%[[ZERO]] : f32)
func.func @without_derivatives(%t: !nir.handle, %s: !nir.handle, %u: f32) -> f32 {
  %x = nir.tex sample dim_1d %t sampler(%s) coord(%u : f32) : f32
  return %x : f32
}

}
