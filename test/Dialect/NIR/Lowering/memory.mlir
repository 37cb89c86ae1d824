// RUN: ir3-opt %s --split-input-file --verify-diagnostics --nir-lower-memory \
// RUN:   | FileCheck %s --check-prefixes=CHECK,MUL32
// RUN: ir3-opt %s --split-input-file --verify-diagnostics \
// RUN:   --nir-lower-memory=mul24 | FileCheck %s --check-prefixes=CHECK,MUL24

// CHECK-LABEL: @offset_counts_elements
// CHECK-SAME:    (%[[H:.+]]: !nir.handle, %[[I:.+]]: i32)
// CHECK-NEXT:    %[[TWO:.+]] = nir.constant 2
// CHECK-NEXT:    %[[AT:.+]] = nir.ishl %[[I]], %[[TWO]]
// CHECK-NEXT:    nir.load storage %[[H]][%[[AT]]] shift 2 base 4 : f32
func.func @offset_counts_elements(%h: !nir.handle, %i: i32) -> f32 {
  %p = nir.buffer_ptr %h : !nir.ptr<storage>
  %q = nir.deref %p[%i : i32] stride 16 offset 4 : !nir.ptr<storage>
  %v = nir.ptr_load %q : !nir.ptr<storage>, f32
  return %v : f32
}

// Only an array of known length has a small index.
// CHECK-LABEL: @scaling
// MUL32:         nir.imul %
// MUL24:         nir.imul24 %
// CHECK:         nir.imul %
func.func @scaling(%h: !nir.handle, %i: i32) -> f32 {
  %p = nir.buffer_ptr %h : !nir.ptr<storage>
  %q = nir.deref %p[%i : i32] stride 12 count 8 : !nir.ptr<storage>
  %r = nir.deref %q[%i : i32] stride 100 : !nir.ptr<storage>
  %v = nir.ptr_load %r : !nir.ptr<storage>, f32
  return %v : f32
}

// The high word of the product goes to the address.
// CHECK-LABEL: @stepping_a_device_address
// CHECK:         %[[LOW:.+]] = nir.ishl
// CHECK:         %[[HIGH:.+]] = nir.ishr
// CHECK:         %[[SUM:.+]] = nir.iadd %{{.+}}, %[[HIGH]] : i32
// CHECK:         %[[ADDRESS:.+]] = nir.pack %{{.+}}, %[[SUM]]
// CHECK:         nir.load global at %[[ADDRESS]][%[[LOW]]] : f32
func.func @stepping_a_device_address(%address: i64, %i: i32) -> f32 {
  %p = nir.address_to_ptr %address : !nir.ptr<global>
  %q = nir.deref %p[%i : i32] signed stride 4 : !nir.ptr<global>
  %v = nir.ptr_load %q : !nir.ptr<global>, f32
  return %v : f32
}

// CHECK-LABEL: @small_index_of_a_device_address
// CHECK-SAME:    (%[[ADDRESS:.+]]: i64,
// CHECK:         %[[I:.+]] = nir.zext
// CHECK:         nir.load global at %[[ADDRESS]][%[[I]]] shift 2 : f32
func.func @small_index_of_a_device_address(%address: i64, %short: i16) -> f32 {
  %i = nir.zext %short : i16 to i32
  %p = nir.address_to_ptr %address : !nir.ptr<global>
  %q = nir.deref %p[%i : i32] signed stride 4 : !nir.ptr<global>
  %v = nir.ptr_load %q : !nir.ptr<global>, f32
  return %v : f32
}

// CHECK-LABEL: @either_buffer
// CHECK:         nir.select %{{.+}} : i64
// CHECK:         nir.if
// CHECK:           %[[A:.+]] = nir.resource storage_buffer set 0 binding 1
// CHECK-NEXT:      nir.load storage %[[A]]
// CHECK:         nir.if
// CHECK:           %[[B:.+]] = nir.resource storage_buffer set 0 binding 2
// CHECK-NEXT:      nir.load storage %[[B]]
func.func @either_buffer(%which: i1, %i: i32) -> f32 {
  %a = nir.resource storage_buffer set 0 binding 1 [%i]
  %b = nir.resource storage_buffer set 0 binding 2 [%i]
  %p = nir.buffer_ptr %a : !nir.ptr<storage>
  %q = nir.buffer_ptr %b : !nir.ptr<storage>
  %r = nir.select %which, %p, %q : !nir.ptr<storage>
  %v = nir.ptr_load %r : !nir.ptr<storage>, f32
  return %v : f32
}

// -----

// The unused variable takes no room.
// CHECK-LABEL: module @placed
// CHECK-SAME:    private_size = 8, workgroup_memory_size = 64
// CHECK:         nir.store %{{.+}} to private[%{{.+}}] align 16 : f32
// CHECK:         nir.store %{{.+}} to private[%{{.+}}] base 4 : i32
// CHECK:         nir.store %{{.+}} to workgroup
// CHECK-NOT:     nir.barrier
module @placed attributes {nir.shader = #nir.shader<>} {
  func.func @main(%x: f32, %flag: i1) {
    %unused = nir.variable size 256 align 4 : !nir.ptr<function>
    %p = nir.variable size 4 align 4 : !nir.ptr<function>
    %q = nir.global 0 size 4 align 4 : !nir.ptr<private>
    %r = nir.global 0 size 64 align 4 : !nir.ptr<workgroup>
    nir.ptr_store %p, %x : !nir.ptr<function>, f32
    nir.ptr_store %q, %flag : !nir.ptr<private>, i1
    nir.ptr_store %r, %x : !nir.ptr<workgroup>, f32
    return
  }
}

// -----

// CHECK-LABEL: module @zeroed
// CHECK-NOT:     zero_workgroup_memory
// CHECK:         nir.loop
// CHECK:           nir.store %{{.+}} to workgroup{{.*}} : vector<4xi32>
// CHECK:         nir.barrier execution workgroup
// CHECK:         nir.load workgroup
module @zeroed attributes {nir.shader = #nir.shader<zero_workgroup_memory = true>} {
  func.func @main() -> f32 {
    %p = nir.global 0 size 64 align 4 : !nir.ptr<workgroup>
    %x = nir.ptr_load %p : !nir.ptr<workgroup>, f32
    return %x : f32
  }
}

// -----

// expected-error @below {{run nir-inline first}}
func.func @takes_a_pointer(%p: !nir.ptr<function>) {
  return
}
