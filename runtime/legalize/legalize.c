// Legalization and combining, in one forward walk that goes on with whatever a rule emits.
#include "runtime/banks/usual_banks.h"
#include "runtime/engine/artifacts.h"
#include "runtime/engine/passes.h"
#include "runtime/engine/shortcuts.h"
#include "runtime/ir/emit.h"

// The smallest register type that holds all of a type's bits.
static WeirType container_type(Function *function, const Instruction *copy, WeirType type) {
  const WeirTarget *target = function->target;
  WeirType best = WEIR_NO_TYPE;
  for (uint32_t index = 1; index <= target->register_type_count; index++) {
    WeirType candidate = target->types[index];
    if (weir_space(candidate) >= 0 || weir_bits(candidate) < weir_bits(type)) continue;
    if (!best || weir_bits(candidate) < weir_bits(best)) best = candidate;
  }
  if (!best) weir_fail(function, copy, "no register is large enough for this copy");
  return best;
}

static bool fits_register(const Function *function, Operand operand) {
  return !is_value(operand) || !type_of(function, operand) || is_in_register(function, operand);
}

static bool is_free_value(const Function *function, Operand operand) {
  if (!is_value(operand) || operand_detail(operand)) return false;
  const Value *value = value_of(function, operand);
  return !value->register_class && !value->bank && !value->foreign_class;
}

// A copy between free values vanishes; one to or from a register is given a type that fits there.
OUT_OF_LINE bool rewrite_copy(Function *function, Instruction *copy) {
  Operand to = copy->operands[0], from = copy->operands[1];
  Builder builder = builder_before(function, copy, copy);
  if (is_free_value(function, to) && is_free_value(function, from) &&
      type_of(function, to) == type_of(function, from)) {
    weir_value_forward(function, operand_index(to), operand_index(from));
  } else if (!fits_register(function, from)) {
    from = weir_slice(&builder, from, 0, container_type(function, copy, type_of(function, from)));
    weir_emit(&builder, COPY, 1, (Operand[]){to, from}, 2);
  } else if (!fits_register(function, to) && is_free_value(function, to)) {
    Operand held = weir_emit_value(&builder, COPY, container_type(function, copy, type_of(function, to)), 0, from, 0);
    weir_value_forward(function, operand_index(to),
                       operand_index(weir_slice(&builder, held, 0, type_of(function, to))));
  } else {
    if (!fits_register(function, to)) {
      weir_value_set_type(function, operand_index(to), container_type(function, copy, type_of(function, to)));
    }
    return false;
  }
  weir_erase(function, copy);
  return true;
}

// In a typed target, rearranging a register's bits is work like any other.
static bool is_left_to_rules(const Function *function, const Instruction *artifact) {
  if (!function->target->is_typed) return false;
  for (uint32_t index = 0; index < artifact->operand_count; index++) {
    if (!fits_register(function, artifact->operands[index])) return false;
  }
  return true;
}

// A copy between a physical register and a value that fits one.
static bool is_plain_copy(const Function *function, const Instruction *copy) {
  Operand to = copy->operands[0], from = copy->operands[1];
  return is_value(to) != is_value(from) && is_in_register(function, is_value(to) ? to : from);
}

// ---- One instruction

// A shortcut's answer has these bits, and above them the node to go on from in the legalization tree.
enum {
  BECOMES_INTEGER = G_FCONSTANT - G_CONSTANT,  // to be taken from its opcode
  MAY_RESOLVE = 2,
  MAY_COMBINE = 4,
  MAY_BE_ILLEGAL = 8,
  MAY_BE_UNUSUAL = 16,
  IS_UNUSUAL = 32,
  LEGALIZE_NODE_SHIFT = 6
};

static bool is_short_constant(const Function *function, const Instruction *instruction) {
  return instruction->opcode == G_CONSTANT && is_in_register(function, instruction->operands[0]) &&
         weir_bits(type_of(function, instruction->operands[0])) <= 64;
}

static uint32_t generic_answer(Rewriter *rewriter, Instruction *instruction, LegalizingShortcut *shortcut) {
  bool may_resolve = is_artifact_opcode(instruction->opcode) && !is_short_constant(rewriter->function, instruction);
  uint32_t node = weir_skip_by_shape(rewriter, WEIR_SET_LEGALIZE, instruction, SHAPE_OPERANDS);
  bool is_legal = weir_answers_by_shape(rewriter, instruction, &node);
  shortcut->combining = weir_skip_by_shape(rewriter, WEIR_SET_COMBINE, instruction, SHAPE_OPERANDS);
  shortcut->combining_filter = weir_definition_filter(rewriter, shortcut->combining, instruction);
  return (may_resolve ? MAY_RESOLVE : 0) | (shortcut->combining ? MAY_COMBINE : 0) |
         (is_legal ? 0 : MAY_BE_ILLEGAL | node << LEGALIZE_NODE_SHIFT);
}

