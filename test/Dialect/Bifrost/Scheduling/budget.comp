// Each load is ready at once, and the chain of products leaves time for all of
// them. They go early only while 32 registers hold their results.
// RUN: ir3-translate --gpu=g52 --check %s | FileCheck %s
// CHECK: 32 registers, 0 spills

#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { vec4 values[64]; };
layout(binding = 1) writeonly buffer Out { float results[]; };

#define STEP(i) x = ((x * x + values[i].x) * x + values[i].y) * x + values[i].z * values[i].w;
#define FOUR(i) STEP(i) STEP(i + 1) STEP(i + 2) STEP(i + 3)

void main() {
  float x = float(gl_LocalInvocationID.x);
  FOUR(0) FOUR(4) FOUR(8) FOUR(12)
  results[gl_LocalInvocationID.x] = x;
}
