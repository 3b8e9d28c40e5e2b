// Hints for the paths that every instruction takes.
#ifndef WEIR_SUPPORT_INLINE_H
#define WEIR_SUPPORT_INLINE_H

#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define OUT_OF_LINE __attribute__((noinline)) static
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// For what runs once for a subtarget, rarely, or only after a failure. It is compiled for size.
#define COLD __attribute__((cold))

#endif
