// RUN: ir3-opt %s --nir-simplify-control-flow | FileCheck %s

// CHECK-LABEL: @loop_that_never_repeats
// CHECK-SAME:    (%[[C:.+]]: i1, %[[A:.+]]: f32)
// CHECK-NEXT:    %[[R:.+]] = nir.if %[[C]] -> f32 {
// CHECK-NEXT:      nir.yield %[[A]]
// CHECK-NEXT:    } else {
// CHECK-NEXT:      nir.fsqrt
// CHECK:         return %[[R]]
func.func @loop_that_never_repeats(%c: i1, %a: f32) -> f32 {
  %r = nir.loop -> f32 {
    nir.if %c {
      nir.break %a : f32
    }
    %root = nir.fsqrt %a : f32
    nir.break %root : f32
  }
  return %r : f32
}

// CHECK-LABEL: @while_loop
// CHECK-NEXT:    nir.loop {
// CHECK-NEXT:      nir.if %{{.+}} {
// CHECK-NEXT:      } else {
// CHECK-NEXT:        nir.break
// CHECK-NEXT:      }
// CHECK-NEXT:      nir.emit_vertex
// CHECK-NEXT:      nir.continue
func.func @while_loop(%c: i1) {
  nir.loop {
    nir.if %c {
      nir.emit_vertex
      nir.continue
    }
    nir.break
  }
  return
}

// CHECK-LABEL: @flag_is_threaded
// CHECK:         nir.if
// CHECK-NEXT:      nir.emit_vertex
// CHECK-NEXT:      nir.end_primitive
// CHECK-NOT:     nir.if
// CHECK:         return
func.func @flag_is_threaded(%c: i1) {
  %true = nir.constant true
  %false = nir.constant false
  %flag = nir.if %c -> i1 {
    nir.emit_vertex
    nir.yield %true : i1
  } else {
    nir.yield %false : i1
  }
  nir.if %flag {
    nir.end_primitive
  }
  return
}

// Threading would split the lanes that meet at the barrier.
// CHECK-LABEL: @effect_is_not_copied
// CHECK:         %[[FLAG:.+]] = nir.if
// CHECK:         nir.if %[[FLAG]] {
// CHECK-NEXT:      nir.barrier
func.func @effect_is_not_copied(%c: i1, %d: i1) {
  %true = nir.constant true
  %flag = nir.if %c -> i1 {
    nir.yield %true : i1
  } else {
    nir.yield %d : i1
  }
  nir.if %flag {
    nir.barrier execution subgroup memory none
  }
  return
}

// CHECK-LABEL: @test_leaves_the_inner_loop
// CHECK-SAME:    (%[[DONE:.+]]: i1, %[[SKIP:.+]]: i1)
// CHECK:         nir.loop {
// CHECK-NEXT:      nir.if %[[DONE]] {
// CHECK-NEXT:        nir.break{{$}}
// CHECK-NEXT:      }
// CHECK-NEXT:      nir.loop -> i1 {
func.func @test_leaves_the_inner_loop(%done: i1, %skip: i1) {
  %true = nir.constant true
  %false = nir.constant false
  nir.loop {
    %leaves = nir.loop -> i1 {
      nir.if %done {
        nir.break %true : i1
      }
      nir.if %skip {
        nir.emit_vertex
        nir.if %done {
          nir.break %false : i1
        }
      }
      nir.end_primitive
      nir.break %false : i1
    }
    nir.if %leaves {
      nir.break
    }
    nir.continue
  }
  return
}
