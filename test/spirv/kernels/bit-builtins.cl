// RUN: python3 -B %root/test/tools/spirv.py %s
// Clang's own built-ins, which arrive as generic instructions.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64] >> (a & 31), sum, product;
  int difference;
  out[id] = __builtin_popcount(a) + __builtin_clz(a | 1) * 64 + __builtin_ctz(a | 256) * 4096;
  out[id + 64] = __builtin_bitreverse32(a) ^ __builtin_bswap16(b) ^ __builtin_bswap64(a) >> 40;
  out[id + 128] = __builtin_add_overflow(a, b, &sum) + 2 * __builtin_mul_overflow(a >> 8, b, &product) + sum + product;
  if (__builtin_expect(a > b, 1)) out[id + 192] = 1;
}
