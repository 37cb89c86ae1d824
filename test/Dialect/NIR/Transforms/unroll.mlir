// RUN: ir3-opt %s --nir-unroll=max-trips=4 | FileCheck %s

// CHECK-LABEL: @two_trips
// CHECK-DAG:     %[[ZERO:.+]] = nir.constant 0
// CHECK-DAG:     %[[ONE:.+]] = nir.constant 1
// CHECK-NEXT:    nir.store %{{.+}} to workgroup[%[[ZERO]]]
// CHECK-NEXT:    nir.store %{{.+}} to workgroup[%[[ONE]]]
// CHECK-NEXT:    return
func.func @two_trips(%x: f32) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  %n = nir.constant 2 : i32
  nir.loop (%i = %zero : i32) {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break
    }
    nir.store %x to workgroup[%i] shift 2 : f32
    %next = nir.iadd %i, %one : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @no_trips
// CHECK-NEXT:    return
func.func @no_trips(%x: f32) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  %n = nir.constant 0 : i32
  nir.loop (%i = %zero : i32) {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break
    }
    nir.store %x to workgroup[%i] shift 2 : f32
    %next = nir.iadd %i, %one : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @too_many_trips
// CHECK:         nir.loop
func.func @too_many_trips(%x: f32) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  %n = nir.constant 5 : i32
  nir.loop (%i = %zero : i32) {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break
    }
    nir.store %x to workgroup[%i] shift 2 : f32
    %next = nir.iadd %i, %one : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @asked_to_unroll
// CHECK-COUNT-5: nir.store
// CHECK-NEXT:    return
func.func @asked_to_unroll(%x: f32) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  %n = nir.constant 5 : i32
  nir.loop hint flatten (%i = %zero : i32) {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break
    }
    nir.store %x to workgroup[%i] shift 2 : f32
    %next = nir.iadd %i, %one : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @asked_to_keep
// CHECK:         nir.loop
func.func @asked_to_keep(%x: f32) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  %n = nir.constant 2 : i32
  nir.loop hint keep (%i = %zero : i32) {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break
    }
    nir.store %x to workgroup[%i] shift 2 : f32
    %next = nir.iadd %i, %one : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @unknown_count
// CHECK:         nir.loop
func.func @unknown_count(%x: f32, %n: i32) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  nir.loop hint flatten (%i = %zero : i32) {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break
    }
    nir.store %x to workgroup[%i] shift 2 : f32
    %next = nir.iadd %i, %one : i32
    nir.continue %next : i32
  }
  return
}

// The count bounds the loop, and the other half of its test stays.
// CHECK-LABEL: @count_or_condition
// CHECK-COUNT-2: nir.emit_vertex
// CHECK-NOT:     nir.continue
func.func @count_or_condition(%x: i32) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  %two = nir.constant 2 : i32
  nir.loop (%y = %x : i32, %i = %zero : i32) {
    %counted = nir.uge %i, %two : i32
    %found = nir.ieq %y, %zero : i32
    %done = nir.ior %counted, %found : i1
    nir.if %done {
      nir.break
    }
    nir.emit_vertex
    %half = nir.ushr %y, %one : i32
    %next = nir.iadd %i, %one : i32
    nir.continue %half, %next : i32, i32
  }
  return
}

// CHECK-LABEL: @copies_could_not_overlap
// CHECK:         nir.continue
func.func @copies_could_not_overlap(%c: i1) {
  %zero = nir.constant 0 : i32
  %one = nir.constant 1 : i32
  %n = nir.constant 16 : i32
  nir.loop hint flatten (%i = %zero : i32) {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break
    }
    nir.if %c {
      nir.emit_vertex
    }
    %next = nir.iadd %i, %one : i32
    nir.continue %next : i32
  }
  return
}
