// RUN: ir3-opt %s --nir-constant-tables=min-size=8 | FileCheck %s

// CHECK: constant_data = "0200000003000000

// CHECK-LABEL: @constants
// CHECK-NOT:     nir.ptr_store
// CHECK:         %[[TABLE:.+]] = nir.global 0 size 8 align 16 : !nir.ptr<constant>
// CHECK-NEXT:    %[[P:.+]] = nir.deref %[[TABLE]][%{{.+}} : i32] stride 4 count 2
// CHECK-NEXT:    nir.ptr_load %[[P]]
func.func @constants(%i: i32) -> i32 {
  %two = nir.constant 2 : i32
  %three = nir.constant 3 : i32
  %primes = nir.vec %two, %three : vector<2xi32>
  %table = nir.variable size 8 align 4 : !nir.ptr<function>
  nir.ptr_store %table, %primes : !nir.ptr<function>, vector<2xi32>
  %p = nir.deref %table[%i : i32] stride 4 count 2 : !nir.ptr<function>
  %r = nir.ptr_load %p : !nir.ptr<function>, i32
  return %r : i32
}

// CHECK-LABEL: @stores_disagree
// CHECK-NOT:     !nir.ptr<constant>
func.func @stores_disagree(%i: i32, %c: i1) -> i32 {
  %two = nir.constant 2 : i32
  %three = nir.constant 3 : i32
  %table = nir.variable size 8 align 4 : !nir.ptr<function>
  nir.ptr_store %table, %two : !nir.ptr<function>, i32
  nir.if %c {
    nir.ptr_store %table, %three : !nir.ptr<function>, i32
  }
  %p = nir.deref %table[%i : i32] stride 4 count 2 : !nir.ptr<function>
  %r = nir.ptr_load %p : !nir.ptr<function>, i32
  return %r : i32
}

// CHECK-LABEL: @palette
// CHECK-SAME:    (%{{.+}}: i32, %[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK-NOT:     nir.ptr_store
// CHECK:         %[[POSITION:.+]] = nir.ptr_load %{{.+}} : !nir.ptr<constant>, i32
// CHECK-NEXT:    %[[PALETTE:.+]] = nir.vec %[[A]], %[[B]]
// CHECK-NEXT:    nir.extract_dynamic %[[PALETTE]][%[[POSITION]]
func.func @palette(%i: i32, %a: f32, %b: f32) -> f32 {
  %row = nir.vec %a, %b, %b, %a : vector<4xf32>
  %table = nir.variable size 320 align 4 : !nir.ptr<function>
  nir.ptr_store %table, %row : !nir.ptr<function>, vector<4xf32>
  %p = nir.deref %table[%i : i32] stride 4 count 80 : !nir.ptr<function>
  %r = nir.ptr_load %p : !nir.ptr<function>, f32
  return %r : f32
}

// The load may see what an earlier trip of a loop stored.
// CHECK-LABEL: @palette_read_first
// CHECK-NOT:     !nir.ptr<constant>
func.func @palette_read_first(%i: i32, %a: f32) -> f32 {
  %table = nir.variable size 320 align 4 : !nir.ptr<function>
  %p = nir.deref %table[%i : i32] stride 4 count 80 : !nir.ptr<function>
  %r = nir.ptr_load %p : !nir.ptr<function>, f32
  nir.ptr_store %table, %a : !nir.ptr<function>, f32
  return %r : f32
}
