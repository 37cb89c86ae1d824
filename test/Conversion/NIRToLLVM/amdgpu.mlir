// RUN: ir3-opt %s --split-input-file --verify-diagnostics \
// RUN:   --convert-nir-to-amdgpu='gpu=gfx1100 wave-size=32' | FileCheck %s

// Only the arguments that are used take scalar registers.
// CHECK:      llvm.func @main(%[[GROUP:[^:]+]]: i32 {amdgpu.name = "workgroup_id", llvm.inreg},
// CHECK-SAME:   %{{[^:]+}}: i32 {amdgpu.name = "packed_local_id"})
// CHECK:      llvm.store %[[GROUP]], {{.*}} !llvm.ptr<3>
// CHECK-NEXT: llvm.fence syncscope("workgroup") release
// CHECK-NEXT: "llvm.amdgcn.s.barrier"
// CHECK-NEXT: llvm.return
module attributes {nir.shader = #nir.shader<workgroup_memory_size = 4>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %id = nir.system_value workgroup_id : vector<3xi32>
    %y = nir.extract %id[1] : vector<3xi32>
    nir.store %y to workgroup[%zero] : i32
    nir.barrier execution workgroup memory workgroup release shared
    return
  }
}

// -----

func.func @main() {
  // expected-error @below {{unsupported 'nir.system_value front_facing'}}
  %front = nir.system_value front_facing : i1
  nir.if %front {
    nir.barrier execution subgroup memory none
    nir.yield
  }
  return
}
