// RUN: python3 -B %root/test/tools/spirv.py %s --no-run
// CHECK: Version: 1.1
// CHECK-DAG: OpCapability SubgroupDispatch
// CHECK-DAG: OpExecutionMode {{.*}} SubgroupSize 16
// CHECK-DAG: OpExecutionMode {{.*}} LocalSize 4 2 1
// CHECK-DAG: OpExecutionMode {{.*}} VecTypeHint 262149
// CHECK-DAG: OpExecutionMode {{.*}} VecTypeHint 1{{$}}
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__attribute__((intel_reqd_sub_group_size(16), vec_type_hint(float4), reqd_work_group_size(4, 2, 1)))
kernel void run(global int *out) { *out = 1; }

__attribute__((vec_type_hint(ushort))) kernel void other(global int *out) { *out = 2; }
