// RUN: ir3-translate %s --gpu=a750 --check | FileCheck %s
// RUN: ir3-translate %s --gpu=a530 --check | FileCheck %s

// Each atomic keeps its registers until it has answered, so none waits for the
// one before.
// CHECK:     atomic
// CHECK-NOT: (sy)
// CHECK:     atomic{{.*}}xor

#version 450
layout(local_size_x = 128) in;
layout(binding = 0) buffer Counts { uint counts[]; };

void main() {
  uint id = gl_LocalInvocationIndex;
  for (uint bin = 0; bin < 12; ++bin)
    atomicAdd(counts[id + 128 * bin], id >> bin);
  atomicXor(counts[id], id);
}
