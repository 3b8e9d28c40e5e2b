// Tree sum of a work-group in LDS.
// HOST: reduce 2x256 floats:2 floats:512 i32:400
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)
#define WG(n) __attribute__((reqd_work_group_size(n, 1, 1)))
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))

kernel WG(256) void reduce(global float *out, global const float *in, uint n) {
  local float part[256];
  uint t = LID, i = GID;
  part[t] = i < n ? in[i] : 0.0f;
  for (uint step = 128; step; step >>= 1) {
    BARRIER();
    if (t < step) part[t] += part[t + step];
  }
  if (t == 0) out[GROUP] = part[0];
}
