// RUN: ir3-translate --import-spirv %s | FileCheck %s --check-prefix=DEFAULT
// RUN: ir3-translate --import-spirv %s --spec=0=0x20,1=true,2=-1.5,3=-7,99=1 \
// RUN:   | FileCheck %s
// RUN: not ir3-translate --import-spirv %s --spec=3=1.5 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// BAD: error: specialization constant 3 is a 32-bit integer, which '1.5' is not
#version 450
layout(local_size_x = 4, local_size_x_id = 0) in;
layout(constant_id = 1) const bool scaled = false;
layout(constant_id = 2) const float scale = 2.0;
layout(constant_id = 3) const int bias = 1;
layout(binding = 0) buffer Data { int result; };

// DEFAULT:     workgroup_size = [4, 1, 1]
// DEFAULT-NOT: nir.{{if|fmul}}
// DEFAULT:     nir.global 1 size 36
// DEFAULT-NOT: nir.{{if|fmul}}

// CHECK:     workgroup_size = [32, 1, 1]
// CHECK-DAG: nir.constant -1.500000e+00 : f32
// CHECK-DAG: nir.constant -21 : i32
// CHECK:     nir.global 1 size 260
// CHECK-NOT: nir.if
// CHECK:     nir.fmul
shared float tile[gl_WorkGroupSize.x * 2 + 1];

void main() {
  float x = tile[result];
  if (scaled)
    x *= scale;
  result = int(x) + bias * 3;
}
