// RUN: ir3-opt %s --bifrost-cse | FileCheck %s

// Other modifiers, memory that may change and other lanes give other values.
// CHECK:         bifrost.IADD.u32({{[^)]+}}) -> reg
// CHECK-NEXT:    bifrost.IADD.u32({{.+}}) <sat>
// CHECK-NEXT:    bifrost.LOAD.i32({{.+}}) <reorderable>
// CHECK-COUNT-2: bifrost.LOAD.i32({{[^)]+}}) -> reg
// CHECK-COUNT-2: bifrost.WMASK
bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  %a = bifrost.IADD.u32(%x, %x) -> reg
  %b = bifrost.IADD.u32(%x, %x) -> reg
  %c = bifrost.IADD.u32(%x, %x) <sat> -> reg
  %d = bifrost.LOAD.i32(%a, %x) <reorderable> -> reg
  %e = bifrost.LOAD.i32(%b, %x) <reorderable> -> reg
  %f = bifrost.LOAD.i32(%x, %x) -> reg
  %g = bifrost.LOAD.i32(%x, %x) -> reg
  %h = bifrost.WMASK(%x) <subgroup8> -> reg
  %i = bifrost.WMASK(%x) <subgroup8> -> reg
  bifrost.exit
}
