// While each operand of a new target instruction is at hand, it is given its class or folded. If that is all that they
// need, the instruction is settled, and the selecting walk passes it by.
#include "runtime/engine/emitter.h"

#include "runtime/engine/choices.h"
#include "runtime/engine/forms.h"
#include "runtime/engine/localize.h"
#include "runtime/ir/classes.h"
#include "runtime/ir/emit.h"

// The words of an EMIT or a REPLACE_ROOT.
enum { EMIT_OPCODE = 1, EMIT_OPTIONS, EMIT_COUNT, EMIT_SOURCES };

static inline uint32_t flags_from_root(const Instruction *root, uint32_t options) {
  return root->flags & (options & WEIR_EMIT_FLOAT_FLAGS ? WEIR_FLOAT_FLAGS : 0);
}

static inline uint32_t memory_from_root(const Instruction *root, uint32_t options) {
  return options & WEIR_EMIT_ROOT_MEMORY ? root->memory : 0;
}

// ---- Any instruction

static void annotate(const Rewriter *rewriter, Instruction *instruction, uint32_t memory, uint32_t flags) {
  set_memory(rewriter->function, instruction, memory);
  instruction->flags |= flags;
  if (rewriter->keeps_values) instruction->state |= STATE_FINAL;
}

void weir_emit_list(const Rewriter *rewriter, const uint16_t *at) {
  const uint64_t *slots = rewriter->slots, memory = slots[at[2]], list = slots[at[5]];
  annotate(rewriter,
           weir_emit(&rewriter->builder, (uint32_t)slots[at[1]], at[4], list_items(rewriter, list), list_size(list)),
           memory == WEIR_ROOT_MEMORY ? rewriter->root->memory : (uint32_t)memory,
           rewriter->root->flags & (uint32_t)slots[at[3]]);
}

OUT_OF_LINE void emit_gathered(const Rewriter *rewriter, const uint16_t *at) {
  Operand operands[WEIR_MAX_SOURCES];
  uint32_t opcode = (uint32_t)rewriter->slots[at[EMIT_OPCODE]], options = at[EMIT_OPTIONS];
  gather(rewriter->slots, at + EMIT_COUNT, operands);
  annotate(rewriter, weir_emit(&rewriter->builder, opcode, options & WEIR_EMIT_RESULTS, operands, at[EMIT_COUNT]),
           memory_from_root(rewriter->root, options), flags_from_root(rewriter->root, options));
}

OUT_OF_LINE void emit_unsettled(const Rewriter *rewriter, const uint16_t *at) {
  const Function *function = rewriter->function;
  const uint64_t *slots = rewriter->slots;
  uint32_t opcode = (uint32_t)slots[at[EMIT_OPCODE]], options = at[EMIT_OPTIONS];
  const WeirInstructionInfo *info = &function->target->instructions[opcode];
  size_t index = 0, results = options & WEIR_EMIT_RESULTS, count = at[EMIT_COUNT];
  if (UNLIKELY(info->implicit_count)) {
    emit_gathered(rewriter, at);
    return;
  }
  Instruction *instruction = start_instruction(&rewriter->builder, opcode, info, (uint32_t)results, (uint32_t)count,
                                               rewriter->keeps_values ? STATE_FINAL : 0);
  Value *values = function->values.items;
  instruction->flags |= flags_from_root(rewriter->root, options);
  if (options & WEIR_EMIT_ROOT_MEMORY) set_memory(function, instruction, rewriter->root->memory);
  for (; index < results; index++)
    instruction->operands[index] = as_result(values, instruction, slots[at[EMIT_SOURCES + index]]);
  for (; index < count; index++) instruction->operands[index] = as_input(values, slots[at[EMIT_SOURCES + index]]);
}

// ---- Settling a target instruction whose operands are written, but not yet counted

static bool has_settled_result(const Rewriter *rewriter, const Form *form, Instruction *instruction, size_t index) {
  Value *values = rewriter->function->values.items;
  Operand result = instruction->operands[index] = as_result(values, instruction, instruction->operands[index]);
  return !is_value(result) ||
         (!operand_detail(result) && has_class(rewriter, &values[operand_index(result)], form->classes[index]));
}

