#version 450

layout(local_size_x = 4) in;

layout(binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 1) writeonly buffer Answers { uint answers[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint a = pairs[i].x, b = pairs[i].y;
  answers[i] = (a >> 4) < 3 ? (a | b) - (b & a) : 0;
}
