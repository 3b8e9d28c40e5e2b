// RUN: python3 -B %root/test/tools/spirv.py %s
// Every comparison of floats, with NaNs among them, and conversions of booleans.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  float x = id & 1 ? NAN : in[id] & 3, y = id & 2 ? INFINITY : in[id + 64] & 3;
  out[id] = (x == y) | (x != y) << 1 | (x < y) << 2 | (x <= y) << 3 | (x > y) << 4 | (x >= y) << 5 | !(x < y) << 6 |
            !(x > y) << 7 | (x < y || x > y) << 8 | (x != x) << 9 | (y == y && x == x) << 10;
  out[id + 64] = as_uint((float)(x < y) - (float)-(x > y)) + __builtin_isinf(y) + 2 * __builtin_isnormal(x);
  out[id + 128] = as_uint(__builtin_fminf(x, y)) ^ as_uint(__builtin_fabsf(-y) + __builtin_floorf(y / 2));
}
