// RUN: python3 -B %root/test/tools/spirv.py %s --no-run
// A copy counts in the elements that the source names, whatever its pointers were cast from.
// CHECK: OpGroupAsyncCopy
// CHECK: [[FROM:%[0-9]+]] = OpBitcast %_ptr_Workgroup_uint
// CHECK: OpGroupAsyncCopy {{[^ ]+}} %uint_2 {{[^ ]+}} [[FROM]] %ulong_8 %ulong_2
// CHECK: OpGroupWaitEvents %uint_2 %uint_2
kernel void run(global uint *out, global const float4 *in) {
  local float4 tile[64];
  event_t events[2];
  events[0] = async_work_group_copy(tile, in, 64, 0);
  events[1] = async_work_group_strided_copy(out, (local uint *)tile, 8, 2, 0);
  wait_group_events(2, events);
  prefetch(in, 4);
}
