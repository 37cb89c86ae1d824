// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 | FileCheck %s

// CHECK-LABEL: module @compute_params_by_preamble
// CHECK:     driverParams = {dwords = 12, ubo = 1}
// CHECK-DAG: %[[ID:.+]]:3 = ir3.input system "workgroup-id" -> shared, shared, shared
// CHECK-DAG: %[[BASE:.+]] = ir3.const c1.x
// CHECK:     ir3.add.u(%[[ID]]#0:shared, %[[BASE]])
// CHECK:     } preamble {
// CHECK:     ir3.ldc.k({{.*}}) <count = 4{{.*}}>
module @compute_params_by_preamble attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %id = nir.system_value workgroup_id : vector<3xi32>
    return
  }
}

// -----

// Draw parameters are never at c0. Cull distances follow clip distances, and one
// that is declared has a register even if it is not written.
// CHECK-LABEL: module @vertex
// CHECK:      clipMask = 3
// CHECK-SAME: driverParams = {constOffset = 16, dwords = 8}
// CHECK-SAME: cullMask = 4
// CHECK-DAG:  %[[BASE:.+]] = ir3.const c4.y
// CHECK-DAG:  %[[INDEXED:.+]] = ir3.const c5.x
// CHECK-DAG:  %[[ZERO:.+]] = ir3.imm 0 -> full
// CHECK-DAG:  %[[IN:.+]]:4 = ir3.input attribute 3
// CHECK:      %[[VERTEX:.+]] = ir3.sel.b32(%[[BASE]], %[[INDEXED]], %[[ZERO]])
// CHECK-NEXT: ir3.exit [%[[ZERO]], %[[ZERO]], %[[IN]]#1], [%{{.+}}, %[[VERTEX]]]
module @vertex attributes {
    nir.shader = #nir.shader<stage = vertex, clip_distances = 2, cull_distances = 1>,
    ir3.target = {lower_base_vertex}} {
  func.func @main() {
    %x = nir.load_input location 3 component 1 : f32
    %base = nir.system_value base_vertex : i32
    nir.store_output %x builtin cull_distance : f32
    nir.store_output %base location 2 component 1 : i32
    return
  }
}

// -----

// CHECK-LABEL: module @varyings
// CHECK:      varyings = [{location = 2, mask = 2, semantic = "generic"}, {flat = true, location = 7, mask = 1, offset = 2, semantic = "generic"}]
// CHECK-DAG:  %[[ONE:.+]] = ir3.imm 1 -> full
// CHECK-DAG:  %[[TWO:.+]] = ir3.imm 2 -> full
// CHECK-DAG:  %[[IJ:.+]]:2 = ir3.input system "linear-centroid"
// CHECK:      ir3.flat.b(%[[TWO]], %[[TWO]])
// CHECK-NEXT: %[[X:.+]] = ir3.bary.f(%[[ONE]], [%[[IJ]]#0, %[[IJ]]#1])
// CHECK-NEXT: ir3.dsxpp.1(%[[X]])
module @varyings attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %flat = nir.load_input location 7 : i32
    %x = nir.load_input location 2 component 1 interpolation no_perspective sampling centroid : f32
    %dx = nir.derivative x_fine %x : f32
    return
  }
}

// -----

// Reading the sample's number would make the shader run for each sample.
// CHECK-LABEL: module @helper_at_pixel_rate
// CHECK:     fragment = {hasKill = true}
// CHECK-NOT: sample-id
// CHECK:     ir3.input system "sample-mask-in"
// CHECK-NOT: sample-id
// CHECK:     ir3.kill(not %{{.+}}:pred) <terminates>
module @helper_at_pixel_rate attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %helper = nir.system_value helper_invocation : i1
    %live = nir.inot %helper : i1
    nir.terminate %live
    return
  }
}

// -----

// CHECK-LABEL: module @second_colour_by_location
// CHECK:      dualSourceBlend = true
// CHECK-SAME: outputs = [{index = 1, mask = 1, reg = "r0.x", semantic = "color"}]
// CHECK:      ir3.exit [%{{.+}}:half]
module @second_colour_by_location attributes {
    nir.shader = #nir.shader<stage = fragment>,
    ir3.target = {dual_color_blend_by_location}} {
  func.func @main() {
    %x = nir.constant 0.5 : f16
    nir.store_output %x location 1 : f16
    return
  }
}
