// RUN: %{amd} %s --gpu=gfx900 | FileCheck %s
// RUN: %{amd} %s | FileCheck %s --check-prefixes=CHECK,DIM
// RUN: %{amd} %s --gpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,DIM
// CHECK-DAG: image_sample_b_o
// CHECK-DAG: image_sample_c_lz
// CHECK-DAG: v_cubeid_f32
// CHECK-DAG: image_sample_d
// CHECK-DAG: image_gather4_lz_o {{.*}} dmask:0x4
// CHECK-DAG: image_load_mip
// CHECK-DAG: image_get_resinfo
// CHECK-DAG: image_get_lod
// CHECK-DAG: image_store
// CHECK-DAG: image_atomic_cmpswap
// CHECK-DAG: buffer_load_format_xyzw
// CHECK-DAG: buffer_store_format_xyzw
// CHECK-DAG: buffer_atomic_{{umax|max_u32}}
// DIM-DAG:   dim:SQ_RSRC_IMG_1D_ARRAY
// DIM-DAG:   dim:SQ_RSRC_IMG_2D_MSAA
// The loop over the descriptors of a non-uniform index.
// CHECK-DAG: v_cmp_eq_u64

#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D pictures[8];
layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2) uniform samplerCubeArray skies;
layout(binding = 3) uniform isampler1DArray ramps;
layout(binding = 4) uniform sampler2DMS samples;
layout(binding = 5) uniform samplerBuffer table;
layout(binding = 6, r32ui) uniform uimage3D volume;
layout(binding = 7, r32ui) uniform uimageBuffer counts;
layout(binding = 8, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 0) in vec4 at;
layout(location = 1) flat in ivec3 n;
layout(location = 0) out vec4 sum;

void main() {
  sum = textureOffset(pictures[0], at.xy, ivec2(1, -2), at.z);
  sum += textureProj(pictures[nonuniformEXT(n.x)], at);
  sum += textureLod(shadow, at.xyz, 0) + textureGrad(skies, at, at.xyz, at.yzw);
  sum += textureGatherOffset(pictures[1], at.xy, n.xy, 2);
  sum += texelFetch(ramps, n.xy, n.z) + texture(ramps, at.xy);
  sum += texelFetch(samples, n.xy, n.z) + texelFetch(table, n.x) + subpassLoad(earlier);
  sum.xyz += textureSize(skies, n.x) + textureSamples(samples) + textureSize(table);
  sum.xy += textureQueryLod(skies, at.xyz) + textureQueryLevels(ramps);
  imageStore(volume, n, uvec4(imageAtomicMax(counts, n.x, 7)));
  imageStore(counts, n.y, uvec4(imageAtomicCompSwap(volume, n.zyx, 1, 2)));
}
