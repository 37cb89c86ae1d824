// RUN: ir3-opt %s --nir-unswitch | FileCheck %s

// CHECK-LABEL: @uniform
// CHECK:         %[[C:.+]] = nir.ine
// CHECK-NEXT:    %[[R:.+]] = nir.if %[[C]]
// CHECK-NEXT:      nir.loop
// CHECK-NEXT:        nir.store
// CHECK:         } else {
// CHECK-NEXT:      nir.loop
// CHECK-NEXT:        nir.iadd
// CHECK:         return %[[R]]
func.func @uniform(%n: i32) -> i32 {
  %zero = nir.constant 0 : i32
  %r = nir.loop (%i = %n : i32) -> i32 {
    %word = nir.load push_constant[%zero] : i32
    %c = nir.ine %word, %zero : i32
    nir.if %c {
      nir.store %n to workgroup[%i] : i32
    }
    %next = nir.iadd %i, %i : i32
    %done = nir.ieq %next, %zero : i32
    nir.if %done {
      nir.break %i : i32
    }
    nir.continue %next : i32
  }
  return %r : i32
}

// Two loops would each have only some of the lanes.
// CHECK-LABEL: @invariant_but_varying
// CHECK-NEXT:    nir.loop
// CHECK-NOT:     nir.loop
func.func @invariant_but_varying(%c: i1, %n: i32) {
  nir.loop (%i = %n : i32) {
    nir.if %c {
      nir.store %n to workgroup[%i] : i32
    }
    %done = nir.elect
    nir.if %done {
      nir.break
    }
    nir.continue %n : i32
  }
  return
}
