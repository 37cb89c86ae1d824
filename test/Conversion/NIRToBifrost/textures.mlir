// RUN: ir3-opt %s --split-input-file --convert-nir-to-bifrost --bifrost-dce | FileCheck %s

// One sampler is listed twice, so that both samples can be VAR_TEX. That under
// the branch is not preloaded.
// CHECK-LABEL: module @at_a_varying
// CHECK:      messagePreloads = [{texture = 0, varying = 0}], needsHelpers = true
// CHECK-SAME: samplers = [{index = 0, resource = {binding = 1}}, {index = 1, resource = {binding = 1}}]
// CHECK-NOT:  LD_VAR_IMM
// CHECK:      bifrost.branch
// CHECK:      bifrost.VAR_TEX.f32
module @at_a_varying attributes {nir.shader = #nir.shader<stage = fragment, bindings = [
    <kind = sampled_image, count = 2>, <binding = 1, kind = sampler>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %one = nir.constant 1 : i32
    %t0 = nir.resource sampled_image set 0 binding 0 [%zero]
    %t1 = nir.resource sampled_image set 0 binding 0 [%one]
    %s = nir.resource sampler set 0 binding 1 [%zero]
    %uv = nir.load_input interpolation smooth : vector<2xf32>
    %a = nir.tex sample dim_2d %t0 sampler(%s) coord(%uv : vector<2xf32>) : f32
    %front = nir.system_value front_facing : i1
    %r = nir.if %front -> f32 {
      %b = nir.tex sample dim_2d %t1 sampler(%s) coord(%uv : vector<2xf32>) : f32
      nir.yield %b : f32
    } else {
      nir.yield %a : f32
    }
    nir.store_output %r : f32
    return
  }
}

// -----

// The varying has another use. Two samples make a dual TEXC, the third is
// short, and one with an offset needs a TEXC of its own.
// CHECK-LABEL: module @forms
// CHECK-NOT:  VAR_TEX
// CHECK:      %{{.+}}:8 = bifrost.TEXC
// CHECK-NEXT: bifrost.TEXS_2D.f32({{.+}}) <{{[^c]*}}>
// CHECK-NEXT: %{{.+}}:4 = bifrost.TEXC({{.+}}) staging [%{{[0-9]+}}]
module @forms attributes {nir.shader = #nir.shader<stage = fragment, bindings = [
    <kind = combined_image_sampler, count = 2>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %one = nir.constant 1 : i32
    %level = nir.constant 0.0 : f32
    %step = nir.vec %one, %zero : vector<2xi32>
    %t0 = nir.resource sampled_image set 0 binding 0 [%zero]
    %t1 = nir.resource sampled_image set 0 binding 0 [%one]
    %s = nir.resource sampler set 0 binding 0 [%zero]
    %uv = nir.load_input interpolation smooth : vector<2xf32>
    %a = nir.tex sample dim_2d %t0 sampler(%s) coord(%uv : vector<2xf32>) : f32
    %b = nir.tex sample_lod dim_2d %t1 sampler(%s) coord(%uv : vector<2xf32>) lod(%level : f32) : f32
    %c = nir.tex sample dim_2d %t1 sampler(%s) coord(%uv : vector<2xf32>) offset(%step : vector<2xi32>) : f32
    %d = nir.tex sample dim_2d %t1 sampler(%s) coord(%uv : vector<2xf32>) : f32
    %all = nir.vec %a, %b, %c, %d : vector<4xf32>
    nir.store_output %all : vector<4xf32>
    nir.store_output %uv location 1 : vector<2xf32>
    return
  }
}

// -----

// Only an index that may differ between lanes takes a loop, and a store has
// only the channels of its format.
// CHECK-LABEL: module @images
// CHECK-NOT:  bifrost.branch
// CHECK:      bifrost.LD_ATTR_TEX
// CHECK:      bifrost.branch
// CHECK:      bifrost.LEA_ATTR_TEX
// CHECK:      bifrost.ST_CVT({{.+}}) staging [%{{[0-9#]+}}]
module @images attributes {nir.shader = #nir.shader<bindings = [
    <kind = storage_texel_buffer, count = 4>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %i = nir.load push_constant[%zero] : i32
    %same = nir.resource storage_texel_buffer set 0 binding 0 [%i]
    %any = nir.resource storage_texel_buffer set 0 binding 0 [%i] non_uniform
    %v = nir.image_load buffer %same[%zero : i32] : vector<4xf32>
    nir.image_store %v to buffer %any[%zero : i32] format r32f : vector<4xf32>
    return
  }
}
