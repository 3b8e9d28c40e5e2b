// What the passes have found out about instructions of one shape: an opcode, and the types and banks of the first
// operands. Real code has few shapes, so most instructions cost one look-up instead of a walk through several trees.
// A shortcut never changes an outcome.
#ifndef WEIR_CORE_SHORTCUTS_H
#define WEIR_CORE_SHORTCUTS_H

#include "core/rewriter.h"

enum { SHAPE_OPERANDS = 4 };

static inline uint64_t value_shape(const Value *value) { return value->bank | (uint64_t)value->type_index << 8; }

// Follows the operands' forwarding addresses on the way, if asked to.
ALWAYS_INLINE uint64_t shape_of(const Function *function, Instruction *instruction, bool resolves) {
  const Value *values = function->values.items;
  uint64_t shape = 0;
  for (size_t index = instruction->operand_count; index--;) {
    Operand *operand = &instruction->operands[index];
    shape <<= 16;
    if (!is_value(*operand)) continue;
    const Value *value = &values[operand_index(*operand)];
    if (resolves && UNLIKELY(value->forward)) value = value_of(function, *operand = resolve(function, *operand));
    shape |= value_shape(value);
  }
  return shape;
}

// The one place that a shape can have in a stage's table. The tag is the opcode, and whatever else the stage needs.
ALWAYS_INLINE Shortcut *shortcut_for(const Rewriter *rewriter, Stage stage, uint64_t shape, uint32_t tag) {
  uint64_t hash = (shape + ((uint64_t)tag << 21)) * UINT64_C(0x9e3779b97f4a7c15);
  return &rewriter->shortcuts->of_stage[stage - 1][hash >> (64 - SHORTCUT_BITS)];
}

static inline bool is_for(const Shortcut *shortcut, uint64_t shape, uint32_t tag) {
  return LIKELY(shortcut->shape == shape && shortcut->tag == tag);
}

// Empties the context's tables if they are for another subtarget.
void weir_open_shortcuts(Rewriter *rewriter);
// The first node of the set's tree that features and the shape of so many operands do not decide; 0 if no rule fits.
uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t set, const Instruction *root, uint32_t operand_count);

#endif
