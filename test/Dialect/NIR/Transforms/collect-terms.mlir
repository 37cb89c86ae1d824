// RUN: ir3-opt %s --nir-collect-terms --nir-dce | FileCheck %s
// RUN: ir3-opt %s --nir-collect-terms=max-factors=1 --nir-dce \
// RUN:   | FileCheck %s --check-prefix=FULL

// CHECK-LABEL: @scaled_sum
// CHECK-SAME:    (%[[X:.+]]: f32)
// CHECK:         %[[U:.+]] = nir.load
// CHECK-NEXT:    %[[V:.+]] = nir.load
// CHECK-NEXT:    %[[W:.+]] = nir.load
// CHECK-DAG:     %[[VW:.+]] = nir.fmul %[[W]], %[[V]]
// CHECK-DAG:     %[[UW:.+]] = nir.fmul %[[W]], %[[U]]
// CHECK:         %[[T:.+]] = nir.fmul %[[X]], %[[UW]]
// CHECK-NEXT:    %[[R:.+]] = nir.fadd %[[VW]], %[[T]]
// CHECK-NEXT:    return %[[R]]
// FULL-LABEL:  @scaled_sum
// FULL:          nir.fmul
// FULL-NEXT:     nir.fadd
// FULL-NEXT:     nir.fmul
// FULL-NEXT:     return
func.func @scaled_sum(%x: f32) -> f32 {
  %zero = nir.constant 0 : i32
  %u = nir.load push_constant[%zero] : f32
  %v = nir.load push_constant[%zero] base 4 : f32
  %w = nir.load push_constant[%zero] base 8 : f32
  %t = nir.fmul %x, %u : f32
  %s = nir.fadd %t, %v : f32
  %r = nir.fmul %s, %w : f32
  return %r : f32
}

// CHECK-LABEL: @two_matrices
// CHECK:         %[[P:.+]] = nir.fadd
// CHECK:         %[[Q:.+]] = nir.fadd
// CHECK-NEXT:    nir.fmul %{{.+}}, %[[P]]
// CHECK-NEXT:    nir.fmul %{{.+}}, %[[Q]]
func.func @two_matrices(%x: f32, %y: f32) -> (f32, f32) {
  %zero = nir.constant 0 : i32
  %a = nir.load push_constant[%zero] : f32
  %b = nir.load push_constant[%zero] base 4 : f32
  %c = nir.load push_constant[%zero] base 8 : f32
  %d = nir.load push_constant[%zero] base 12 : f32
  %ax = nir.fmul %a, %x : f32
  %by = nir.fmul %b, %y : f32
  %p = nir.fadd %ax, %by : f32
  %cx = nir.fmul %c, %x : f32
  %dy = nir.fmul %d, %y : f32
  %q = nir.fadd %cx, %dy : f32
  %ap = nir.fmul %a, %p : f32
  %bq = nir.fmul %b, %q : f32
  %r = nir.fadd %ap, %bq : f32
  %cp = nir.fmul %c, %p : f32
  %dq = nir.fmul %d, %q : f32
  %s = nir.fadd %cp, %dq : f32
  return %r, %s : f32, f32
}

// CHECK-LABEL: @exact_difference
// CHECK-SAME:    (%[[X:.+]]: f32)
func.func @exact_difference(%x: f32) -> (f32, f32) {
  %three = nir.constant 3.0 : f32
  %sixth = nir.constant 0.166666672 : f32
  %half = nir.constant 0.5 : f32
  %zero = nir.constant 0 : i32
  %u = nir.load push_constant[%zero] : f32

  // CHECK:      %[[SUM:.+]] = nir.fadd %[[X]]
  // CHECK-NEXT: nir.fmul %[[SUM]]
  %a = nir.fadd %x, %three : f32
  %kept = nir.fmul %a, %sixth : f32

  // CHECK:      %[[HALVED:.+]] = nir.fmul %[[X]]
  // CHECK-NEXT: nir.fadd %{{.+}}, %[[HALVED]]
  %b = nir.fadd %x, %u : f32
  %spread = nir.fmul %b, %half : f32
  return %kept, %spread : f32, f32
}

// CHECK-LABEL: @what_stays
func.func @what_stays(%x: f32) -> (f32, f32, f32, f32, f32) {
  %zero = nir.constant 0 : i32
  %u = nir.load push_constant[%zero] : f32
  %v = nir.load push_constant[%zero] base 4 : f32

  // CHECK:      %[[SUM:.+]] = nir.fadd exact
  // CHECK-NEXT: nir.fmul %[[SUM]]
  %xa = nir.fmul %x, %u : f32
  %a = nir.fadd exact %xa, %u : f32
  %exact = nir.fmul %a, %v : f32

  // CHECK:      %[[SUM:.+]] = nir.fadd
  // CHECK-NEXT: nir.fmul %[[SUM]]
  %infinite = nir.frcp %v : f32
  %xb = nir.fmul %x, %u : f32
  %b = nir.fadd %xb, %u : f32
  %ramp = nir.fmul %b, %infinite : f32

  // CHECK:      %[[SUM:.+]] = nir.fadd
  // CHECK-NEXT: nir.fmul %[[SUM]]
  // CHECK-NEXT: nir.ffloor
  %xc = nir.fmul %x, %u : f32
  %c = nir.fadd %xc, %u : f32
  %scaled = nir.fmul %c, %v : f32
  %cell = nir.ffloor %scaled : f32

  // CHECK:      %[[SHARED:.+]] = nir.fadd
  // CHECK-NEXT: nir.fmul %[[SHARED]]
  // CHECK-NEXT: nir.fmul %[[SHARED]]
  %xd = nir.fmul %x, %u : f32
  %shared = nir.fadd %xd, %u : f32
  %p = nir.fmul %shared, %u : f32
  %q = nir.fmul %shared, %v : f32
  return %exact, %ramp, %cell, %p, %q : f32, f32, f32, f32, f32
}
