// RUN: ir3-opt %s --ir3-lower-memory | FileCheck %s
// RUN: sed 's/"a750"/&, robust_buffer_access2 = true/' %s | ir3-opt --ir3-lower-memory \
// RUN:   | FileCheck %s --check-prefix=ROBUST

// CHECK:      %[[AT:.+]] = nir.imul24 %arg0
// CHECK:      nir.load storage %{{.+}}[%[[AT]]]
// An index far out of range must stay so.
// ROBUST-NOT: nir.imul24
// ROBUST:     nir.load storage
module attributes {ir3.target = {gpu = "a750"},
                   nir.shader = #nir.shader<bindings = [<kind = storage_buffer, size = 96>]>} {
  func.func @main(%i: i32) -> f32 {
    %zero = nir.constant 0 : i32
    %h = nir.resource storage_buffer set 0 binding 0 [%zero]
    %p = nir.buffer_ptr %h : !nir.ptr<storage>
    %q = nir.deref %p[%i : i32] stride 12 count 8 : !nir.ptr<storage>
    %v = nir.ptr_load %q : !nir.ptr<storage>, f32
    return %v : f32
  }
}
