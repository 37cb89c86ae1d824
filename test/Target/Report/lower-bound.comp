// RUN: ir3-translate %s -O3 --ir3-debug=schedmsgs 2>&1 | FileCheck %s
// An author can do nothing about it, so it is no remark.
// RUN: ir3-translate %s -O3 --emit=report | not grep "no order of it"

// One chain of dependent instructions cannot be done in fewer slots.
// CHECK: the block that starts here takes [[SLOTS:[0-9][0-9]]] slots, and no order of it takes fewer than [[SLOTS]]
#version 450
layout(local_size_x = 64) in;
shared uint data[64];
void main() {
  uint x = gl_LocalInvocationID.x;
  data[(x * x + x) & 63] = x;
}
