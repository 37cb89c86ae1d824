// RUN: ir3-opt %s --load-dialect-plugin=%{built}/Selection.so --convert-nir-to-ir3 | FileCheck %s

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %x = nir.load workgroup[%zero] : i32

    // CHECK:      %[[X:.+]] = ir3.ldl
    // CHECK-NEXT: %[[SHIFTED:.+]] = ir3.shl.b(%[[X]],
    // CHECK-NEXT: %[[Y:.+]] = ir3.sub.u(%[[SHIFTED]], %[[X]])
    %ones = nir.constant 524287 : i32
    %y = nir.imul %x, %ones : i32

    // CHECK-NEXT: ir3.mull.u(%[[Y]],
    %other = nir.constant 524285 : i32
    %z = nir.imul %y, %other : i32
    nir.store %z to workgroup[%zero] : i32
    return
  }
}
