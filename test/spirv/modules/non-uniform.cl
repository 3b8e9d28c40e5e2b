// RUN: python3 -B %root/test/tools/spirv.py %s --no-run -cl-std=CL2.0
// Only these raise the module's version.
// CHECK: Version: 1.3
// CHECK-DAG: OpCapability GroupNonUniformBallot
// CHECK-DAG: OpCapability GroupNonUniformShuffleRelative
// CHECK-DAG: OpCapability GroupNonUniformClustered
// CHECK-DAG: OpCapability GroupNonUniformArithmetic
// CHECK: OpGroupNonUniformBroadcast %uint %uint_3 {{%[0-9]+}} %uint_5
// CHECK: OpGroupNonUniformShuffle %uint
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void run(global uint *a, global float *f) {
  a[0] = sub_group_non_uniform_broadcast(a[1], 5);
  a[2] = sub_group_non_uniform_broadcast(a[3], a[4]);
  a[5] = sub_group_ballot_bit_count(sub_group_ballot(a[6] & 1) & get_sub_group_lt_mask()) + sub_group_elect();
  a[7] = sub_group_clustered_reduce_add(a[8], 4) + sub_group_non_uniform_all_equal(a[9]);
  f[0] = sub_group_non_uniform_scan_exclusive_mul(sub_group_shuffle_up(f[1], 1));
}
