// RUN: ir3-opt %s --convert-nir-to-ir3 --ir3-dce | FileCheck %s --check-prefix=A750
// RUN: sed s/a750/a630/ %s | ir3-opt --convert-nir-to-ir3 --ir3-dce | FileCheck %s --check-prefix=A630

// A750-DAG: %[[ID:.+]]:3 = ir3.input system "local-invocation-id"
// A750-DAG: %[[SLOT:.+]] = ir3.imm 2 -> full
// A750-DAG: %[[THREE:.+]] = ir3.imm 3 -> full
// A750-DAG: %[[STEP:.+]] = ir3.imm {{128|0x80}} -> full
// A630-DAG: %[[ID:.+]]:3 = ir3.input system "local-invocation-id"
// A630-DAG: %[[ZERO:.+]] = ir3.imm 0 -> full
// A630-DAG: %[[SLOT:.+]] = ir3.imm 1 -> full
// A630-DAG: %[[THREE:.+]] = ir3.imm 3 -> full
module attributes {
    nir.shader = #nir.shader<bindings = [<kind = storage_buffer>,
                                         <binding = 1, kind = storage_buffer>]>,
    ir3.target = {gpu = "a750"}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %id = nir.system_value local_invocation_id : vector<3xi32>
    %i = nir.extract %id[0] : vector<3xi32>
    %h = nir.resource storage_buffer set 0 binding 1 [%zero]

    // A750:      %[[X:.+]] = ir3.isam(%[[ID]]#0, _, %[[SLOT]], %{{.+}}, _, %[[THREE]]) <vector, bindless, reorderable>
    // A630:      %[[I:.+]] = ir3.add.u(%[[ID]]#0, %[[THREE]])
    // A630-NEXT: %[[X:.+]] = ir3.isam([%[[I]], %[[ZERO]]], _, %[[SLOT]], %[[ZERO]]) <bindless, reorderable>
    %x = nir.load storage readonly %h[%i] shift 2 base 12 : i32

    // What the shader may write is not read through the texture cache.
    // A750-NEXT: ir3.ldib.b(%[[X]], _, %[[SLOT]]) <count = 2, bindless>
    // A630-NEXT: ir3.ldib.b(%[[X]], _, %[[SLOT]]) <count = 2, bindless>
    %v = nir.load storage %h[%x] shift 2 : vector<2xi32>

    // A750-NEXT: %[[FAR:.+]] = ir3.add.u(%[[ID]]#0, %[[STEP]])
    // A750-NEXT: ir3.stib.b(%[[FAR]], %[[THREE]], %[[SLOT]], [
    nir.store %v to storage %h[%i] shift 2 base 524 : vector<2xi32>

    // A750-NEXT: %[[SIZE:.+]]:3 = ir3.resinfo.b(%[[SLOT]])
    // A750-NEXT: %[[BYTES:.+]] = ir3.shl.b(%[[SIZE]]#0,
    %size = nir.buffer_size %h : !nir.handle

    // A750-NEXT: %[[WORD:.+]] = ir3.ashr.b(%[[ID]]#0, %[[SLOT]])
    // A750-NEXT: ir3.atomic.b.cmpxchg(%[[WORD]], %[[SLOT]], [%{{.+}}, %[[BYTES]], %[[X]]])
    %old = nir.atomic compare_exchange %size if %x to storage %h[%i] : i32

    // A750-NEXT: ir3.fence() <global, write>
    // A750-NEXT: ir3.ccinv()
    // A630:      ir3.fence() <global, local, read, write>
    // A630-NOT:  ir3.ccinv
    nir.barrier execution none memory device acquire buffer

    // Without isam.v, each element is fetched alone.
    // A750:      ir3.isam({{.*}}mask = 3
    // A630:      ir3.isam([%[[ID]]#0, %[[ZERO]]]
    // A630-NEXT: %[[NEXT:.+]] = ir3.add.u(%[[ID]]#0, %[[SLOT]])
    // A630-NEXT: ir3.isam([%[[NEXT]], %[[ZERO]]]
    %pair = nir.load storage readonly %h[%i] shift 2 : vector<2xi32>
    nir.store %pair to storage %h[%zero] shift 2 : vector<2xi32>
    return
  }
}
