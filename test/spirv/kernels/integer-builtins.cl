// RUN: python3 -B %root/test/tools/spirv.py %s
// Integer built-ins and conversions that saturate or round.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64];
  int s = a;
  out[id] = rotate(a, b) + popcount(a) + mul_hi(a, b) + abs(s) + add_sat(a, b) + mul24(a & 255, b & 255);
  out[id + 64] = clamp(s, -1000, 1000) + hadd(a, b) + bitselect(a, b, 0xf0f0u) + upsample((ushort)a, (ushort)b);
  out[id + 128] = convert_uchar_sat(s >> 22) + convert_int_rte(s / 65536.0f) + convert_int_sat(s * 4.0f);
  out[id + 192] = min((uint2)(a, b), 1u << 30).y + select((int2)(1, 2), (int2)(3, 4), (int2)(s, b)).x;
}
