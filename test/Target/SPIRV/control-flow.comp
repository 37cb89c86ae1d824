// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
layout(binding = 0) buffer Data { uint n, a, b, c, data[]; };

// Early returns that an if can express cost no loop.
// CHECK-LABEL: func.func @main
// CHECK-NOT:   nir.loop
// CHECK:       nir.if
// CHECK-NOT:   nir.loop
// CHECK:       } else {
// CHECK-NOT:   nir.loop
// CHECK:       nir.imul
uint twiceUnlessSmall(uint x) {
  if (x < 4)
    return x;
  return x * 2;
}

// A return from a loop sets a flag, which is tested after it.
// CHECK:      nir.loop {
// CHECK:        nir.ptr_store %[[FLAG:.+]], %{{.+}} : !nir.ptr<function>, i1
// CHECK-NEXT:   nir.loop {
// CHECK:          nir.ieq
// CHECK:          nir.ptr_store %[[FLAG]]
// CHECK-NEXT:     nir.break
// CHECK:          nir.continue
// CHECK-NEXT:   }
// CHECK-NEXT:   %[[FOUND:.+]] = nir.ptr_load %[[FLAG]]
// CHECK-NEXT:   nir.if %[[FOUND]] {
// CHECK-NEXT:     nir.break
uint find(uint x) {
  for (uint i = 0; i < n; ++i)
    if (data[i] == x)
      return i;
  return n;
}

// A case that is fallen into tests a flag as well as the selector.
// CHECK:     nir.ishl
// CHECK:     nir.ptr_store %[[FELL:.+]], %{{.+}} : !nir.ptr<function>, i1
// CHECK:     %[[IS_TWO:.+]] = nir.ieq
// CHECK:     %[[HAS_FALLEN:.+]] = nir.ptr_load %[[FELL]]
// CHECK:     nir.ior %[[IS_TWO]], %[[HAS_FALLEN]]
// CHECK-NOT: nir.loop
// CHECK:     nir.ixor
uint pick(uint x) {
  switch (x) {
  case 1:
    x <<= 3;
  case 2:
    x ^= 5;
    break;
  default:
    x = 0;
  }
  return x;
}

void main() {
  a = twiceUnlessSmall(a);
  b = find(b);
  c = pick(c);

  // A continue that only skips the rest of the body becomes an if.
  // CHECK:     nir.loop {
  // CHECK-NOT: nir.loop
  // CHECK:     nir.continue
  // CHECK-NOT: nir.continue
  uint i = 0;
  do {
    if (data[i] == 0 || data[i + 1] == 0)
      continue;
    data[i] = 1;
  } while (++i < n);
}
