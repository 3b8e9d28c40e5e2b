// RUN: python3 -B %root/test/tools/spirv.py %s
// Clang gives these tables types of their own, with the padding and the trailing zeros spelt out.
typedef struct { char tag; short weight; uint first[2]; char flag; uint second[2]; } Entry;
constant Entry entry = {1, 2, {3, 4}, 7, {8, 9}};
constant uint rows[2][64] = {{5, 6, 7, 8}, {1, 2}};
constant char *constant words[3] = {"ab", "cde", "fg"};

kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id];
  constant uint *row = rows[1];
  out[id] = entry.first[a & 1] + 16 * entry.second[a >> 1 & 1];
  out[64 + id] = row[a & 3] + 16 * rows[a >> 2 & 1][a >> 3 & 7];
  out[128 + id] = words[a % 3][a >> 8 & 1];
}
