#version 450
#extension GL_EXT_control_flow_attributes : require
// Each invocation multiplies out one square tile of a matrix product.
const uint tile = 16;
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
  uvec2 corner = gl_GlobalInvocationID.xy * tile;
  float sums[tile * tile];
  [[unroll]] for (uint i = 0; i < tile * tile; ++i)
    sums[i] = 0;
  for (uint k = 0; k < n; ++k)
    [[unroll]] for (uint i = 0; i < tile * tile; ++i)
      sums[i] += a[k * n + corner.y + i / tile] * b[k * n + corner.x + i % tile];
  [[unroll]] for (uint i = 0; i < tile * tile; ++i)
    c[(corner.y + i / tile) * n + corner.x + i % tile] = sums[i];
}
