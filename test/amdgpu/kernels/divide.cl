// Division and remainder by variables and by constants.
// HOST: divide32 1x32 zeros:128 words:32 i32:-4321
// HOST: divide64 1x32 zeros:128 words:64 i64:-1234567891011
// HOST: divide_real 1x32 doubles:32 floats:32 f64:0.25
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)

kernel void divide32(global int4 *out, global const int *in, int d) {
  int v = in[GID];
  out[GID] = (int4)(v / d, v % d, (uint)v / (uint)d, v / 7 + (uint)v % 10);
}

kernel void divide64(global long2 *out, global const long *in, long d) {
  long v = in[GID];
  out[GID] = (long2)(v / d, (ulong)v % (ulong)d);
}

kernel void divide_real(global double *wide, global float *narrow, double d) {
  wide[GID] = __builtin_sqrt(wide[GID]) / d;
  narrow[GID] /= (float)d;
}
