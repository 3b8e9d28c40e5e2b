// RUN: python3 -B %root/test/tools/spirv.py %s
// OpenCL built-in functions, which are extended instructions in SPIR-V.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64];
  out[id] = min(a, b) + max((int)a, (int)b) + clz(a >> (b & 31));
  out[id + 64] = as_uint(sqrt(fabs((float)(int)a)));
}
