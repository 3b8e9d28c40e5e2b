// RUN: python3 -B %root/test/tools/spirv.py %s
// Vectors of every length, their halves, conversions, comparisons and reinterpretations.
#pragma OPENCL FP_CONTRACT OFF
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uchar16 bytes = ((global const uchar16 *)in)[id];
  ushort8 shorts = as_ushort8(bytes) + convert_ushort8(bytes.odd);
  float3 point = convert_float3(shorts.s012) * 0.5f - (float3)(1, 2, id);
  int3 signs = point > 9000.0f;
  float4 padded = (float4)(-point, 1);
  int4 mask = !(as_int4(bytes) & 1) || padded < -100.0f;
  float8 both = (float8)(padded, padded.wzyx);
  both.even += both.hi;
  char2 small = as_char2(shorts.s7) / (char2)(3, -5);
  out[id] = signs.x + 2 * signs.z + 4 * mask.y + 8 * mask.w + as_uint(bytes.s3210) + small.x * small.y;
  out[id + 64] = as_uint(both.s2) ^ as_uint(both[id & 7]);
  shorts[id & 7] = 1;
  ((global uint2 *)out)[64 + id] = as_uint2(shorts.lo ^ ~shorts.hi << 3);
}
