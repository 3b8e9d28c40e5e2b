// RUN: python3 -B %root/test/tools/spirv.py %s
// Loops that the optimizer replaces by formulas of odd widths, or by fills and copies.
kernel void run(global uint *out, global const uint *restrict in) {
  size_t id = get_global_id(0);
  uint n = in[id] & 1023, sum = 0, squares = 0, window[12];
  for (uint i = 0; i < n; i++) sum += i;
  for (uint i = 0; i < n; i++) squares += i * i;
  for (int i = 0; i < 12; i++) window[i] = 0;
  for (uint i = 0; i < (n & 7); i++) window[i] = in[i];
  out[id] = sum ^ squares ^ window[n % 12];
  uint k = 0;
  do {
    if (in[k] % 5 == id % 5) continue;
    if (in[k] % 7 == id % 7) break;
    out[64 + id] += k;
  } while (++k < 40);
}
