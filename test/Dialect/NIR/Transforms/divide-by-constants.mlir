// RUN: ir3-opt %s --nir-divide-by-constants --nir-optimize | FileCheck %s

// CHECK-LABEL: @any_dividend
// CHECK:         %[[MAGIC:.+]] = nir.constant -1431655765
// CHECK:         %[[HIGH:.+]] = nir.umul_high %{{.+}}, %[[MAGIC]]
// CHECK-NEXT:    nir.ushr %[[HIGH]]
func.func @any_dividend(%x: i32) -> i32 {
  %three = nir.constant 3 : i32
  %q = nir.udiv %x, %three : i32
  return %q : i32
}

// CHECK-LABEL: @small_dividend
// CHECK:         %[[MAGIC:.+]] = nir.constant 171
// CHECK:         %[[PRODUCT:.+]] = nir.imul %{{.+}}, %[[MAGIC]]
// CHECK-NEXT:    nir.ushr %[[PRODUCT]]
func.func @small_dividend(%byte: i8) -> i32 {
  %three = nir.constant 3 : i32
  %x = nir.zext %byte : i8 to i32
  %q = nir.idiv %x, %three : i32
  return %q : i32
}

// CHECK-LABEL: @zero_and_unknown_divisors
// CHECK:         nir.udiv
// CHECK-NEXT:    nir.irem
func.func @zero_and_unknown_divisors(%x: i32, %y: i32) -> (i32, i32) {
  %zero = nir.constant 0 : i32
  %q = nir.udiv %x, %zero : i32
  %r = nir.irem %x, %y : i32
  return %q, %r : i32, i32
}
