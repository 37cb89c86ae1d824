// RUN: ir3-opt %s --convert-nir-to-bifrost --bifrost-dce | FileCheck %s

// A number of 16 bits is tested as it is, and a larger one is compared.
// CHECK:      %[[X:.+]] = bifrost.LOAD.i32
// CHECK-NEXT: %[[BIT:.+]] = bifrost.LSHIFT_AND.i32(%[[X]],
// CHECK-NEXT: bifrost.branch BRANCHZ.i16(h0 %[[BIT]]) <eq> ^[[THEN:.+]], ^[[JOIN:.+]]
// CHECK-NEXT: ^[[THEN]]:
// CHECK:      ^[[JOIN]]:
// CHECK-NEXT: bifrost.goto ^[[LOOP:.+]](%[[X]])
// CHECK-NEXT: ^[[LOOP]](%[[I:.+]]: !bifrost.reg):
// CHECK-NEXT: %[[DONE:.+]] = bifrost.ICMP.i32(%[[I]],
// CHECK-NEXT: bifrost.branch BRANCHZ.i16(h0 %[[DONE]]) <eq> ^[[BODY:.+]], ^[[EXIT:.+]]
// CHECK-NEXT: ^[[BODY]]:
// CHECK:      bifrost.goto ^[[LOOP]]
// CHECK-NEXT: ^[[EXIT]]:
// CHECK-NEXT: bifrost.exit
module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %one = nir.constant 1 : i32
    %x = nir.load workgroup[%zero] : i32
    %bit = nir.iand %x, %one : i32
    %even = nir.ieq %bit, %zero : i32
    nir.if %even {
      nir.store %one to workgroup[%zero] : i32
    }
    nir.loop (%i = %x : i32) {
      %done = nir.ieq %i, %zero : i32
      nir.if %done {
        nir.break
      }
      %next = nir.isub %i, %one : i32
      nir.continue %next : i32
    }
    return
  }
}
