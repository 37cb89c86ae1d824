// RUN: ir3-opt %s --nir-regroup-matrices | FileCheck %s

// A row a times a matrix B times a vector v, and a second row c.
// CHECK-LABEL: @rows_share_the_new_sums
// CHECK-SAME:    (%[[A0:.+]]: f32, %[[A1:.+]]: f32, %[[C0:.+]]: f32, %[[C1:.+]]: f32, %[[B00:.+]]: f32, %[[B01:.+]]: f32, %[[B10:.+]]: f32, %[[B11:.+]]: f32, %[[V0:.+]]: f32, %[[V1:.+]]: f32)
// CHECK-NEXT:    nir.fmul %[[B00]], %[[V0]]
// CHECK-NEXT:    nir.fmul %[[B01]], %[[V1]]
// CHECK-NEXT:    %[[W0:.+]] = nir.fadd
// CHECK-NEXT:    nir.fmul %[[B10]], %[[V0]]
// CHECK-NEXT:    nir.fmul %[[B11]], %[[V1]]
// CHECK-NEXT:    %[[W1:.+]] = nir.fadd
// CHECK-NEXT:    nir.fmul %[[A0]], %[[W0]]
// CHECK-NEXT:    nir.fmul %[[A1]], %[[W1]]
// CHECK-NEXT:    %[[R:.+]] = nir.fadd
// CHECK-NEXT:    nir.fmul %[[C0]], %[[W0]]
// CHECK-NEXT:    nir.fmul %[[C1]], %[[W1]]
// CHECK-NEXT:    %[[S:.+]] = nir.fadd
// CHECK-NEXT:    return %[[R]], %[[S]]
func.func @rows_share_the_new_sums(%a0: f32, %a1: f32, %c0: f32, %c1: f32, %b00: f32, %b01: f32, %b10: f32, %b11: f32, %v0: f32, %v1: f32) -> (f32, f32) {
  %0 = nir.fmul %a0, %b00 : f32
  %1 = nir.fmul %a1, %b10 : f32
  %p0 = nir.fadd %0, %1 : f32
  %2 = nir.fmul %a0, %b01 : f32
  %3 = nir.fmul %a1, %b11 : f32
  %p1 = nir.fadd %2, %3 : f32
  %4 = nir.fmul %c0, %b00 : f32
  %5 = nir.fmul %c1, %b10 : f32
  %q0 = nir.fadd %4, %5 : f32
  %6 = nir.fmul %c0, %b01 : f32
  %7 = nir.fmul %c1, %b11 : f32
  %q1 = nir.fadd %6, %7 : f32
  %8 = nir.fmul %p0, %v0 : f32
  %9 = nir.fmul %p1, %v1 : f32
  %r = nir.fadd %8, %9 : f32
  %10 = nir.fmul %q0, %v0 : f32
  %11 = nir.fmul %q1, %v1 : f32
  %s = nir.fadd %10, %11 : f32
  return %r, %s : f32, f32
}

// CHECK-LABEL: @one_row_gains_nothing
// CHECK-SAME:    (%[[A0:.+]]: f32, %{{.+}}: f32, %[[B00:.+]]: f32, %{{.+}}: f32, %{{.+}}: f32, %{{.+}}: f32, %{{.+}}: f32, %{{.+}}: f32)
// CHECK-NEXT:    nir.fmul %[[A0]], %[[B00]]
func.func @one_row_gains_nothing(%a0: f32, %a1: f32, %b00: f32, %b01: f32, %b10: f32, %b11: f32, %v0: f32, %v1: f32) -> f32 {
  %0 = nir.fmul %a0, %b00 : f32
  %1 = nir.fmul %a1, %b10 : f32
  %p0 = nir.fadd %0, %1 : f32
  %2 = nir.fmul %a0, %b01 : f32
  %3 = nir.fmul %a1, %b11 : f32
  %p1 = nir.fadd %2, %3 : f32
  %4 = nir.fmul %p0, %v0 : f32
  %5 = nir.fmul %p1, %v1 : f32
  %r = nir.fadd %4, %5 : f32
  return %r : f32
}
