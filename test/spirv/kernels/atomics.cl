// RUN: python3 -B %root/test/tools/spirv.py %s
// OpenCL 1.2's atomics, on global and local memory. Every outcome is the same in any order.
kernel void run(global uint *out, global const uint *in) {
  local uint bins[8];
  local int lowest;
  size_t id = get_global_id(0);
  uint a = in[id];
  if (id < 8) bins[id] = 0;
  if (id == 8) lowest = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[a & 7]);
  atomic_add(out, a);
  atomic_sub(out + 1, a);
  atomic_or(out + 2, 1u << (a & 31));
  atomic_xor(out + 3, a);
  atomic_and(out + 2 + 128, a);
  out[64 + id] = atomic_xchg(out + 128 + 64 + id, a) + atomic_cmpxchg(out + 192 + id, a, 7);
  atomic_dec(out + 5);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 8) out[8 + id] = bins[id] + lowest;
}
