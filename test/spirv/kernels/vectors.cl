// RUN: python3 -B %root/test/tools/spirv.py %s
// Vector arithmetic, swizzles and element access.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint4 a = ((global const uint4 *)in)[id], b = a.wzyx * a + (uint4)(1, 2, 3, 4);
  b.y ^= a[id & 3];
  ((global uint4 *)out)[id] = a < b ? a - b.yxzw : a ^ b;
}
