// RUN: ir3-translate %s --stop-after=optimize | FileCheck %s --implicit-check-not=nir.variable
// RUN: sed 's|int start = 0|int start = data[1]|' %s \
// RUN:   | ir3-translate - --stage=comp --stop-after=optimize | FileCheck %s --check-prefix=KEPT

// Neither loop alone makes the index constant, and the branches would keep the
// inner one from being unrolled for its own sake.
// CHECK:     func.func @main
// CHECK-NOT: nir.continue

// KEPT: nir.variable
// KEPT: nir.continue
#version 450
layout(binding = 0) buffer Data { int data[]; };

void main() {
  int sums[96];
  for (int i = 0; i < 48; i++)
    sums[i] = data[i], sums[i + 48] = data[i + 48];
  int start = 0;
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 32; column++) {
      int sum = sums[start + row * 32 + column];
      if (sum * sum > data[0] * data[2])
        data[sum * data[3] + data[4]] = sum * data[5] + data[6] * data[7];
    }
}
