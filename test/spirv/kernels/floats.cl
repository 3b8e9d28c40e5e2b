// RUN: python3 -B %root/test/tools/spirv.py %s
// Arithmetic, comparisons and conversions; floats and integers of one width are different types.
#pragma OPENCL FP_CONTRACT OFF
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  float x = in[id] >> 8, y = (int)in[id + 64] >> 12;
  double z = (double)x / (y * y + 1.0f);
  out[id] = as_uint(x > y ? x * 0.5f - y : -y);
  out[id + 64] = (int)(z * 1000.0) + as_uint(as_float(in[id] >> 9 | 0x3f800000u) + 1.0f);
}
