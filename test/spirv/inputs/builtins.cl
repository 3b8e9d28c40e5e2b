// The OpenCL built-ins that the kernels here call, before or after their way through SPIR-V, for the host.
#include <opencl-c-base.h>
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define B __attribute__((overloadable))

// ---- Work-items

size_t host_item(void);
void host_barrier(void);

B size_t get_global_id(uint axis) { return axis ? 0 : host_item(); }
B size_t get_local_id(uint axis) { return get_global_id(axis); }
B size_t get_local_size(uint axis) { return axis ? 1 : 64; }
B size_t get_global_size(uint axis) { return get_local_size(axis); }
B size_t get_num_groups(uint axis) { return 1; }
B size_t get_group_id(uint axis) { return 0; }
B size_t get_global_offset(uint axis) { return 0; }
B uint get_work_dim(void) { return 1; }
B void barrier(uint flags) { host_barrier(); }
B void work_group_barrier(uint flags) { host_barrier(); }
B void work_group_barrier(uint flags, memory_scope scope) { host_barrier(); }
B void mem_fence(uint flags) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
B void atomic_work_item_fence(uint flags, memory_order order, memory_scope scope) { mem_fence(flags); }

// ---- Atomics

#define FETCH(name, space, T) \
  B T atomic_##name(volatile space T *p, T v) { return __atomic_fetch_##name(p, v, __ATOMIC_SEQ_CST); } \
  B T atom_##name(volatile space T *p, T v) { return atomic_##name(p, v); }
#define ATOMICS(space, T) \
  FETCH(add, space, T) FETCH(sub, space, T) FETCH(and, space, T) FETCH(or, space, T) FETCH(xor, space, T) \
  FETCH(min, space, T) FETCH(max, space, T) \
  B T atomic_inc(volatile space T *p) { return atomic_add(p, (T)1); } \
  B T atomic_dec(volatile space T *p) { return atomic_sub(p, (T)1); } \
  B T atomic_xchg(volatile space T *p, T v) { return __atomic_exchange_n(p, v, __ATOMIC_SEQ_CST); } \
  B T atomic_cmpxchg(volatile space T *p, T old, T v) { return __sync_val_compare_and_swap(p, old, v); }
ATOMICS(global, int) ATOMICS(global, uint) ATOMICS(local, int) ATOMICS(local, uint)
ATOMICS(global, long) ATOMICS(global, ulong)
B float atomic_xchg(volatile global float *p, float v) { return as_float(atomic_xchg((global int *)p, as_int(v))); }

#define ORDERS memory_order order, memory_scope scope
#define BOTH_FORMS(R, name, body, ...) \
  B R name(__VA_ARGS__) { body; } \
  B R name##_explicit(__VA_ARGS__, ORDERS) { body; }
