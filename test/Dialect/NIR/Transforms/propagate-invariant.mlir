// RUN: ir3-opt %s --nir-propagate-invariant | FileCheck %s

// CHECK-LABEL: @values_and_conditions
// CHECK-NEXT:    nir.flt exact
// CHECK:         nir.fmul exact
// CHECK:         nir.fadd %
func.func @values_and_conditions(%a: f32, %b: f32) {
  %less = nir.flt %a, %b : f32
  %x = nir.if %less -> f32 {
    %product = nir.fmul %a, %b : f32
    nir.yield %product : f32
  } else {
    nir.yield %a : f32
  }
  nir.store_output %x invariant builtin position : f32
  %other = nir.fadd %x, %b : f32
  nir.store_output %other location 1 : f32
  return
}

// CHECK-LABEL: @through_a_variable
// CHECK:         nir.fmul exact
func.func @through_a_variable(%a: f32) {
  %p = nir.variable size 4 align 4 : !nir.ptr<function>
  %square = nir.fmul %a, %a : f32
  nir.ptr_store %p, %square : !nir.ptr<function>, f32
  %x = nir.ptr_load %p : !nir.ptr<function>, f32
  nir.store_output %x invariant builtin position : f32
  return
}