static LegalizingShortcut find_shortcut(Rewriter *rewriter, Instruction *instruction, uint64_t shape, uint64_t tag) {
  static const uint32_t bits[] = {[USUAL_NEVER] = IS_UNUSUAL, [USUAL_DEPENDS] = MAY_BE_UNUSUAL};
  _Static_assert(BECOMES_INTEGER == 1, "it is one bit");
  bool becomes_integer = instruction->opcode == G_FCONSTANT && !is_left_to_rules(rewriter->function, instruction);
  instruction->opcode -= becomes_integer;
  LegalizingShortcut shortcut = {shape, tag, .answer = bits[weir_shape_is_usual(rewriter, instruction)]};
  if (has_property(rewriter->function, instruction, WEIR_IS_GENERIC)) {
    shortcut.answer |= generic_answer(rewriter, instruction, &shortcut);
  } else if (instruction->opcode == COPY && !is_plain_copy(rewriter->function, instruction)) {
    shortcut.answer |= MAY_RESOLVE;
  }
  shortcut.answer |= becomes_integer;
  instruction->opcode += becomes_integer;
  return shortcut;
}

OUT_OF_LINE const LegalizingShortcut *add_shortcut(Rewriter *rewriter, Instruction *instruction, uint64_t shape,
                                                   uint64_t tag) {
  LegalizingShortcut *table = rewriter->shortcuts->legalizing;
  size_t index = shortcut_index(shape, tag);
  LegalizingShortcut other = table[index ^ 1];
  if (table[index].shape || table[index].tag) table[index ^ 1] = table[index];
  table[index] = other.shape == shape && other.tag == tag ? other : find_shortcut(rewriter, instruction, shape, tag);
  return &table[index];
}

ALWAYS_INLINE const LegalizingShortcut *shortcut_for(Rewriter *rewriter, Instruction *instruction, Firsts firsts) {
  uint64_t shape = shape_of(firsts),
           tag = instruction->opcode | rewriter->function->memories.items[instruction->memory].summary;
  LegalizingShortcut *shortcut = &rewriter->shortcuts->legalizing[shortcut_index(shape, tag)];
  return LIKELY(shortcut->shape == shape && shortcut->tag == tag) ? shortcut
                                                                  : add_shortcut(rewriter, instruction, shape, tag);
}

ALWAYS_INLINE void mark_legal(Rewriter *rewriter, Instruction *instruction, uint32_t answer) {
  Function *function = rewriter->function;
  instruction->state |= STATE_LEGAL;
  if (function->has_usual_banks && UNLIKELY(answer & (IS_UNUSUAL | MAY_BE_UNUSUAL)))
    function->has_usual_banks = !(answer & IS_UNUSUAL) && is_usual(rewriter, instruction);
}

// Gives ARTIFACT_STAYS if the rules are to go on with it.
OUT_OF_LINE Resolution resolve_bits(Function *function, Instruction *instruction) {
  if (instruction->depth > MAX_REWRITE_DEPTH) weir_fail_endless(function, instruction);
  if (instruction->opcode == COPY) return rewrite_copy(function, instruction) ? ARTIFACT_REPLACED : ARTIFACT_STAYS;
  return is_left_to_rules(function, instruction) ? ARTIFACT_STAYS : weir_resolve_artifact(function, instruction);
}

// Each of these returns whether something else now stands in the instruction's place.
OUT_OF_LINE bool resolve_and_rewrite(Rewriter *rewriter, Instruction *instruction, uint32_t answer,
                                     uint32_t combining) {
  Function *function = rewriter->function;
  if (answer & MAY_RESOLVE) {
    Resolution resolution = resolve_bits(function, instruction);
    if (resolution != ARTIFACT_STAYS) return resolution == ARTIFACT_REPLACED;
  }
  if (answer & MAY_COMBINE && apply_tree(rewriter, WEIR_SET_COMBINE, combining, instruction) == REWRITTEN) return true;
  if (answer & MAY_BE_ILLEGAL) {
    int64_t outcome = weir_apply_tree(rewriter, WEIR_SET_LEGALIZE, answer >> LEGALIZE_NODE_SHIFT, instruction);
    if (outcome == REWRITTEN) return true;
    if (outcome == NO_RULE) weir_fail_no_rule(function, instruction, WEIR_SET_LEGALIZE);
  }
  mark_legal(rewriter, instruction, answer);
  return false;
}

