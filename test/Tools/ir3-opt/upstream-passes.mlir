// RUN: ir3-opt %s --canonicalize --cse | FileCheck %s

// CHECK-LABEL: func.func @identity
// CHECK-SAME:    (%[[X:.+]]: f32)
// CHECK-NEXT:    return %[[X]]
func.func @identity(%x: f32) -> f32 {
  %same = builtin.unrealized_conversion_cast %x : f32 to f32
  return %same : f32
}
