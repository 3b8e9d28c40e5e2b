// y = a*x + y, one element or four per work-item.
// HOST: saxpy 2x32 floats:64 floats:64 f32:2.3 i32:59
// HOST: saxpy4 1x32 floats:320 floats:320 f32:1.7 i32:77 i32:32
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)

kernel void saxpy(global float *y, global const float *x, float a, uint n) {
  uint i = GID;
  if (i < n) y[i] = a * x[i] + y[i];
}

kernel void saxpy4(global float4 *y, global const float4 *x, float a, uint n, uint stride) {
  for (uint i = GID; i < n; i += stride) y[i] += a * x[i];
}
