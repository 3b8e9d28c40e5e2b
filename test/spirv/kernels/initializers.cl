// RUN: python3 -B %root/test/tools/spirv.py %s
// Private arrays and structs with initial values, and constant tables of every shape.
typedef struct { char tag; float weight; short pair[2]; } Item;
constant Item items[3] = {{1, 0.5f, {2, 3}}, {4, 1.5f, {5, -6}}, {0}};
constant float matrix[2][3] = {{1, 2, 3}, {-4, 0, 6.5f}};
constant char text[] = "weir \"\n\\ table";
constant uint4 rows[2] = {(uint4)(1, 2, 3, 4), (uint4)(7)};
constant long sparse[40] = {1, -2};
constant int single = 41;
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], zeros[10] = {0}, steps[5] = {3, 1, 4, 1, 5};
  Item mine = {9, 2.0f, {7, 8}};
  zeros[a % 10] = a;
  steps[a % 5] += 2;
  mine.pair[a & 1] = items[a % 3].pair[a >> 4 & 1];
  out[id] = zeros[id % 10] + steps[id % 5] + mine.pair[id & 1] + mine.tag + single;
  out[id + 64] = items[id % 3].weight * 8 + matrix[a & 1][id % 3] + 10 + text[a % sizeof text] + sparse[a & 3];
  out[id + 128] = rows[a & 1].z + matrix[1][2] + items[1].pair[1];
}
