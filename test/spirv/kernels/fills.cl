// RUN: python3 -B %root/test/tools/spirv.py %s
// Fills and moves whose byte or size is not constant, for which LLVM writes functions.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64];
  uchar bytes[64];
  __builtin_memset(bytes, a, 64);
  for (uint i = 0; i < (b & 31); i++) bytes[i + 3] = b >> 8;
  __builtin_memmove(bytes + (a & 15), bytes + (b >> 16 & 15), a >> 8 & 31);
  for (int i = 0; i < 64; i++) out[id] = out[id] * 31 + bytes[i];
}
