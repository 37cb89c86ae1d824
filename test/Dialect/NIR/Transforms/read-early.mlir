// RUN: ir3-opt %s --nir-read-early | FileCheck %s

// CHECK-LABEL: @with_its_offset
// CHECK-NEXT:    nir.iadd
// CHECK-NEXT:    nir.load
// CHECK-NEXT:    nir.if
func.func @with_its_offset(%c: i1, %h: !nir.handle, %i: i32) -> f32 {
  nir.if %c {
    nir.store %i to workgroup[%i] : i32
  }
  %j = nir.iadd %i, %i : i32
  %x = nir.load storage readonly %h[%j] : f32
  return %x : f32
}

// CHECK-LABEL: @may_be_written
// CHECK-NEXT:    nir.if
func.func @may_be_written(%c: i1, %h: !nir.handle, %i: i32) -> f32 {
  nir.if %c {
    nir.store %i to storage %h[%i] : i32
  }
  %x = nir.load storage %h[%i] : f32
  return %x : f32
}

// CHECK-LABEL: @after_an_exit
// CHECK-NEXT:    nir.loop
// CHECK-NEXT:      nir.if
func.func @after_an_exit(%c: i1, %h: !nir.handle, %i: i32) -> i32 {
  %r = nir.loop -> i32 {
    nir.if %c {
      nir.break %i : i32
    }
    %x = nir.load storage readonly %h[%i] : i32
    nir.break %x : i32
  }
  return %r : i32
}
