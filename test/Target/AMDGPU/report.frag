// RUN: ir3-translate %s --gpu=gfx1030 --emit=report | FileCheck %s
// CHECK: Costliest lines, in instructions
// CHECK: report.frag:[[@LINE+16]]: {{[0-9]+}} instructions
// CHECK: report.frag:[[@LINE+17]]: depth cannot be tested and written early
// CHECK: texture {{[1-9]}}
// CHECK: report.frag:[[@LINE+12]]: {{[0-9]+}} instructions, mostly {{.*}} to
// CHECK: Pressure peaks at {{[6-9]|1[0-9]}} VGPRs
// RUN: ir3-translate %s --gpu=gfx1030 --source | grep -v '^; report.frag:[0-9]' > %t
// RUN: ir3-translate %s --gpu=gfx1030 | diff - %t
#version 450
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Blur { int taps; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(0);
  for (int i = 1; i < taps; ++i)
    colour += texture(image, uv * i);
  if (colour.a < 0.5)
    discard;
}
