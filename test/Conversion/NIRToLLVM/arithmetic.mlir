// RUN: ir3-opt %s --split-input-file --convert-nir-to-llvm | FileCheck %s

// CHECK-LABEL: @shift_is_masked
// CHECK-SAME:    (%[[A:.+]]: i16, %[[N:.+]]: i16)
// CHECK-NEXT:    %[[MASK:.+]] = llvm.mlir.constant(15 : i16)
// CHECK-NEXT:    %[[COUNT:.+]] = llvm.and %[[N]], %[[MASK]]
// CHECK-NEXT:    llvm.ashr %[[A]], %[[COUNT]]
func.func @shift_is_masked(%a: i16, %n: i16) -> i16 {
  %r = nir.ishr %a, %n : i16
  return %r : i16
}

// CHECK-LABEL: @division_cannot_trap
// CHECK:         %[[DIVISOR:.+]] = llvm.call_intrinsic "llvm.umax"
// CHECK-NEXT:    llvm.udiv %{{.+}}, %[[DIVISOR]]
func.func @division_cannot_trap(%a: i32, %b: i32) -> i32 {
  %r = nir.idiv %a, %b : i32
  return %r : i32
}

// CHECK-LABEL: @nothing_is_poison
// CHECK-NEXT:    %[[INDEX:.+]] = llvm.fptoui
// CHECK-NEXT:    %[[FROZEN:.+]] = llvm.freeze %[[INDEX]]
// CHECK:         %[[CLAMPED:.+]] = llvm.call_intrinsic "llvm.umin"(%[[FROZEN]],
// CHECK-NEXT:    llvm.extractelement %{{.+}}[%[[CLAMPED]] : i32]
func.func @nothing_is_poison(%v: vector<8xf32>, %x: f32) -> f32 {
  %i = nir.f2u %x : f32 to i32
  %r = nir.extract_dynamic %v[%i] : vector<8xf32>
  return %r : f32
}

// CHECK-LABEL: @exact_is_not_contracted
// CHECK-SAME:    "denormal-fp-math-f32", "preserve-sign"
// CHECK-NEXT:    llvm.fmul {{.*}}<nsz, contract, afn>
// CHECK-NEXT:    llvm.fadd {{.*}}<afn>
func.func @exact_is_not_contracted(%x: f32) -> f32 {
  %square = nir.fmul %x, %x : f32
  %sum = nir.fadd exact %square, %x : f32
  return %sum : f32
}

// -----

// CHECK-LABEL: @float_controls
// CHECK-SAME:    "denormal-fp-math-f32", "ieee"
// CHECK-NEXT:    llvm.fmul {{.*}}<afn>
module attributes {nir.shader = #nir.shader<float_controls = denorms32|specials32>} {
  func.func @float_controls(%x: f32) -> f32 {
    %square = nir.fmul %x, %x : f32
    return %square : f32
  }
}
