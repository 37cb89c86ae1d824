// RUN: ir3-opt %s --split-input-file --verify-diagnostics --convert-nir-to-bifrost --bifrost-dce | FileCheck %s

// The colour is preloaded where BLEND wants it, and a centroid never is.
// CHECK-LABEL: module @preloads
// CHECK:      messagePreloads = [{varying = 1}, {components = 1{{.*}}}]
// CHECK-DAG:  %[[RED:.+]] = bifrost.preload r0
// CHECK-DAG:  %[[DEPTH:.+]] = bifrost.preload r4
// CHECK:      bifrost.LD_VAR_IMM{{.*}}centroid
// CHECK-NEXT: %[[TESTED:.+]] = bifrost.ATEST
// CHECK-NEXT: %[[LEFT:.+]] = bifrost.ZS_EMIT(%[[DEPTH]], %{{.+}}, %[[TESTED]]) <z>
// CHECK-NEXT: bifrost.BLEND(%[[LEFT]], {{.+}}) staging [%[[RED]],
// CHECK-NEXT: bifrost.BLEND(%[[LEFT]],
module @preloads attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %c = nir.load_input location 2 interpolation smooth sampling centroid : f32
    %z = nir.load_input interpolation smooth : f32
    %tint = nir.load_input location 1 interpolation smooth : vector<4xf32>
    nir.store_output %c location 3 : f32
    nir.store_output %tint : vector<4xf32>
    nir.store_output %z builtin frag_depth : f32
    return
  }
}

// -----

// CHECK-LABEL: module @formats
// CHECK-NOT:  messagePreloads
// CHECK:      format = "float16"
// CHECK-SAME: format = "float32", location = 1, noPerspective = true
// CHECK:      bifrost.LD_VAR_IMM{{.*}}f16
// CHECK-NEXT: %[[X:.+]] = bifrost.LD_VAR_IMM
// CHECK-NEXT: %[[W:.+]] = bifrost.LD_VAR_SPECIAL{{.*}}frag_w
// CHECK-NEXT: bifrost.FMA.f32(%[[X]], %[[W]],
module @formats attributes {ir3.target = {gpu = "g72"}, nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %h = nir.load_input relaxed interpolation smooth : vector<4xf16>
    %x = nir.load_input relaxed location 1 interpolation no_perspective : f32
    nir.store_output %h : vector<4xf16>
    nir.store_output %x location 1 : f32
    return
  }
}

// -----

// !(x < y) holds for NaN, and so is not x >= y.
// CHECK-LABEL: module @discards
// CHECK:      bifrost.DISCARD.f32({{.+}}) <lt>
// CHECK-NEXT: %[[LESS:.+]] = bifrost.FCMP.f32
// CHECK-NEXT: bifrost.DISCARD.f32(%[[LESS]], %{{[0-9]+}}) <eq>
// CHECK-NEXT: bifrost.ATEST
module @discards attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %x = nir.load_input : f32
    %y = nir.load_input location 1 : f32
    %a = nir.flt %x, %y : f32
    nir.demote %a
    %b = nir.flt %y, %x : f32
    %c = nir.inot %b : i1
    nir.terminate %c
    return
  }
}

// -----

// CHECK-LABEL: module @derivatives
// CHECK:      bifrost.CLPER.i32{{.*}}xor
// CHECK-NOT:  xor
// CHECK-COUNT-2: bifrost.CLPER.i32
// CHECK-NOT:  CLPER
module @derivatives attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %x = nir.load_input interpolation smooth : f32
    %dx = nir.derivative x %x : f32
    %size = nir.fabs %dx : f32
    %dy = nir.derivative y %x : f32
    %both = nir.vec %size, %dy : vector<2xf32>
    nir.store_output %both : vector<2xf32>
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %x = nir.load_input : f32
    // expected-error @+1 {{the components of location 0 must be interpolated alike}}
    %y = nir.load_input component 1 interpolation smooth : f32
    return
  }
}
