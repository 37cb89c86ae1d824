// Loops without a small constant count.
// RUN: ir3-translate %s -DSTRIDED --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=STRIDED
// RUN: ir3-translate %s -DSTORED --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=STORED
// RUN: ir3-translate %s -DBEYOND --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=BEYOND --implicit-check-not=nir.variable
// RUN: ir3-translate %s -DEARLY --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=ODD
// RUN: ir3-run %s -DEARLY --against=nir
// RUN: ir3-translate %s -DROUNDED --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=ODD
// RUN: ir3-translate %s -DLOADED --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=LOADED
// RUN: ir3-translate %s -DCOUNT=200 --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=EVEN
// RUN: ir3-translate %s -DCOUNT=201 --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=ODD
// RUN: ir3-translate %s -DCOUNT=24 -DSELDOM --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=SELDOM
// RUN: ir3-translate %s -DTILE=2 --stop-after=nir-optimize \
// RUN:   | FileCheck %s --check-prefix=PAIR
// RUN: ir3-translate %s -DTILE=4 --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=TILE
// RUN: ir3-translate %s -DTILE=4 -DUNCHECKED --stop-after=nir-unroll \
// RUN:   | FileCheck %s --check-prefix=LOADED
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint n, data[]; };

void main() {
  uint lane = gl_LocalInvocationID.x, few[3] = {1, 2, lane}, count = n;
#if defined(STRIDED)
  // STRIDED-NOT:     nir.loop
  // STRIDED-COUNT-2: nir.ptr_store
  // STRIDED-NOT:     nir.ptr_store
  for (uint i = lane; i < 128; i += 64)
    data[i] = i;
#elif defined(STORED)
  // STORED-NOT:      {{nir.variable|nir.continue}}
  // STORED-COUNT-3:  nir.if
  // STORED-NOT:      nir.continue
  for (uint i = 0; i < count; ++i)
    few[i] = data[i];
  n = few[0] + few[1] * few[2];
#elif defined(BEYOND)
  // The rest of the loop's work goes on past the end of the array.
  // BEYOND-COUNT-3: nir.ptr_store
  // BEYOND:         nir.loop
  // BEYOND:         nir.ptr_store
  // BEYOND:         nir.continue
  for (uint i = 0; i < count; ++i) {
    few[i] = lane + i;
    data[i] = 7;
  }
  n = few[0] + few[1] * few[2];
#elif defined(EARLY)
  // 200 is only a bound, since a precise quotient is not folded.
  for (uint i = 0;; ++i) {
    precise float share = float(i + 1) / 7.3;
    bool isHigh = share > 1.8, isLast = i >= 200;
    if (isHigh || isLast)
      break;
    data[lane] = 3 * data[lane] + i;
  }
#elif defined(ROUNDED)
  // The count is 200 only as long as each step is rounded on its own.
  for (float x = 0; x < 0.9999; x += 0.005)
    data[lane] += uint(100 * x);
#elif defined(LOADED)
  // LOADED:          nir.continue
  for (uint i = 0; i < count; ++i)
    data[i] = i < 3 ? few[i] : 0;
#elif defined(TILE)
  // PAIR-NOT:        nir.isub
  // TILE-COUNT-3:    nir.ptr_store
  // TILE-NOT:        {{nir.ptr_store|nir.continue}}
  uint first = data[0];
  if (first + TILE <= count)
    return;
#ifndef UNCHECKED
  if (first >= count)
    return;
#endif
  for (uint i = 0; i < count - first; ++i)
    data[i] = lane;
#elif defined(SELDOM)
  // SELDOM:          nir.continue
  float x = lane;
  if (count > 1) { if (lane > 2) { if (count < 9) { if (lane < 40) {
    for (uint i = 0; i < COUNT; ++i)
      x = sin(x) * cos(x + i) + exp(x);
  } } } }
  n = uint(x);
#else
  // EVEN:            nir.loop
  // EVEN-COUNT-8:    nir.ptr_store
  // EVEN-NOT:        nir.ptr_store
  // ODD:             nir.loop
  // ODD:             nir.ptr_store
  // ODD-NOT:         nir.ptr_store
  for (uint i = 0; i < COUNT; ++i)
    data[i] = lane;
#endif
}
