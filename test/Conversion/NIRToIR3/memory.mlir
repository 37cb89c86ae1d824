// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 | FileCheck %s

// CHECK-LABEL: module @workgroup
// CHECK:      hasBarrier = true
// CHECK-DAG:  %[[ID:.+]]:3 = ir3.input system "local-invocation-id"
// CHECK-DAG:  %[[BASE:.+]] = ir3.imm 64 -> full
// CHECK:      ir3.stl(%[[ID]]#0, %[[BASE]], [%[[ID]]#0, %[[ID]]#1, %[[ID]]#2]) <count = 3>
// CHECK-NEXT: ir3.fence() <read, write>
// CHECK-NEXT: ir3.bar() <global>
// CHECK-NEXT: ir3.ldp(%[[ID]]#0) <type = u16> -> half
// CHECK-NEXT: %[[ADDRESS:.+]] = ir3.add.u(%[[ID]]#0, %[[BASE]])
// CHECK-NEXT: ir3.atomic.min(%[[ADDRESS]], %[[ID]]#0) <type = s32>
module @workgroup attributes {nir.shader = #nir.shader<workgroup_size = [256, 1, 1]>} {
  func.func @main() {
    %id = nir.system_value local_invocation_id : vector<3xi32>
    %i = nir.extract %id[0] : vector<3xi32>
    nir.store %id to workgroup[%i] base 64 : vector<3xi32>
    nir.barrier execution workgroup memory workgroup acquire release shared
    %h = nir.load private[%i] align 2 : f16
    %old = nir.atomic smin %i to workgroup[%i] base 64 : i32
    return
  }
}

// -----

// Bytes go through the buffer's second descriptor.
// CHECK-LABEL: module @bytes
// CHECK-DAG:  %[[SECOND:.+]] = ir3.imm 1 -> full
// CHECK:      %[[X:.+]] = ir3.ldib.b(%{{.+}}, _, %[[SECOND]]) <type = u16, bindless, typed{{.*}}> -> half
// CHECK-NEXT: %[[BYTE:.+]] = ir3.and.b(%[[X]]:half,
// CHECK-NEXT: ir3.stib.b(%{{.+}}, _, %[[SECOND]], [%[[BYTE]]:half, {{.*}}]) <count = 4, type = u16, bindless, typed>
module @bytes attributes {nir.shader = #nir.shader<bindings = [<kind = storage_buffer>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource storage_buffer set 0 binding 0 [%zero]
    %x = nir.load storage readonly %h[%zero] align 1 : i8
    nir.store %x to storage %h[%zero] align 1 : i8
    return
  }
}

// -----

// CHECK-LABEL: module @global_in_bytes
// CHECK-DAG:  %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK-DAG:  %[[BACK:.+]] = ir3.imm {{-8|0xFFFFFFF8}} -> full
// CHECK:      ir3.ldg([%[[IN]]#0, %[[IN]]#1], %[[BACK]])
// CHECK-NEXT: %[[BYTES:.+]] = ir3.shl.b(%[[IN]]#2,
// CHECK-NEXT: %[[LOST:.+]] = ir3.shr.b(%[[IN]]#2,
// CHECK-NEXT: %[[HIGH:.+]] = ir3.add.u(%[[IN]]#1, %[[LOST]])
// CHECK-NEXT: ir3.stg.a([%[[IN]]#0, %[[HIGH]]], _, %[[BYTES]], %
module @global_in_bytes attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %low = nir.load_input : i32
    %high = nir.load_input component 1 : i32
    %i = nir.load_input component 2 : i32
    %address = nir.pack %low, %high : i32 to i64
    %x = nir.load global at %address[%zero] base -8 : i32
    nir.store %x to global at %address[%i] shift 2 : i32
    return
  }
}

// -----

// CHECK-LABEL: module @global_in_dwords
// CHECK:      %[[IN:.+]]:4 = ir3.input attribute 0
// CHECK:      %[[SMALL:.+]] = ir3.and.b(%[[IN]]#2,
// CHECK-NEXT: ir3.ldg.a([%[[IN]]#0, %[[IN]]#1], _, %[[SMALL]]) <shift = 2>
// CHECK-NEXT: %[[LOW:.+]] = ir3.add.u(%[[IN]]#0, %[[IN]]#2)
// CHECK-NEXT: %[[CARRY:.+]] = ir3.cmps.u(%[[LOW]], %[[IN]]#2) <cond = lt> -> full
// CHECK-NEXT: %[[HIGH:.+]] = ir3.add.u(%[[IN]]#1, %[[CARRY]])
// CHECK-NEXT: ir3.atomic.g.add([%[[LOW]], %[[HIGH]]],
module @global_in_dwords attributes {
    nir.shader = #nir.shader<stage = vertex>, ir3.target = {gpu = "a630"}} {
  func.func @main() {
    %low = nir.load_input : i32
    %high = nir.load_input component 1 : i32
    %i = nir.load_input component 2 : i32
    %address = nir.pack %low, %high : i32 to i64
    %mask = nir.constant 255 : i32
    %small = nir.iand %i, %mask : i32
    %x = nir.load global at %address[%small] shift 4 : i32
    %old = nir.atomic add %x to global at %address[%i] : i32
    return
  }
}
