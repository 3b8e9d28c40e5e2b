// Inclusive prefix sum in LDS supplied by the host.
// HOST: scan 2x64 words:128 words:128 local:256 i32:64
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))

kernel void scan(global int *out, global const int *in, local int *buf, uint size) {
  uint t = LID;
  buf[t] = in[GID];
  for (uint d = 1; d < size; d *= 2) {
    BARRIER();
    int left = t >= d ? buf[t - d] : 0;
    BARRIER();
    buf[t] += left;
  }
  out[GID] = buf[t];
}
