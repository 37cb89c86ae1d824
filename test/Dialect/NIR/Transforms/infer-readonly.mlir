// RUN: ir3-opt %s --split-input-file --nir-infer-readonly | FileCheck %s

// CHECK-LABEL: @nothing_is_written
// CHECK:         nir.load storage readonly
// CHECK-NEXT:    nir.image_load {{.*}} readonly
// CHECK-NEXT:    nir.load storage coherent %
// CHECK-NEXT:    nir.load workgroup[
func.func @nothing_is_written(%i: i32) {
  %buffer = nir.resource storage_buffer set 0 binding 0 [%i]
  %image = nir.resource storage_image set 0 binding 1 [%i]
  %a = nir.load storage %buffer[%i] : f32
  %b = nir.image_load buffer %image[%i : i32] format r32f : vector<4xf32>
  %c = nir.load storage coherent %buffer[%i] : f32
  %d = nir.load workgroup[%i] : f32
  nir.store %a to workgroup[%i] : f32
  return
}

// -----

// CHECK-LABEL: @another_binding_is_written
// CHECK:         nir.load storage %
// CHECK-NEXT:    nir.load storage {{readonly.*restrict|restrict.*readonly}}
// CHECK-NEXT:    nir.load storage restrict %
func.func @another_binding_is_written(%i: i32) {
  %read = nir.resource storage_buffer set 0 binding 0 [%i]
  %written = nir.resource storage_buffer set 0 binding 1 [%i]
  %a = nir.load storage %read[%i] : f32
  %b = nir.load storage restrict %read[%i] : f32
  %c = nir.load storage restrict %written[%i] : f32
  nir.store %a to storage %written[%i] : f32
  return
}

// -----

// CHECK-LABEL: @an_address_may_lead_anywhere
// CHECK:         nir.load storage restrict %
func.func @an_address_may_lead_anywhere(%i: i32, %address: i64) {
  %buffer = nir.resource storage_buffer set 0 binding 0 [%i]
  %a = nir.load storage restrict %buffer[%i] : f32
  nir.store %a to global at %address[%i] : f32
  return
}