#define C11(T) \
  BOTH_FORMS(T, atomic_fetch_add, return __sync_fetch_and_add((T *)p, v), volatile atomic_##T *p, T v) \
  BOTH_FORMS(T, atomic_fetch_xor, return __sync_fetch_and_xor((T *)p, v), volatile atomic_##T *p, T v) \
  BOTH_FORMS(T, atomic_exchange, return __sync_swap((T *)p, v), volatile atomic_##T *p, T v) \
  BOTH_FORMS(T, atomic_load, return *(T *)p, volatile atomic_##T *p) \
  BOTH_FORMS(void, atomic_store, *(T *)p = v, volatile atomic_##T *p, T v) \
  B bool atomic_compare_exchange_strong(volatile atomic_##T *p, T *old, T v) { \
    return __atomic_compare_exchange_n((T *)p, old, v, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  } \
  B bool atomic_compare_exchange_strong_explicit(volatile atomic_##T *p, T *old, T v, memory_order first, ORDERS) { \
    return atomic_compare_exchange_strong(p, old, v); \
  }
C11(int) C11(uint)

// ---- Integers

#define INTEGER(T, Wide, bits) \
  B T min(T a, T b) { return a < b ? a : b; } \
  B T max(T a, T b) { return a > b ? a : b; } \
  B T clamp(T a, T low, T high) { return min(max(a, low), high); } \
  B T clz(T a) { return a ? __builtin_clzl((ulong)a << (64 - bits)) : bits; } \
  B T ctz(T a) { return a ? __builtin_ctzl(a) : bits; } \
  B T popcount(T a) { return __builtin_popcountl((ulong)a << (64 - bits)); } \
  B T mul_hi(T a, T b) { return (Wide)a * b >> bits; } \
  B T hadd(T a, T b) { return (Wide)a + b >> 1; } \
  B T mul24(T a, T b) { return a * b; } \
  B T add_sat(T a, T b) { return __builtin_elementwise_add_sat(a, b); } \
  B T bitselect(T a, T b, T mask) { return a & ~mask | b & mask; }
INTEGER(int, long, 32) INTEGER(uint, ulong, 32)
INTEGER(long, _BitInt(128), 64) INTEGER(ulong, unsigned _BitInt(128), 64)
B uint abs(int a) { return a < 0 ? -a : a; }
B uint rotate(uint a, uint by) { return __builtin_rotateleft32(a, by); }
B int rotate(int a, int by) { return __builtin_rotateleft32(a, by); }
B uint upsample(ushort high, ushort low) { return high << 16 | low; }
B uint2 min(uint2 a, uint2 b) { return a < b ? a : b; }
B uint2 min(uint2 a, uint b) { return min(a, (uint2)b); }
B int2 select(int2 a, int2 b, int2 mask) { return mask ? b : a; }
B int any(int4 a) { return (a.x | a.y | a.z | a.w) < 0; }
B int all(int4 a) { return (a.x & a.y & a.z & a.w) < 0; }
B int any(char4 a) { return (a.x | a.y | a.z | a.w) < 0; }
B int all(char4 a) { return (a.x & a.y & a.z & a.w) < 0; }

// ---- Floats

#define UNARY(T, name) B T name(T a) { return __builtin_elementwise_##name(a); }
#define REAL(T) \
  UNARY(T, sqrt) UNARY(T, floor) UNARY(T, ceil) UNARY(T, trunc) \
  B T fabs(T a) { return __builtin_elementwise_abs(a); } \
  B T fmin(T a, T b) { return __builtin_elementwise_minnum(a, b); } \
  B T fmax(T a, T b) { return __builtin_elementwise_maxnum(a, b); } \
  B T copysign(T a, T b) { return __builtin_elementwise_copysign(a, b); } \
  B T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); } \
  B T mad(T a, T b, T c) { return a * b + c; } \
  B T clamp(T a, T low, T high) { return fmin(fmax(a, low), high); } \
  B T mix(T a, T b, T part) { return a + (b - a) * part; }
REAL(float) REAL(double) REAL(float4)
B float4 fmax(float4 a, float b) { return fmax(a, (float4)b); }
B float4 clamp(float4 a, float low, float high) { return clamp(a, (float4)low, (float4)high); }
B float4 mix(float4 a, float4 b, float part) { return mix(a, b, (float4)part); }
B float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
B float fract(float a, private float *whole) { return a - (*whole = floor(a)); }
B float ldexp(float a, int power) { return a * as_float(127 + power << 23); }
B float select(float a, float b, int c) { return c ? b : a; }
B int isnan(float a) { return a != a; }
B int isinf(float a) { return fabs(a) == INFINITY; }
B int signbit(float a) { return as_int(a) < 0; }
B int isless(float a, float b) { return a < b; }

// ---- Conversions, loads and stores

B ushort8 convert_ushort8(uchar8 a) { return __builtin_convertvector(a, ushort8); }
B float3 convert_float3(ushort3 a) { return __builtin_convertvector(a, float3); }
B float4 convert_float4(uchar4 a) { return __builtin_convertvector(a, float4); }
B short8 convert_short8(uchar8 a) { return __builtin_convertvector(a, short8); }
B int convert_int(char a) { return a; }
B uint convert_uint(uchar a) { return a; }
B ulong convert_ulong(int a) { return a; }
B uint convert_uint_rtz(int a) { return a; }
B char convert_char_sat(int a) { return clamp(a, -128, 127); }
B ushort convert_ushort_sat(uint a) { return min(a, 65535u); }
B int convert_int_sat(uint a) { return min(a, (uint)INT_MAX); }
B long convert_long_sat(int a) { return a; }
B uchar convert_uchar_sat(int a) { return clamp(a, 0, 255); }
B int convert_int_rte(float a) { return __builtin_rintf(a); }
B int convert_int_sat(float a) { return a >= 0x1p31f ? INT_MAX : a < -0x1p31f ? INT_MIN : (int)a; }

B float vload_half(size_t at, const global half *p) { return p[at]; }
B void vstore_half(float a, size_t at, global half *p) { p[at] = a; }
#define VECTOR_ACCESS(T) \
  B T##3 vload3(size_t at, const global T *p) { return (T##3)(p[3 * at], p[3 * at + 1], p[3 * at + 2]); } \
  B void vstore2(T##2 a, size_t at, global T *p) { p[2 * at] = a.x; p[2 * at + 1] = a.y; }
VECTOR_ACCESS(int) VECTOR_ACCESS(uint)
