// RUN: python3 -B %root/test/tools/spirv.py %s
// Conversions between integers of every pair of signs, which LLVM's own instructions get wrong.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id];
  int s = a;
  out[id] = convert_int((char)a) + 3 * convert_uint((uchar)a) + (convert_ulong(s) >> 40) + convert_uint_rtz(s);
  out[id + 64] = convert_char_sat(s >> 23) + 1000 * convert_ushort_sat(a >> 15);
  out[id + 128] = convert_int_sat(a) + (convert_long_sat(s) >> 36);
}
