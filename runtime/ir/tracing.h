// Tracing bits back through artifacts to the values that hold them; see artifacts.h.
#ifndef WEIR_IR_TRACING_H
#define WEIR_IR_TRACING_H

#include "runtime/ir/artifacts.h"

// Some bits of a value. A width of 0 means that all are undefined.
typedef struct Place {
  Operand value;
  uint32_t offset, width;
} Place;

// Never 0, so that it is safe to divide by even for a value with no type.
static inline uint32_t size_of(WeirType type) { return larger(1, weir_bits(type)); }

static inline uint32_t bits_of(const Function *function, Operand value) { return size_of(type_of(function, value)); }

static inline const Instruction *definition_of(const Function *function, Operand value) {
  return value_of(function, value)->definition;
}

static inline bool is_defined_by(const Function *function, Operand value, uint32_t opcode) {
  return definition_of(function, value) && definition_of(function, value)->opcode == opcode;
}

static inline bool is_join(uint32_t opcode) { return opcode >= G_MERGE_VALUES && opcode <= G_JOIN; }
// Whether the result is made of pieces, as a join's is of its inputs and a vector of booleans of a mask's elements.
static inline bool has_pieces(uint32_t opcode) { return is_join(opcode) || opcode == G_FROM_MASK; }
static inline bool is_cast(uint32_t opcode) { return opcode >= G_BITCAST && opcode <= G_PTRTOINT; }

// Extensions and truncations of vectors work on each element, and a pointer cast may change the width.
static inline bool only_moves_bits(const Function *function, const Instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  if (opcode == G_ANYEXT || opcode == G_TRUNC) return !weir_is_vector(type_of(function, instruction->operands[0]));
  if (is_cast(opcode))
    return bits_of(function, instruction->operands[0]) == bits_of(function, instruction->operands[1]);
  return (opcode >= G_MERGE_VALUES && opcode <= G_SLICE) || opcode == G_FROM_MASK;
}

static inline bool divides(uint32_t part, uint32_t whole) { return whole > part && whole % part == 0; }

static inline bool is_from_artifact(const Function *function, Operand value) {
  const Instruction *definition = definition_of(function, value);
  return definition && (is_artifact_opcode(definition->opcode) || definition->opcode == G_FROM_MASK);
}

// The same, without constants and undefined values, which have nothing behind them.
static inline bool may_descend(const Function *function, Operand value) {
  const Instruction *definition = definition_of(function, value);
  return definition && ((definition->opcode >= G_MERGE_VALUES && definition->opcode < G_IMPLICIT_DEF) ||
                        definition->opcode == G_FROM_MASK);
}

// A value that waits has no index for its type, even if the type has one.
static inline bool can_serve(const Function *function, Operand value, WeirType wanted) {
  return type_of(function, value) == wanted &&
         (value_of(function, value)->type_index || !named_type_index(function->target, wanted));
}

// The input of a join that holds bit `offset`, with the width that it has left from there.
Place weir_piece_at(const Function *function, const Instruction *join, uint32_t offset);
// Follows the place as far as it goes. Returns the deepest value on the way that is just what is wanted, or 0.
Operand weir_trace(const Function *function, uint32_t block, Place *place, WeirType wanted);

// ---- The steps of weir_slice, for the resolver

// The bits as a new constant or undefined value, if they are such; else 0.
Operand weir_constant_slice(const Builder *builder, Place place, WeirType type, uint32_t bank);
// An artifact that gives the bits, with no search for a value that holds them already.
Operand weir_emit_slice(const Builder *builder, Operand value, uint32_t offset, WeirType type);
Instruction *weir_emit_unmerge(const Builder *builder, Operand value, WeirType type);
// The plainest opcode that takes the low bits of one type to another.
uint32_t weir_conversion_opcode(WeirType from, WeirType to);

#endif
