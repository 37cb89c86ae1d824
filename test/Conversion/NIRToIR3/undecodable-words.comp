#version 450
// Mesa's disassembler cannot read two forms, so neither is emitted.
// RUN: ir3-translate %s --gpu=a750 | FileCheck %s --implicit-check-not=+29 --implicit-check-not='shrm {{.*}}3855'
// CHECK-DAG: shrm {{.*}}1799
// CHECK-DAG: stib.b{{.*}}+28,
// CHECK-DAG: stib.b{{.*}}+40,

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Out { uint y[]; };

void main() {
  uint i = gl_LocalInvocationID.x, bits = i * 0x9e3779b9u;
  y[i + 29] = (bits >> 4) & 0xf0f;
  y[i + 40] = (bits >> 8) & 0x707;
}
