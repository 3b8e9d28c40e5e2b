// Runs rules' code. The operations are described in weir/program.h.
// NOLINTBEGIN(misc-no-recursion): only a legalization step applies an action, so this recurses once at most.
#include "core/classes.h"
#include "core/emit.h"
#include "core/localize.h"
#include "core/rewriter.h"

enum { LOOP_FUEL = 1 << 20, RETURNED = -3 };

// ---- What the longer operations do

static void yield_list(Rewriter *rewriter, uint64_t list) {
  Instruction *root = rewriter->root;
  if (list_size(list) != root->result_count)
    weir_fail(rewriter->function, root, "a rule gives too many or few results");
  for (uint32_t index = 0; index < root->result_count; index++) {
    weir_replace(rewriter, root->operands[index], list_items(rewriter, list)[index]);
  }
}

OUT_OF_LINE Operand fresh_in_bank(Rewriter *rewriter, WeirType type, uint32_t bank) {
  return value_operand(new_value(rewriter->function, type, bank ? bank : weir_default_bank(rewriter)));
}

OUT_OF_LINE Operand fresh_in_class(Function *function, uint32_t register_class, WeirType type) {
  register_class = function->subtarget->classes[register_class];
  const WeirClassInfo *info = &function->target->classes[register_class];
  Operand fresh = value_operand(new_value(function, type ? type : weir_scalar(info->bits), info->bank));
  value_of(function, fresh)->register_class = (uint8_t)register_class;
  return fresh;
}

static inline Operand input_at(const Function *function, const Instruction *instruction, size_t index) {
  if (UNLIKELY((index += instruction->result_count) >= instruction->operand_count)) return 0;
  Operand operand = instruction->operands[index];
  return is_value(operand) && UNLIKELY(value_of(function, operand)->forward) ? resolve(function, operand) : operand;
}

static inline Instruction *matching_definition(const Rewriter *rewriter, Operand operand, uint16_t opcode) {
  Instruction *definition = LIKELY(is_value(operand)) ? value_of(rewriter->function, operand)->definition : NULL;
  return definition && definition->opcode == opcode && can_fold(rewriter, operand, definition) ? definition : NULL;
}

static inline Operand immediate_for(Function *function, int64_t number) {
  return LIKELY(fits_immediate(number)) ? small_immediate(number) : weir_immediate(function, number);
}

OUT_OF_LINE const uint32_t *next_leaf(const Rewriter *rewriter, uint32_t offset) { return find_leaf(rewriter, offset); }

OUT_OF_LINE int64_t apply_action(Rewriter *rewriter, uint32_t set, uint64_t argument) {
  const uint32_t *leaf = next_leaf(rewriter, tree_root(rewriter->program, set, rewriter->root->opcode));
  rewriter->argument = argument;
  return leaf ? weir_apply_leaf(rewriter, set, leaf) : NO_RULE;
}

ALWAYS_INLINE void erase_root(const Rewriter *rewriter) {
  if (rewriter->root->depth >= MAX_REWRITE_DEPTH) weir_fail_endless(rewriter->function, rewriter->root);
  if (rewriter->settles) {
    erase_declared(rewriter->function, rewriter->root);
  } else {
    weir_erase(rewriter->function, rewriter->root);
  }
}

// ---- Sources

static inline uint64_t read_from(uintptr_t space, size_t source) {
  return *(const uint64_t *)(space + source * sizeof(uint64_t));  // NOLINT(performance-no-int-to-ptr)
}

static inline uint64_t read_source(const Rewriter *rewriter, size_t source) {
  return read_from(rewriter->spaces[source >> 14], source);
}

static inline uint64_t read_constant(const Rewriter *rewriter, size_t source) {
  return read_from(rewriter->spaces[WEIR_FROM_CONSTANT >> 14], source);
}

// Reads a count and that many sources.
static inline void gather(const Rewriter *rewriter, const uint16_t *at, uint64_t *gathered) {
  for (size_t index = 0, count = at[0]; index < count; index++) gathered[index] = read_source(rewriter, at[1 + index]);
}

