// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_memory_scope_semantics : require

// CHECK:      <size = 64, name = "Uniforms">
// CHECK-SAME: <binding = 1, kind = storage_buffer, size = 4, name = "Source">
// CHECK-SAME: <set = 1, kind = storage_buffer, count = 0, size = 4, name = "sinks">
// CHECK-SAME: push_constant_size = 12
layout(binding = 0, std140) uniform Uniforms {
  float weights[2];
  layout(row_major) mat2 turn;
};
layout(binding = 1, scalar) readonly buffer Source { uint first; vec3 points[]; };
layout(set = 1, binding = 0) coherent buffer Sink { uint count; } sinks[];
layout(buffer_reference) buffer Link;
layout(buffer_reference, buffer_reference_align = 16) buffer Link { vec2 value; Link next; };
layout(push_constant) uniform Push { Link list; uint index; };
shared float tile[64];

void main() {
  // CHECK: nir.deref %{{.+}}[%{{.+}} : i32] stride 16 count 2 : !nir.ptr<uniform>
  float x = weights[index];

  // The elements of a row-major column lie apart.
  // CHECK: offset 36 : !nir.ptr<uniform>
  // CHECK: offset 52 : !nir.ptr<uniform>
  vec2 column = turn[1];

  // CHECK:      stride 12 : !nir.ptr<storage>
  // CHECK-NEXT: offset 8
  // CHECK-NEXT: nir.ptr_load readonly
  x += points[index].y;

  // CHECK: nir.address_to_ptr
  // CHECK: nir.ptr_load %{{.+}} : !nir.ptr<global>, i64
  // CHECK: nir.address_to_ptr
  // CHECK: nir.ptr_store %{{.+}} align 16 : !nir.ptr<global>, vector<2xf32>
  list.next.value = column;

  // CHECK: nir.global 1 size 256 align 4 : !nir.ptr<workgroup>
  // CHECK: nir.barrier execution workgroup memory workgroup acquire release shared
  tile[gl_LocalInvocationIndex] = x;
  barrier();

  // CHECK: nir.buffer_size
  // CHECK: nir.usub_sat
  // CHECK: nir.udiv
  uint length = points.length();

  // CHECK: nir.barrier execution none memory device release buffer
  // CHECK: nir.resource storage_buffer set 1 binding 0 [%{{.+}}] non_uniform
  // CHECK: nir.ptr_atomic umax coherent
  // CHECK-NOT: nir.barrier
  atomicMax(sinks[nonuniformEXT(first)].count, length, gl_ScopeDevice,
            gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
