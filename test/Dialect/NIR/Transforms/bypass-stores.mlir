// RUN: ir3-opt %s --nir-bypass-stores | FileCheck %s

// CHECK-LABEL: @swap_then_load
// CHECK-SAME:    (%[[I:.+]]: i32, %[[J:.+]]: i32, %[[V:.+]]: i32)
// CHECK-NEXT:    %[[OLD:.+]] = nir.load private[%[[I]]] base 4
// CHECK-NEXT:    nir.load private[%[[J]]]
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    %[[FOUR:.+]] = nir.constant 4
// CHECK-NEXT:    %[[AT:.+]] = nir.iadd %[[I]], %[[FOUR]]
// CHECK-NEXT:    %[[SAME:.+]] = nir.ieq %[[AT]], %[[J]]
// CHECK-NEXT:    %[[R:.+]] = nir.select %[[SAME]], %[[V]], %[[OLD]]
// CHECK-NEXT:    return %[[R]]
func.func @swap_then_load(%i: i32, %j: i32, %v: i32) -> i32 {
  %x = nir.load private[%j] : i32
  nir.store %x to private[%i] : i32
  nir.store %v to private[%j] : i32
  %y = nir.load private[%i] base 4 : i32
  return %y : i32
}

// CHECK-LABEL: @needs_the_first_load
// CHECK-NEXT:    nir.load
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    nir.load
func.func @needs_the_first_load(%i: i32, %j: i32) -> i32 {
  %x = nir.load private[%i] : i32
  nir.store %i to private[%j] : i32
  %y = nir.load private[%x] : i32
  return %y : i32
}

// CHECK-LABEL: @store_of_another_size
// CHECK-NEXT:    nir.load
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    nir.load
func.func @store_of_another_size(%i: i32, %j: i32, %v: i16) -> (i32, i32) {
  %x = nir.load private[%i] : i32
  nir.store %v to private[%j] align 2 : i16
  %y = nir.load private[%j] : i32
  return %x, %y : i32, i32
}

// CHECK-LABEL: @workgroup
// CHECK-NEXT:    nir.load {{.*}} base 512
// CHECK-NEXT:    nir.load
// CHECK-NEXT:    nir.store
// CHECK-NEXT:    nir.load
func.func @workgroup(%i: i32, %j: i32) -> (i32, i32) {
  %x = nir.load workgroup[%i] base 64 : i32
  nir.store %x to workgroup[%i] : i32
  %apart = nir.load workgroup[%i] base 512 : i32
  %unknown = nir.load workgroup[%j] : i32
  return %apart, %unknown : i32, i32
}

// CHECK-LABEL: @after_a_barrier
// CHECK:         nir.barrier
// CHECK-NEXT:    nir.load
func.func @after_a_barrier(%i: i32) -> i32 {
  %x = nir.load workgroup[%i] base 64 : i32
  nir.store %x to workgroup[%i] : i32
  nir.barrier execution workgroup memory workgroup acquire release shared
  %y = nir.load workgroup[%i] base 512 : i32
  return %y : i32
}
