// RUN: ir3-opt %s --split-input-file \
// RUN:   --nir-lower=system-values=local_invocation_index,workgroup_size \
// RUN:   | FileCheck %s

module attributes {nir.shader = #nir.shader<workgroup_size = [8, 4, 1]>} {

// CHECK-LABEL: @index
// CHECK:         %[[ID:.+]] = nir.system_value local_invocation_id
// CHECK-DAG:     %[[X:.+]] = nir.extract %[[ID]][0]
// CHECK-DAG:     %[[Y:.+]] = nir.extract %[[ID]][1]
// CHECK-DAG:     %[[WIDTH:.+]] = nir.constant 8
// CHECK:         %[[ROW:.+]] = nir.umul24 %[[Y]], %[[WIDTH]]
// CHECK-NEXT:    nir.iadd %[[ROW]], %[[X]]
func.func @index() -> i32 {
  %index = nir.system_value local_invocation_index : i32
  return %index : i32
}

// CHECK-LABEL: @not_asked_for
// CHECK-NEXT:    nir.system_value global_invocation_id
func.func @not_asked_for() -> vector<3xi32> {
  %id = nir.system_value global_invocation_id : vector<3xi32>
  return %id : vector<3xi32>
}

}

// -----

module attributes {nir.shader = #nir.shader<workgroup_size = [0, 0, 0]>} {

// CHECK-LABEL: @size_given_at_dispatch
// CHECK-NEXT:    nir.system_value workgroup_size
func.func @size_given_at_dispatch() -> vector<3xi32> {
  %size = nir.system_value workgroup_size : vector<3xi32>
  return %size : vector<3xi32>
}

}
