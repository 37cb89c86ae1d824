// Vulkan's `mix` of two equal values need not give that value, and lavapipe's
// does not, although the importer's formula does.
// REQUIRES: lavapipe
// RUN: %{keep-driver} ir3-run --against=vulkan %s | FileCheck %s
// CHECK: {{[1-9][0-9]*}} results agree
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { vec4 values[]; };
layout(binding = 1) writeonly buffer Out { vec4 results[]; };
void main() {
  uint id = gl_GlobalInvocationID.x;
  // The same element, although the driver cannot know.
  vec4 x = values[id], y = values[id + uint(values[id].x > 1e30)];
  // Two share a weight, which has all of its bits.
  vec4 weight = values[id + 64] * 0.7123456;
  results[2 * id] = mix(x, y, weight);
  results[2 * id + 1] = mix(x.wzyx, y.wzyx, weight);
}
