// RUN: ir3-opt %s --bifrost-lower-memory | FileCheck %s
// RUN: sed 's/= true/= false/' %s | ir3-opt --bifrost-lower-memory \
// RUN:   | FileCheck %s --check-prefix=PLAIN

// CHECK:      %[[SIZE:.+]] = nir.buffer_size
// CHECK-NEXT: nir.store {{.+}} to storage {{.+}} bound %[[SIZE]] : i32
// CHECK-NEXT: nir.store {{.+}} to workgroup[%{{[a-z0-9]+}}] : i32
// PLAIN-NOT:  bound
module @robust attributes {ir3.target = {gpu = "g52", robust_buffer_access2 = true}, nir.shader = #nir.shader<>} {
  func.func @main(%h: !nir.handle, %i: i32) {
    nir.store %i to storage %h[%i] : i32
    nir.store %i to workgroup[%i] : i32
    return
  }
}
