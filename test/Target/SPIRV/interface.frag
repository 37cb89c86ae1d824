// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(early_fragment_tests) in;
layout(location = 0) noperspective centroid in float edge;
layout(location = 1) flat in uint which;
layout(location = 2) in float pair[2];
layout(location = 4) sample in vec2 uv;
layout(location = 0, index = 1) out float blend;

// CHECK: stage = fragment
// CHECK-SAME: early_fragment_tests = true
// CHECK-SAME: sample_shading = true
void main() {
  // CHECK: nir.load_input interpolation no_perspective sampling centroid : f32
  // CHECK: nir.derivative x_fine
  // CHECK: nir.derivative y_fine
  float x = fwidthFine(edge);

  // An indexed input is read at each index.
  // CHECK: nir.load_input location 1 : i32
  // CHECK: nir.load_input location 2 interpolation smooth : f32
  // CHECK: nir.load_input location 3 interpolation smooth : f32
  // CHECK: nir.select
  x += pair[which];

  // CHECK: nir.load_input location 4 interpolation smooth sampling sample
  // CHECK: nir.load_input interpolation no_perspective sampling at_offset
  x += interpolateAtOffset(edge, uv);

  // CHECK: nir.demote
  // CHECK: nir.is_helper
  // CHECK: nir.terminate
  if (x < 0.0)
    demote;
  if (helperInvocationEXT() && gl_FrontFacing)
    discard;

  // CHECK-DAG: nir.store_output %{{.+}} dual_source : f32
  // CHECK-DAG: nir.store_output %{{.+}} builtin sample_mask : i32
  blend = x;
  gl_SampleMask[0] = gl_SampleMaskIn[0];
}
