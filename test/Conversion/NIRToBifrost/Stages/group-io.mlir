// RUN: ir3-opt %s --split-input-file --bifrost-group-io | FileCheck %s

module attributes {nir.shader = #nir.shader<stage = fragment>} {

// CHECK-LABEL: @across_branches
// CHECK-NEXT:    %[[ALL:.+]] = nir.load_input location 1 interpolation smooth : vector<3xf32>
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.extract %[[ALL]][0]
// CHECK:           nir.extract %[[ALL]][2]
func.func @across_branches(%c: i1) -> f32 {
  %r = nir.if %c -> f32 {
    %x = nir.load_input relaxed location 1 interpolation smooth : f32
    nir.yield %x : f32
  } else {
    %z = nir.load_input location 1 component 2 interpolation smooth : f32
    nir.yield %z : f32
  }
  return %r : f32
}

// CHECK-LABEL: @mixed_types
// CHECK-NEXT:    %[[ALL:.+]] = nir.load_input : vector<2xi32>
// CHECK:         nir.f2f %{{.+}} : f32 to f16
// CHECK-NEXT:    nir.extract %[[ALL]][1]
func.func @mixed_types() -> (f16, i32) {
  %x = nir.load_input : f16
  %y = nir.load_input component 1 : i32
  return %x, %y : f16, i32
}

// CHECK-LABEL: @sampled_elsewhere
// CHECK-NEXT:    nir.load_input interpolation smooth : f32
// CHECK-NEXT:    nir.load_input component 1 interpolation smooth sampling centroid : f32
func.func @sampled_elsewhere() -> (f32, f32) {
  %x = nir.load_input interpolation smooth : f32
  %y = nir.load_input component 1 interpolation smooth sampling centroid : f32
  return %x, %y : f32, f32
}

// CHECK-LABEL: @second_source_stays_apart
// CHECK-NEXT:    nir.store_output %{{.+}} : f32
// CHECK-NEXT:    nir.store_output %{{.+}} dual_source : f32
func.func @second_source_stays_apart(%x: f32) {
  nir.store_output %x : f32
  nir.store_output %x dual_source : f32
  return
}

}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex>} {

// CHECK-LABEL: @stores
// CHECK-SAME:    (%[[X:.+]]: f32)
// CHECK-NEXT:    %[[EARLY:.+]] = nir.fneg
// CHECK-NEXT:    nir.store_output %[[EARLY]] location 2
// CHECK-NEXT:    %[[LATE:.+]] = nir.fabs
// CHECK-NEXT:    %[[HOLE:.+]] = nir.undef
// CHECK-NEXT:    %[[ALL:.+]] = nir.vec %[[HOLE]], %[[X]], %[[LATE]]
// CHECK-NEXT:    nir.store_output %[[ALL]] location 1 : vector<3xf32>
// CHECK-NEXT:    return
func.func @stores(%x: f32) {
  %early = nir.fneg %x : f32
  %late = nir.fabs %x : f32
  nir.store_output %late location 1 component 2 : f32
  nir.store_output %x location 1 component 1 : f32
  nir.store_output %early location 2 : f32
  return
}

// CHECK-LABEL: @store_under_a_branch
// CHECK-NOT:     nir.vec
func.func @store_under_a_branch(%x: f32, %c: i1) {
  nir.store_output %x component 1 : f32
  nir.if %c {
    nir.store_output %x : f32
  }
  return
}

}
