// RUN: ir3-opt %s --split-input-file --nir-limit-workgroups=count=1000 \
// RUN:   --nir-optimize --verify-diagnostics | FileCheck %s

// CHECK: nir.max_workgroups = 1000
module attributes {nir.shader = #nir.shader<stage = compute>} {
  // CHECK-LABEL: @main
  // CHECK:         %[[TRUE:.+]] = nir.constant {{true|1}}
  // CHECK:         %[[OPEN:.+]] = nir.ilt
  // CHECK:         return %[[TRUE]], %[[OPEN]]
  func.func @main() { return }
  func.func @ids() -> (i1, i1) {
    %beyond = nir.constant 1001 : i32
    %within = nir.constant 999 : i32
    %ids = nir.system_value workgroup_id : vector<3xi32>
    %id = nir.extract %ids[0] : vector<3xi32>
    %always = nir.ilt %id, %beyond : i32
    %open = nir.ilt %id, %within : i32
    return %always, %open : i1, i1
  }
}

// -----

// CHECK-NOT: nir.max_workgroups
module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() { return }
}

// -----

// expected-error @+1 {{'nir.max_workgroups' must be a number of 32 bits on a module}}
module attributes {nir.max_workgroups = "many"} {}
