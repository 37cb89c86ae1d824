// RUN: ir3-opt %s --nir-lower=accesses | FileCheck %s

// CHECK-LABEL: @long_and_wide
// CHECK-NEXT:    nir.load workgroup[%{{.+}}] align 8 : vector<4xi32>
// CHECK:         nir.load workgroup[%{{.+}}] base 16 align 8 : vector<2xi32>
func.func @long_and_wide(%i: i32) -> vector<3xi64> {
  %v = nir.load workgroup[%i] align 8 : vector<3xi64>
  return %v : vector<3xi64>
}

// CHECK-LABEL: @uniforms_come_in_words
// CHECK:         nir.load uniform %{{.+}} shift 4 base 4 : i32
// CHECK:         nir.load storage %{{.+}} shift 4 base 6 align 2 : i16
func.func @uniforms_come_in_words(%h: !nir.handle, %i: i32) -> (i16, i16) {
  %u = nir.load uniform %h[%i] shift 4 base 6 align 2 : i16
  %s = nir.load storage %h[%i] shift 4 base 6 align 2 : i16
  return %u, %s : i16, i16
}

// CHECK-LABEL: @bounds
// CHECK-NOT:     nir.if
// CHECK:         nir.load uniform %{{.+}}] : f32
// CHECK-NEXT:    %[[X:.+]] = nir.select
// CHECK:         nir.if
// CHECK-NEXT:      nir.store %[[X]] to storage %{{.+}}] : f32
func.func @bounds(%h: !nir.handle, %i: i32, %size: i32) {
  %x = nir.load uniform %h[%i] bound %size : f32
  nir.store %x to storage %h[%i] bound %size : f32
  return
}

// CHECK-LABEL: @atomics
// CHECK:         nir.loop
// CHECK:           nir.fadd
// CHECK:           nir.atomic compare_exchange {{.*}} : i32
// CHECK:           nir.continue
// CHECK:         nir.atomic add
func.func @atomics(%i: i32, %x: f32) {
  %float = nir.atomic fadd %x to workgroup[%i] : f32
  %integer = nir.atomic add %i to workgroup[%i] : i32
  return
}
