// RUN: %{amd} %s --gpu=gfx900 | FileCheck %s --check-prefixes=CHECK,GFX9
// RUN: %{amd} %s | FileCheck %s
// RUN: %{amd} %s --gpu=gfx1100 --wave-size=32 | FileCheck %s
// CHECK-DAG: buffer_load_{{dword|b32}}
// CHECK-DAG: s_buffer_load
// CHECK-DAG: ds_add_rtn_u32
// CHECK-DAG: s_barrier
// CHECK-DAG: buffer_atomic_cmpswap
// GFX9-DAG:  ds_bpermute_b32
// CHECK:     NumVgprs: {{[1-9]}}
// CHECK:     ScratchSize: 0

// An array of 256 bytes is in registers, and a longer one is not.
// RUN: %{amd} %s --spec=0=65 | FileCheck %s --check-prefix=SCRATCH
// SCRATCH: ScratchSize: {{[1-9]}}

// RUN: %{amd} %s --emit=obj -o %t.o
// RUN: llvm-objdump -d %t.o | FileCheck %s --check-prefix=OBJECT
// OBJECT: elf64-amdgpu
// OBJECT: s_endpgm
// RUN: %{amd} %s --emit=llvm | opt -passes=verify -S | FileCheck %s --check-prefix=IR
// IR: define amdgpu_cs void @main(ptr addrspace(6) inreg

// RUN: %{amd} %s --emit=json | %{python} %S/Inputs/abi.py \
// RUN:   | FileCheck %s --check-prefix=ABI
// ABI:      s0 descriptor_set 0
// ABI-NEXT: s1 descriptor_sets
// ABI-NEXT: s2 push_constant_word 1
// ABI-NEXT: s3 workgroup_id 1
// ABI-NEXT: v0 local_id 0
// ABI:      "workgroup_size": [128, 1, 1]

#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 128) in;
layout(constant_id = 0) const int length = 64;
layout(binding = 0) buffer Data { uint flag, values[]; };
layout(set = 5, binding = 0) uniform Scale { uint scale; };
layout(push_constant) uniform Push { uint unused, bias; };
shared uint total;

void main() {
  uint id = gl_LocalInvocationID.x, seen[length];
  for (int i = 0; i < length; ++i)
    seen[i] = values[i] * id;
  seen[flag] = atomicAdd(total, scale + gl_WorkGroupID.y);
  barrier();
  atomicCompSwap(flag, bias, subgroupShuffle(seen[values[id]], flag + id));
}
