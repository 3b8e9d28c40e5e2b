// RUN: python3 -B %root/test/tools/spirv.py %s -cl-std=CL2.0
// The generic address space, and variables at program scope.
global uint seeds[4] = {11, 22, 33, 44};
global uint scratch[64];
global uint *global cursor = &seeds[2];
void bump(uint *place, uint by);
kernel void run(global uint *out, global const uint *in) {
  local uint shared[64];
  size_t id = get_global_id(0);
  uint mine = seeds[id & 3];
  shared[id] = *cursor;
  bump(&mine, in[id]);
  bump(shared + id, 2);
  bump(scratch + id, 3);
  bump(id & 1 ? (uint *)&mine : (uint *)(out + 64 + id), 4);
  out[id] = mine + shared[id] + scratch[id];
}
__attribute__((noinline)) void bump(uint *place, uint by) { if (place) *place += by; }
