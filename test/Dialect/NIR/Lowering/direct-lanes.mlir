// RUN: ir3-opt %s --nir-lower='ballot-size=32 subgroup-size=8 has-shuffles has-scans has-clusters accesses has-byte-vectors' | FileCheck %s

// CHECK-LABEL: @kept
// CHECK-NEXT:  nir.shuffle index
// CHECK-NEXT:  nir.shuffle xor
// CHECK-NEXT:  nir.scan reduce add %{{.+}} cluster 4
// CHECK-NEXT:  return
func.func @kept(%x: i32, %n: i32) -> i32 {
  %a = nir.shuffle index %x, %n : i32
  %b = nir.shuffle xor %a, %n : i32
  %c = nir.scan reduce add %b cluster 4 : i32
  return %c : i32
}

// CHECK-LABEL: @up
// CHECK-SAME:  (%[[X:.+]]: f32, %[[N:.+]]: i32)
// CHECK-NEXT:  %[[LANE:.+]] = nir.system_value subgroup_invocation
// CHECK-NEXT:  %[[FROM:.+]] = nir.isub %[[LANE]], %[[N]]
// CHECK-NEXT:  nir.shuffle index %[[X]], %[[FROM]]
func.func @up(%x: f32, %n: i32) -> f32 {
  %a = nir.shuffle up %x, %n : f32
  return %a : f32
}

// CHECK-LABEL: @bytes
// CHECK-NEXT:  nir.load workgroup[%{{.+}}] align 1 : vector<4xi8>
// CHECK-NEXT:  return
func.func @bytes(%i: i32) -> vector<4xi8> {
  %v = nir.load workgroup[%i] align 1 : vector<4xi8>
  return %v : vector<4xi8>
}
