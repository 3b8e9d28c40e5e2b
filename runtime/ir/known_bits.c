#include "runtime/ir/known_bits.h"

// Bounds the recursion, and so the cost of a query.
enum { MAX_DEPTH = 5 };

typedef struct Query {
  const Function *function;
  const Instruction *definition;
  uint32_t bits, depth;
} Query;

static bool start_query(Query *query, const Function *function, Operand operand, uint32_t depth) {
  if (!is_value(operand) || operand_detail(operand)) return false;
  operand = resolve(function, operand);
  const Value *value = value_of(function, operand);
  *query = (Query){function, value->definition, weir_bits(value->type), depth};
  if (!value->definition || weir_is_vector(value->type) || !query->bits || query->bits > 64) return false;
  return depth <= MAX_DEPTH || value->definition->opcode == G_CONSTANT;
}

static Operand input(const Query *query, uint32_t index) {
  Operand operand = inputs_of(query->definition)[index];
  return is_value(operand) ? resolve(query->function, operand) : operand;
}

static uint32_t input_bits(const Query *query, uint32_t index) {
  return weir_bits(type_of(query->function, input(query, index)));
}

static uint32_t memory_bits(const Query *query) {
  uint32_t bits = weir_bits(query->function->memories.items[query->definition->memory].type);
  return bits ? bits : query->bits;
}

// The input as a constant below the width, or else the width.
static uint32_t shift_amount(const Query *query, uint32_t index) {
  int64_t amount = 0;
  bool is_known = is_constant(query->function, input(query, index), &amount);
  return is_known && (uint64_t)amount < query->bits ? (uint32_t)amount : query->bits;
}

static uint64_t known_zeros(const Function *function, Operand operand, uint32_t depth);

static uint64_t input_zeros(const Query *query, uint32_t index) {  // NOLINT(misc-no-recursion)
  return known_zeros(query->function, input(query, index), query->depth + 1);
}

static uint32_t active_bits(uint64_t zeros) { return 64 - leading_zeros(~zeros); }

static uint64_t arithmetic_zeros(const Query *query) {  // NOLINT(misc-no-recursion)
  uint64_t a = input_zeros(query, 0), b = a & (1 | UINT64_C(1) << (query->bits - 1)) ? input_zeros(query, 1) : 0;
  if (query->definition->opcode == G_MUL) {
    return ~low_mask(active_bits(a) + active_bits(b)) | low_mask(trailing_zeros(~a) + trailing_zeros(~b));
  }
  return ~low_mask(larger(active_bits(a), active_bits(b)) + 1) | low_mask(trailing_zeros(~(a & b)));
}

static uint64_t shift_zeros(const Query *query) {  // NOLINT(misc-no-recursion)
  uint64_t zeros = input_zeros(query, 0);
  uint32_t amount = shift_amount(query, 1);
  if (query->definition->opcode == G_SHL) {
    if (amount < query->bits) return ~(~zeros << amount);
    // An amount that is too large gives any bits.
    return (~input_zeros(query, 1) & low_mask(input_bits(query, 1))) < query->bits ? low_mask(trailing_zeros(~zeros))
                                                                                   : 0;
  }
  if (query->definition->opcode == G_ASHR && !(zeros >> (query->bits - 1) & 1)) return 0;
  return amount < query->bits ? ~(~zeros >> amount) : ~low_mask(active_bits(zeros));
}

static uint64_t merged_zeros(const Query *query) {  // NOLINT(misc-no-recursion)
  uint64_t zeros = 0;
  uint32_t width = input_bits(query, 0);
  for (uint32_t index = 0; index < input_count(query->definition); index++) {
    zeros |= (input_zeros(query, index) & low_mask(width)) << index * width;
  }
  return zeros;
}

static uint64_t zeros_within_width(const Query *query) {  // NOLINT(misc-no-recursion)
  switch (query->definition->opcode) {
    case G_CONSTANT: return ~(uint64_t)integer_of(query->function, input(query, 0));
    case G_AND: return input_zeros(query, 0) | input_zeros(query, 1);
    case G_OR:
    case G_XOR: return input_zeros(query, 0) & input_zeros(query, 1);
    case G_SELECT: return input_zeros(query, 1) & input_zeros(query, 2);
    case G_UMIN: return ~low_mask(smaller(active_bits(input_zeros(query, 0)), active_bits(input_zeros(query, 1))));
    case G_ADD:
    case G_MUL: return arithmetic_zeros(query);
    case G_SHL:
    case G_LSHR:
    case G_ASHR: return shift_zeros(query);
    case G_MERGE_VALUES: return merged_zeros(query);
    case G_TRUNC: return input_bits(query, 0) <= 64 ? input_zeros(query, 0) : 0;
    case G_ZEXT: return input_zeros(query, 0) | ~low_mask(input_bits(query, 0));
    case G_ASSERT_ZEXT: return ~low_mask((uint64_t)integer_of(query->function, input(query, 1)));
    case G_ZEXTLOAD: return ~low_mask(memory_bits(query));
    case G_UBFX: return ~low_mask(shift_amount(query, 2));
    case G_CTPOP: return ~low_mask(64 - leading_zeros(input_bits(query, 0)));
    default: return 0;
  }
}

static uint64_t known_zeros(const Function *function, Operand operand, uint32_t depth) {  // NOLINT(misc-no-recursion)
  Query query = {0};
  uint64_t zeros = start_query(&query, function, operand, depth) ? zeros_within_width(&query) : 0;
  return query.bits ? zeros | ~low_mask(query.bits) : 0;
}

uint64_t weir_known_zeros(const Function *function, Operand value) { return known_zeros(function, value, 0); }

// How many low bits hold the whole signed number.
static uint32_t signed_width(const Query *query) {
  int64_t number = 0;
  switch (query->definition->opcode) {
    case G_CONSTANT:
      number = integer_of(query->function, input(query, 0));
      return 65 - leading_zeros((uint64_t)(number < 0 ? ~number : number));
    case G_SEXT: return input_bits(query, 0);
    case G_SEXT_INREG:
    case G_ASSERT_SEXT: return (uint32_t)integer_of(query->function, input(query, 1));
    case G_SEXTLOAD: return memory_bits(query);
    case G_ASHR: return query->bits - shift_amount(query, 1) % query->bits;
    default: return active_bits(zeros_within_width(query) | ~low_mask(query->bits)) + 1;
  }
}

uint32_t weir_sign_bits(const Function *function, Operand value) {
  Query query = {0};
  if (!start_query(&query, function, value, 0)) return 1;
  return query.bits + 1 - larger(1, smaller(query.bits, signed_width(&query)));
}
