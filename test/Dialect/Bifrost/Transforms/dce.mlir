// RUN: ir3-opt %s --bifrost-dce | FileCheck %s

// A volatile load and an atomic stay, though nothing reads them.
// CHECK:      bifrost.preload
// CHECK-NEXT: bifrost.LOAD.i32({{.+}}) <volatile>
// CHECK-NEXT: bifrost.AXCHG.i32
// CHECK-NEXT: bifrost.goto ^bb1{{$}}
bifrost.shader selected main {
  %x = bifrost.preload r0 -> reg
  %b = bifrost.IADD.u32(%x, %x) -> reg
  %e = bifrost.LOAD.i32(%b, %x) <reorderable> -> reg
  %f = bifrost.LOAD.i32(%x, %x) -> reg
  %h = bifrost.WMASK(%x) <subgroup8> -> reg
  %j = bifrost.LOAD.i32(%x, %x) <volatile> -> reg
  %k = bifrost.AXCHG.i32(%x, %x) staging [%x] -> reg
  bifrost.goto ^next(%e)
^next(%unused: !bifrost.reg):
  bifrost.exit
}
