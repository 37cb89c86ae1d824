#version 450
// RUN: ir3-translate %s -DSIZE=64 --check | FileCheck %s
// RUN: ir3-translate %s -DSIZE=65 --check | FileCheck %s --check-prefix=WAVES

// CHECK:     shpe
// The first workgroup is scaled in the preamble, apart from this one's id.
// CHECK:     shl.b r{{[0-9]\.[xyzw]}}, r48.x, 6
// Consts that lie in a row are indexed where they are.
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
  staged[i] = row[data[gl_GlobalInvocationID.x]];
  barrier();
  data[i] = staged[SIZE - 1 - i];
}
