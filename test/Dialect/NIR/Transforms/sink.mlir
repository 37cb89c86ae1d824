// RUN: ir3-opt %s --nir-sink=min-cost=4 | FileCheck %s

// CHECK-LABEL: @used_in_one_branch
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.fsin
// CHECK-NEXT:      nir.fmul
func.func @used_in_one_branch(%c: i1, %x: f32) {
  %sine = nir.fsin %x : f32
  %square = nir.fmul %sine, %sine : f32
  nir.if %c {
    nir.store_output %square : f32
  }
  return
}

// CHECK-LABEL: @too_cheap
// CHECK-NEXT:    nir.fmul
func.func @too_cheap(%c: i1, %x: f32) {
  %square = nir.fmul %x, %x : f32
  nir.if %c {
    nir.store_output %square : f32
  }
  return
}

// CHECK-LABEL: @derivative_needs_its_quad
// CHECK-NEXT:    nir.derivative
// CHECK-NEXT:    nir.if
func.func @derivative_needs_its_quad(%c: i1, %x: f32) {
  %slope = nir.derivative x %x : f32
  %sine = nir.fsin %slope : f32
  nir.if %c {
    nir.store_output %sine : f32
  }
  return
}

// CHECK-LABEL: @not_into_a_loop
// CHECK-NEXT:    nir.fsin
func.func @not_into_a_loop(%c: i1, %x: f32) {
  %sine = nir.fsin %x : f32
  nir.loop {
    nir.if %c {
      nir.store_output %sine : f32
    }
    nir.continue
  }
  return
}
