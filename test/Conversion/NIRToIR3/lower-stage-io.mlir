// RUN: ir3-opt %s --split-input-file --ir3-lower-stage-io -o %t.once
// RUN: FileCheck %s < %t.once
// A second run changes nothing.
// RUN: ir3-opt %t.once --split-input-file --ir3-lower-stage-io | diff - %t.once
// Selection gives the same code whether or not the pass has run.
// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 -o %t.selected
// RUN: ir3-opt %t.once --split-input-file --convert-nir-to-ir3 | diff - %t.selected

// Outputs are stored at the end, neighbours together and halves widened.
// CHECK-LABEL: module @feeds_geometry
// CHECK:      ir3.io_begin outputs [0, 15] offsets [0, 16] stride 8 map 0
// CHECK:      %[[X:.+]] = nir.load_input
// CHECK:      %[[WIDE:.+]] = nir.f2f
// CHECK-NOT:  nir.store_output
// CHECK:      %[[VERTEX:.+]] = ir3.io_value vertex
// CHECK:      %[[AT:.+]] = ir3.io_index %{{.+}} + %[[VERTEX]] * %
// CHECK-NEXT: ir3.io_store %[[X]], %[[X]] to vertices[%[[AT]] + 0]
// CHECK-NEXT: ir3.io_store %[[WIDE]] to vertices[%[[AT]] + 24]
// CHECK-NEXT: return
module @feeds_geometry attributes {
    nir.shader = #nir.shader<stage = vertex>, ir3.target = {feeds_geometry}} {
  func.func @main() {
    %x = nir.load_input : f32
    %half = nir.load_input location 1 : f16
    nir.store_output %half location 3 component 2 : f16
    nir.store_output %x builtin position component 1 : f32
    nir.store_output %x builtin position : f32
    return
  }
}

// -----

// Surplus lanes skip the body. A triangle has no fourth outer level, and a
// patch's own outputs come before those of its vertices.
// CHECK-LABEL: module @control
// CHECK:      ir3.io_begin outputs [12] offsets [4] stride 16 map 0
// CHECK:      %[[LANE:.+]] = nir.system_value invocation_id
// CHECK:      %[[HAS:.+]] = nir.ult %[[LANE]],
// CHECK-NEXT: nir.if %[[HAS]] {
// CHECK:      ir3.io_store %{{.+}} to levels[%{{.+}} + 3]
// CHECK-NOT:  levels
// CHECK:      ir3.io_store %{{.+}} to patches[%{{.+}} + 1]
// CHECK:      ir3.io_store %{{.+}} to patches[%{{.+}} + 12]
// CHECK:      %[[ID:.+]] = nir.system_value primitive_id
// CHECK-NEXT: ir3.io_store %[[ID]] to levels[%{{.+}} + 0]
module @control attributes {nir.shader = #nir.shader<
    stage = tess_control, input_primitive = triangles, output_vertices = 3>} {
  func.func @main() {
    %x = nir.constant 1.0 : f32
    %two = nir.constant 2 : i32
    nir.store_output %x builtin tess_level_outer component 2 : f32
    nir.store_output %x builtin tess_level_outer component 3 : f32
    nir.store_output %x patch component 1 : f32
    nir.store_output %x vertex(%two) : f32
    return
  }
}

// -----

// Components of one vertex share a load, and those of another do not. The
// outputs stay in registers.
// CHECK-LABEL: module @geometry
// CHECK:      ir3.io_begin outputs [] offsets [] stride 0 map 14
// CHECK:      ir3.io_slot 13
// CHECK:      %[[BOTH:.+]]:3 = ir3.io_load vertices[%{{.+}} + 4] : f32, f32, f32
// CHECK:      %[[OTHER:.+]] = ir3.io_load vertices[%{{.+}} + 8] : f32
// CHECK-NEXT: %[[SUM:.+]] = nir.ffma %[[BOTH]]#2, %[[BOTH]]#0, %[[OTHER]]
// CHECK-NEXT: nir.store_output %[[SUM]]
module @geometry attributes {nir.shader = #nir.shader<stage = geometry>} {
  func.func @main() {
    %one = nir.constant 1 : i32
    %two = nir.constant 2 : i32
    %w = nir.load_input location 1 component 3 vertex(%one) : f32
    %y = nir.load_input location 1 component 1 vertex(%one) : f32
    %z = nir.load_input location 1 component 2 vertex(%two) : f32
    %sum = nir.ffma %w, %y, %z : f32
    nir.store_output %sum : f32
    return
  }
}

// -----

// CHECK-LABEL: module @evaluation
// CHECK:      ir3.io_value patch_stride
// CHECK:      ir3.io_slot 12 + %
// CHECK:      ir3.io_load patches[%{{.+}} + 4] : i32
// CHECK:      ir3.io_load levels[%{{.+}} + 6] : f32
module @evaluation attributes {
    nir.shader = #nir.shader<stage = tess_eval, input_primitive = quads>} {
  func.func @main() {
    %one = nir.constant 1 : i32
    %i = nir.system_value primitive_id : i32
    %x = nir.load_input vertex(%one) offset(%i) of 2 : i32
    %level = nir.load_input builtin tess_level_inner component 1 : f32
    return
  }
}

// -----

// CHECK-LABEL: module @feeds_the_rasterizer
// CHECK-NEXT:  func.func
// CHECK-NEXT:  nir.load_input
// CHECK-NEXT:  nir.store_output
// CHECK-NEXT:  return
module @feeds_the_rasterizer attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %x = nir.load_input : f32
    nir.store_output %x builtin position : f32
    return
  }
}
