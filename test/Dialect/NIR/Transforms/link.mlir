// RUN: ir3-opt %s --nir-link --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

// CHECK-LABEL: stage = vertex
// CHECK:         %[[X:.+]] = nir.load_input : f32
// CHECK-NOT:     nir.fsin
// CHECK:         nir.store_output %[[X]] builtin position
// CHECK-NEXT:    nir.store_output %[[X]] : f32
// CHECK-NEXT:    %[[ROOT:.+]] = nir.fsqrt
// CHECK-NEXT:    nir.store_output %[[ROOT]] component 1 : f32
// CHECK-NEXT:    return
module attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %one = nir.constant 1.0 : f32
    %x = nir.load_input : f32
    %unread = nir.fsin %x : f32
    nir.store_output %x builtin position : f32
    %v = nir.vec %one, %unread, %x, %x : vector<4xf32>
    nir.store_output %v location 2 : vector<4xf32>
    %root = nir.fsqrt %x : f32
    nir.store_output %root location 7 : f32
    return
  }
}
// CHECK-LABEL: stage = fragment
// CHECK:         %[[ONE:.+]] = nir.constant 1.0
// CHECK-NEXT:    %[[X:.+]] = nir.load_input interpolation smooth
// CHECK-NEXT:    %[[ROOT:.+]] = nir.load_input component 1 interpolation smooth
// CHECK-NEXT:    nir.vec %[[ONE]], %[[X]], %[[X]], %[[ROOT]]
module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %one = nir.load_input location 2 interpolation smooth : f32
    %x = nir.load_input location 2 component 2 interpolation smooth : f32
    %twin = nir.load_input location 2 component 3 interpolation smooth : f32
    %root = nir.load_input location 7 interpolation smooth : f32
    %v = nir.vec %one, %x, %twin, %root : vector<4xf32>
    nir.store_output %v : vector<4xf32>
    return
  }
}

// -----

// Flat and smooth values share neither a component nor a location, and what
// is captured or indexed stays where it is.
// CHECK-LABEL: stage = vertex
// CHECK:         nir.store_output %[[X:.+]] : f32
// CHECK-NEXT:    nir.store_output %[[X]] location 2 : f32
// CHECK-NEXT:    nir.store_output %[[X]] location 3 : f32
// CHECK-NEXT:    nir.store_output %[[X]] location 4 : f32
module attributes {nir.shader = #nir.shader<stage = vertex,
    captured_outputs = [<num_components = 1>]>} {
  func.func @main(%x: f32) {
    nir.store_output %x : f32
    nir.store_output %x location 2 : f32
    nir.store_output %x location 8 : f32
    nir.store_output %x location 9 : f32
    return
  }
}
module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main(%i: i32) -> (f32, f32, f32) {
    %indexed = nir.load_input location 1 offset(%i) of 2 : f32
    %flat = nir.load_input location 8 : f32
    %smooth = nir.load_input location 9 interpolation smooth : f32
    return %indexed, %flat, %smooth : f32, f32, f32
  }
}

// -----

// CHECK-LABEL: stage = tess_control
// CHECK-NEXT:    (%[[I:.+]]: i32, %[[OTHER:.+]]: f32, %[[BOTH:.+]]: f32, %[[PLACE:.+]]: f32)
// CHECK-NEXT:    nir.store_output %[[OTHER]] location 2 vertex
// CHECK-NEXT:    nir.store_output %[[BOTH]] location 1 vertex
// CHECK-NEXT:    nir.store_output %[[PLACE]] vertex
// CHECK-NEXT:    return
module attributes {nir.shader = #nir.shader<stage = tess_control>} {
  func.func @main(%i: i32, %other: f32, %both: f32, %place: f32) {
    nir.store_output %other vertex(%i) : f32
    nir.store_output %both location 1 vertex(%i) : f32
    nir.store_output %place location 2 vertex(%i) : f32
    nir.store_output %place builtin position vertex(%i) : f32
    return
  }
}
module attributes {nir.shader = #nir.shader<stage = tess_eval>} {
  func.func @main(%i: i32) {
    %other = nir.load_input vertex(%i) : f32
    %both = nir.load_input location 1 vertex(%i) : f32
    %place = nir.load_input location 2 vertex(%i) : f32
    %position = nir.fadd %place, %both : f32
    %colour = nir.fadd %other, %both : f32
    nir.store_output %position builtin position : f32
    nir.store_output %colour : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    return
  }
}
// expected-error @below {{a vertex shader cannot follow a fragment shader}}
module attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    return
  }
}
