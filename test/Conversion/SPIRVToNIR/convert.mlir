// RUN: ir3-opt %s --split-input-file --verify-diagnostics \
// RUN:   --convert-spirv-to-nir=spec=7=5 | FileCheck %s

// CHECK-LABEL: entry = "add_constant"
// CHECK-SAME:  workgroup_size = [64, 1, 1]
// CHECK-NOT:   @host
// CHECK:       %[[FIVE:.+]] = nir.constant 5 : i32
// CHECK:       nir.resource storage_buffer set 1 binding 2
// CHECK:       %[[OLD:.+]] = nir.ptr_load
// CHECK:       nir.iadd %[[OLD]], %[[FIVE]]
!block = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
func.func private @host()
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @amount spec_id(7) = 1 : i32
  spirv.GlobalVariable @data bind(1, 2) : !block
  spirv.func @add_constant() "None" {
    %data = spirv.mlir.addressof @data : !block
    %zero = spirv.Constant 0 : i32
    %p = spirv.AccessChain %data[%zero] : !block, i32 -> !spirv.ptr<i32, StorageBuffer>
    %old = spirv.Load "StorageBuffer" %p : i32
    %amount = spirv.mlir.referenceof @amount : i32
    %new = spirv.IAdd %old, %amount : i32
    spirv.Store "StorageBuffer" %p, %new : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @add_constant
  spirv.ExecutionMode @add_constant "LocalSize", 64, 1, 1
}

// -----

// expected-error @below {{requires a spirv.module with a spirv.EntryPoint}}
module {
  func.func private @host()
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  // expected-error @below {{requires a spirv.module with a #spirv.vce}}
  spirv.EntryPoint "GLCompute" @main
}

// -----

// expected-error @below {{choose an entry point with the option 'entry': first, second}}
module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
    spirv.func @first() "None" { spirv.Return }
    spirv.func @second() "None" { spirv.Return }
    spirv.EntryPoint "GLCompute" @first
    spirv.EntryPoint "GLCompute" @second
  }
}
