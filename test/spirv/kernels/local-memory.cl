// RUN: python3 -B %root/test/tools/spirv.py %s
// A tree reduction and a transposed tile in local memory, between barriers.
kernel void run(global uint *out, global const uint *in) {
  local uint sums[64];
  local float tile[8][9];
  local int flag;
  size_t id = get_local_id(0);
  sums[id] = in[id];
  tile[id / 8][id % 8] = in[id] >> 12;
  if (id == 0) flag = get_num_groups(0) + get_group_id(0) + get_work_dim();
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = get_local_size(0) / 2; step; step >>= 1) {
    if (id < step) sums[id] += sums[id + step];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  out[id] = sums[0] + flag + get_global_size(0) + get_global_offset(0);
  out[id + 64] = tile[id % 8][id / 8] * 2;
}
