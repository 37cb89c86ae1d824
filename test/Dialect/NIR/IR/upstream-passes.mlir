// RUN: ir3-opt %s --cse --canonicalize | FileCheck %s

// CHECK-LABEL: @folds_by_the_evaluator
// CHECK-NEXT:    %[[R:.+]] = nir.constant 2 : i32
// CHECK-NEXT:    return %[[R]]
func.func @folds_by_the_evaluator() -> i32 {
  %one = nir.constant 1 : i32
  %count = nir.constant 33 : i32
  %r = nir.ishl %one, %count : i32
  return %r : i32
}

// CHECK-LABEL: @ballot_sees_fewer_lanes_in_a_branch
// CHECK:         nir.ballot
// CHECK:         nir.if
// CHECK-NEXT:      nir.ballot
func.func @ballot_sees_fewer_lanes_in_a_branch(%c: i1, %d: i1) -> i32 {
  %all = nir.ballot %c : i32
  %r = nir.if %d -> i32 {
    %some = nir.ballot %c : i32
    nir.yield %some : i32
  } else {
    nir.yield %all : i32
  }
  return %r : i32
}