// ---- Building an instruction. `at` is an EMIT or an EMIT_LIST, which start alike.

ALWAYS_INLINE void take_from_root(const Rewriter *rewriter, const uint16_t *at, Instruction *instruction) {
  const Instruction *root = rewriter->root;
  uint64_t memory = read_source(rewriter, at[2]);
  if (memory) set_memory(rewriter->function, instruction, memory == WEIR_ROOT_MEMORY ? root->memory : (uint32_t)memory);
  if (UNLIKELY(root->flags)) instruction->flags |= root->flags & (uint32_t)read_source(rewriter, at[3]);
}

OUT_OF_LINE void emit_any(const Rewriter *rewriter, const uint16_t *at, const Operand *operands, uint32_t count) {
  Instruction *instruction =
      weir_emit(&rewriter->builder, (uint32_t)read_source(rewriter, at[1]), at[4], operands, count);
  take_from_root(rewriter, at, instruction);
  if (rewriter->keeps_values) instruction->state |= STATE_FINAL;
}

OUT_OF_LINE void emit_gathered(const Rewriter *rewriter, const uint16_t *at) {
  Operand operands[WEIR_MAX_SOURCES];
  gather(rewriter, at + 5, operands);
  emit_any(rewriter, at, operands, at[5]);
}

// Each of these two gives the operand as the instruction is to hold it.
ALWAYS_INLINE Operand add_result(const Function *function, Instruction *instruction, Operand operand,
                                 const WeirOperandInfo *declared, bool settles) {
  if (UNLIKELY(!is_value(operand))) {
    instruction->state |= STATE_PINNED;
  } else {
    value_of(function, operand)->definition = instruction;
    if (settles && UNLIKELY(!has_fitted(function, declared, operand))) unsettle(instruction);
  }
  return as_use(operand) | OPERAND_DEFINES;
}

OUT_OF_LINE Operand add_unusual_input(const Function *function, Instruction *instruction, Operand operand) {
  if (is_any_register(operand)) operand = as_use(operand);
  if (is_value_use(operand)) value_of(function, operand)->uses++;
  unsettle(instruction);
  return operand;
}

ALWAYS_INLINE Operand add_input(const Function *function, Instruction *instruction, Operand operand,
                                const WeirOperandInfo *declared, bool settles) {
  if ((uint32_t)operand == OPERAND_VALUE) {
    Value *value = value_of(function, operand);
    value->uses++;
    if (settles && UNLIKELY(is_far_from(function, value, instruction->block) ||
                            !has_fitted(function, declared, value_operand(operand_index(operand)))))
      unsettle(instruction);
  } else if (operand_kind(operand) == OPERAND_IMMEDIATE) {
    if (settles && UNLIKELY(declared->role <= WEIR_ROLE_CHOICE)) unsettle(instruction);
  } else if ((uint32_t)operand == OPERAND_REGISTER) {
    if (settles && UNLIKELY(declared->role == WEIR_ROLE_CHOICE)) unsettle(instruction);
  } else if (UNLIKELY(operand_kind(operand) < OPERAND_BLOCK || operand_kind(operand) == OPERAND_FOREIGN)) {
    return add_unusual_input(function, instruction, operand);
  }
  return operand;
}

// For an instruction with just its declared operands. While each is at hand, a target instruction's can be given its
// class, and if that is all that they need the walk will pass it by.
ALWAYS_INLINE void emit_declared(const Rewriter *rewriter, const uint16_t *at, uint32_t opcode,
                                 const WeirInstructionInfo *info, bool settles) {
  const Function *function = rewriter->function;
  const WeirOperandInfo *declared = &function->target->operands[info->first_operand];
  uint8_t state = settles ? STATE_SETTLED | STATE_FINAL : rewriter->keeps_values ? STATE_FINAL : 0;
  Instruction *instruction = start_instruction(&rewriter->builder, opcode, info, at[4], at[5], state);
  take_from_root(rewriter, at, instruction);
  if (info->implicit_count) add_implicit_operands(function->target, info, instruction, instruction->operands + at[5]);
  Operand *next = instruction->operands;
  const uint16_t *source = at + 6, *inputs = source + at[4], *end = source + at[5];
  for (; source < inputs; source++, declared++)
    *next++ = add_result(function, instruction, read_source(rewriter, *source), declared, settles);
  for (; source < end; source++, declared++)
    *next++ = add_input(function, instruction, read_source(rewriter, *source), declared, settles);
}

