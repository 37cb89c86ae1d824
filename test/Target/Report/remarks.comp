#version 450
#extension GL_EXT_control_flow_attributes : require
// RUN: ir3-translate %s --emit=report | sed -n '/^Remarks/,/^$/p' | FileCheck %s --implicit-check-not=remarks.comp

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Cached { uint cached[]; };
layout(binding = 1) buffer Aliased { uint aliased[]; };
layout(binding = 2) coherent buffer Flags { uint flags[]; };
layout(binding = 3) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
  uint i = gl_LocalInvocationID.x, large[200], small[4];
  [[dont_unroll]] for (uint k = 0; k < 200; ++k)
    large[k] = cached[k];
  for (uint k = 0; k < 4; ++k)
    small[k] = cached[i + k];
  // CHECK: remarks.comp:[[@LINE+1]]: 'large' (800 bytes) is kept in private memory, because it is indexed here by a computed value, and has more than 64 scalars
  result[i] = large[i] + small[i & 3];

  // CHECK: remarks.comp:[[@LINE+1]]: the buffer at set 0, binding 1 is read uncached, because line [[@LINE-2]] writes memory that may be the same
  uint value = aliased[i];
  // CHECK: remarks.comp:[[@LINE+1]]: the buffer at set 0, binding 2 is read uncached, because it is coherent or volatile
  value += flags[i];

  // CHECK: remarks.comp:[[@LINE+1]]: the branch is divergent, because it depends on the built-in local_invocation_id; {{.*}} both
  if (i > 7)
    result[64] = value / i;
  else
    result[65] = value % n;
  // Lanes that part here have nothing else to do, and the others stay together.
  if (i > 9)
    result[66] = value / (i + n);
  if (cached[0] > 7)
    result[67] = n / value;
  else
    result[68] = i / value;

  // CHECK: remarks.comp:[[@LINE+1]]: the loop is divergent, because its count depends on the built-in local_invocation_id
  for (uint k = 0; k < i; ++k)
    result[k + 69] = value;
  for (uint k = i; k < n; k += 64)
    result[k + 70] = value;
  for (uint k = 0; k < n; ++k)
    result[66 + k] = value;
  // CHECK: remarks.comp:[[@LINE+1]]: the loop is not unrolled, because it has more than {{[0-9]+}} iterations; {{.*}}unroll
  for (uint k = 0; k < 201; ++k)
    result[k * n] = value;
}
