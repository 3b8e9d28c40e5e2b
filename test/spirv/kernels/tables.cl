// RUN: python3 -B %root/test/tools/spirv.py %s
// A constant table, a private array and a switch.
constant uint primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint counts[8];
  for (uint i = 0; i < 8; i++) counts[i] = in[i] & 3;
  for (uint i = 0; i < 16; i++) counts[in[id + i] & 7] += primes[in[i] >> 29];
  switch (in[id] & 7) {
  case 0: out[id] = counts[0]; break;
  case 1: out[id + 64] = counts[id & 7]; break;
  case 5: out[id + 128] = counts[5] * 3; break;
  default: out[id + 192] = counts[7] ^ counts[2];
  }
}
