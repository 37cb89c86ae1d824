// RUN: ir3-translate %s -O3 --emit=report | FileCheck %s
// RUN: ir3-translate %s --emit=report | not grep "no order of it"

// One chain of dependent instructions cannot be done in fewer slots.
// CHECK: the block that starts here takes [[SLOTS:[0-9][0-9]]] slots, and no order of it takes fewer than [[SLOTS]]
#version 450
layout(local_size_x = 64) in;
shared uint data[64];
void main() {
  uint x = gl_LocalInvocationID.x;
  data[(x * x + x) & 63] = x;
}
