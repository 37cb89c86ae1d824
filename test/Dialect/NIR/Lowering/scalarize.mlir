// RUN: ir3-opt %s --nir-scalarize | FileCheck %s

// CHECK-LABEL: @chain_stays_scalar
// CHECK-SAME:    (%[[X:.+]]: f32, %[[Y:.+]]: f32)
// CHECK-NEXT:    %[[XX:.+]] = nir.fmul exact %[[X]], %[[X]] : f32
// CHECK-NEXT:    %[[YY:.+]] = nir.fmul exact %[[Y]], %[[Y]] : f32
// CHECK-NEXT:    %[[A:.+]] = nir.fadd %[[XX]], %[[X]] : f32
// CHECK-NEXT:    %[[B:.+]] = nir.fadd %[[YY]], %[[Y]] : f32
// CHECK-NEXT:    nir.vec %[[A]], %[[B]]
func.func @chain_stays_scalar(%x: f32, %y: f32) -> vector<2xf32> {
  %v = nir.vec %x, %y : vector<2xf32>
  %square = nir.fmul exact %v, %v : vector<2xf32>
  %sum = nir.fadd %square, %v : vector<2xf32>
  return %sum : vector<2xf32>
}

// CHECK-LABEL: @only_used_components_are_read
// CHECK-NEXT:    %[[Z:.+]] = nir.load_input location 1 component 2 : f32
// CHECK-NEXT:    return %[[Z]]
func.func @only_used_components_are_read() -> f32 {
  %v = nir.load_input location 1 : vector<4xf32>
  %z = nir.extract %v[2] : vector<4xf32>
  return %z : f32
}

// CHECK-LABEL: @carried_vector
// CHECK:         nir.loop (%{{.+}} : f32, %{{.+}} : f32) -> f32, f32
func.func @carried_vector(%v: vector<2xf32>, %done: i1) -> vector<2xf32> {
  %last = nir.loop (%x = %v : vector<2xf32>) -> vector<2xf32> {
    nir.if %done {
      nir.break %x : vector<2xf32>
    }
    %next = nir.fadd %x, %x : vector<2xf32>
    nir.continue %next : vector<2xf32>
  }
  return %last : vector<2xf32>
}

// CHECK-LABEL: @short_vector_is_selected_from
// CHECK:         nir.select
// CHECK-NOT:     nir.extract_dynamic
func.func @short_vector_is_selected_from(%v: vector<2xf32>, %i: i32) -> f32 {
  %x = nir.extract_dynamic %v[%i] : vector<2xf32>
  return %x : f32
}

// CHECK-LABEL: @long_vector_is_indexed
// CHECK-NEXT:    nir.extract_dynamic
func.func @long_vector_is_indexed(%v: vector<8xf32>, %i: i32) -> f32 {
  %x = nir.extract_dynamic %v[%i] : vector<8xf32>
  return %x : f32
}

// CHECK-LABEL: @memory_keeps_vectors
// CHECK-NEXT:    %[[V:.+]] = nir.load workgroup{{.*}} : vector<4xf32>
// CHECK-NEXT:    nir.store %[[V]]
func.func @memory_keeps_vectors(%i: i32) {
  %v = nir.load workgroup[%i] : vector<4xf32>
  nir.store %v to private[%i] : vector<4xf32>
  return
}
