// RUN: ir3-opt %s --nir-lower='ballot-size=64 subgroup-size=64' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,BARE
// RUN: ir3-opt %s --nir-lower='ballot-size=128 has-scans has-relative-shuffles' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RICH
// RUN: ir3-opt %s --nir-lower='ballot-size=32 subgroup-size=1' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LONE

// CHECK-LABEL: @ballot
// BARE-NEXT:     nir.ballot %{{.+}} : vector<2xi32>
// RICH-NEXT:     nir.ballot %{{.+}} : vector<4xi32>
// LONE-NEXT:     nir.zext %{{.+}} : i1 to i32
func.func @ballot(%condition: i1) -> vector<4xi32> {
  %mask = nir.ballot %condition : vector<4xi32>
  return %mask : vector<4xi32>
}

// CHECK-LABEL: @scan
// CHECK-SAME:    (%[[X:.+]]: f32)
// BARE:          nir.loop
// BARE:            nir.read_where %{{.+}}, %[[X]]
// RICH-NEXT:     nir.scan inclusive fadd %[[X]]
// LONE-NEXT:     return %[[X]]
func.func @scan(%x: f32) -> f32 {
  %sum = nir.scan inclusive fadd %x : f32
  return %sum : f32
}

// CHECK-LABEL: @shuffle_by_a_constant
// CHECK-SAME:    (%[[X:.+]]: f32)
// BARE:          nir.loop
// RICH-NEXT:     nir.constant
// RICH-NEXT:     nir.shuffle xor %[[X]]
// LONE-NEXT:     return %[[X]]
func.func @shuffle_by_a_constant(%x: f32) -> f32 {
  %one = nir.constant 1 : i32
  %neighbour = nir.shuffle xor %x, %one : f32
  return %neighbour : f32
}

// CHECK-LABEL: @shuffle_by_any_amount
// RICH:          nir.loop
// RICH-NEXT:       %[[AMOUNT:.+]] = nir.read_where
// RICH-NEXT:       nir.shuffle xor %{{.+}}, %[[AMOUNT]]
func.func @shuffle_by_any_amount(%x: f32, %amount: i32) -> f32 {
  %other = nir.shuffle xor %x, %amount : f32
  return %other : f32
}