ALWAYS_INLINE bool rewrite(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  Firsts firsts = first_values(function->values.items, instruction);
  if (UNLIKELY(may_be_dead(instruction, firsts.values[0])) && is_dead(function, instruction)) {
    weir_erase(function, instruction);
    return true;
  }
  firsts = resolved_firsts(function, instruction, firsts);
  const LegalizingShortcut *shortcut = shortcut_for(rewriter, instruction, firsts);
  uint32_t answer = shortcut->answer;
  instruction->opcode -= answer & BECOMES_INTEGER;
  if (UNLIKELY(answer & (MAY_RESOLVE | MAY_COMBINE | MAY_BE_ILLEGAL))) {
    if (!(definition_bits(instruction, firsts) & shortcut->combining_filter)) answer &= ~(uint32_t)MAY_COMBINE;
    if (answer & (MAY_RESOLVE | MAY_COMBINE | MAY_BE_ILLEGAL))
      return resolve_and_rewrite(rewriter, instruction, answer, shortcut->combining);
  }
  mark_legal(rewriter, instruction, answer);
  return false;
}

// ---- The walk

Instruction *weir_legalize_instruction(Rewriter *rewriter, Instruction *instruction) {
  Instruction *anchor = instruction->previous;
  return rewrite(rewriter, instruction) ? resume_after(anchor) : NULL;
}

ALWAYS_INLINE void legalize_block(Rewriter *rewriter, Block *block) {
  block->needs_revisit = false;
  for (Instruction *at = block->sentinel->next; at->opcode != SENTINEL;) {
    Instruction *anchor = at->previous;
    if (UNLIKELY(at->state & STATE_LEGAL) || LIKELY(!rewrite(rewriter, at))) {
      at = at->next;
      continue;
    }
    if (at->state & STATE_ERASED && !rewriter->is_observed) recycle_instruction(rewriter->function, at);
    at = resume_after(anchor);
  }
}

OUT_OF_LINE void legalize_blocks(Rewriter *rewriter, bool takes_all) {
  const Function *function = rewriter->function;
  for (uint32_t position = 0; position < function->order.count; position++) {
    Block *block = block_at(function, function->order.items[position]);
    if (takes_all || block->needs_revisit) legalize_block(rewriter, block);
  }
}

static void forget_notes(Function *function) {
  for (uint32_t index = 0; function->has_notes && index < function->values.count; index++)
    function->values.items[index].derived = 0;
  function->has_forwards = function->has_notes = false;
}

void weir_tidy(Function *function) {
  for (uint32_t position = function->order.count; position--;) {
    Instruction *sentinel = block_at(function, function->order.items[position])->sentinel;
    for (Instruction *at = sentinel->previous; at != sentinel; at = at->previous) {
      prefetch_earlier(at);
      prefetch_earlier(value_at(function->values.items, at, 0));
      if (is_dead(function, at)) {
        weir_erase(function, at);
      } else if (function->has_forwards) {
        resolve_operands(function, at);
      }
    }
  }
  forget_notes(function);
}

// Where the walk has met each value before its users, only phis can still name one that has been replaced.
static void tidy_phis_and_unused(Function *function) {
  while (function->unused.count) {
    Instruction *definition = function->values.items[function->unused.items[--function->unused.count]].definition;
    if (definition && is_dead(function, definition)) weir_erase(function, definition);
  }
  for (uint32_t block = 0; block < function->blocks.count && function->has_forwards; block++) {
    for (Instruction *phi = block_at(function, block)->sentinel->next; is_phi(phi); phi = phi->next)
      resolve_operands(function, phi);
  }
  forget_notes(function);
}

void weir_legalize(Rewriter *rewriter) {
  Function *function = rewriter->function;
  function->notes_unused = true;
  function->has_usual_banks = function->subtarget->lanes == 1;
  legalize_blocks(rewriter, true);
  while (rewriter->wants_revisit) {
    rewriter->wants_revisit = false;
    legalize_blocks(rewriter, false);
  }
  function->has_usual_banks &= !rewriter->is_out_of_order;
  (rewriter->is_out_of_order ? weir_tidy : tidy_phis_and_unused)(function);
  function->notes_unused = false;
}
