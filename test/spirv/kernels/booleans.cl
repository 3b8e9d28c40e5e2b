// RUN: python3 -B %root/test/tools/spirv.py %s
// Booleans are a type of their own: logic, selects, phis and conversions from and to integers.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64];
  bool odd = a & 1, less = a < b, seen = false;
  for (uint i = 0; i < (b & 7); i++) seen = seen != (in[i] > a && odd);
  out[id] = (odd || less) + 2 * (odd != less) + 4 * seen - 8 * (less && !seen);
  out[id + 64] = seen ? a : odd ? b : 7;
}
