// RUN: python3 -B %root/test/tools/spirv.py %s
// Fields of several types behind one pointer.
typedef struct { uint key; ushort low, high; float weight; uint next; } Entry;
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  global const Entry *from = (global const Entry *)in + id;
  global Entry *to = (global Entry *)out + id;
  to->key = from->key + from->low;
  to->high = from->low ^ from->high;
  to->weight = from->high * 0.25f;
  to->next = in[from->next & 255];
}
