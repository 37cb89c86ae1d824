// RUN: %{amd} %s --gpu=gfx900 | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: %{amd} %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: %{amd} %s --gpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,NEW
// CHECK-DAG: s_wqm_b64
// OLD-DAG:   v_interp_mov_f32
// OLD-DAG:   v_interp_p1_f32
// NEW-DAG:   lds_param_load
// NEW-DAG:   v_interp_p10_f32
// CHECK-DAG: quad_perm:[1,1,3,3]
// CHECK:     exp mrtz v{{[0-9]+}}, off, off, off{{$}}
// CHECK:     exp mrt0 {{.*}} done

// RUN: %{amd} %s --emit=json | %{python} %S/Inputs/abi.py \
// RUN:   | FileCheck %s --check-prefix=ABI
// ABI:      s0 sample_positions
// ABI-NEXT: s1 primitive_mask
// ABI-NEXT: v0 persp_center
// ABI-NEXT: v2 linear_centroid
// ABI-NEXT: v4 position 2
// ABI-NEXT: v5 front_face
// ABI-NEXT: "colors": [2]
// ABI-SAME: "ps_input_addr": 5186

#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int which;
layout(location = 2) noperspective centroid in float fade;
layout(location = 2) out vec4 colour;

void main() {
  if (fade < 0)
    demote;
  colour = vec4(interpolateAtSample(uv, which), dFdxFine(fade), helperInvocationEXT());
  if (!gl_FrontFacing)
    discard;
  gl_FragDepth = gl_FragCoord.z * 0.5;
}
