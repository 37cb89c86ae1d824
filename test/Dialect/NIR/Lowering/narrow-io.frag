#version 450
// RUN: ir3-translate %s -DP=mediump --stop-after=nir-narrow-io | FileCheck %s
// RUN: ir3-translate %s -DP=highp --stop-after=nir-narrow-io \
// RUN:   | FileCheck %s --check-prefix=PRECISE

// Three channels are halves, so the fourth goes with them if it may.
// CHECK:   nir.tex {{.*}} : vector<4xf16>
// CHECK:   nir.store_output {{.*}}f16
// PRECISE: nir.tex {{.*}} : vector<4xf32>
// PRECISE: nir.store_output {{.*}}f32

layout(binding = 0) uniform P sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out P vec4 colour;

void main() {
  P vec4 texel = texture(image, uv);
  mediump vec3 rgb = texel.rgb;
  rgb = sqrt(rgb * rgb + rgb.gbr);
  colour = vec4(rgb.r, rgb.g, rgb.b, texel.a * uv.x);
}
