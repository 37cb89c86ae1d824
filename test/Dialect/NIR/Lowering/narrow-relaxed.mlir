// RUN: ir3-opt %s --nir-narrow-relaxed | FileCheck %s

// CHECK-LABEL: @three_ops_pay_for_two_conversions
// CHECK-NEXT:    %[[X:.+]] = nir.f2f %{{.+}} : f32 to f16
// CHECK-NEXT:    %[[SQUARE:.+]] = nir.fmul %[[X]], %[[X]] : f16
// CHECK-NEXT:    %[[SUM:.+]] = nir.fadd %[[SQUARE]], %[[X]] : f16
// CHECK-NEXT:    %[[ROOT:.+]] = nir.fsqrt %[[SUM]] : f16
// CHECK-NEXT:    %[[WIDE:.+]] = nir.f2f %[[ROOT]] : f16 to f32
// CHECK-NEXT:    return %[[WIDE]]
func.func @three_ops_pay_for_two_conversions(%x: f32) -> f32 {
  %square = nir.fmul relaxed %x, %x : f32
  %sum = nir.fadd relaxed %square, %x : f32
  %root = nir.fsqrt relaxed %sum : f32
  return %root : f32
}

// CHECK-LABEL: @two_ops_do_not
// CHECK-NOT:     f16
func.func @two_ops_do_not(%x: f32) -> f32 {
  %square = nir.fmul relaxed %x, %x : f32
  %root = nir.fsqrt relaxed %square : f32
  return %root : f32
}

// CHECK-LABEL: @exact_op_splits_the_group
// CHECK-NOT:     f16
func.func @exact_op_splits_the_group(%x: f32) -> f32 {
  %square = nir.fmul relaxed %x, %x : f32
  %sum = nir.fadd exact relaxed %square, %x : f32
  %root = nir.fsqrt relaxed %sum : f32
  return %root : f32
}

// CHECK-LABEL: @constant_beyond_range
// CHECK-NOT:     f16
func.func @constant_beyond_range(%x: f32) -> f32 {
  %large = nir.constant 1.0e6 : f32
  %square = nir.fmul relaxed %x, %x : f32
  %sum = nir.fmin relaxed %square, %large : f32
  %root = nir.fsqrt relaxed %sum : f32
  return %root : f32
}

// CHECK-LABEL: @carried_through_a_loop
// CHECK:         nir.loop (%{{.+}} : f16) -> f16
func.func @carried_through_a_loop(%done: i1) -> f32 {
  %two = nir.constant 2.0 : f32
  %last = nir.loop (%x = %two : f32) -> f32 {
    %square = nir.fmul relaxed %x, %x : f32
    %next = nir.fadd relaxed %square, %two : f32
    nir.if %done {
      nir.break %next : f32
    }
    nir.continue %next : f32
  }
  return %last : f32
}

// CHECK-LABEL: @select_of_a_precise_value
// CHECK:         nir.fsqrt %{{.+}} : f16
// CHECK:         nir.select %{{.+}} : f32
func.func @select_of_a_precise_value(%x: f32, %precise: f32, %which: i1) -> f32 {
  %square = nir.fmul relaxed %x, %x : f32
  %sum = nir.fadd relaxed %square, %x : f32
  %root = nir.fsqrt relaxed %sum : f32
  %chosen = nir.select %which, %root, %precise : f32
  return %chosen : f32
}

// 0.3 lies between the halves 0.29980 and 0.30005.
// CHECK-LABEL: @halves_are_compared
// CHECK:         %[[SUM:.+]] = nir.fadd {{.*}} : f16
// CHECK-NEXT:    %[[UP:.+]] = nir.constant 3.000{{.*}} : f16
// CHECK-NEXT:    nir.flt %[[SUM]], %[[UP]] : f16
// CHECK-NEXT:    %[[DOWN:.+]] = nir.constant 2.998{{.*}} : f16
// CHECK-NEXT:    nir.flt %[[DOWN]], %[[SUM]] : f16
func.func @halves_are_compared(%x: f32) -> (i1, i1) {
  %bound = nir.constant 0.3 : f32
  %square = nir.fmul relaxed %x, %x : f32
  %sum = nir.fadd relaxed %square, %x : f32
  %below = nir.flt %sum, %bound : f32
  %above = nir.flt %bound, %sum : f32
  return %below, %above : i1, i1
}

// CHECK-LABEL: @compared_with_a_precise_value
// CHECK:         nir.flt {{.*}} : f32
func.func @compared_with_a_precise_value(%x: f32, %y: f32) -> i1 {
  %square = nir.fmul relaxed %x, %x : f32
  %sum = nir.fadd relaxed %square, %x : f32
  %root = nir.fsqrt relaxed %sum : f32
  %below = nir.flt %root, %y : f32
  return %below : i1
}

// CHECK-LABEL: @only_relaxed_ops_see_the_choice
// CHECK:         nir.select {{.*}} : f16
func.func @only_relaxed_ops_see_the_choice(%c: i1, %x: f32, %y: f32) -> f32 {
  %square = nir.fmul relaxed %x, %x : f32
  %chosen = nir.select %c, %square, %y : f32
  %sum = nir.fadd relaxed %chosen, %x : f32
  %root = nir.fsqrt relaxed %sum : f32
  %inverse = nir.frcp relaxed %root : f32
  return %inverse : f32
}
