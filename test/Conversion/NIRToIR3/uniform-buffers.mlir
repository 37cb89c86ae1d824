// RUN: ir3-opt %s --ir3-promote-uniforms --convert-nir-to-ir3 | FileCheck %s
// RUN: sed 's/gpu = "a750"/nouboopt/' %s | ir3-opt --ir3-promote-uniforms --convert-nir-to-ir3 | FileCheck %s --check-prefix=LDC
// RUN: ir3-opt %s --convert-nir-to-ir3 | FileCheck %s --check-prefix=LDC
// RUN: sed 's/gpu = "a750"/robust_buffer_access2/' %s | ir3-opt --ir3-promote-uniforms --convert-nir-to-ir3 | FileCheck %s --check-prefix=ROBUST
// RUN: sed 's/gpu = "a750"/push_ubo_with_preamble = false/' %s | ir3-opt --ir3-promote-uniforms --convert-nir-to-ir3 | FileCheck %s --check-prefix=DRIVER

// CHECK:     uboRanges = [{bytes = 64, firstByte = 64}, {bytes = 128, constOffset = 16, firstByte = 1024}]
// CHECK-DAG: %[[I:.+]] = ir3.const c0.w
// CHECK-DAG: ir3.const c1.x
// CHECK-DAG: %[[ARRAY:.+]] = ir3.const c4.x
// CHECK:     ir3.shl.b(%[[I]],
// CHECK:     ir3.mov(indexed %[[ARRAY]]) index(
// An array of unknown length stays in its buffer.
// CHECK:     ir3.ldc(%[[I]], _, %{{.+}}) <bindless, reorderable, speculatable>
// CHECK:     } preamble {
// CHECK:     ir3.ldc.k({{.*}}:a1.x) <count = 4, bindless{{.*}}>
// CHECK:     ir3.ldc.k({{.*}}:a1.x) <count = 8, bindless{{.*}}>

// A load that crosses into the next vec4 is two.
// LDC-NOT:   uboRanges
// LDC-DAG:   %[[THREE:.+]] = ir3.imm 3 -> full
// LDC-DAG:   %[[FOUR:.+]] = ir3.imm 4 -> full
// LDC-DAG:   %[[FIVE:.+]] = ir3.imm 5 -> full
// LDC:       ir3.ldc(%[[FOUR]], %[[THREE]], %
// LDC-NEXT:  ir3.ldc(%[[FIVE]], _, %
// LDC-NOT:   preamble {

// ROBUST:     uboRanges = [{bytes = 64, firstByte = 64}]
// ROBUST-NOT: indexed

// DRIVER:     loadedByDriver = true
// DRIVER-NOT: preamble {
module attributes {nir.shader = #nir.shader<bindings = [<size = 2048>]>,
                   ir3.target = {gpu = "a750"}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %v = nir.load uniform %h[%zero] base 76 : vector<2xi32>
    %i = nir.extract %v[0] : vector<2xi32>
    %x = nir.load uniform %h[%i] shift 4 base 1024 from 1024 within 128 : f32
    %y = nir.load uniform %h[%i] shift 4 : f32
    return
  }
}
