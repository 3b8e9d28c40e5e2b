// Byte histogram: LDS atomics, then global atomics.
// HOST: histogram 1x256 zeros:256 words:200 i32:777 i32:256
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)
#define WG(n) __attribute__((reqd_work_group_size(n, 1, 1)))
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))

kernel WG(256) void histogram(global uint *bins, global const uchar *data, uint n, uint stride) {
  local uint mine[256];
  mine[LID] = 0;
  BARRIER();
  for (uint i = GID; i < n; i += stride) __atomic_fetch_add(&mine[data[i]], 1, __ATOMIC_RELAXED);
  BARRIER();
  if (mine[LID]) __atomic_fetch_add(&bins[LID], mine[LID], __ATOMIC_RELAXED);
}
