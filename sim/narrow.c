// The primitives on elements of up to 128 bits.
#include "sim/internal.h"

typedef struct Word {
  Bits bits;
  uint32_t width;
} Word;

typedef const Operation Algebra;

static inline uint32_t word_width(Word a) { return a.width; }
static inline bool is_surely_zero(Word a) { return !a.bits; }

static inline Word word_of(Algebra *algebra, uint32_t width, Bits number) {
  (void)algebra;
  return (Word){number & ones(width), width};
}

static inline Word apply(Algebra *algebra, Basic basic, Word a, Word b) {
  return word_of(algebra, is_comparison(basic) ? 1 : a.width, basic_result(basic, a.bits, b.bits, a.width));
}

static inline Word part_of(Algebra *algebra, Word a, uint32_t offset, uint32_t width) {
  return word_of(algebra, width, a.bits >> offset);
}

static inline Word side_by_side(Algebra *algebra, Word low, Word high) {
  (void)algebra;
  return (Word){low.bits | high.bits << low.width, low.width + high.width};
}

static inline Word extended(Algebra *algebra, Word a, uint32_t width, bool is_signed) {
  return word_of(algebra, width, is_signed ? (Bits)as_signed(a.bits, a.width) : a.bits);
}

static inline Word pick(Algebra *algebra, Word condition, Word then, Word otherwise) {
  (void)algebra;
  return (Word){condition.bits ? then.bits : otherwise.bits, then.width};
}

static inline Word any_word(Algebra *algebra, uint32_t width, Word key) {
  (void)key;
  return word_of(algebra, width, (Bits)mix(algebra->garbage, 1) << 64 | algebra->garbage);
}

static inline Word float_result(Algebra *algebra, const Operation *operation, const Word inputs[3], Word immediate) {
  (void)immediate;
  return word_of(algebra, operation->width,
                 weir_host_float(operation, (Bits[]){inputs[0].bits, inputs[1].bits, inputs[2].bits}));
}

#include "sim/primitives.h"

static inline Operands operands_of(const Operation *operation) {
  Operands operands = {operation, operation, .immediate = {(uint64_t)operation->immediate, 64},
                       .flushes_inputs = {operation->flushes_inputs, 1},
                       .flushes_result = {operation->flushes_result, 1}};
#pragma GCC unroll 3
  for (uint32_t index = 0; index < 3; index++) {
    Number input = operation->inputs[index];
    operands.inputs[index] =
        (Element){{input.bits, operation->widths[index]}, {input.undefined, operation->widths[index]}};
  }
  return operands;
}

Number weir_integer_operation(const Operation *operation) {
  Operands operands = operands_of(operation);
  Element result = integer_primitive(&operands);
  return (Number){result.bits.bits, result.undefined.bits};
}

Number weir_float_operation(const Operation *operation) {
  Operands operands = operands_of(operation);
  Element result = float_primitive(&operands);
  Number exact = {result.bits.bits, result.undefined.bits};
  return operation->is_from_input && gives_float(operation) ? weir_loosened(operation, exact) : exact;
}

// These are most of what programs and meanings do.
// clang-format off
#define COMMON_PRIMITIVES(X) \
  X(ADD) X(PTR_ADD) X(SUB) X(MUL) X(AND) X(OR) X(XOR) X(SHL) X(LSHR) X(ASHR) X(ICMP) X(TRUNC) X(ANYEXT) X(ZEXT) \
  X(SEXT) X(FNEG) X(FABS)
// clang-format on

// Inlined into a switch over the primitives, so that each gets a loop of its own from its one definition.
static inline void sweep_lanes(const Sweep *sweep, Primitive primitive, Number (*compute)(const Operation *)) {
  Operation operation = sweep->operation;
  uint64_t masks[3] = {low_mask(operation.widths[0]), low_mask(operation.widths[1]), low_mask(operation.widths[2])};
  operation.primitive = primitive;
  if (operation.width > 64 || larger(operation.widths[0], operation.widths[1]) > 64) __builtin_unreachable();
  FOR_EACH_LANE(lane, sweep->lanes) {
#pragma GCC unroll 3
    for (uint32_t index = 0; index < 3; index++) {
      const uint64_t *input = sweep->inputs[index] + lane * sweep->strides[index];
      operation.inputs[index] = (Number){input[0] & masks[index], input[1] & masks[index]};
    }
    operation.garbage = sweep->operation.garbage * (2 * lane + 1);
    Number result = compute(&operation);
    sweep->result[2 * lane] = (uint64_t)result.bits;
    sweep->result[2 * lane + 1] = (uint64_t)result.undefined;
  }
}

static Number without_promises(const Operation *operation) {
  Operands operands = operands_of(operation);
  Element result = integer_result(&operands);
  return (Number){result.bits.bits, result.undefined.bits};
}

__attribute__((flatten, noinline)) static void sweep_floats(const Sweep *sweep) {
  sweep_lanes(sweep, sweep->operation.primitive, weir_float_operation);
}

__attribute__((noinline)) static void sweep_rare(const Sweep *sweep) {
  sweep_lanes(sweep, sweep->operation.primitive, weir_integer_operation);
}

__attribute__((flatten)) void weir_sweep(const Sweep *sweep) {
#define SWEEP(name) \
  case DO_##name: sweep_lanes(sweep, DO_##name, without_promises); break;
  if (sweep->operation.primitive >= DO_FADD) {
    sweep_floats(sweep);
    return;
  }
  switch (sweep->operation.promises ? DO_NOTHING : sweep->operation.primitive) {
    COMMON_PRIMITIVES(SWEEP)
    default: sweep_rare(sweep);
  }
}
