// DEFINE: %{opt} = ir3-opt %s --load-dialect-plugin=%{built}/Extra.so \
// DEFINE:   --load-pass-plugin=%{built}/Extra.so --form-average
// RUN: %{opt} | FileCheck %s
// RUN: %{opt} --nir-lower | FileCheck %s --check-prefix=LOWERED --implicit-check-not=extra.

// CHECK-LABEL: @unsigned
// CHECK-SAME:    (%[[A:.+]]: i32, %[[B:.+]]: i32)
// CHECK:         %[[MIDDLE:.+]] = extra.average %[[A]], %[[B]]
// CHECK-NEXT:    return %[[MIDDLE]]
// LOWERED:       nir.ixor
func.func @unsigned(%a: i32, %b: i32) -> i32 {
  %one = nir.constant 1 : i64
  %x = nir.zext %a : i32 to i64
  %y = nir.zext %b : i32 to i64
  %sum = nir.iadd %x, %y : i64
  %half = nir.ushr %sum, %one : i64
  %middle = nir.trunc %half : i64 to i32
  return %middle : i32
}

// CHECK-LABEL: @signed
// CHECK-NOT:     extra.average
func.func @signed(%a: i32, %b: i32) -> i32 {
  %one = nir.constant 1 : i64
  %x = nir.sext %a : i32 to i64
  %y = nir.sext %b : i32 to i64
  %sum = nir.iadd %x, %y : i64
  %half = nir.ushr %sum, %one : i64
  %middle = nir.trunc %half : i64 to i32
  return %middle : i32
}
