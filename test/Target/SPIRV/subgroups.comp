// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) buffer Data { uvec4 mask; vec2 v; uint u; };

void main() {
  // CHECK-COUNT-2: nir.scan exclusive fadd
  // CHECK-COUNT-2: nir.scan reduce fmax %{{.+}} cluster 4
  // CHECK-COUNT-2: nir.shuffle up
  // CHECK-COUNT-2: nir.shuffle quad_swap
  // CHECK-COUNT-2: nir.vote equal
  vec2 x = subgroupClusteredMax(subgroupExclusiveAdd(v), 4);
  bool same = subgroupAllEqual(subgroupQuadSwapVertical(subgroupShuffleUp(x, 1)));

  // A fresh ballot has no bits past the subgroup; any other mask may.
  // CHECK:     nir.ballot
  // CHECK-NOT: subgroup_size
  // CHECK:     nir.bit_count
  // CHECK:     nir.system_value subgroup_size
  // CHECK:     nir.find_lsb
  // CHECK:     nir.system_value subgroup_lt_mask
  u = subgroupBallotBitCount(subgroupBallot(same));
  u += subgroupBallotFindLSB(mask) + subgroupBallotExclusiveBitCount(mask);

  // CHECK: nir.elect
  // CHECK: nir.read_first
  if (subgroupElect() || subgroupInverseBallot(mask))
    u = subgroupBroadcastFirst(u);
}
