// RUN: ir3-opt %s --nir-inline --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=func.func --implicit-check-not=call

// CHECK:      func.func @twice(%[[X:.+]]: f32)
// CHECK-NEXT:   %[[A:.+]] = nir.fmul %[[X]], %[[X]]
// CHECK-NEXT:   %[[B:.+]] = nir.fmul %[[A]], %[[A]]
// CHECK-NEXT:   return %[[B]]
func.func @square(%x: f32) -> f32 {
  %r = nir.fmul %x, %x : f32
  return %r : f32
}
func.func @twice(%x: f32) -> f32 {
  %a = call @square(%x) : (f32) -> f32
  %b = call @square(%a) : (f32) -> f32
  return %b : f32
}

// -----

// CHECK: func.func @start
module attributes {nir.shader = #nir.shader<entry = "start">} {
  func.func @unreached() {
    call @unreached() : () -> ()
    return
  }
  func.func @start() {
    return
  }
}

// -----

func.func @forever() {
  // expected-error @below {{function 'forever' is recursive}}
  call @forever() : () -> ()
  return
}

// -----

func.func private @elsewhere()
func.func @main() {
  // expected-error @below {{function 'elsewhere' has no body}}
  call @elsewhere() : () -> ()
  return
}

// -----

// expected-error @below {{must have one block}}
func.func @two_blocks() {
  return
^other:
  return
}
