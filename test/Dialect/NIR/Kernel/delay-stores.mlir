// RUN: ir3-opt %s --nir-delay-stores | FileCheck %s

!global = !nir.ptr<global>
!local = !nir.ptr<workgroup>

// CHECK-LABEL: @tile
// CHECK-NOT: nir.ptr_store
// CHECK: %[[X:.*]] = nir.ptr_load %arg1
// CHECK-NOT: nir.ptr_store
// CHECK: %[[Y:.*]] = nir.if
// CHECK: nir.ptr_store {{.*}}%[[X]]
// CHECK-NEXT: nir.ptr_store {{.*}}%[[Y]]
func.func @tile(%c: i1, %p: !global, %tile: !local) {
  %x = nir.ptr_load %p : !global, f32
  nir.ptr_store %tile, %x : !local, f32
  %y = nir.if %c -> f32 {
    %loaded = nir.ptr_load %p : !global, f32
    nir.yield %loaded : f32
  } else {
    nir.yield %x : f32
  }
  nir.ptr_store %tile, %y : !local, f32
  return
}

// CHECK-LABEL: @branch_reads_the_tile
// CHECK: nir.ptr_store
// CHECK-NEXT: nir.if
func.func @branch_reads_the_tile(%c: i1, %p: !global, %tile: !local) -> f32 {
  %x = nir.ptr_load %p : !global, f32
  nir.ptr_store %tile, %x : !local, f32
  %y = nir.if %c -> f32 {
    %far = nir.ptr_load %p : !global, f32
    nir.yield %far : f32
  } else {
    %near = nir.ptr_load %tile : !local, f32
    nir.yield %near : f32
  }
  return %y : f32
}

// A store of a value that is at hand waits for nothing, and must not be passed.
// CHECK-LABEL: @overwritten
// CHECK-COUNT-2: nir.ptr_store
// CHECK-NEXT: nir.if
func.func @overwritten(%c: i1, %p: !global, %tile: !local, %v: f32) -> f32 {
  %x = nir.ptr_load %p : !global, f32
  nir.ptr_store %tile, %x : !local, f32
  nir.ptr_store %tile, %v : !local, f32
  %y = nir.if %c -> f32 {
    %loaded = nir.ptr_load %p : !global, f32
    nir.yield %loaded : f32
  } else {
    nir.yield %x : f32
  }
  return %y : f32
}
