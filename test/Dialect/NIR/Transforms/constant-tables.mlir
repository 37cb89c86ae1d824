// RUN: ir3-opt %s --nir-constant-tables=min-size=8 | FileCheck %s

// CHECK: constant_data = "0200000003000000"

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
