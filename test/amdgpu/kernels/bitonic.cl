// One compare-and-exchange step of a bitonic sort.
// HOST: bitonic_step 2x32 floats:64 words:64 i32:4 i32:16
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)

kernel void bitonic_step(global float *key, global uint *value, uint distance, uint run) {
  uint i = GID, j = i ^ distance;
  if (j <= i) return;
  float a = key[i], b = key[j];
  if ((a > b) == ((i & run) == 0)) {
    uint v = value[i];
    key[i] = b, key[j] = a;
    value[i] = value[j], value[j] = v;
  }
}
