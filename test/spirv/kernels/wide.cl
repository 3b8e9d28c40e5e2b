// RUN: python3 -B %root/test/tools/spirv.py %s
// 64-bit integers and doubles.
#pragma OPENCL FP_CONTRACT OFF
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  ulong a = ((global const ulong *)in)[id];
  long b = (long)a >> 7;
  double x = a, y = b;
  ulong2 pair = (ulong2)(a, b) * (ulong2)(0xfedcba9876543211UL, 3) >> (ulong2)(3, 40);
  ((global ulong *)out)[id] = pair.x ^ pair.y ^ (ulong)(x / 3.0) ^ (long)(y * 0.1) ^ as_ulong(x - y);
  ((global double *)out)[64 + id] = (float)y + (x < y ? 1e300 : -1e-300);
}
