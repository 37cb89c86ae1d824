// RUN: ir3-opt %s --nir-dce | FileCheck %s

// CHECK-LABEL: @unused
// CHECK-NEXT:    return
func.func @unused(%c: i1, %i: i32) {
  %x = nir.load workgroup[%i] : f32
  %y = nir.if %c -> f32 {
    %mask = nir.ballot %c : i32
    nir.yield %x : f32
  } else {
    nir.yield %x : f32
  }
  return
}

// CHECK-LABEL: @effects_stay
// CHECK-NEXT:    nir.load workgroup volatile
// CHECK-NEXT:    nir.atomic
func.func @effects_stay(%i: i32) {
  %x = nir.load workgroup volatile[%i] : f32
  %old = nir.atomic add %i to workgroup[%i] : i32
  return
}

// CHECK-LABEL: @carried_only_for_itself
// CHECK-NEXT:    nir.loop (%{{[^ ]+}} = %{{[^ ]+}} : i32) -> i32 {
// CHECK-NOT:     nir.fsqrt
// CHECK:         return
func.func @carried_only_for_itself(%c: i1, %n: i32, %a: f32) -> i32 {
  %r:2 = nir.loop (%i = %n : i32, %x = %a : f32) -> i32, f32 {
    nir.if %c {
      nir.break %i, %x : i32, f32
    }
    %j = nir.iadd %i, %n : i32
    %y = nir.fsqrt %x : f32
    nir.continue %j, %y : i32, f32
  }
  return %r#0 : i32
}
