// RUN: ir3-opt %s --split-input-file --verify-diagnostics --convert-nir-to-bifrost --bifrost-dce | FileCheck %s

// CHECK-LABEL: module @position
// CHECK:      attributes = [2]
// CHECK:      %[[P:.+]]:4 = bifrost.LD_ATTR_IMM{{.*}}attribute_index{{.*}}2
// CHECK-NEXT: %[[W:.+]] = bifrost.FADD.f32(%[[P]]#3,
// CHECK-NEXT: %[[INVERSE:.+]] = bifrost.FRCP.f32(%[[W]])
// CHECK-COUNT-6: bifrost.FMA.f32
// CHECK-NOT:  LEA_ATTR
// CHECK:      bifrost.ST_CVT({{.+}}) staging [{{.+}}, %[[INVERSE]]]
module @position attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() attributes {bifrost.role = "position"} {
    %p = nir.load_input location 2 : vector<4xf32>
    nir.store_output %p builtin position : vector<4xf32>
    return
  }
}

// -----

// With w = 1 there is no division, and a whole shader stores its position as a
// varying. A distance of zero never clips.
// CHECK-LABEL: module @flat
// CHECK:      varyings = [{semantic = "position"}]
// CHECK-NOT:  clipMask
// CHECK-NOT:  FRCP
// CHECK:      bifrost.FMA.f32
// CHECK-NOT:  FMA
// CHECK:      bifrost.LEA_ATTR_IMM
// CHECK-NEXT: bifrost.ST_CVT
// CHECK-NEXT: bifrost.exit
module @flat attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %zero = nir.constant 0.0 : f32
    %one = nir.constant 1.0 : f32
    %x = nir.load_input : f32
    %p = nir.vec %x, %zero, %zero, %one : vector<4xf32>
    nir.store_output %p builtin position : vector<4xf32>
    nir.store_output %zero builtin clip_distance : f32
    nir.store_output %zero builtin cull_distance : f32
    return
  }
}

// -----

// CHECK-LABEL: module @for_the_next_stage
// CHECK:      location = 1, noPerspective = true
// CHECK-SAME: clipMask = 32
module @for_the_next_stage attributes {ir3.target = {gpu = "g52", no_perspective = 2}, nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %zero = nir.constant 0.0 : f32
    %x = nir.load_input : f32
    %d = nir.vec %zero, %x : vector<2xf32>
    nir.store_output %x location 1 : f32
    nir.store_output %d builtin clip_distance location 1 : vector<2xf32>
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %i = nir.system_value instance_index : i32
    // expected-error @+1 {{unsupported on g52: the output viewport_index}}
    nir.store_output %i builtin viewport_index : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    // expected-error @+1 {{unsupported on g52: vertex attribute 16}}
    %x = nir.load_input location 16 : f32
    return
  }
}