OUT_OF_LINE void emit_settled(const Rewriter *rewriter, const uint16_t *at, uint32_t opcode,
                              const WeirInstructionInfo *info) {
  emit_declared(rewriter, at, opcode, info, true);
}

OUT_OF_LINE void emit_unsettled(const Rewriter *rewriter, const uint16_t *at, uint32_t opcode,
                                const WeirInstructionInfo *info) {
  emit_declared(rewriter, at, opcode, info, false);
}

ALWAYS_INLINE void emit(const Rewriter *rewriter, const uint16_t *at) {
  uint32_t opcode = (uint32_t)read_source(rewriter, at[1]);
  const WeirInstructionInfo *info = &rewriter->function->target->instructions[opcode];
  if (UNLIKELY(info->operand_count != at[5] || info->properties & (WEIR_IS_VARIADIC | WEIR_IS_FAMILY))) {
    emit_gathered(rewriter, at);
  } else if (rewriter->settles && !(info->properties & WEIR_IS_GENERIC)) {
    emit_settled(rewriter, at, opcode, info);
  } else {
    emit_unsettled(rewriter, at, opcode, info);
  }
}

// ---- Selecting in place, which saves making one instruction and erasing another

static inline bool may_change_root(const Rewriter *rewriter) {
  return LIKELY(rewriter->changes_roots && rewriter->builder.before == rewriter->root);
}

// `at` is an EMIT or an EMIT_LIST.
ALWAYS_INLINE void change_root(const Rewriter *rewriter, const uint16_t *at, uint32_t opcode,
                               const WeirInstructionInfo *info, uint8_t state) {
  Instruction *root = rewriter->root;
  uint64_t memory = read_constant(rewriter, at[2]);
  root->opcode = (uint16_t)opcode;
  root->state = state | initial_state(info);
  root->depth |= 1;
  root->flags = info->flags | (UNLIKELY(root->flags) ? root->flags & (uint32_t)read_source(rewriter, at[3]) : 0);
  if (memory != WEIR_ROOT_MEMORY) root->memory = (uint32_t)memory;
  if (root->memory) set_memory(rewriter->function, root, root->memory);
}

OUT_OF_LINE void emit_in_place(const Rewriter *rewriter, const uint16_t *at) {
  const Function *function = rewriter->function;
  Instruction *root = rewriter->root;
  uint32_t opcode = (uint32_t)read_constant(rewriter, at[1]);
  const WeirInstructionInfo *info = &function->target->instructions[opcode];
  const WeirOperandInfo *declared = &function->target->operands[info->first_operand];
  change_root(rewriter, at, opcode, info, STATE_SETTLED | STATE_FINAL);
  drop_uses(function->values.items, root);
  root->operand_count = (uint16_t)(at[5] + info->implicit_count);
  size_t index = 0;
  for (; index < at[4]; index++, declared++) {
    Operand result = root->operands[index];
    if (UNLIKELY((uint32_t)result != (OPERAND_VALUE | OPERAND_DEFINES))) {
      root->operands[index] = add_result(function, root, result, declared, false);
      unsettle(root);
    } else if (UNLIKELY(!has_fitted(function, declared, value_operand(operand_index(result))))) {
      unsettle(root);
    }
  }
  for (; index < at[5]; index++, declared++)
    root->operands[index] = add_input(function, root, read_source(rewriter, at[6 + index]), declared, true);
  if (UNLIKELY(root->operand_count > index))
    add_implicit_operands(function->target, info_of(function, root), root, root->operands + index);
}

