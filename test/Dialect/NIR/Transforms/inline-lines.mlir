// RUN: ir3-opt %s --nir-inline --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// A function without lines takes that of each call. One with lines keeps them.
// CHECK:      nir.fmul {{.*}} loc(callsite(unknown at "k.cl":7:0))
// CHECK-NEXT: nir.fmul {{.*}} loc(callsite(unknown at "k.cl":8:0))
// CHECK-NEXT: nir.fadd {{.*}} loc("k.cl":2:0)
func.func @routine(%x: f32) -> f32 {
  %r = nir.fmul %x, %x : f32 loc(unknown)
  return %r : f32 loc(unknown)
} loc(unknown)
func.func @own(%x: f32) -> f32 {
  %r = nir.fadd %x, %x : f32 loc("k.cl":2:0)
  return %r : f32
} loc("k.cl":1:0)
func.func @main(%x: f32) -> f32 {
  %a = call @routine(%x) : (f32) -> f32 loc("k.cl":7:0)
  %b = call @routine(%a) : (f32) -> f32 loc("k.cl":8:0)
  %c = call @own(%b) : (f32) -> f32 loc("k.cl":9:0)
  return %c : f32
}
