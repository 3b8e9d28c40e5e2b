// RUN: python3 -B %root/test/tools/spirv.py %s
// Structs that are copied, passed, returned, nested and overlaid.
typedef struct { float x, y; } Point;
typedef struct { Point corner[2]; uchar flags; ulong serial; } Box;
typedef union { uint word; uchar bytes[4]; float real; } Cell;
typedef struct __attribute__((packed)) { uchar kind; uint value; } Packed;
Point middle(Box box);
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  Box box = {{{in[id] & 255, 2}, {4, in[id] >> 24}}, 3, id}, copy = box;
  copy.corner[id & 1].x += 8;
  Point point = middle(copy);
  Cell cell = {in[id]};
  cell.bytes[id & 3] = 0;
  ((global Point *)out)[id] = point;
  out[128 + id] = cell.word + ((global const Packed *)in)[id].value;
}
__attribute__((noinline)) Point middle(Box box) {
  box.corner[0].x += box.corner[1].x + box.flags;
  return (Point){box.corner[0].x / 2, box.corner[1].y + box.serial};
}
