// RUN: ir3-opt %s --nir-combine-accesses=packed --nir-dce | FileCheck %s
// RUN: ir3-opt %s --nir-combine-accesses --nir-dce | FileCheck %s --check-prefix=PLAIN

// An access has four units of its alignment, so a fifth byte needs an even one.
// CHECK-LABEL: @bytes
// CHECK:       nir.load workgroup[%{{.+}}] align 1 : vector<2xi8>
// CHECK:       nir.load workgroup[%{{.+}}] base 4 align 1 : i8
// PLAIN-LABEL: @bytes
// PLAIN-NOT:   vector
// PLAIN:       return
func.func @bytes(%i: i32) -> (i8, i8, i8) {
  %a = nir.load workgroup[%i] align 1 : i8
  %b = nir.load workgroup[%i] base 1 align 1 : i8
  %c = nir.load workgroup[%i] base 4 align 1 : i8
  return %a, %b, %c : i8, i8, i8
}

// CHECK-LABEL: @offset_shows_alignment
// CHECK:       nir.store %{{.+}} to workgroup[%{{.+}}] : vector<8xf16>
// CHECK-NOT:   nir.store
func.func @offset_shows_alignment(%i: i32, %v: vector<4xf16>) {
  %two = nir.constant 2 : i32
  %at = nir.ishl %i, %two : i32
  nir.store %v to workgroup[%at] align 2 : vector<4xf16>
  nir.store %v to workgroup[%at] base 8 align 2 : vector<4xf16>
  return
}

// CHECK-LABEL: @halves_at_an_even_offset
// CHECK-COUNT-2: nir.store {{.+}} : vector<4xf16>
func.func @halves_at_an_even_offset(%i: i32, %v: vector<4xf16>) {
  nir.store %v to workgroup[%i] align 2 : vector<4xf16>
  nir.store %v to workgroup[%i] base 8 align 2 : vector<4xf16>
  return
}

// CHECK-LABEL: @gap_in_read_only_memory
// CHECK:       nir.load storage readonly {{.+}} : vector<4xf32>
// CHECK-NOT:   nir.load
func.func @gap_in_read_only_memory(%h: !nir.handle, %i: i32) -> (f32, f32) {
  %a = nir.load storage readonly %h[%i] : f32
  %b = nir.load storage readonly %h[%i] base 12 : f32
  return %a, %b : f32, f32
}

// Another invocation may be writing the bytes between.
// CHECK-LABEL: @gap_in_written_memory
// CHECK-COUNT-2: nir.load {{.+}} : f32
func.func @gap_in_written_memory(%h: !nir.handle, %i: i32) -> (f32, f32) {
  %a = nir.load storage %h[%i] : f32
  %b = nir.load storage %h[%i] base 12 : f32
  return %a, %b : f32, f32
}
