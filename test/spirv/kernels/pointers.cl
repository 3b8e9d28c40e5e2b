// RUN: python3 -B %root/test/tools/spirv.py %s
// Pointers that are compared, subtracted, chosen, stepped, stored and made from integers.
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  global const uint *first = in + id, *last = first + (in[id] & 7), *found = 0;
  uint sum = 0, a = 1, b = 2, *chosen = id & 1 ? &a : &b;
  for (global const uint *at = first; at < last; at++) {
    sum += *at;
    if (*at & 1) found = at;
  }
  *chosen += sum;
  global const uint *table[3] = {first, last, in};
  global const uchar *bytes = (global const uchar *)((size_t)first + 2);
  out[id] = a * 3 + b + (found ? found - in : 99) + (first == last);
  out[id + 64] = *table[in[id + 64] % 3] + *bytes + last[-(long)(last != in)];
}
