// RUN: ir3-opt %s --nir-shorten-divisions --nir-dce \
// RUN:   | FileCheck %s --check-prefixes=CHECK,WIDE
// RUN: ir3-opt %s --nir-shorten-divisions=short-multiplier --nir-dce \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SHORT

// The quotient is small too, and is divided again as a float.
// CHECK-LABEL: @small_and_signed
// CHECK:         %[[N:.+]] = nir.i2f exact %{{.+}}
// CHECK:         nir.frcp
// CHECK-NOT:     nir.iabs
// CHECK:         %[[Q:.+]] = nir.ftrunc exact
// CHECK:         nir.frcp
// CHECK:         %[[ESTIMATE:.+]] = nir.fmul exact %[[Q]]
// CHECK-NEXT:    %[[R:.+]] = nir.f2i exact %[[ESTIMATE]]
// CHECK-NEXT:    return %[[R]]
func.func @small_and_signed(%x: i16, %d: i32, %e: i32) -> i32 {
  %n = nir.zext %x : i16 to i32
  %q = nir.idiv %n, %d : i32
  %r = nir.idiv %q, %e : i32
  return %r : i32
}

// CHECK-LABEL: @bits_23
// WIDE:          nir.umod
// SHORT-COUNT-2: nir.imul24
// SHORT:         nir.umin
func.func @bits_23(%x: i32, %d: i32) -> i32 {
  %nine = nir.constant 9 : i32
  %n = nir.ushr %x, %nine : i32
  %r = nir.umod %n, %d : i32
  return %r : i32
}

// CHECK-LABEL: @any
// WIDE:          nir.udiv
// SHORT:         %[[HIGH:.+]] = nir.iand exact
// SHORT-NEXT:    nir.imul exact %[[HIGH]]
// SHORT:         nir.umul24
// SHORT:         nir.uge
func.func @any(%n: i32, %d: i32) -> i32 {
  %q = nir.udiv %n, %d : i32
  return %q : i32
}

// CHECK-LABEL: @other_widths_stay
// CHECK-NEXT:    nir.udiv
func.func @other_widths_stay(%n: i64, %d: i64) -> i64 {
  %q = nir.udiv %n, %d : i64
  return %q : i64
}
