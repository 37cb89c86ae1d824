// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 | FileCheck %s

// Bindings that the shader does not declare still take their slots.
// CHECK-LABEL: module @given
// CHECK:      {base = 4, binding = 1, kind = "dynamic-storage-buffer", set = 0, slotsPerElement = 2}
// CHECK-SAME: {binding = 2, kind = "storage-buffer", set = 0, slot = 6, slotsPerElement = 2}
// CHECK-DAG:  %[[SECOND:.+]] = ir3.imm 7 -> full
// CHECK:      %[[X:.+]] = ir3.isam({{.*}}, _, %[[SECOND]], %
// CHECK-NEXT: ir3.stib.b({{.*}}, %[[X]]) <bindless, base = 4>
module @given attributes {nir.shader = #nir.shader<>, ir3.target = {
    gpu = "a650", bindings = [[0, 0, "combined-image-sampler", 3],
                              [0, 1, "dynamic-storage-buffer", 1],
                              [0, 2, "storage-buffer", 1]]}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %dynamic = nir.resource storage_buffer set 0 binding 1 [%zero]
    %plain = nir.resource storage_buffer set 0 binding 2 [%zero]
    %x = nir.load storage readonly %plain[%zero] : i32
    nir.store %x to storage %dynamic[%zero] : i32
    return
  }
}

// -----

// CHECK-LABEL: module @reflected
// CHECK:      {binding = 0, kind = "combined-image-sampler", set = 0, slotsPerElement = 2}
// CHECK-SAME: {binding = 1, count = 256, kind = "sampled-image", set = 0, slot = 2}
// CHECK-SAME: {binding = 2, count = 0, kind = "sampled-image", set = 0, slot = 258}
module @reflected attributes {nir.shader = #nir.shader<bindings = [
    <kind = sampler>, <kind = sampled_image>,
    <binding = 1, kind = sampled_image, count = 0>,
    <binding = 2, kind = sampled_image, count = 0>]>} {
  func.func @main() {
    return
  }
}

// -----

// CHECK-LABEL: module @inline_from_driver
// CHECK: inlineUniforms = [{binding = 0, constOffset = 0, dwords = 8, set = 0}]
// CHECK: ir3.const c1.x
module @inline_from_driver attributes {
    nir.shader = #nir.shader<bindings = [<size = 32>]>,
    ir3.target = {gpu = "a630", bindings = [[0, 0, "inline-uniform-block", 32]]}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %x = nir.load uniform %h[%zero] base 16 : f32
    return
  }
}

// -----

// CHECK-LABEL: module @inline_from_preamble
// CHECK: inlineUniformAddresses = {dwords = 2, ubo = 1}
// CHECK: ir3.const c1.x
// CHECK: } preamble {
// CHECK: %[[ADDRESS:.+]]:2 = ir3.ldc(
// CHECK: ir3.ldg.k([%[[ADDRESS]]#0, %[[ADDRESS]]#1], _, %{{.+}}) <count = 2>
module @inline_from_preamble attributes {
    nir.shader = #nir.shader<bindings = [<size = 32>]>,
    ir3.target = {bindings = [[0, 0, "inline-uniform-block", 32]]}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %x = nir.load uniform %h[%zero] base 16 : f32
    return
  }
}

// -----

// The offset may be negative until the base is added, in 32 bits.
// CHECK-LABEL: module @inline_from_memory
// CHECK:      %[[BYTES:.+]] = ir3.shl.b(
// CHECK-NEXT: %[[SUM:.+]] = ir3.add.u(%[[BYTES]],
// CHECK-NEXT: ir3.ldg.a([%{{.+}}], _, %[[SUM]])
module @inline_from_memory attributes {
    nir.shader = #nir.shader<stage = vertex, bindings = [<size = 256>]>,
    ir3.target = {nouboopt, bindings = [[0, 0, "inline-uniform-block", 256]]}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %i = nir.load_input : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %x = nir.load uniform %h[%i] shift 4 base 16 : f32
    return
  }
}
