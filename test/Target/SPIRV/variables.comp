// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
layout(binding = 0) buffer Data { uint n, result; };

// CHECK: constant_data =
const uint primes[10] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29};

// Only `sum` needs memory.
// CHECK:     %[[SUM:.+]] = nir.variable size 4
// CHECK-NOT: nir.variable size 4
// CHECK:     %[[SCRATCH:.+]] = nir.variable size 32
// CHECK-NOT: nir.variable
void main() {
  // A store that is sure to be the last is forwarded, into a branch too.
  // CHECK:      %[[N:.+]] = nir.ptr_load %{{.+}} : !nir.ptr<storage>, i32
  // CHECK-NEXT: %[[SQUARE:.+]] = nir.imul %[[N]], %[[N]]
  // CHECK-NEXT: nir.ptr_store %[[SUM]], %[[SQUARE]]
  // CHECK:      nir.if
  // CHECK-NEXT:   %[[MORE:.+]] = nir.iadd %[[SQUARE]], %[[N]]
  // CHECK-NEXT:   nir.ptr_store %[[SUM]], %[[MORE]]
  uint x = n;
  uint sum = x * x;
  if (x > 3)
    sum += x;

  // CHECK: %[[TABLE:.+]] = nir.global 0 size 40 align 16 : !nir.ptr<constant>
  // CHECK: nir.deref %[[TABLE]][%{{.+}} : i32] stride 4 count 10
  uint prime = primes[sum];

  // CHECK: nir.deref %[[SCRATCH]][%[[N]] : i32] stride 4 count 8
  uint scratch[8];
  scratch[x] = prime;
  result = scratch[2];
}
