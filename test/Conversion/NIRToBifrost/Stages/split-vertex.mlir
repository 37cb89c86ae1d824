// RUN: ir3-opt %s --split-input-file --bifrost-split-vertex | FileCheck %s

// Loops and private arrays go with the output that needs them.
// CHECK-LABEL: @both() attributes {bifrost.role = "position"}
// CHECK-NEXT:    %[[P:.+]] = nir.load_input : vector<4xf32>
// CHECK-NEXT:    nir.store_output %[[P]] builtin position
// CHECK-NEXT:    return
// CHECK-LABEL: @both.varying() attributes {bifrost.role = "varying"}
// CHECK:         nir.store %{{.+}} private
// CHECK:         nir.loop
// CHECK-NOT:     builtin position
// CHECK:         nir.store_output
// CHECK-NEXT:    return
module attributes {nir.shader = #nir.shader<stage = vertex, entry = "both", private_size = 64>} {
func.func @both() {
  %p = nir.load_input : vector<4xf32>
  %n = nir.load_input location 1 : i32
  nir.store %n to private[%n] : i32
  %last = nir.loop (%i = %n : i32) -> i32 {
    %next = nir.load private[%i] : i32
    %same = nir.ieq %next, %i : i32
    nir.if %same {
      nir.break %i : i32
    }
    nir.continue %next : i32
  }
  nir.store_output %p builtin position : vector<4xf32>
  nir.store_output %last : i32
  return
}
}

// -----

// CHECK-LABEL: @position_alone({{.*}}) attributes {bifrost.role = "position"}
// CHECK-NOT:   "varying"
module attributes {nir.shader = #nir.shader<stage = vertex, entry = "position_alone">} {
func.func @position_alone(%p: vector<4xf32>) {
  nir.store_output %p builtin position : vector<4xf32>
  return
}
}

// -----

// CHECK-LABEL: @point_size
// CHECK-NOT:   bifrost.role
module attributes {nir.shader = #nir.shader<stage = vertex, entry = "point_size">} {
func.func @point_size(%p: vector<4xf32>, %x: f32) {
  nir.store_output %p builtin position : vector<4xf32>
  nir.store_output %x builtin point_size : f32
  return
}
}

// -----

// CHECK-LABEL: @writes_memory
// CHECK-NOT:   bifrost.role
module attributes {nir.shader = #nir.shader<stage = vertex, entry = "writes_memory">} {
func.func @writes_memory(%p: vector<4xf32>, %h: !nir.handle, %i: i32) {
  %ticket = nir.atomic add %i to storage %h[%i] : i32
  nir.store_output %p builtin position : vector<4xf32>
  nir.store_output %ticket : i32
  return
}
}

// -----

// CHECK-LABEL: @looks_at_other_lanes
// CHECK-NOT:   bifrost.role
module attributes {nir.shader = #nir.shader<stage = vertex, entry = "looks_at_other_lanes">} {
func.func @looks_at_other_lanes(%p: vector<4xf32>, %i: i32) {
  %first = nir.read_first %i : i32
  nir.store_output %p builtin position : vector<4xf32>
  nir.store_output %first : i32
  return
}
}

// -----

// CHECK-LABEL: @no_position
// CHECK-NOT:   bifrost.role
module attributes {nir.shader = #nir.shader<stage = vertex, entry = "no_position">} {
func.func @no_position(%x: f32) {
  nir.store_output %x : f32
  return
}
}