OUT_OF_LINE bool has_renamed(const Rewriter *rewriter, const uint16_t *at) {
  uint32_t opcode = (uint32_t)read_source(rewriter, at[1]);
  const WeirInstructionInfo *info = &rewriter->function->target->instructions[opcode];
  if (!may_change_root(rewriter) || info->implicit_count || info->properties & (WEIR_IS_GENERIC | WEIR_IS_FAMILY) ||
      rewriter->root->result_count != 1 || !is_value(rewriter->root->operands[0]))
    return false;
  change_root(rewriter, at, opcode, info, STATE_FINAL);
  return true;
}

// ---- The machine. Each operation jumps to the next by itself, which lets the processor learn what follows what.

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

#define FUNCTION (rewriter->function)
#define SOURCE(word) read_source(rewriter, at[word])
#define CONSTANT(word) read_constant(rewriter, at[word])
#define GO(distance) goto *operations[*(at += (distance))]  // NOLINT(bugprone-macro-parentheses)
#define SET(length, result) \
  slots[at[1]] = (result);  \
  GO(length)
#define JUMP(word) GO((ptrdiff_t)(int16_t)at[word] + (word))
#define BRANCH(word, condition) \
  if (condition) JUMP(word);    \
  GO((word) + 1)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are labels
#define OPERATION_LABEL(name, format) &&do_##name,
#define BUILTIN_LABEL(identifier, name, kinds) &&call_##identifier,
#define ARITY(kinds) (sizeof(kinds) - 2)
#define CALL_BUILTIN(identifier, name, kinds)                                                    \
  call_##identifier : {                                                                          \
    uint64_t given[ARITY(kinds) + 1];                                                            \
    for (size_t index = 0; index + 1 <= ARITY(kinds); index++) given[index] = SOURCE(4 + index); \
    SET(4 + ARITY(kinds), weir_builtin_##identifier(rewriter, ARITY(kinds) ? given : NULL));     \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Runs the code. Where that rejects, it goes on with the rules from the tree at `otherwise`. The slot before a
// function's first holds the address of its call, or 0.
static int64_t run(Rewriter *rewriter, const uint16_t *at, uint32_t otherwise) {
  static const void *const operations[] = {WEIR_OPERATIONS(OPERATION_LABEL)};
  static const void *const builtins[] = {WEIR_BUILTINS(BUILTIN_LABEL)};
  uint64_t *slots = rewriter->slots, arguments[WEIR_MAX_SOURCES];
  set_space(rewriter, WEIR_FROM_SLOT, slots);
  set_space(rewriter, WEIR_FROM_RESULT, rewriter->root->operands);
  set_space(rewriter, WEIR_FROM_INPUT, inputs_of(rewriter->root));
  GO(0);

  // clang-format off
do_MOVE:              SET(3, SOURCE(2));
do_ADD:               SET(4, SOURCE(2) + SOURCE(3));
do_SUBTRACT:          SET(4, SOURCE(2) - SOURCE(3));
do_AND:               SET(4, SOURCE(2) & SOURCE(3));
do_OR:                SET(4, SOURCE(2) | SOURCE(3));
do_JUMP:              JUMP(1);
do_JUMP_IF_EQUAL:     BRANCH(3, SOURCE(1) == SOURCE(2));
do_JUMP_UNLESS_EQUAL: BRANCH(3, SOURCE(1) != SOURCE(2));
do_JUMP_IF_LESS:      BRANCH(3, (int64_t)SOURCE(1) < (int64_t)SOURCE(2));
do_JUMP_UNLESS_LESS:  BRANCH(3, (int64_t)SOURCE(1) >= (int64_t)SOURCE(2));
do_MATCH_CONSTANT:    BRANCH(3, !is_constant(FUNCTION, SOURCE(2), (int64_t *)&slots[at[1]]));
do_MATCHED_INPUT:
do_INPUT:             SET(4, SOURCE(2) ? input_at(FUNCTION, slot_instruction(SOURCE(2)), at[3]) : 0);
do_IF_SLOT_EQUAL:     BRANCH(3, slots[at[1]] == CONSTANT(2));
do_UNLESS_SLOT_EQUAL: BRANCH(3, slots[at[1]] != CONSTANT(2));
do_IF_SLOT_LESS:      BRANCH(3, (int64_t)slots[at[1]] < (int64_t)CONSTANT(2));
do_UNLESS_SLOT_LESS:  BRANCH(3, (int64_t)slots[at[1]] >= (int64_t)CONSTANT(2));
do_MOVE_AND_JUMP:     SET(4 + (int16_t)at[4], SOURCE(2));
do_PICK:              SET(4 + at[3], SOURCE(4 + (SOURCE(2) < at[3] ? SOURCE(2) : at[3] - 1U)));
do_BY_SHAPE:          GO(1);
do_TYPE_OF:           SET(3, type_of(FUNCTION, SOURCE(2)));
do_BITS_OF:           SET(3, weir_bits(type_of(FUNCTION, SOURCE(2))));
do_TO_INTEGER:        SET(3, (uint64_t)integer_of(FUNCTION, SOURCE(2)));
do_TO_IMMEDIATE:      SET(3, immediate_for(FUNCTION, (int64_t)SOURCE(2)));
do_ROOT:              SET(2, (uintptr_t)rewriter->root);
do_ROOT_MEMORY:       SET(2, rewriter->root->memory);
do_BITS_OF_TYPE:      SET(3, weir_bits((WeirType)SOURCE(2)));
do_ARGUMENT:          SET(2, rewriter->argument);
do_FEATURE:           SET(3, FUNCTION->subtarget->features >> at[2] & 1);
do_FRESH:             SET(4, fresh_in_bank(rewriter, (WeirType)SOURCE(2), (uint32_t)SOURCE(3)));
do_FRESH_IN_CLASS:    SET(4, fresh_in_class(FUNCTION, at[2], (WeirType)SOURCE(3)));
do_BUILTIN:           goto *builtins[at[2]];
  WEIR_BUILTINS(CALL_BUILTIN)
  // clang-format on

do_MATCH_DEFINITION : {
  const Instruction *definition = matching_definition(rewriter, SOURCE(2), at[3]);
  slots[at[1]] = (uintptr_t)definition;
  if (!definition) JUMP(4);
  for (at += 5; *at == WEIR_OP_MATCHED_INPUT; at += 4) slots[at[1]] = input_at(FUNCTION, definition, at[3]);
  GO(0);
}
do_MATCH_NUMBER:
  if (!is_constant(FUNCTION, SOURCE(2), (int64_t *)&slots[at[1]])) JUMP(3);
  BRANCH(7, slots[at[1]] != CONSTANT(6));
do_AND_TEST:
  BRANCH(7, (slots[at[1]] = slots[at[2]] & CONSTANT(3)) != CONSTANT(6));
do_REPEAT:
  if (!--rewriter->fuel) weir_fail(FUNCTION, rewriter->root, "a loop in a rule does not end");
  JUMP(1);
do_LIST:
  gather(rewriter, at + 2, arguments);
  SET(3 + at[2], weir_list_new(rewriter, arguments, at[2]));
do_CALL:
  slots += at[1];
  gather(rewriter, at + 3, slots);
  slots[-1] = (uintptr_t)at;
  set_space(rewriter, WEIR_FROM_SLOT, slots);
  at = rewriter->code + rewriter->program->functions[at[2]];
  GO(0);
do_RETURN:
  if (at[1] == 1) {
    slots[0] = SOURCE(2);
  } else {
    gather(rewriter, at + 1, arguments);
    for (size_t index = 0; index < at[1]; index++) slots[index] = arguments[index];  // NOLINT: gather set it
  }
  at = (const uint16_t *)slots[-1];  // NOLINT(performance-no-int-to-ptr)
  if (!at) return RETURNED;
  slots -= at[1];
  set_space(rewriter, WEIR_FROM_SLOT, slots);
  GO(4 + at[3]);
do_RENAME:
  if (has_renamed(rewriter, at + WEIR_RENAME_LENGTH)) return REWRITTEN;
  goto do_ROOT;
do_EMIT:
  if (at[6 + at[5]] == WEIR_OP_DONE_IN_PLACE && may_change_root(rewriter)) {
    emit_in_place(rewriter, at);
    return REWRITTEN;
  }
  emit(rewriter, at);
  GO(6 + at[5]);
do_EMIT_LIST:
  emit_any(rewriter, at, list_items(rewriter, SOURCE(5)), list_size(SOURCE(5)));
  GO(6);
do_YIELD:
  weir_replace(rewriter, rewriter->root->operands[at[1]], SOURCE(2));
  GO(3);
do_YIELD_LIST:
  yield_list(rewriter, SOURCE(1));
  GO(2);
do_DONE_IN_PLACE:
do_DONE:
  erase_root(rewriter);
  return REWRITTEN;
do_ANSWER:
  return (int64_t)SOURCE(1);
do_APPLY : {
  int64_t outcome = apply_action(rewriter, at[1], SOURCE(2));
  if (outcome != NO_RULE) return outcome;
  goto try_next;
}
do_REJECT:
  rewriter->rejection = (uint32_t)SOURCE(1);
try_next:
  if (!otherwise) return NO_RULE;
  const uint32_t *leaf = rewriter->tree + otherwise;
  if ((uint8_t)leaf[0] < WEIR_NODE_TRY && !(leaf = next_leaf(rewriter, otherwise))) return NO_RULE;
  if (leaf[0] == WEIR_NODE_ANSWER) return leaf[2];
  otherwise = leaf[2];
  at = rewriter->code + rewriter->rules[leaf[1]].code;
  GO(0);
}

#pragma GCC diagnostic pop

uint64_t weir_call(Rewriter *rewriter, uint32_t function_index, uint64_t argument) {
  const WeirProgram *program = rewriter->program;
  rewriter->fuel = LOOP_FUEL;
  rewriter->slots[0] = argument;
  run(rewriter, program->code + program->functions[function_index], 0);
  return rewriter->slots[0];
}

// ---- Trying rules. One that rejects has built nothing, so the next can start where it did.

static inline int64_t try_rules(Rewriter *rewriter, uint32_t rule, uint32_t otherwise) {
  const Instruction *root = rewriter->root;
  rewriter->builder.before = rewriter->root;
  rewriter->builder.origin = root->origin;
  rewriter->builder.depth = (uint8_t)(root->depth + 1);
  rewriter->first_fresh = rewriter->function->values.count;
  rewriter->fuel = LOOP_FUEL;
  rewriter->lists.count = 0;
  return run(rewriter, rewriter->code + rewriter->rules[rule].code, otherwise);
}

// One rule at a time, so that the observer hears of each.
OUT_OF_LINE int64_t try_observed(Rewriter *rewriter, uint32_t set, const uint32_t *leaf) {
  const Observer *observer = &rewriter->function->context->observer;
  const Instruction *root = rewriter->root;
  for (; leaf; leaf = next_leaf(rewriter, leaf[2])) {
    bool has_code = leaf[0] != WEIR_NODE_ANSWER;
    if (has_code && observer->rule_tried) observer->rule_tried(observer->user, rewriter, set, leaf[1]);
    int64_t outcome = has_code ? try_rules(rewriter, leaf[1], 0) : leaf[2];
    if (outcome == NO_RULE) continue;
    observer->rule_applied(observer->user, rewriter->function, set, leaf[1], root);
    return outcome;
  }
  return NO_RULE;
}

int64_t weir_apply_leaf(Rewriter *rewriter, uint32_t set, const uint32_t *leaf) {
  if (UNLIKELY(rewriter->is_observed)) return try_observed(rewriter, set, leaf);
  return leaf[0] == WEIR_NODE_ANSWER ? leaf[2] : try_rules(rewriter, leaf[1], leaf[2]);
}

int64_t weir_apply_tree(Rewriter *rewriter, uint32_t set, uint32_t offset, Instruction *root) {
  return apply_tree(rewriter, set, offset, root);
}
// NOLINTEND(misc-no-recursion)
