// RUN: ir3-opt %s --split-input-file --convert-nir-to-bifrost --bifrost-cse | FileCheck %s

// The address is one pushed pair, and the second access costs two instructions.
// CHECK-LABEL: module @storage
// CHECK:      pushed = [{buffer = {space = "set"}, count = 2, offset = 32, word = 0}]
// CHECK-DAG:  %[[LOW:.+]] = bifrost.uniform u0.w0
// CHECK-DAG:  %[[HIGH:.+]] = bifrost.uniform u0.w1
// CHECK:      %[[I:.+]] = bifrost.LOAD.i32({{.+}}) <wls>
// CHECK-NEXT: %[[START:.+]] = bifrost.IADD.u32(%[[I]], %[[LOW]])
// CHECK-NEXT: %[[NEXT:.+]] = bifrost.IADD.u32(%[[HIGH]],
// CHECK-NEXT: %[[H0:.+]] = bifrost.CSEL.u32(%[[START]], %[[LOW]], %[[NEXT]], %[[HIGH]]) <lt>
// CHECK-NEXT: %[[V:.+]]:2 = bifrost.LOAD.i48(%[[START]], %[[H0]]) <reorderable>
// CHECK-NEXT: %[[L1:.+]] = bifrost.IADD.u32(%[[START]],
// CHECK-NEXT: %[[H1:.+]] = bifrost.CSEL.u32(%[[L1]], %[[LOW]], %[[NEXT]], %[[HIGH]]) <lt>
// CHECK-NEXT: bifrost.STORE.i48(%[[L1]], %[[H1]]) staging [%[[V]]#0, %[[V]]#1]
module @storage attributes {nir.shader = #nir.shader<bindings = [
    <kind = storage_buffer>, <binding = 1, kind = storage_buffer>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %i = nir.load workgroup[%zero] : i32
    %h = nir.resource storage_buffer set 0 binding 1 [%zero]
    %v = nir.load storage readonly %h[%i] align 2 : vector<3xf16>
    nir.store %v to storage %h[%i] base 64 align 2 : vector<3xf16>
    return
  }
}

// -----

// No message moves ten bytes.
// CHECK-LABEL: module @pieces
// CHECK:      bifrost.LOAD.i64({{.+}}) <tl>
// CHECK-NEXT: bifrost.LOAD.i16({{.+}}) <tl
module @pieces attributes {nir.shader = #nir.shader<private_size = 16>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %v = nir.load private[%zero] : vector<5xi16>
    return
  }
}

// -----

// Only the word that is used is pushed. One at a computed place is loaded.
// CHECK-LABEL: module @uniforms
// CHECK:      pushed = [{buffer = {}, offset = 24, word = 0}]
// CHECK-SAME: uniformBuffers = [{index = 0, resource = {space = "driver-block"}}]
// CHECK:      %[[U:.+]] = bifrost.uniform u0.w0
// CHECK:      bifrost.LOAD.i32(%[[U]], %{{.+}}) <ubo, reorderable>
module @uniforms attributes {nir.shader = #nir.shader<bindings = [<size = 64>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %v = nir.load uniform %h[%zero] base 16 : vector<4xi32>
    %z = nir.extract %v[2] : vector<4xi32>
    %indexed = nir.load push_constant[%z] : f32
    return
  }
}

// -----

// CHECK-LABEL: module @atomics
// CHECK:      %[[AT:.+]]:2 = bifrost.SEG_ADD
// CHECK-NEXT: %[[BOTH:.+]]:2 = bifrost.ATOM_C1_RETURN.i32(%[[AT]]#0, %[[AT]]#1) <ainc>
// CHECK-NEXT: %[[OLD:.+]] = bifrost.ATOM_POST.i32(%[[BOTH]]#0, %[[BOTH]]#1)
// CHECK-NEXT: bifrost.ATOM_C_RETURN.i32(%[[AT]]#0, %[[AT]]#1, %[[OLD]]) staging [%[[OLD]]] <aumax>
// CHECK:      bifrost.ACMPXCHG.i32({{.+}}) staging [%[[OLD]], %{{.+}}] <wls>
// CHECK-NEXT: bifrost.fence
// CHECK-NEXT: bifrost.BARRIER
module @atomics attributes {nir.shader = #nir.shader<workgroup_memory_size = 4>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %one = nir.constant 1 : i32
    %old = nir.atomic add %one to workgroup[%zero] : i32
    %most = nir.atomic umax %old to workgroup[%zero] : i32
    %seen = nir.atomic compare_exchange %old if %one to workgroup[%zero] : i32
    nir.barrier execution subgroup memory workgroup acquire release shared
    nir.barrier execution workgroup memory workgroup acquire release shared
    return
  }
}
