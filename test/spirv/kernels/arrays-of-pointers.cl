// RUN: python3 -B %root/test/tools/spirv.py %s
// LLVM says that each of these variables is smaller than it is.
typedef union { global const uint *pointer; uint words[4]; } Either;
typedef struct Node { struct Node *left, *right; uint key; } Node;

kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint a = in[id], b = in[id + 64], x = a, y = b, z = 3;
  uint *table[2][2] = {{&x, &y}, {&z, &x}};
  *table[a & 1][b & 1] += 7;
  out[id] = x + 2 * y + 3 * z;

  Either either;
  either.pointer = in;
  either.words[2] = a;
  either.words[3] = b;
  out[64 + id] = either.pointer[1] + either.words[2 + (a & 1)];

  Node nodes[8], *stack[8];
  for (int i = 0; i < 8; i++) {
    nodes[i].key = in[id + i];
    nodes[i].left = 2 * i + 1 < 8 ? nodes + 2 * i + 1 : 0;
    nodes[i].right = 2 * i + 2 < 8 ? nodes + 2 * i + 2 : 0;
  }
  int depth = 0;
  stack[depth++] = nodes;
  while (depth) {
    Node *node = stack[--depth];
    out[128 + id] = out[128 + id] * 5 + node->key;
    if (node->left) stack[depth++] = node->left;
    if (node->right) stack[depth++] = node->right;
  }
}
