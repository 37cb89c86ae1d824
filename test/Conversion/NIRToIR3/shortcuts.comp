#version 450
// RUN: ir3-translate %s -DSIZE=64 --check | FileCheck %s
// RUN: ir3-translate %s -DSIZE=65 --check | FileCheck %s --check-prefix=WAVES

// Consts that lie in a row are indexed where they are.
// CHECK:     shpe
// CHECK:     c<a0.x
// A workgroup of one wave needs only the fence.
// CHECK:     fence
// CHECK-NOT: bar
// CHECK:     end

// WAVES:     fence
// WAVES:     bar

layout(local_size_x = SIZE) in;
layout(push_constant) uniform P { uvec4 a, b; };
layout(binding = 0) buffer B { uint data[]; };
shared uint staged[SIZE];

void main() {
  uint i = gl_LocalInvocationID.x;
  uint row[8] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
  staged[i] = row[data[i]];
  barrier();
  data[i] = staged[SIZE - 1 - i];
}
