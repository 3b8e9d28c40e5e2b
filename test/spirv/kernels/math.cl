// RUN: python3 -B %root/test/tools/spirv.py %s
// Floating-point built-ins, and the products that clang fuses.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  float x = (int)in[id] >> 20, y = (in[id + 64] >> 24) + 1, whole;
  float4 v = (float4)(x, y, 1, 2);
  out[id] = as_uint(fmin(x, y) + fmax(x, 3.0f) + floor(x / 8) + fma(x, y, 2.0f) + mad(x, 2.0f, y) + x * y);
  out[id + 64] = as_uint(dot(v, v.wzyx) + clamp(x, -5.0f, y) + copysign(y, x) + fract(x / 4, &whole) + whole);
  out[id + 128] = isnan(x) + 2 * isinf(x / (y - y)) + 4 * signbit(x) + 8 * isless(x, y) + 16 * any(v < 0.0f) +
                  32 * all(v > 0.0f);
  out[id + 192] = as_uint(fmax(v, 1.5f).x + fabs(v).x + ldexp(y, 3) + select(x, y, (int)id & 1));
}
