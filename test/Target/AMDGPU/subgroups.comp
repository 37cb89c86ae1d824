// RUN: %{amd} %s --gpu=gfx900 | FileCheck %s
// RUN: %{amd} %s | FileCheck %s
// RUN: %{amd} %s --gpu=gfx1100 --wave-size=32 | FileCheck %s
// CHECK-DAG: row_half_mirror
// CHECK-DAG: row_shr:8
// CHECK-DAG: swizzle(SWAP,16)
// CHECK-DAG: v_readfirstlane_b32
// CHECK-DAG: v_readlane_b32

// The sum covers only the lanes that leave together, so it must stay in the
// loop, before the latch.
// RUN: %{amd} %s --emit=llvm | FileCheck %s --check-prefix=LOOP
// LOOP:      call i32 @llvm.amdgcn.strict.wwm
// LOOP:      br label %[[LATCH:.+]]
// LOOP:      {{^}}[[LATCH]]:
// LOOP:      call void @llvm.amdgcn.wave.barrier()
// LOOP-NEXT: br i1

#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint values[]; };

void main() {
  uint x = values[gl_LocalInvocationIndex];
  for (;;) {
    if (x == subgroupBroadcastFirst(x)) {
      x = subgroupAdd(x);
      break;
    }
  }
  x = subgroupExclusiveMax(x) + uint(subgroupClusteredMul(float(x), 4));
  x += subgroupBallotExclusiveBitCount(subgroupBallot(x > 3));
  x += subgroupQuadBroadcast(x, 2) + subgroupBroadcast(x, 7) + subgroupShuffleUp(x, 1);
  if (subgroupAllEqual(x) || subgroupElect())
    values[gl_SubgroupID] = x;
}
