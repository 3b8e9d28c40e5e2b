// RUN: python3 -B %root/test/tools/spirv.py %s
// A loop whose length and path depend on the data.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint sum = 0;
  for (uint i = 0; i < 20 + id; i++) {
    uint v = in[i];
    if (v & 1) sum += v * 3 + 1;
    else { sum ^= v >> 1; out[64 + id] = i; }
  }
  out[id] = sum;
}
