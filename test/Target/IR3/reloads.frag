// RUN: ir3-translate %s --gpu=a750 --check | FileCheck %s

// Sixty texels do not fit in registers, and both branches want them all. Their
// reloads share fewer than twenty waits, and do not have one each.
// CHECK: (ss), {{1?[0-9]}} (sy), {{.*}}, {{[1-9][0-9][0-9]}} ldp

#version 450
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D image;

#define TEN(DO, t) \
  DO(t##0) DO(t##1) DO(t##2) DO(t##3) DO(t##4) \
  DO(t##5) DO(t##6) DO(t##7) DO(t##8) DO(t##9)
#define ALL(DO) \
  TEN(DO, a) TEN(DO, b) TEN(DO, c) TEN(DO, d) TEN(DO, e) TEN(DO, f)
#define FETCH(texel) vec4 texel = texture(image, p *= 0.75);
#define SCALE(texel) color = color * texel + 0.5;
#define CLAMP(texel) color = max(color - 0.25, texel);

void main() {
  vec2 p = at;
  ALL(FETCH)
  color = at.xyxy;
  if (at.x > 0.25) {
    ALL(SCALE)
  }
  if (at.y > 0.25) {
    ALL(CLAMP)
  }
}
