// RUN: python3 -B %root/test/tools/spirv.py %s
// Plain C that the optimizer turns into intrinsics.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64], n = b & 31;
  int s = a, t = b;
  uint rotated = a << n | a >> (-n & 31), funnel = a << 7 | b >> 25, right = a >> n | a << (-n & 31);
  uint swapped = a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
  uint floor = a > b ? a - b : 0, ceiling = a + b < a ? ~0u : a + b;
  int clamped = (short)a + (short)b;
  clamped = clamped > 32767 ? 32767 : clamped < -32768 ? -32768 : clamped;
  out[id] = rotated + funnel * 3 + swapped * 5 + floor * 7 + ceiling * 11 + clamped + right * 13;
  out[id + 64] = (a < b ? a : b) + (s > t ? s : t) + (s < 0 ? -s : s) + ((s > t) - (s < t)) + ((a > b) - (a < b)) * 4;
  out[id + 128] = ((a & (a - 1)) == 0) + (uint)((ulong)a * b >> 32) + ((ulong)a * b > 0xffffffffu);
}
