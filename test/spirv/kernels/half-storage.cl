// RUN: python3 -B %root/test/tools/spirv.py %s
// Halves that are only loaded and stored, and vectors at any alignment.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  vstore_half((float)(in[id] & 1023), id, (global half *)out);
  out[64 + id] = vload_half(id, (global const half *)out) * 2;
  uint3 three = vload3(id, in);
  vstore2(three.xy + three.z, id, out + 128);
}
