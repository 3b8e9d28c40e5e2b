// RUN: python3 -B %root/test/tools/spirv.py %s
// Signed and unsigned extremes, 64-bit atomics, and an exchange of floats.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  atomic_max(out, in[id]);
  atomic_min((global int *)out + 1, (int)in[id]);
  atom_add((global ulong *)out + 1, (ulong)in[id] << 8);
  out[64 + id] = atomic_xchg((global float *)out + 128 + id, (float)in[id]);
}
