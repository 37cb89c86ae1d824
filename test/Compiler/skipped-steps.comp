// Steps are skipped where a shader has no branch or no loop, but not under an
// instrument. The code must be the same.
// RUN: ir3-translate %s -o %t.skipped
// RUN: ir3-translate %s -o %t.all --mlir-timing 2>&1 | FileCheck %s
// RUN: diff %t.skipped %t.all
// RUN: ir3-translate %s -DBRANCH -o %t.skipped
// RUN: ir3-translate %s -DBRANCH -o %t.all --mlir-timing 2>&1 | FileCheck %s
// RUN: diff %t.skipped %t.all
// RUN: ir3-translate %s -DLOOP -o %t.skipped
// RUN: ir3-translate %s -DLOOP -o %t.all --mlir-timing 2>&1 | FileCheck %s
// RUN: diff %t.skipped %t.all

// CHECK: Hoist

#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float data[]; };

void main() {
  uint id = gl_GlobalInvocationID.x, k = uint(data[id]);
  float counts[300], a = data[id + 1];
  counts[k] += a;
  counts[id] += a;
  a = counts[k + id];
#ifdef BRANCH
  float root = sqrt(a);
  if (k > 3)
    a = a * a;
  if (k > 7)
    data[k] = root;
#endif
#ifdef LOOP
  for (uint i = 0; i < k; i++)
    a += data[i * id] * sqrt(float(id));
#endif
  data[id] = a;
}
