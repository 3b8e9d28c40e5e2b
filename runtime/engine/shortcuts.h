// What the passes have found out about instructions of one shape: an opcode, and the types and banks of the first
// operands. Real code has few shapes, so most instructions cost one look-up instead of a walk through several trees.
// A shortcut never changes an outcome.
#ifndef WEIR_ENGINE_SHORTCUTS_H
#define WEIR_ENGINE_SHORTCUTS_H

#include <string.h>

#include "runtime/engine/rewriter.h"

enum { SHAPE_OPERANDS = WEIR_LEAST_ROOM, FORM_OPERANDS = 11, FORM_IMPLICITS = 3 };
// A module has a few hundred shapes. The tables are large enough that two common ones seldom want the same place.
enum { SHORTCUT_BITS = 11, SELECTION_BITS = 11, FIT_BITS = 9, VERDICT_BITS = 10, FORM_COUNT = 512, FLOW_COUNT = 256 };

typedef struct LegalizingShortcut {
  uint64_t shape, tag;
  uint32_t answer;
  uint32_t combining;         // the node to go on from in the tree of combines
  uint64_t combining_filter;  // see weir_definition_filter
} LegalizingShortcut;

typedef struct AssigningShortcut {
  uint64_t shape;
  uint32_t answer;
  uint16_t opcode;
  uint16_t first_shape;  // what the first operand's becomes
} AssigningShortcut;

// What a target instruction's declaration comes to on this subtarget.
typedef struct Form {
  InstructionHead head;
  uint32_t flags;
  uint32_t in_place;  // if it fits in any instruction's room: the opcode, and above it the declared count
  uint32_t first_operand;
  uint16_t registers;               // a bit for each input that may be one
  uint16_t choices;                 // and for each that has alternatives
  uint8_t declared_count;           // more than any if the instruction does not have just the operands that it declares
  uint8_t classes[FORM_OPERANDS];   // that each operand needs, or can take without using up a limit; or 0
  uint16_t accepts[FORM_OPERANDS];  // a bit for each kind of operand that needs nothing done
  Operand implicits[FORM_IMPLICITS];
} Form;

// The class that a value gets if it has the key's shape and class, and is wanted in the key's other class.
typedef struct Fit {
  uint32_t key;
  uint8_t register_class;
} Fit;

// What an operand's alternative has said to a constant.
typedef struct Verdict {
  int64_t number;
  uint32_t function;
  bool accepts;
} Verdict;

// What an opcode means for uniformity.
typedef struct Flow {
  uint16_t opcode;
  uint8_t plain_counts;  // a bit for each number of operands with which its one result is divergent just if an input is
  bool is_idle;          // it has no result, and is no branch
  uint32_t tree;         // of its rules
} Flow;

// These outlast a function.
typedef struct Shortcuts {
  const WeirTarget *target;
  Features features;
  bool is_observed;
  LegalizingShortcut legalizing[1 << SHORTCUT_BITS];
  AssigningShortcut assigning[1 << SHORTCUT_BITS];
  struct SelectionShortcut {
    uint32_t key, node;
  } selection[1 << SELECTION_BITS];
  uint8_t usual_banks[WEIR_MAX_NAMED_TYPES + 1];  // by type; see usual_banks.h
  Form forms[FORM_COUNT];
  Fit fits[1 << FIT_BITS];
  Verdict verdicts[1 << VERDICT_BITS];
  Flow flows[FLOW_COUNT];
  uint64_t slots[];  // for the target's program, so that its constants are copied only once
} Shortcuts;

static inline size_t slots_size(const WeirProgram *program) {
  return (WEIR_CONSTANT_SLOTS + smaller(program->constant_count, WEIR_NEAR_CONSTANTS)) * sizeof(uint64_t);
}

static inline void load_constants(uint64_t *slots, const WeirProgram *program) {
  if (program->constant_count)
    memcpy(slots + WEIR_CONSTANT_SLOTS, program->constants,
           smaller(program->constant_count, WEIR_NEAR_CONSTANTS) * sizeof(uint64_t));
}

// The values of the first operands. Every instruction takes the same steps here, since a wrong guess at a branch costs
// more than a look at an operand that is not there.
typedef struct Firsts {
  Value *values[SHAPE_OPERANDS];
} Firsts;

ALWAYS_INLINE Firsts first_values(Value *values, const Instruction *instruction) {
  return (Firsts){{value_at(values, instruction, 0), value_at(values, instruction, 1), value_at(values, instruction, 2),
                   value_at(values, instruction, 3)}};
}

ALWAYS_INLINE uint64_t shape_of(Firsts firsts) {
  return firsts.values[0]->shape | (uint64_t)firsts.values[1]->shape << 16 | (uint64_t)firsts.values[2]->shape << 32 |
         (uint64_t)firsts.values[3]->shape << 48;
}

// The same, once all the operands have followed their forwarding addresses.
ALWAYS_INLINE Firsts resolved_firsts(const Function *function, Instruction *instruction, Firsts firsts) {
  if (!function->has_forwards) return firsts;
  if (LIKELY(!(firsts.values[0]->forward | firsts.values[1]->forward | firsts.values[2]->forward |
               firsts.values[3]->forward) &&
             instruction->operand_count <= SHAPE_OPERANDS))
    return firsts;
  resolve_operands(function, instruction);
  return first_values(function->values.items, instruction);
}

static inline uint64_t definition_bit(uint32_t operand, uint32_t opcode) {
  return UINT64_C(1) << (opcode + 21 * operand) % 64;
}

// An operand with no definition counts as the instruction's own, which takes no branch and can only add a bit.
ALWAYS_INLINE uint64_t definition_bits(const Instruction *instruction, Firsts firsts) {
  const Instruction *first = firsts.values[1]->definition, *second = firsts.values[2]->definition,
                    *third = firsts.values[3]->definition;
  return definition_bit(1, (first ? first : instruction)->opcode) |
         definition_bit(2, (second ? second : instruction)->opcode) |
         definition_bit(3, (third ? third : instruction)->opcode);
}

// A shape's place in a stage's table. One that it displaces moves to the other of the pair, until it is wanted again.
// The tag is the opcode, and whatever else the stage needs.
static inline size_t shortcut_index(uint64_t shape, uint64_t tag) {
  return (shape ^ tag * 0x2f0a4d1) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SHORTCUT_BITS);
}

// Gives the context the memory for its tables, if it has none yet.
Shortcuts *weir_reserve_shortcuts(Context *context, const WeirTarget *target);
// The context's tables, emptied if they were for another subtarget.
Shortcuts *weir_open_shortcuts(Context *context, const Subtarget *subtarget);
// The first node of the set's tree that features and the shape of so many operands do not decide; 0 if no rule fits.
uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t set, const Instruction *root, uint32_t operand_count);
// The same for all the operands of a shape, without their banks.
uint32_t weir_skip_by_types(const Rewriter *rewriter, uint32_t set, const Instruction *root);
// A bit for each definition of an operand with which the tree may lead from this node to a rule, for this shape.
uint64_t weir_definition_filter(const Rewriter *rewriter, uint32_t offset, const Instruction *root);
// Goes on from such a node, past the rules that the whole shape and the memory access decide as well. Returns whether
// one of those answers; if not, `*offset` is the node to go on from.
bool weir_answers_by_shape(Rewriter *rewriter, Instruction *root, uint32_t *offset);

#endif
