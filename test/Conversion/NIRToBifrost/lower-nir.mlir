// RUN: ir3-opt %s --split-input-file --bifrost-lower-nir | FileCheck %s

// A device address is scaled in 64 bits, and so keeps its shift.
// CHECK-LABEL: module @offsets
// CHECK:      %[[BYTES:.+]] = nir.ishl
// CHECK-NEXT: nir.load workgroup[%[[BYTES]]] : i32
// CHECK:      nir.store {{.+}} to global at {{.+}} shift 2
module @offsets attributes {nir.shader = #nir.shader<>} {
  func.func @main(%i: i32, %address: i64) {
    %v = nir.load workgroup[%i] shift 2 : i32
    nir.store %v to global at %address[%i] shift 2 : i32
    return
  }
}

// -----

// CHECK-LABEL: module @dot_by_default
// CHECK-NOT:  nir.udot_4x8
module @dot_by_default attributes {nir.shader = #nir.shader<>} {
  func.func @main(%x: i32) -> i32 {
    %dot = nir.udot_4x8 %x, %x, %x : i32
    return %dot : i32
  }
}

// -----

// CHECK-LABEL: module @dot_inferred
// CHECK:      nir.udot_4x8
module @dot_inferred attributes {ir3.target = {gpu = "g52", features = "+inferred_forms"}, nir.shader = #nir.shader<>} {
  func.func @main(%x: i32) -> i32 {
    %dot = nir.udot_4x8 %x, %x, %x : i32
    return %dot : i32
  }
}
