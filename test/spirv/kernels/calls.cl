// RUN: python3 -B %root/test/tools/spirv.py %s
// Calls with values and pointers as parameters.
uint gcd(uint a, uint b);
void put(global uint *to, float scale, uint v);
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  put(out + id, 2.5f, gcd(in[id] & 0xfff0, in[id + 1] & 0xfff8));
}
__attribute__((noinline)) uint gcd(uint a, uint b) {
  while (b) { uint r = a % b; a = b; b = r; }
  return a;
}
__attribute__((noinline)) void put(global uint *to, float scale, uint v) { *to = v * scale; }
