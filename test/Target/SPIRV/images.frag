// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D colour;
layout(binding = 1) uniform sampler2DArrayShadow shadow;
layout(binding = 2) uniform textureCube cubes[4];
layout(binding = 3) uniform sampler linear;
layout(binding = 4) uniform isampler2DMS samples;
layout(binding = 5) uniform samplerBuffer table;
layout(binding = 6, r32ui) coherent uniform uimage2D counts;
layout(binding = 7, input_attachment_index = 2) uniform subpassInput below;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec2 i;
layout(location = 0) out vec4 result;

// CHECK: <binding = 7, kind = input_attachment, input_attachment_index = 2

vec4 project(sampler2D from) { return textureProj(from, p.xyw, 1.0); }

void main() {
  // CHECK: %[[IMAGE:.+]] = nir.resource sampled_image set 0 binding 0
  // CHECK: %[[SAMPLER:.+]] = nir.resource sampler set 0 binding 0
  // CHECK: nir.tex sample_bias dim_2d %[[IMAGE]] sampler(%[[SAMPLER]]) coord({{.+}} : vector<2xf32>) projector({{.+}}) lod(
  vec4 x = project(colour);

  // CHECK: nir.tex sample_grad dim_2d array {{.+}} coord({{.+}} : vector<3xf32>) comparator({{.+}}) ddx({{.+}}) offset({{.+}}) : f32
  x += textureGradOffset(shadow, p, p.xy, p.zw, ivec2(1, -1));

  // CHECK: nir.resource sampled_image set 0 binding 2 [%{{.+}}] non_uniform
  // CHECK: nir.tex sample_lod cube
  x += textureLod(nonuniformEXT(samplerCube(cubes[i.x], linear)), p.xyz, 2.0);

  // CHECK-COUNT-4: nir.tex gather dim_2d {{.+}} offset({{.+}}) component 1
  const ivec2 offsets[4] = {ivec2(0), ivec2(1), ivec2(2), ivec2(3)};
  x += textureGatherOffsets(colour, p.xy, offsets, 1);

  // CHECK: nir.tex fetch dim_2d multisampled signed {{.+}} sample(
  // CHECK: nir.resource uniform_texel_buffer
  // CHECK: nir.tex fetch buffer
  x += texelFetch(samples, i, 3) + texelFetch(table, i.y);

  // CHECK: nir.tex query_size dim_2d array {{.+}} : vector<3xi32>
  // CHECK: nir.tex query_lod
  x.xyz += textureSize(shadow, 1) + textureQueryLod(colour, p.xy).x;

  // CHECK: nir.image_atomic compare_exchange {{.+}} format r32ui coherent
  // CHECK: nir.image_store
  // CHECK: nir.image_load subpass
  imageStore(counts, i, uvec4(imageAtomicCompSwap(counts, i, 1u, 2u)));
  result = x + subpassLoad(below);
}
