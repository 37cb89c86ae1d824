// RUN: ir3-opt %s --nir-lower='expand=fdiv,fsin,udiv int64 min-int-width=16' \
// RUN:   | FileCheck %s
// RUN: ir3-opt %s > %t
// RUN: ir3-opt %s --nir-lower | diff %t -

// CHECK-LABEL: @quotient
// CHECK-SAME:    (%[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK-NEXT:    %[[R:.+]] = nir.frcp relaxed %[[B]]
// CHECK-NEXT:    nir.fmul relaxed %[[A]], %[[R]]
func.func @quotient(%a: f32, %b: f32) -> f32 {
  %q = nir.fdiv relaxed %a, %b : f32
  return %q : f32
}

// CHECK-LABEL: @not_asked_for
// CHECK-NEXT:    nir.fpow
func.func @not_asked_for(%a: f32, %b: f32) -> f32 {
  %p = nir.fpow %a, %b : f32
  return %p : f32
}

// CHECK-LABEL: @angle_is_reduced_once
// CHECK:         nir.fround_even
// CHECK:         %[[INNER:.+]] = nir.fsin reduced
// CHECK-NEXT:    nir.fsin reduced %[[INNER]]
func.func @angle_is_reduced_once(%x: f32) -> f32 {
  %inner = nir.fsin %x : f32
  %outer = nir.fsin reduced %inner : f32
  return %outer : f32
}

// CHECK-LABEL: @integer_quotient
// CHECK:         nir.frcp
// CHECK-NOT:     nir.udiv
func.func @integer_quotient(%a: i32, %b: i32) -> i32 {
  %q = nir.udiv %a, %b : i32
  return %q : i32
}

// CHECK-LABEL: @halves
// CHECK-COUNT-2: nir.ixor %{{.+}} : i32
// CHECK-NEXT:    nir.pack
func.func @halves(%a: i64, %b: i64) -> i64 {
  %x = nir.ixor %a, %b : i64
  return %x : i64
}

// CHECK-LABEL: @bytes_are_widened
// CHECK-COUNT-2: nir.sext %{{.+}} : i8 to i16
// CHECK-NEXT:    nir.imin %{{.+}} : i16
func.func @bytes_are_widened(%a: i8, %b: i8) -> i8 {
  %least = nir.imin %a, %b : i8
  return %least : i8
}

// CHECK-LABEL: @wide_enough
// CHECK-NEXT:    nir.imin %{{.+}} : i16
func.func @wide_enough(%a: i16, %b: i16) -> i16 {
  %least = nir.imin %a, %b : i16
  return %least : i16
}