ALWAYS_INLINE bool is_far(const Rewriter *rewriter, const Value *value, const Instruction *user) {
  return rewriter->localizes && is_far_from(rewriter->function, value, user->block);
}

static inline bool is_defined_as_constant(const Value *value) {
  return value->definition && value->definition->opcode == G_CONSTANT;
}

ALWAYS_INLINE bool has_settled_input(Chooser *chooser, const Form *form, size_t index) {
  const Rewriter *rewriter = chooser->rewriter;
  const Function *function = rewriter->function;
  Operand *input = &chooser->instruction->operands[index];
  bool is_choice = form->choices >> index & 1;
  if (is_value(*input = as_input(function->values.items, *input))) {
    Value *value = value_of(function, *input);
    if ((uint32_t)*input != OPERAND_VALUE || is_far(rewriter, value, chooser->instruction)) return false;
    if (!is_choice) return has_class(rewriter, value, form->classes[index]);
    if (!is_defined_as_constant(value) && form->classes[index] && has_class(rewriter, value, form->classes[index]))
      return true;
  }
  const WeirOperandInfo *declared = &function->target->operands[form->first_operand + index];
  return is_choice ? weir_has_chosen(chooser, declared, input) : fits_as_it_is(declared, *input);
}

// For the operands that have a bit in `pending`, of which none has used up a limit yet.
OUT_OF_LINE void settle_operands(Rewriter *rewriter, const Form *form, Instruction *instruction, uint32_t pending) {
  Chooser chooser = start_choosing(rewriter, instruction, info_of(rewriter->function, instruction));
  bool is_settled = true;
  for (; pending; pending &= pending - 1) {
    size_t index = (size_t)__builtin_ctz(pending);
    if (index < form->head.result_count) {
      is_settled &= has_settled_result(rewriter, form, instruction, index);
    } else if (LIKELY(is_settled)) {
      is_settled = has_settled_input(&chooser, form, index);
    } else {
      instruction->operands[index] = as_input(rewriter->function->values.items, instruction->operands[index]);
    }
  }
  if (!is_settled) unsettle(instruction);
}

ALWAYS_INLINE bool is_plain_input(const Rewriter *rewriter, const Form *form, Instruction *instruction, size_t index) {
  Operand input = instruction->operands[index];
  if ((uint32_t)input != OPERAND_VALUE)
    return form->accepts[index] >> operand_kind(input) & 1 && !(is_physical(input) && (uint32_t)input);
  Value *value = value_of(rewriter->function, input);
  if (form->choices >> index & 1 && (is_defined_as_constant(value) || !form->classes[index])) return false;
  if (is_far(rewriter, value, instruction) || !has_known_class(rewriter, value, form->classes[index])) return false;
  value->uses++;
  return true;
}

// The instruction has its head and its declared operands. The commonest cases make no call.
ALWAYS_INLINE void complete(Rewriter *rewriter, const Form *form, Instruction *instruction) {
  uint32_t pending = form->registers;
  if (form->head.operand_count > form->declared_count) {
    for (size_t index = form->declared_count; index < form->head.operand_count; index++)
      instruction->operands[index] = form->implicits[index - form->declared_count];
  }
  if (form->head.result_count) {
    Operand result = instruction->operands[0] | OPERAND_DEFINES;
    if (UNLIKELY(form->head.result_count > 1 || (uint32_t)result != (OPERAND_VALUE | OPERAND_DEFINES) ||
                 !has_known_class(rewriter, value_of(rewriter->function, result), form->classes[0]))) {
      settle_operands(rewriter, form, instruction, pending | (uint32_t)low_mask(form->head.result_count));
      return;
    }
    instruction->operands[0] = result;
    value_of(rewriter->function, result)->definition = instruction;
  }
  for (; pending; pending &= pending - 1) {
    if (is_plain_input(rewriter, form, instruction, (unsigned)__builtin_ctz(pending))) continue;
    settle_operands(rewriter, form, instruction, pending);
    return;
  }
}

