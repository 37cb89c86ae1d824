// RUN: ir3-opt %s --split-input-file --ir3-promote-uniforms | FileCheck %s
// A second run adds nothing.
// RUN: ir3-opt %s --split-input-file --ir3-promote-uniforms --ir3-promote-uniforms | FileCheck %s

// A copy reads across two blocks that no load wants, but not across three.
// CHECK-LABEL: module @gaps
// CHECK-NEXT:  func.func
// CHECK-NEXT:  ir3.copy_uniforms set 0 binding 0 element 0 from 0 bytes 256
// CHECK-NEXT:  ir3.copy_uniforms set 0 binding 0 element 0 from 448 bytes 64
// CHECK-NEXT:  nir.constant
module @gaps attributes {nir.shader = #nir.shader<bindings = [<size = 2048>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %a = nir.load uniform %h[%zero] : f32
    %b = nir.load uniform %h[%zero] base 192 : f32
    %c = nir.load uniform %h[%zero] base 448 : f32
    return
  }
}

// -----

// An index claims its whole array, unless that is too long or of unknown length.
// CHECK-LABEL: module @arrays
// CHECK-NEXT:  func.func
// CHECK-NEXT:  ir3.copy_tables from 0 bytes 64
// CHECK-NEXT:  ir3.copy_uniforms set 0 binding 0 element 0 from 1024 bytes 128
// CHECK-NEXT:  nir.constant
module @arrays attributes {nir.shader = #nir.shader<bindings = [<size = 65536>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %i = nir.system_value subgroup_invocation : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %short = nir.load uniform %h[%i] shift 4 base 1024 from 1024 within 128 : f32
    %long = nir.load uniform %h[%i] shift 4 base 4096 from 4096 within 32768 : f32
    %endless = nir.load uniform %h[%i] shift 4 : f32
    %table = nir.load constant[%i] shift 2 within 16 : f32
    return
  }
}

// -----

// An element of an array may be unwritten unless every invocation reads it.
// CHECK-LABEL: module @descriptor_arrays
// CHECK-NEXT:  func.func
// CHECK-NEXT:  ir3.copy_uniforms set 0 binding 0 element 1 from 0 bytes 64
// CHECK-NEXT:  nir.constant
module @descriptor_arrays attributes {
    nir.shader = #nir.shader<stage = fragment, bindings = [<count = 4, size = 64>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %one = nir.constant 1 : i32
    %two = nir.constant 2 : i32
    %always = nir.resource uniform_buffer set 0 binding 0 [%one]
    %i = nir.load uniform %always[%zero] : i32
    %chosen = nir.resource uniform_buffer set 0 binding 0 [%i]
    %j = nir.load uniform %chosen[%zero] : i32
    %c = nir.ieq %j, %zero : i32
    nir.if %c {
      %guarded = nir.resource uniform_buffer set 0 binding 0 [%zero]
      %x = nir.load uniform %guarded[%zero] : f32
      nir.yield
    }
    nir.terminate %c
    %late = nir.resource uniform_buffer set 0 binding 0 [%two]
    %y = nir.load uniform %late[%zero] : f32
    return
  }
}

// -----

// CHECK-LABEL: module @switched_off
// CHECK-NOT:   ir3.copy
module @switched_off attributes {
    nir.shader = #nir.shader<bindings = [<size = 64>]>, ir3.target = {nouboopt}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %a = nir.load uniform %h[%zero] : f32
    return
  }
}
