// RUN: python3 -B %root/test/tools/spirv.py %s --no-run -cl-std=CL2.0
// CHECK: Version: 1.0
// CHECK: OpCapability Groups
// CHECK: OpGroupIAdd %uint %uint_2 Reduce
// CHECK: OpGroupSMax %uint %uint_3 InclusiveScan
// CHECK: OpGroupFMin %float %uint_2 Reduce
// CHECK: OpControlBarrier %uint_3 %uint_1 %uint_520
// CHECK: OpGenericPtrMemSemantics
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void run(global int *a, global float *f) {
  a[0] = work_group_reduce_add(a[1]) + work_group_broadcast(a[2], 0) + work_group_any(a[3]);
  a[4] = sub_group_scan_inclusive_max(a[4]) + get_sub_group_local_id() + get_local_linear_id();
  f[0] = work_group_reduce_min(f[1]);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  a[5] = get_fence(a);
}
