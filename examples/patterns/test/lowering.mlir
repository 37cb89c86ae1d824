// RUN: ir3-opt %s --load-dialect-plugin=%{built}/Lowering.so --nir-lower | FileCheck %s

// CHECK-LABEL: @wide
// CHECK:         %[[QUOTIENT:.+]] = nir.if %{{.+}} -> i64 {
// CHECK:           nir.udiv {{.*}} : i32
// CHECK:         } else {
// CHECK:           nir.loop
// CHECK-NOT:       nir.udiv
// CHECK:         return %[[QUOTIENT]]
func.func @wide(%x: i64, %y: i64) -> i64 {
  %quotient = nir.udiv %x, %y : i64
  return %quotient : i64
}

// CHECK-LABEL: @narrow
// CHECK-NEXT:    nir.udiv
// CHECK-NEXT:    return
func.func @narrow(%x: i32, %y: i32) -> i32 {
  %quotient = nir.udiv %x, %y : i32
  return %quotient : i32
}
