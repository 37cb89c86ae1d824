// RUN: ir3-opt %s --nir-combine-accesses --nir-optimize | FileCheck %s

// CHECK-LABEL: @neighbouring_loads
// CHECK-NEXT:    %[[V:.+]] = nir.load workgroup[%{{.+}}] : vector<2xf32>
// CHECK-NEXT:    %[[X:.+]] = nir.extract %[[V]][0]
// CHECK-NEXT:    %[[Y:.+]] = nir.extract %[[V]][1]
// CHECK-NEXT:    return %[[X]], %[[Y]]
func.func @neighbouring_loads(%i: i32) -> (f32, f32) {
  %y = nir.load workgroup[%i] base 4 : f32
  %x = nir.load workgroup[%i] : f32
  return %x, %y : f32, f32
}

// CHECK-LABEL: @neighbouring_stores
// CHECK-SAME:    (%{{.+}}: i32, %[[X:.+]]: f32, %[[Y:.+]]: f32)
// CHECK-NEXT:    %[[V:.+]] = nir.vec %[[X]], %[[Y]]
// CHECK-NEXT:    nir.store %[[V]] to workgroup
// CHECK-NEXT:    return
func.func @neighbouring_stores(%i: i32, %x: f32, %y: f32) {
  nir.store %y to workgroup[%i] base 4 : f32
  nir.store %x to workgroup[%i] : f32
  return
}

// CHECK-LABEL: @forwarded_and_overwritten
// CHECK-SAME:    (%{{.+}}: i32, %[[X:.+]]: f32, %[[Y:.+]]: f32)
// CHECK-NEXT:    nir.store %[[Y]]
// CHECK-NEXT:    return %[[X]]
func.func @forwarded_and_overwritten(%i: i32, %x: f32, %y: f32) -> f32 {
  nir.store %x to workgroup[%i] : f32
  %r = nir.load workgroup[%i] : f32
  nir.store %y to workgroup[%i] : f32
  return %r : f32
}

// CHECK-LABEL: @unused_ends
// CHECK-NEXT:    %[[R:.+]] = nir.load workgroup[%{{.+}}] base 8 align 8 : f32
// CHECK-NEXT:    return %[[R]]
func.func @unused_ends(%i: i32) -> f32 {
  %v = nir.load workgroup[%i] align 16 : vector<4xf32>
  %r = nir.extract %v[2] : vector<4xf32>
  return %r : f32
}

// CHECK-LABEL: @store_may_alias
// CHECK-NEXT:    nir.load {{.+}} : f32
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    nir.load {{.+}} : f32
func.func @store_may_alias(%i: i32, %j: i32) -> f32 {
  %x = nir.load workgroup[%i] : f32
  nir.store %x to workgroup[%j] : f32
  %y = nir.load workgroup[%i] base 4 : f32
  return %y : f32
}

// CHECK-LABEL: @restrict_buffers_do_not_alias
// CHECK:         nir.load {{.+}} : vector<2xf32>
// CHECK:         nir.store {{.+}} : vector<2xf32>
func.func @restrict_buffers_do_not_alias(%i: i32) {
  %zero = nir.constant 0 : i32
  %from = nir.resource storage_buffer set 0 binding 0 [%zero]
  %to = nir.resource storage_buffer set 0 binding 1 [%zero]
  %x = nir.load storage restrict %from[%i] : f32
  nir.store %x to storage %to[%i] : f32
  %y = nir.load storage restrict %from[%i] base 4 : f32
  nir.store %y to storage %to[%i] base 4 : f32
  return
}

// CHECK-LABEL: @barrier_between
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    nir.barrier
// CHECK-NEXT:    nir.load
func.func @barrier_between(%i: i32, %x: f32) -> f32 {
  nir.store %x to workgroup[%i] : f32
  nir.barrier execution workgroup memory workgroup acquire release shared
  %r = nir.load workgroup[%i] : f32
  return %r : f32
}

// CHECK-LABEL: @jump_between
// CHECK:         nir.store {{.+}} : f32
// CHECK:         nir.break
// CHECK:         nir.store {{.+}} : f32
func.func @jump_between(%c: i1, %i: i32, %x: f32) {
  nir.loop {
    nir.store %x to workgroup[%i] : f32
    nir.if %c {
      nir.break
    }
    nir.store %x to workgroup[%i] base 4 : f32
    nir.continue
  }
  return
}

// CHECK-LABEL: @barriers
// CHECK-NEXT:    nir.barrier execution workgroup memory workgroup acquire release shared
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    nir.barrier
// CHECK-NEXT:    return
func.func @barriers(%i: i32) {
  nir.barrier execution none memory workgroup acquire release shared
  nir.barrier execution workgroup memory none
  nir.store %i to workgroup[%i] : i32
  nir.barrier execution workgroup memory none
  return
}
