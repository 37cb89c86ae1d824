// RUN: ir3-opt %s --nir-narrow-offsets --split-input-file | FileCheck %s

// CHECK-LABEL: @one_buffer
// CHECK: nir.trunc %arg1
// CHECK: nir.deref {{.*}} : i32]
// CHECK: nir.ptr_load near %
func.func @one_buffer(%address: i64, %i: i64) -> f32 {
  %p = nir.buffer_at %address : !nir.ptr<global>
  %q = nir.deref %p[%i : i64] signed stride 4 : !nir.ptr<global>
  %v = nir.ptr_load %q : !nir.ptr<global>, f32
  return %v : f32
}

// -----

// The distance between two buffers may need all 64 bits.
// CHECK-LABEL: @either_buffer
// CHECK-NOT: nir.buffer_at
// CHECK: nir.deref {{.*}} : i64]
// CHECK: nir.ptr_load %
func.func @either_buffer(%c: i1, %first: i64, %second: i64, %i: i64) -> f32 {
  %a = nir.buffer_at %first : !nir.ptr<global>
  %b = nir.buffer_at %second : !nir.ptr<global>
  %p = nir.select %c, %a, %b : !nir.ptr<global>
  %q = nir.deref %p[%i : i64] signed stride 4 : !nir.ptr<global>
  %v = nir.ptr_load %q : !nir.ptr<global>, f32
  return %v : f32
}

// -----

// Only the first is both restrict and never written.
// CHECK-LABEL: @readonly
// CHECK: nir.ptr_load {{.*}}readonly
// CHECK-NOT: readonly
// CHECK: return
func.func @readonly(%first: i64, %second: i64, %third: i64) -> (f32, f32) {
  %a = nir.buffer_at restrict %first : !nir.ptr<global>
  %b = nir.buffer_at restrict %second : !nir.ptr<global>
  %c = nir.buffer_at %third : !nir.ptr<global>
  %x = nir.ptr_load %a : !nir.ptr<global>, f32
  %y = nir.ptr_load %b : !nir.ptr<global>, f32
  %z = nir.ptr_load %c : !nir.ptr<global>, f32
  nir.ptr_store %b, %x : !nir.ptr<global>, f32
  return %y, %z : f32, f32
}
