// RUN: ir3-opt %s --split-input-file --verify-diagnostics --bifrost-lower-clipping | FileCheck %s

// CHECK-LABEL: @two_planes
// CHECK:         %[[KEPT:.+]] = nir.loop
// CHECK:           nir.load_input builtin clip_distance component 1 {{.*}} at_sample
// CHECK:           nir.load_input builtin clip_distance location 1 interpolation
// CHECK-NOT:       nir.load_input
// CHECK:         %[[GONE:.+]] = nir.ieq %[[KEPT]]
// CHECK-NEXT:    nir.demote %[[GONE]]
// CHECK:         %[[OWN:.+]] = nir.select %[[GONE]], %{{.+}}, %[[KEPT]]
// CHECK-NEXT:    %[[MASK:.+]] = nir.iand %[[OWN]], %[[KEPT]]
// CHECK-NEXT:    nir.store_output %[[MASK]] builtin sample_mask
// CHECK-NEXT:    return
module attributes {ir3.target = {gpu = "g52", clip_mask = 18}, nir.shader = #nir.shader<stage = fragment, entry = "two_planes">} {
func.func @two_planes(%x: i32) {
  %covered = nir.system_value sample_mask_in : i32
  %helper = nir.system_value helper_invocation : i1
  %mask = nir.select %helper, %x, %covered : i32
  nir.store_output %mask builtin sample_mask : i32
  return
}
}

// -----

// CHECK-LABEL: @no_planes
// CHECK-NEXT:    return
module attributes {ir3.target = {gpu = "g52"}, nir.shader = #nir.shader<stage = fragment, entry = "no_planes">} {
func.func @no_planes() {
  return
}
}

// -----

// CHECK-LABEL: @vertex
// CHECK-NEXT:    return
module attributes {ir3.target = {gpu = "g52", clip_mask = 1}, nir.shader = #nir.shader<stage = vertex, entry = "vertex">} {
func.func @vertex() {
  return
}
}

// -----

module attributes {ir3.target = {gpu = "g52", clip_mask = 1}, nir.shader = #nir.shader<stage = fragment, early_fragment_tests = true>} {
// expected-error @below {{unsupported use of clip distances with early fragment tests}}
func.func @main() {
  return
}
}
