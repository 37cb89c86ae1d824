// RUN: ir3-opt %s --ir3-lower-nir | FileCheck %s --check-prefixes=CHECK,A630
// RUN: sed s/a630/a750/ %s | ir3-opt --ir3-lower-nir | FileCheck %s --check-prefixes=CHECK,A750

module attributes {ir3.target = {gpu = "a630"}} {
  // CHECK-LABEL: @no_gpu_divides
  // CHECK:         %[[R:.+]] = nir.frcp %arg1
  // CHECK-NEXT:    nir.fmul %arg0, %[[R]]
  func.func @no_gpu_divides(%a: f32, %b: f32) -> f32 {
    %q = nir.fdiv %a, %b : f32
    return %q : f32
  }

  // CHECK-LABEL: @some_have_dot_products
  // A630-COUNT-4:  nir.imul24
  // A750-NEXT:     nir.udot_4x8
  func.func @some_have_dot_products(%a: i32, %b: i32, %c: i32) -> i32 {
    %sum = nir.udot_4x8 %a, %b, %c : i32
    return %sum : i32
  }
}
