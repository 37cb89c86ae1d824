// REQUIRES: plugins
// DEFINE: %{select} = ir3-opt %s --convert-nir-to-bifrost --bifrost-fold
// RUN: %{select} --load-dialect-plugin=%{build}/test/MaliPlugin.so | FileCheck %s
// RUN: %{select} | FileCheck %s --check-prefix=WITHOUT

// CHECK:      %[[X:.+]] = bifrost.LOAD.i32
// CHECK-NEXT: %[[TWICE:.+]] = bifrost.IADD.u32(%[[X]], %[[X]])
// CHECK-NEXT: %[[THRICE:.+]] = bifrost.IADD.u32(%[[TWICE]], %[[X]])
// CHECK-NEXT: %[[OTHER:.+]] = bifrost.IMUL.i32(%[[THRICE]],
// CHECK-NEXT: bifrost.STORE.i32({{.+}}) staging [%[[OTHER]]]

// WITHOUT-COUNT-2: bifrost.IMUL.i32
// WITHOUT-COUNT-2: bifrost.BITREV.i32
module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %three = nir.constant 3 : i32
    %five = nir.constant 5 : i32
    %x = nir.load workgroup[%zero] : i32
    %thrice = nir.imul %x, %three : i32
    %other = nir.imul %thrice, %five : i32
    %reversed = nir.bit_reverse %other : i32
    %again = nir.bit_reverse %reversed : i32
    nir.store %again to workgroup[%zero] : i32
    return
  }
}
