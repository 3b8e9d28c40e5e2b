// RUN: python3 -B %root/test/tools/spirv.py %s -cl-std=CL2.0
// OpenCL 2.0's atomics, with orders and scopes.
kernel void run(global uint *out, global const uint *in) {
  global atomic_uint *counters = (global atomic_uint *)out;
  size_t id = get_global_id(0);
  atomic_fetch_add_explicit(counters, in[id], memory_order_relaxed, memory_scope_device);
  atomic_fetch_xor(counters + 1, in[id]);
  atomic_store(counters + 64 + id, in[id]);
  uint expected = in[id] & ~1u;
  bool swapped = atomic_compare_exchange_strong(counters + 64 + id, &expected, 5);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[128 + id] = atomic_load(counters + 64 + id) + swapped + expected + atomic_exchange(counters + 192 + id, 3);
}
