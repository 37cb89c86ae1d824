typedef struct {
  char tag;
  int words[80];
} Long;

// The block is too long to be pushed whole.
kernel void long_arguments(char first, Long s, global int *out, short last) {
  uint i = get_global_id(0);
  out[i] = s.words[i * 79] + s.tag + first + last;
}

constant int odd[] = {1, 3, 5}, even[] = {2, 4, 6};
constant int *constant tables[] = {odd, even + 1};

kernel void constants(global int *out) {
  uint i = get_global_id(0);
  out[i] = tables[i & 1][i >> 1];
}

// Only the run tells which space each pointer is in.
kernel void mixed_spaces(global int *out, int turn) {
  local int shared[3];
  uint i = get_global_id(0);
  int own[2] = {10, 20};
  shared[i] = 30;
  out[i] = 40;
  int *all[] = {&own[turn], &shared[i], &out[i]};
  int *p = all[(i + turn) % 3];
  *p += 1;
  out[i + 3] = own[1] + shared[i] * 100 + out[i] * 10000;
  out[i + 6] = !!to_private(p) + 2 * !!to_local(p) + 4 * !!to_global(p);
}

// A pointer may leave its buffer, by more than 4 GiB, and come back.
kernel void far_and_back(global int *data, long away, long back) {
  global int *p = data + away;
  for (int i = 0; i < data[0]; ++i, --p)
    p[back] = i;
}

kernel void either_buffer(global int *a, global int *b) {
  uint i = get_global_id(0);
  global int *p = i & 1 ? a : b;
  *(global int *)((ulong)p + 4 * (i >> 1)) = i;
}

kernel void c11_atomics(global atomic_int *counters) {
  local atomic_uint own;
  int id = get_local_id(0);
  if (id == 0)
    atomic_init(&own, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_or(&own, 1 << id);
  mem_fence(get_fence((int *)counters));
  atomic_fetch_min_explicit(counters, -id, memory_order_relaxed);
  for (int seen = 0; !atomic_compare_exchange_strong(counters + 1, &seen, seen + id);)
    ;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0)
    atomic_store(counters + 2, atomic_load(&own));
}
