// RUN: python3 -B %root/test/tools/spirv.py %s
// A struct that points to its own kind.
typedef struct Node { struct Node *next; uint value; } Node;
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  Node nodes[4];
  for (int i = 0; i < 4; i++) nodes[i] = (Node){i < 3 ? &nodes[i + 1] : 0, in[id + i]};
  for (Node *at = &nodes[id & 3]; at; at = at->next) out[id] = out[id] * 3 + at->value;
}
