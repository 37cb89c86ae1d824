// A function or two of each extension whose macro a .cl file sees. Each bit of
// a result stands for a check that failed.
#define CHECK(condition) failed |= (uint)!(condition) << count++

#if defined(cl_intel_subgroups) || defined(cl_khr_fp64) || \
    defined(__opencl_c_pipes) || !defined(cl_khr_subgroups)
#error the macros promise other extensions than we have
#endif

kernel void bits(uint x, char4 s, uchar4 u, global uint *out) {
  uint failed = 0, count = 0;
  CHECK(bit_reverse(x) == 0xf7b3d591);
  CHECK(bitfield_extract_unsigned(x, 4, 8) == 0xde);
  CHECK(bitfield_extract_signed((int)x, 4, 8) == -0x22);
  CHECK(bitfield_insert(x, 5u, 8, 4) == 0x89abc5ef);
  CHECK(dot(s, s) == 16398);
  CHECK(dot(u, u) == 40014);
  CHECK(dot(s, u) == -25594);
  CHECK(dot(u, s) == -25594);
  CHECK(dot_acc_sat(s, u, INT_MIN + 5) == INT_MIN);
  CHECK(dot_acc_sat(u, u, UINT_MAX - 5) == UINT_MAX);
  CHECK(dot_4x8packed_su_int(as_uint(s), as_uint(u)) == -25594);
  *out = failed;
}

kernel void lanes(global uint *out) {
  uint failed = 0, count = 0, id = get_sub_group_local_id();
  CHECK(sub_group_elect() == (id == 0));
  CHECK(!sub_group_non_uniform_all_equal(id));
  CHECK(sub_group_non_uniform_any(id == 3));
  CHECK(sub_group_ballot(id & 1).x == 0xaa);
  CHECK(sub_group_ballot_exclusive_scan(sub_group_ballot(1)) == id);
  CHECK(sub_group_broadcast_first(id + 7) == 7);
  CHECK(get_sub_group_lt_mask().x == (1u << id) - 1);
  CHECK(sub_group_shuffle(id, 7 - id) == 7 - id);
  CHECK(sub_group_shuffle_xor(id, 2) == (id ^ 2));
  uint below = sub_group_shuffle_up(id, 1);
  CHECK(id == 0 || below == id - 1);
  CHECK(sub_group_clustered_reduce_add(id, 2) == (id | 1) + (id & 6));
  CHECK(sub_group_reduce_min((char)(id - 3)) == -3);
  CHECK(sub_group_reduce_max((int)id - 3) == 4);
  CHECK(sub_group_non_uniform_reduce_min((int)id - 3) == -3);
  CHECK(sub_group_non_uniform_reduce_max(id - 3) == UINT_MAX);
  CHECK(sub_group_broadcast((int2)(id, -id), 2).y == -2);
  if (id & 1)
    CHECK(sub_group_non_uniform_reduce_mul(id) == 105);
  out[id] = failed;
}
