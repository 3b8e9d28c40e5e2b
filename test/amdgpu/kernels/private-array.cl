// Private arrays indexed by data: one fits in registers, one needs scratch.
// HOST: small_tally 1x32 zeros:32 words:96 i32:11
// HOST: median 1x32 zeros:32 words:224 i32:7
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)

kernel void small_tally(global int *out, global const uchar *in, int n) {
  int count[8] = {0};
  for (int k = 0; k < n; k++) count[in[GID * n + k] & 7]++;
  out[GID] = count[n & 7];
}

kernel void median(global int *out, global const int *in, int n) {
  int sorted[200];
  for (int k = 0; k < n; k++) {
    int v = in[GID * n + k], j = k;
    for (; j > 0 && sorted[j - 1] > v; j--) sorted[j] = sorted[j - 1];
    sorted[j] = v;
  }
  out[GID] = sorted[n / 2];
}
