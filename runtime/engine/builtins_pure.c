// Built-ins on numbers and types. Each is defined for all arguments, and none touches the rewriter.
#include "runtime/engine/builtins.h"

#define A (arguments[0])
#define B (arguments[1])

static bool can_divide(int64_t dividend, int64_t divisor) {
  return divisor && (divisor != -1 || dividend != INT64_MIN);
}

BUILTIN(multiply) { return A * B; }
BUILTIN(divide) { return can_divide((int64_t)A, (int64_t)B) ? (uint64_t)((int64_t)A / (int64_t)B) : 0; }
BUILTIN(remainder) { return can_divide((int64_t)A, (int64_t)B) ? (uint64_t)((int64_t)A % (int64_t)B) : 0; }
BUILTIN(exclusive_or) { return A ^ B; }
BUILTIN(shift_left) { return B < 64 ? A << B : 0; }
BUILTIN(shift_right) { return (uint64_t)((int64_t)A >> (B < 64 ? B : 63)); }
BUILTIN(shift_right_logical) { return B < 64 ? A >> B : 0; }
BUILTIN(minimum) { return (int64_t)A < (int64_t)B ? A : B; }
BUILTIN(maximum) { return (int64_t)A > (int64_t)B ? A : B; }
BUILTIN(below) { return A < B; }
BUILTIN(align_to) { return B ? (A + B - 1) / B * B : A; }
BUILTIN(low_mask) { return low_mask(A); }
BUILTIN(sign_extend) { return (uint64_t)sign_extend(A, B); }
BUILTIN(zero_extend) { return A & low_mask(B); }
BUILTIN(log2) { return 63 - (uint64_t)leading_zeros(A); }
BUILTIN(trailing_zeros) { return trailing_zeros(A); }
BUILTIN(population) { return (uint64_t)__builtin_popcountll(A); }
BUILTIN(float_bits) {
  return B == 16 || B == 32 ? (uint64_t)sign_extend(weir_convert_float(A, 64, (uint32_t)B), B) : A;
}

BUILTIN(type_bits) { return weir_bits((WeirType)A); }
BUILTIN(type_length) { return weir_length((WeirType)A); }
BUILTIN(type_element) { return weir_element((WeirType)A); }
BUILTIN(type_space) { return (uint64_t)(int64_t)weir_space((WeirType)A); }
BUILTIN(is_scalar) { return weir_is_scalar((WeirType)A); }
BUILTIN(is_vector) { return weir_is_vector((WeirType)A); }
BUILTIN(is_pointer) { return weir_is_pointer((WeirType)A); }

// A type that cannot be represented comes out as no type, which no rule accepts.
BUILTIN(scalar_type) { return A <= WEIR_MAX_SCALAR_BITS ? weir_scalar((uint32_t)A) : WEIR_NO_TYPE; }
BUILTIN(vector_type) { return A && B && A <= WEIR_MAX_VECTOR_LENGTH ? weir_vector((uint32_t)A, (WeirType)B) : 0; }
