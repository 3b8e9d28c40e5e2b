// What the passes have found out about instructions of one shape: an opcode, and the types and banks of the first
// operands. Real code has few shapes, so most instructions cost one look-up instead of a walk through several trees.
// A shortcut never changes an outcome.
#ifndef WEIR_CORE_SHORTCUTS_H
#define WEIR_CORE_SHORTCUTS_H

#include "core/rewriter.h"

enum { SHAPE_OPERANDS = 4 };

// Sixteen bits for each operand, which are 0 only if it is no value. Follows forwarding addresses, if asked to.
ALWAYS_INLINE uint64_t shape_of(const Function *function, Instruction *instruction, bool resolves) {
  const Value *values = function->values.items;
  uint64_t shape = 0;
  for (size_t index = instruction->operand_count; index--;) {
    Operand *operand = &instruction->operands[index];
    shape <<= 16;
    if (!is_value(*operand)) continue;
    const Value *value = &values[operand_index(*operand)];
    if (resolves && UNLIKELY(value->forward)) value = value_of(function, *operand = resolve(function, *operand));
    shape += value->shape + 1U;
  }
  return shape;
}

// A load or store has room in its shape and its tag for all that a rule can ask of its access, but the address space.
static inline bool has_room_for_memory(const Instruction *instruction) { return instruction->operand_count <= 2; }

ALWAYS_INLINE void add_memory_to_shape(const Function *function, const Instruction *instruction, uint64_t *shape,
                                       uint32_t *tag) {
  const Memory *memory = &function->memories.items[instruction->memory];
  uint64_t low_bits = (uint64_t)memory->offset | UINT64_C(1) << (memory->base_align_log2 & 63) | UINT64_C(1) << 31;
  if (LIKELY(has_room_for_memory(instruction))) *shape |= (uint64_t)memory->type << 32;
  *tag |= (1U << 15 | memory->flags << 8 | (uint32_t)memory->ordering << 5 | (uint32_t)__builtin_ctzll(low_bits)) << 16;
}

// The one place that a shape can have in a stage's table. The tag is the opcode, and whatever else the stage needs.
ALWAYS_INLINE Shortcut *shortcut_for(const Rewriter *rewriter, Stage stage, uint64_t shape, uint32_t tag) {
  uint64_t hash = (shape + tag * UINT64_C(0x2f0a4d1)) * UINT64_C(0x9e3779b97f4a7c15);
  return &rewriter->shortcuts->of_stage[stage - 1][hash >> (64 - SHORTCUT_BITS)];
}

static inline bool is_for(const Shortcut *shortcut, uint64_t shape, uint32_t tag) {
  return LIKELY(shortcut->shape == shape && shortcut->tag == tag);
}

// A leaf's result must have no bank yet.
static inline struct Leaf *leaf_shortcut(const Rewriter *rewriter, const Instruction *leaf, const Value *result) {
  return &rewriter->shortcuts->leaves[leaf->opcode == G_CONSTANT][result->type_index];
}

// Empties the context's tables if they are for another subtarget.
void weir_open_shortcuts(Rewriter *rewriter);
// The first node of the set's tree that features and the shape of so many operands do not decide; 0 if no rule fits.
uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t set, const Instruction *root, uint32_t operand_count);
// Goes on from such a node, past the rules that the whole shape and the memory access decide as well. Returns whether
// one of those answers; if not, `*offset` is the node to go on from.
bool weir_answers_by_shape(Rewriter *rewriter, uint32_t set, Instruction *root, uint32_t *offset);

#endif
