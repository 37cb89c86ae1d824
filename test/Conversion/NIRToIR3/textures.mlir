// RUN: ir3-opt %s --convert-nir-to-ir3 | FileCheck %s --check-prefixes=CHECK,A750
// RUN: sed s/a750/a630/ %s | ir3-opt --convert-nir-to-ir3 | FileCheck %s --check-prefixes=CHECK,A630

// CHECK:     helpers = "coarse"
// CHECK-DAG: %[[ZERO:.+]] = ir3.imm 0 -> full
// CHECK-DAG: %[[ONE:.+]] = ir3.imm 1 -> full
// CHECK-DAG: %[[FORTY:.+]] = ir3.imm 40 -> full
// CHECK-DAG: %[[HALF:.+]] = ir3.imm 0x3F000000 -> full
// A750-DAG:  %[[NAME:.+]] = ir3.imm 8 -> half
// A630-DAG:  %[[NAME:.+]] = ir3.imm {{320|0x140}} -> half
// CHECK:     %[[U:.+]] = ir3.flat.b
// CHECK:     %[[I:.+]] = ir3.flat.b
module attributes {
    nir.shader = #nir.shader<stage = fragment, bindings = [
      <kind = combined_image_sampler, count = 32>,
      <set = 1, kind = storage_image>,
      <set = 1, binding = 1, kind = input_attachment, input_attachment_index = 20>]>,
    ir3.target = {gpu = "a750"}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %twenty = nir.constant 20 : i32
    %u = nir.load_input : f32
    %i = nir.load_input component 1 : i32
    %uv = nir.vec %u, %u : vector<2xf32>
    %xy = nir.vec %i, %i : vector<2xi32>
    %image = nir.resource sampled_image set 0 binding 0 [%zero]
    %sampler = nir.resource sampler set 0 binding 0 [%zero]

    // A 1D texture is one texel high, and the layer follows the reference.
    // CHECK-NEXT: %[[LAYER:.+]] = ir3.add.f(%[[U]], %[[HALF]])
    // CHECK-NEXT: ir3.sam([%[[U]], %[[HALF]], %[[U]], %[[LAYER]]], _, %[[ZERO]], %[[ONE]]) <type = f32, array, shadow, bindless
    %a = nir.tex sample dim_1d array %image sampler(%sampler)
        coord(%uv : vector<2xf32>) comparator(%u : f32) : f32

    // CHECK-NEXT: %[[A1:.+]] = ir3.mov(%[[NAME]]:half) {{.*}} -> a1.x
    // A750-NEXT:  ir3.saml([%[[U]], %[[U]]], [%[[I]], %[[I]], %[[U]]], %[[FORTY]], _, %[[A1]]:a1.x)
    // A630-NEXT:  ir3.saml([%[[U]], %[[U]]], [%[[I]], %[[I]], %[[U]]], _, %[[ONE]], %[[A1]]:a1.x)
    %far = nir.resource sampled_image set 0 binding 0 [%twenty]
    %b = nir.tex sample_lod dim_2d %far sampler(%sampler) coord(%uv : vector<2xf32>)
        lod(%u : f32) offset(%xy : vector<2xi32>) : vector<4xf32>

    // CHECK-NEXT: %[[SLOT:.+]] = ir3.shl.b(%[[I]], %[[ONE]])
    // CHECK-NEXT: ir3.isam([%[[I]], %[[I]]], _, [%[[SLOT]], %[[ZERO]]]) <{{.*}}nonuniform
    %any = nir.resource sampled_image set 0 binding 0 [%i] non_uniform
    %c = nir.tex fetch dim_2d %any coord(%xy : vector<2xi32>) lod(%zero : i32) : vector<4xf32>

    // The number of layers is in w.
    // CHECK-NEXT: %[[SIZE:.+]]:4 = ir3.getsize(%[[I]], _, %[[ZERO]])
    // CHECK-NEXT: ir3.stib.b([%[[I]], %[[I]]], _, %[[ZERO]], [%[[SIZE]]#0, %[[SIZE]]#3]) <count = 2, bindless, base = 1, dims = 2, typed>
    %size = nir.tex query_size dim_1d array %image lod(%i : i32) : vector<2xi32>
    %storage = nir.resource storage_image set 1 binding 0 [%zero]
    nir.image_store %size to dim_2d %storage[%xy : vector<2xi32>] format rg32ui : vector<2xi32>

    // CHECK-NEXT: ir3.ldib.b([%[[I]], %[[I]]], _, %[[ZERO]]) <count = 4, type = f32,
    // CHECK-NEXT: ir3.isam([%[[I]], %[[I]]], _, %[[ZERO]], %[[ZERO]]) <{{.*}}base = 1
    // CHECK-NEXT: ir3.atomic.b.add([%[[I]], %[[I]]], %[[ZERO]], [%{{.+}}, %[[I]]]) <{{.*}}dims = 2, typed>
    %d = nir.image_load dim_2d %storage[%xy : vector<2xi32>] : vector<4xf32>
    %e = nir.image_load dim_2d %storage[%xy : vector<2xi32>] readonly : vector<4xf32>
    %f = nir.image_atomic add %i to dim_2d %storage[%xy : vector<2xi32>] : i32

    // CHECK: ir3.isam([{{.*}}], _, %[[FORTY]], %[[ZERO]]) <type = f32, array, reorderable>
    %attachment = nir.resource input_attachment set 1 binding 1 [%zero]
    %g = nir.image_load subpass %attachment[%xy : vector<2xi32>] : f32
    return
  }
}