// The root is pinned if its access is volatile or atomic.
ALWAYS_INLINE void start_from_form(const Function *function, const Form *form, uint32_t options,
                                   const Instruction *root, Instruction *instruction) {
  bool may_pin = root->state & ~form->head.state & STATE_PINNED;
  instruction->flags = form->flags | flags_from_root(root, options);
  instruction->memory = memory_from_root(root, options);
  instruction->head = form->head;
  if (UNLIKELY(may_pin)) set_memory(function, instruction, instruction->memory);
}

OUT_OF_LINE void emit_settled(Rewriter *rewriter, const uint16_t *at) {
  const Form *form = form_of(rewriter, (uint32_t)rewriter->slots[at[EMIT_OPCODE]]);
  if (form->declared_count != at[EMIT_COUNT]) {
    emit_unsettled(rewriter, at);
    return;
  }
  Instruction *instruction = allocate_instruction(rewriter->function, form->head.operand_count);
  start_from_form(rewriter->function, form, at[EMIT_OPTIONS], rewriter->root, instruction);
  add_to_block(&rewriter->builder, instruction);
  gather(rewriter->slots, at + EMIT_COUNT, instruction->operands);
  complete(rewriter, form, instruction);
}

inline void weir_emit_operation(Rewriter *rewriter, const uint16_t *at) {
  if (rewriter->settles) {
    emit_settled(rewriter, at);
  } else {
    emit_unsettled(rewriter, at);
  }
}

// ---- Selecting in place, which saves making one instruction and erasing another

static inline bool may_change_root(const Rewriter *rewriter) {
  return LIKELY(rewriter->changes_roots && rewriter->builder.before == rewriter->root);
}

OUT_OF_LINE void emit_and_erase(Rewriter *rewriter, const uint16_t *at) {
  weir_emit_operation(rewriter, at);
  weir_erase_root(rewriter);
}

void weir_replace_root(Rewriter *rewriter, const uint16_t *at) {
  const uint64_t *slots = rewriter->slots;
  const Form *form = form_place(rewriter, (uint32_t)slots[at[EMIT_OPCODE]]);
  if (UNLIKELY(form->in_place != (slots[at[EMIT_OPCODE]] | (uint32_t)at[EMIT_COUNT] << 16) ||
               !may_change_root(rewriter))) {
    emit_and_erase(rewriter, at);
    return;
  }
  Instruction *root = rewriter->root;
  drop_uses(rewriter->function->values.items, root);
  start_from_form(rewriter->function, form, at[EMIT_OPTIONS], root, root);
  root->operands[0] = slots[at[EMIT_SOURCES]];
  root->operands[1] = slots[at[EMIT_SOURCES + 1]];
  root->operands[2] = slots[at[EMIT_SOURCES + 2]];
  root->operands[3] = slots[at[EMIT_SOURCES + 3]];
  complete(rewriter, form, root);
}

void weir_erase_root(const Rewriter *rewriter) {
  if (rewriter->root->depth >= MAX_REWRITE_DEPTH) weir_fail_endless(rewriter->function, rewriter->root);
  if (rewriter->settles) {
    erase_declared(rewriter->function, rewriter->root);
  } else {
    weir_erase(rewriter->function, rewriter->root);
  }
}

bool weir_has_renamed_root(const Rewriter *rewriter, const uint16_t *at) {
  Instruction *root = rewriter->root;
  uint32_t opcode = (uint32_t)rewriter->slots[at[EMIT_OPCODE]];
  const WeirInstructionInfo *info = &rewriter->function->target->instructions[opcode];
  if (!may_change_root(rewriter) || info->properties & (WEIR_IS_GENERIC | WEIR_IS_FAMILY) || info->implicit_count ||
      root->result_count != 1 || !is_value(root->operands[0]))
    return false;
  root->opcode = (uint16_t)opcode;
  root->state = STATE_FINAL | initial_state(info);
  root->depth |= 1;
  root->flags = rewriter->function->target->extras[info->extras].flags | flags_from_root(root, at[EMIT_OPTIONS]);
  set_memory(rewriter->function, root, memory_from_root(root, at[EMIT_OPTIONS]));
  return true;
}
