// RUN: python3 -B %root/test/tools/spirv.py %s
// Several cases of a switch lead straight to one phi.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint result = in[id + 64];
  switch ((char)in[id]) {
    case -1:
    case -128: result++;
    case 3 ... 40: result *= 2;
  }
  out[id] = result;
}
