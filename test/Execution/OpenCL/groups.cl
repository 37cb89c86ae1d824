// Each kernel stores how far its result is from what a plain loop gives.

int value(uint id) { return id * 37 % 101 - 50; }

kernel void collectives(global int *errors) {
  uint id = get_local_linear_id(), size = get_local_size(0) * get_local_size(1);
  int before = 0, sum = 0, least = INT_MAX, most = INT_MIN;
  for (uint i = 0; i < size; ++i) {
    sum += value(i);
    before += i < id ? value(i) : 0;
    least = min(least, value(i));
    most = i <= id ? max(most, value(i)) : most;
  }
  int x = value(id);
  int wrong = work_group_reduce_add(x) != sum;
  wrong |= (work_group_reduce_min(x) != least) << 1;
  wrong |= (work_group_scan_exclusive_add(x) != before) << 2;
  wrong |= (work_group_scan_inclusive_max(x) != most) << 3;
  wrong |= (work_group_reduce_add((float)x) != sum) << 4;
  wrong |= (work_group_reduce_add((long)x << 33) != (long)sum << 33) << 5;
  wrong |= (work_group_broadcast(x, 3, 1) != value(get_local_size(0) + 3)) << 6;
  wrong |= (!work_group_any(id == size - 1) || work_group_all(id != 7)) << 7;
  atomic_or(errors, wrong);
  atomic_add(errors + 1, 1);
}

kernel void copies(global const short *in, global short *out, local short *spare) {
  local short own[5];
  event_t event = async_work_group_strided_copy(own, in, 5, 2, 0);
  event = async_work_group_copy(spare, in, 5, event);
  wait_group_events(1, &event);
  for (uint i = get_local_id(0); i < 5; i += get_local_size(0))
    own[i] += spare[4 - i] * 100;
  barrier(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_copy(out, own, 5, 0);
  wait_group_events(1, &event);
}

kernel void work_items(global uint *out, uint axis) {
  if (get_global_id(0) != 15 || get_global_id(1) != 22)
    return;
  out[0] = get_work_dim();
  out[1] = get_global_size(axis);
  out[2] = get_global_offset(axis);
  out[3] = get_local_size(axis);
  out[4] = get_num_groups(axis);
  out[5] = get_group_id(0);
  out[6] = get_local_id(0);
  out[7] = get_global_linear_id();
  out[8] = get_global_size(2);
}
