// RUN: python3 -B %root/test/tools/spirv.py %s
// Kernels with every kind of argument and attribute, and one that calls another.
typedef struct { int count; float scale[2]; } Settings;
kernel void fill(global float4 *out, constant float *weights, local short *scratch, Settings settings, char c, ulong n,
                 float2 pair, volatile global int *flag);
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void run(global uint *out, global const uint *in) {
  volatile uint kept = in[get_global_id(0)];
  out[get_global_id(0)] = kept + get_global_id(kept & 1) + get_local_size(3);
}
__attribute__((work_group_size_hint(8, 8, 1))) __attribute__((vec_type_hint(float4)))
kernel void fill(global float4 *out, constant float *weights, local short *scratch, Settings settings, char c, ulong n,
                 float2 pair, volatile global int *flag) {
  scratch[c] = *flag;
#pragma unroll 2
  for (int i = 0; i < settings.count; i++) out[n + i] = weights[i] * settings.scale[i & 1] + pair.xyxy;
}
