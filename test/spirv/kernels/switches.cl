// RUN: python3 -B %root/test/tools/spirv.py %s
// Switches on narrow and wide values, with shared and missing cases, and one that becomes a table.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], r = 0;
  switch ((char)a >> 5) {
  case -4: case -1: r = 5;
  case 2: r += a; break;
  case 3: return;
  }
  switch ((ulong)(a & 3) << 33) {
  case 0: r ^= 9; break;
  case 1UL << 33: out[64 + id] = r; break;
  case 3UL << 33: r *= in[id + 1]; break;
  }
  switch (a >> 8 & 3) {
  case 0: r += in[1]; break;
  case 1: r *= 7; break;
  case 2: r -= in[2]; break;
  case 3: out[128 + id] = 1; break;
  }
  switch (a >> 12 & 7) {
  case 0: r += 17; break;
  case 1: r += 4; break;
  case 2: r += 99; break;
  case 3: r += 23; break;
  case 6: r += 8; break;
  }
  out[id] = r;
}
