// RUN: ir3-opt %s --split-input-file --verify-diagnostics --nir-lower-geometry \
// RUN:   --nir-lower-geometry --nir-vars-to-ssa | FileCheck %s

// A second run of the pass changes nothing.
// CHECK-LABEL: module @two_vertices
// CHECK:         func.func @main(%[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK:         nir.system_value output_vertex
// CHECK:         %[[FIRST:.+]] = nir.select %{{.+}}, %[[A]],
// CHECK:         %[[KEPT:.+]] = nir.select %{{.+}}, %[[B]], %[[FIRST]]
// CHECK:         nir.demote
// CHECK-NEXT:    nir.store_output %[[KEPT]] location 1
// CHECK-NEXT:    nir.store_output %{{.+}} builtin vertex_flags
// CHECK-NEXT:    return
module @two_vertices attributes {nir.shader = #nir.shader<stage = geometry>} {
  func.func @main(%a: f32, %b: f32) {
    nir.store_output %a location 1 : f32
    nir.emit_vertex
    nir.store_output %b location 1 : f32
    nir.emit_vertex
    nir.end_primitive
    return
  }
}

// -----

// CHECK-LABEL: module @another_stage
// CHECK-NEXT:    func.func
// CHECK-NEXT:    nir.store_output
// CHECK-NEXT:    return
module @another_stage attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main(%a: f32) {
    nir.store_output %a location 1 : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = geometry>} {
  func.func @emit() {
    // expected-error @below {{run nir-inline first}}
    nir.emit_vertex
    return
  }
  func.func @main() {
    call @emit() : () -> ()
    return
  }
}

// -----

module attributes {
    nir.shader = #nir.shader<stage = geometry, output_primitive = line_strip>} {
  func.func @main() {
    nir.emit_vertex
    // expected-error @below {{unsupported use of several geometry streams}}
    nir.emit_vertex stream 1
    return
  }
}
