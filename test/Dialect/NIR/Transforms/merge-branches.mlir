// RUN: ir3-opt %s --nir-merge-branches | FileCheck %s

// CHECK-LABEL: @same_condition
// CHECK:         %[[R:.+]]:2 = nir.if
// CHECK-NEXT:      %[[Q:.+]] = nir.udiv
// CHECK:           nir.yield %{{.+}}, %[[Q]]
// CHECK:         nir.if
// CHECK-NEXT:      nir.store %[[R]]#1
func.func @same_condition(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = nir.if %c -> i32 {
    %q = nir.udiv %x, %y : i32
    %s = nir.iadd %q, %x : i32
    nir.yield %s : i32
  } else {
    nir.yield %x : i32
  }
  nir.if %c {
    %q = nir.udiv %x, %y : i32
    nir.store %q to workgroup[%x] : i32
  }
  return %r : i32
}

// CHECK-LABEL: @other_condition
// CHECK-NEXT:    %[[Q:.+]] = nir.udiv
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.store %[[Q]]
// CHECK:         nir.if
// CHECK-NEXT:      nir.store %[[Q]]
func.func @other_condition(%c: i1, %d: i1, %x: i32, %y: i32) {
  nir.if %c {
    %q = nir.udiv %x, %y : i32
    nir.store %q to workgroup[%x] : i32
  }
  nir.if %d {
    %q = nir.udiv %x, %y : i32
    nir.store %q to workgroup[%y] : i32
  }
  return
}

// CHECK-LABEL: @load_may_fault
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.load
// CHECK:         nir.if
// CHECK-NEXT:      nir.load
func.func @load_may_fault(%c: i1, %d: i1, %h: !nir.handle, %x: i32) {
  nir.if %c {
    %v = nir.load storage readonly %h[%x] : i32
    %q = nir.udiv %v, %x : i32
    nir.store %q to workgroup[%x] : i32
  }
  nir.if %d {
    %v = nir.load storage readonly %h[%x] : i32
    %q = nir.udiv %v, %x : i32
    nir.store %q to workgroup[%v] : i32
  }
  return
}

// CHECK-LABEL: @not_worth_a_register
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.iadd
// CHECK:         nir.if
// CHECK-NEXT:      nir.iadd
func.func @not_worth_a_register(%c: i1, %d: i1, %x: i32, %y: i32) {
  nir.if %c {
    %s = nir.iadd %x, %y : i32
    nir.store %s to workgroup[%x] : i32
  }
  nir.if %d {
    %s = nir.iadd %x, %y : i32
    nir.store %s to workgroup[%y] : i32
  }
  return
}

// CHECK-LABEL: @twins
// CHECK-SAME:    (%[[C:.+]]: i1, %[[I:.+]]: i32, %[[X:.+]]: f32, %[[Y:.+]]: f32)
// CHECK-NEXT:    %[[Z:.+]] = nir.select %[[C]], %[[X]], %[[Y]]
// CHECK-NEXT:    %[[S:.+]] = nir.fsin %[[Z]]
// CHECK-NEXT:    nir.store %[[S]]
// CHECK-NEXT:    return
func.func @twins(%c: i1, %i: i32, %x: f32, %y: f32) {
  nir.if %c {
    %s = nir.fsin %x : f32
    nir.store %s to workgroup[%i] : f32
  } else {
    %s = nir.fsin %y : f32
    nir.store %s to workgroup[%i] : f32
  }
  return
}

// CHECK-LABEL: @twins_that_see_other_lanes
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.elect
// CHECK:         } else {
// CHECK-NEXT:      nir.elect
func.func @twins_that_see_other_lanes(%c: i1) -> i1 {
  %r = nir.if %c -> i1 {
    %first = nir.elect
    nir.yield %first : i1
  } else {
    %first = nir.elect
    nir.yield %first : i1
  }
  return %r : i1
}

// CHECK-LABEL: @already_a_result
// CHECK:         %[[R:.+]] = nir.if
// CHECK:         nir.if
// CHECK-NEXT:      nir.store %[[R]]
func.func @already_a_result(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = nir.if %c -> i32 {
    %q = nir.udiv %x, %y : i32
    nir.yield %q : i32
  } else {
    nir.yield %x : i32
  }
  nir.if %c {
    %q = nir.udiv %x, %y : i32
    nir.store %q to workgroup[%x] : i32
  }
  return %r : i32
}

// CHECK-LABEL: @both_start_with_a_load
// CHECK-NEXT:    nir.load
// CHECK-NEXT:    nir.if
// CHECK-NOT:     nir.load
func.func @both_start_with_a_load(%c: i1, %i: i32) -> i32 {
  %r = nir.if %c -> i32 {
    %v = nir.load workgroup[%i] : i32
    nir.yield %v : i32
  } else {
    %v = nir.load workgroup[%i] : i32
    %w = nir.ineg %v : i32
    nir.yield %w : i32
  }
  return %r : i32
}

// CHECK-LABEL: @one_stores_first
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.load
// CHECK:           nir.store
// CHECK-NEXT:      nir.load
func.func @one_stores_first(%c: i1, %i: i32, %j: i32) -> i32 {
  %r = nir.if %c -> i32 {
    %v = nir.load workgroup[%i] : i32
    nir.yield %v : i32
  } else {
    nir.store %j to workgroup[%j] : i32
    %v = nir.load workgroup[%i] : i32
    nir.yield %v : i32
  }
  return %r : i32
}
