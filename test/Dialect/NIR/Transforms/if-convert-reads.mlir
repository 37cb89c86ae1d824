// RUN: ir3-opt %s --nir-if-convert='max-reads=1 bounded-buffers' | FileCheck %s
// RUN: ir3-opt %s --nir-if-convert=max-reads=1 \
// RUN:   | FileCheck %s --check-prefix=UNBOUNDED

// UNBOUNDED-NOT: speculatable
// UNBOUNDED-NOT: nir.select

// CHECK-LABEL: @bounds_check
// CHECK:         nir.load storage readonly speculatable
// CHECK-NEXT:    nir.select
func.func @bounds_check(%i: i32, %n: i32) -> f32 {
  %zero = nir.constant 0 : i32
  %h = nir.resource storage_buffer set 0 binding 0 [%zero]
  %x = nir.load storage readonly %h[%zero] : f32
  %c = nir.ult %i, %n : i32
  %r = nir.if %c -> f32 {
    %y = nir.load storage readonly %h[%i] : f32
    nir.yield %y : f32
  } else {
    nir.yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: @no_wait_to_share
// CHECK:         nir.if
func.func @no_wait_to_share(%i: i32, %n: i32, %x: f32) -> f32 {
  %zero = nir.constant 0 : i32
  %h = nir.resource storage_buffer set 0 binding 0 [%zero]
  %c = nir.ult %i, %n : i32
  %r = nir.if %c -> f32 {
    %y = nir.load storage readonly %h[%i] : f32
    nir.yield %y : f32
  } else {
    nir.yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: @descriptor_may_be_unwritten
// CHECK:         nir.if
func.func @descriptor_may_be_unwritten(%i: i32, %n: i32) -> f32 {
  %one = nir.constant 1 : i32
  %h = nir.resource storage_buffer set 0 binding 0 [%one]
  %x = nir.load storage readonly %h[%n] : f32
  %c = nir.ult %i, %n : i32
  %r = nir.if %c -> f32 {
    %y = nir.load storage readonly %h[%i] : f32
    nir.yield %y : f32
  } else {
    nir.yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: @uniform_switch
// CHECK:         nir.if
func.func @uniform_switch(%i: i32) -> f32 {
  %zero = nir.constant 0 : i32
  %h = nir.resource storage_buffer set 0 binding 0 [%zero]
  %x = nir.load storage readonly %h[%zero] : f32
  %mode = nir.load push_constant[%zero] : i32
  %c = nir.ilt %zero, %mode : i32
  %r = nir.if %c -> f32 {
    %y = nir.load storage readonly %h[%i] : f32
    nir.yield %y : f32
  } else {
    nir.yield %x : f32
  }
  return %r : f32
}
