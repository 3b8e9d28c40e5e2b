// RUN: python3 -B %root/test/tools/spirv.py %s
// Every integer width, signed and unsigned.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64];
  ulong wide = ((ulong)a << 32 | b) * 0x9e3779b97f4a7c15UL;
  short narrow = (short)a * (char)b;
  out[id] = wide >> 29 ^ wide / (b | 1) ^ (long)wide % 1000003;
  out[id + 64] = narrow + (int)a / (int)(b >> 20 | 2) + ((int)a >> (b & 31));
  ((global uchar *)out)[512 + id] = a + b;
}
