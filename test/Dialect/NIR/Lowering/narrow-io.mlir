// RUN: ir3-opt %s --nir-narrow-io | FileCheck %s

module attributes {nir.shader = #nir.shader<stage = fragment>} {

// CHECK-LABEL: @varying
// CHECK-NEXT:    %[[X:.+]] = nir.load_input location 1 interpolation smooth : f16
// CHECK-NEXT:    return %[[X]]
func.func @varying() -> f16 {
  %wide = nir.load_input location 1 interpolation smooth : f32
  %x = nir.f2f %wide : f32 to f16
  return %x : f16
}

// CHECK-LABEL: @varying_also_used_wide
// CHECK-NEXT:    nir.load_input {{.*}} : f32
func.func @varying_also_used_wide() -> (f16, f32) {
  %wide = nir.load_input location 1 interpolation smooth : f32
  %x = nir.f2f %wide : f32 to f16
  return %x, %wide : f16, f32
}

// CHECK-LABEL: @prescribed_rounding
// CHECK-NEXT:    nir.load_input {{.*}} : f32
func.func @prescribed_rounding() -> f16 {
  %wide = nir.load_input location 1 interpolation smooth : f32
  %x = nir.f2f rte %wide : f32 to f16
  return %x : f16
}

// CHECK-LABEL: @texel
// CHECK-NEXT:    nir.image_load {{.*}} : vector<4xf16>
// CHECK-NEXT:    %[[GREEN:.+]] = nir.extract
// CHECK-NEXT:    return %[[GREEN]]
func.func @texel(%image: !nir.handle, %x: i32) -> f16 {
  %texel = nir.image_load dim_1d %image[%x : i32] : vector<4xf32>
  %wide = nir.extract %texel[1] : vector<4xf32>
  %green = nir.f2f %wide : f32 to f16
  return %green : f16
}

// CHECK-LABEL: @colours
// CHECK:         nir.store_output %{{.+}} location 1 : vector<2xf16>
// CHECK:         nir.store_output %{{.+}} location 2 : vector<2xf32>
// CHECK:         nir.store_output %{{.+}} builtin frag_depth : f32
func.func @colours(%x: f16) {
  %wide = nir.f2f %x : f16 to f32
  %one = nir.constant 1.0 : f32
  %fits = nir.vec %wide, %one : vector<2xf32>
  nir.store_output %fits location 1 : vector<2xf32>
  %tenth = nir.constant 0.1 : f32
  %would_round = nir.vec %wide, %tenth : vector<2xf32>
  nir.store_output %would_round location 2 : vector<2xf32>
  nir.store_output %wide builtin frag_depth : f32
  return
}

}
