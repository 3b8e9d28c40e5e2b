// Runs rules' code. The operations are described in weir/program.h.
// NOLINTBEGIN(misc-no-recursion): only a legalization step applies an action, so this recurses once at most.
#include "runtime/engine/interpreter.h"

#include "runtime/engine/builtins.h"
#include "runtime/ir/emit.h"

enum { LOOP_FUEL = 1 << 20 };

// Reads the slots that follow their count in `sources`.
ALWAYS_INLINE void gather(const uint64_t *slots, const uint16_t *sources, uint64_t *gathered) {
  for (size_t index = 0, count = sources[0]; index < count; index++) gathered[index] = slots[sources[1 + index]];
}

// ---- Building and erasing

// The words of an EMIT or a REPLACE_ROOT, and those of an EMIT_LIST.
enum { EMIT_OPCODE = 1, EMIT_OPTIONS, EMIT_COUNT, EMIT_SOURCES };
enum { LIST_OPCODE = 1, LIST_MEMORY, LIST_FLAGS, LIST_RESULTS, LIST_OPERANDS, LIST_LENGTH };

ALWAYS_INLINE void annotate(const Rewriter *rewriter, Instruction *instruction, uint32_t memory, uint32_t flags) {
  instruction->flags |= flags;
  instruction->state |= keeps_values(rewriter) ? STATE_PLAIN_COPY : 0;
  if (memory) set_memory(rewriter->function, instruction, memory);
}

// While selecting, nothing looks at the root again, so the next instruction to be built may have its memory.
OUT_OF_LINE void finish_root(Rewriter *rewriter) {
  Instruction *root = rewriter->root;
  if (UNLIKELY(root->depth >= MAX_REWRITE_DEPTH)) weir_fail_endless(rewriter->function, root);
  erase_instruction(rewriter->function, root);
  if (rewriter->phase == WHILE_SELECTING) recycle_instruction(rewriter->function, root);
}

static inline uint32_t memory_to_emit(const Instruction *root, uint32_t options) {
  return options & WEIR_EMIT_ROOT_MEMORY ? root->memory : 0;
}
static inline uint32_t flags_to_emit(const Instruction *root, uint32_t options) {
  return options & WEIR_EMIT_FLOAT_FLAGS ? root->flags & WEIR_FLOAT_FLAGS : 0;
}

OUT_OF_LINE void emit_operation(Rewriter *rewriter, const uint16_t *at) {
  uint32_t options = at[EMIT_OPTIONS];
  Instruction *built =
      emit_instruction(&rewriter->builder, (uint32_t)rewriter->slots[at[EMIT_OPCODE]], options & WEIR_EMIT_RESULTS,
                       rewriter->slots, at + EMIT_SOURCES, at[EMIT_COUNT]);
  annotate(rewriter, built, memory_to_emit(rewriter->root, options), flags_to_emit(rewriter->root, options));
}

// Moves the root's first operands to new memory at the place for building, and gives up its own.
ALWAYS_INLINE Instruction *move_root(const Rewriter *rewriter, size_t operand_count) {
  Function *function = rewriter->function;
  Instruction *root = rewriter->root, *moved = allocate_instruction(function, operand_count);
  memcpy(moved->operands, root->operands, WEIR_LEAST_ROOM * sizeof(Operand));
  for (size_t index = 0; index < root->result_count; index++)
    value_at(function->values.items, root, index)->definition = is_value(root->operands[index]) ? moved : NULL;
  link_before(moved, rewriter->builder.before);
  unlink_instruction(root);
  root->state |= STATE_ERASED;
  recycle_instruction(function, root);
  return moved;
}

// The root becomes the instruction that gives its results. Only the operands that differ are dropped and set.
OUT_OF_LINE void replace_root(Rewriter *rewriter, const uint16_t *at) {
  Function *function = rewriter->function;
  Instruction *root = rewriter->root;
  const uint32_t options = at[EMIT_OPTIONS], opcode = (uint32_t)rewriter->slots[at[EMIT_OPCODE]];
  const uint32_t memory = memory_to_emit(root, options), flags = flags_to_emit(root, options);
  const size_t kept = options >> WEIR_EMIT_KEPT_SHIFT, count = at[EMIT_COUNT],
               total = count + function->target->instructions[opcode].implicit_count;
  if (UNLIKELY(root->depth >= MAX_REWRITE_DEPTH)) weir_fail_endless(function, root);
  bool writes_register = root->result_count && !is_value(root->operands[0]);
  drop_operands(function, root, kept);
  for (size_t index = total; index < smaller(root->operand_count, WEIR_LEAST_ROOM); index++) root->operands[index] = 0;
  if (total > WEIR_LEAST_ROOM || UNLIKELY(rewriter->builder.before != root)) root = move_root(rewriter, total);
  start_instruction(&rewriter->builder, root, opcode, options & WEIR_EMIT_RESULTS, count);
  set_inputs(function, root, rewriter->slots, at + EMIT_SOURCES, kept, count);
  root->state |= writes_register;
  annotate(rewriter, root, memory, flags);
}

OUT_OF_LINE void emit_list(const Rewriter *rewriter, const uint16_t *at) {
  const uint64_t *slots = rewriter->slots, memory = slots[at[LIST_MEMORY]], list = slots[at[LIST_OPERANDS]];
  Instruction *built = weir_emit(&rewriter->builder, (uint32_t)slots[at[LIST_OPCODE]], at[LIST_RESULTS],
                                 list_items(rewriter, list), list_size(list));
  annotate(rewriter, built, memory == WEIR_ROOT_MEMORY ? rewriter->root->memory : (uint32_t)memory,
           rewriter->root->flags & (uint32_t)(slots[at[LIST_FLAGS]] & low_mask(FIRST_HOST_FLAG)));
}

// ---- What the other long operations do

static void yield_list(Rewriter *rewriter, uint64_t list) {
  Instruction *root = rewriter->root;
  if (list_size(list) != root->result_count)
    weir_fail(rewriter->function, root, "a rule gives too many or few results");
  for (uint32_t index = 0; index < root->result_count; index++) {
    weir_replace(rewriter, root->operands[index], list_items(rewriter, list)[index]);
  }
}

OUT_OF_LINE Operand fresh_in_bank(Rewriter *rewriter, WeirType type, uint32_t bank) {
  return value_operand(new_value(rewriter->function, type, bank ? bank : default_bank(rewriter)));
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
  return is_value(operand) ? resolve(function, operand) : operand;
}

ALWAYS_INLINE void take_definition(const Rewriter *rewriter, Instruction *definition, uint64_t *slots) {
  if (UNLIKELY(rewriter->is_out_of_order)) resolve_operands(rewriter->function, definition);
  slots[0] = (uintptr_t)definition;
  memcpy(slots + 1, definition->operands + 1, (WEIR_LEAST_ROOM - 1) * sizeof(Operand));
}

OUT_OF_LINE void fetch_operands(const Rewriter *rewriter, uint32_t results, uint32_t inputs) {
  uint64_t *next = rewriter->slots + WEIR_SLOT_OPERANDS;
  for (uint32_t index = 0; index < results; index++) *next++ = tested_operand(rewriter->root, 2 * index);
  for (uint32_t index = 0; index < inputs; index++) *next++ = tested_operand(rewriter->root, 2 * index + 1);
}

// `sources` starts with their count.
OUT_OF_LINE uint64_t gather_list(Rewriter *rewriter, const uint16_t *sources) {
  uint64_t list = weir_list_new(rewriter, NULL, sources[0]);
  gather(rewriter->slots, sources, list_items(rewriter, list));
  return list;
}

static inline const uint16_t *return_address(uint64_t slot) {
  return (const uint16_t *)(uintptr_t)slot;  // NOLINT(performance-no-int-to-ptr)
}

OUT_OF_LINE const uint32_t *next_leaf(const Rewriter *rewriter, uint32_t offset) { return find_leaf(rewriter, offset); }

OUT_OF_LINE int64_t apply_action(Rewriter *rewriter, uint32_t action) {
  uint32_t set = rewriter->set;
  const uint32_t *leaf = rewriter->leaf;
  rewriter->action = action;
  int64_t outcome = apply_rules(rewriter, action, rewriter->root);
  rewriter->set = set;
  rewriter->leaf = leaf;
  return outcome;
}

// ---- Telling the observer

COLD OUT_OF_LINE void tell_tried(const Rewriter *rewriter) {
  const Observer *observer = rewriter->observer;
  if (observer->rule_tried) observer->rule_tried(observer->user, rewriter, rewriter->set, rewriter->leaf[WEIR_RULE]);
}

void weir_tell_answer(const Rewriter *rewriter, uint32_t set, const uint32_t *leaf, const Instruction *root) {
  rewriter->observer->rule_applied(rewriter->observer->user, rewriter->function,
                                   &(Match){set, leaf[WEIR_RULE], root, false});
}

// ---- The machine. Each operation jumps to the next by itself, which lets the processor learn what follows what.

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

#define FUNCTION (rewriter->function)
#define SLOT(word) (slots[at[word]])
#define GO(distance) goto *operations[*(at += (distance))]  // NOLINT(bugprone-macro-parentheses)
#define JUMP(word) GO((ptrdiff_t)(int16_t)at[word] + (word))

// Each of these does an operation, and leaves `at` on the next.
#define SET(length, result) SLOT(1) = (result), at += (length)
#define BRANCH(word, condition) \
  if (condition) JUMP(word);    \
  at += (word) + 1
#define CALL_BUILTIN(identifier, arity)                                                                      \
  SET(2 + (arity),                                                                                           \
      weir_builtin_##identifier(rewriter, (uint64_t[]){(arity) > 0 ? SLOT(2) : 0, (arity) > 1 ? SLOT(3) : 0, \
                                                       (arity) > 2 ? SLOT(4) : 0, (arity) > 3 ? SLOT(5) : 0}))

// Those that can start a run.
// clang-format off
#define DO_MOVE            SET(3, SLOT(2))
#define DO_ADD             SET(4, SLOT(2) + SLOT(3))
#define DO_TYPE_OF         SET(3, type_of(FUNCTION, SLOT(2)))
#define DO_BITS_OF         SET(3, weir_bits(type_of(FUNCTION, SLOT(2))))
#define DO_TO_INTEGER      SET(3, (uint64_t)integer_of(FUNCTION, SLOT(2)))
#define DO_TO_IMMEDIATE    SET(3, immediate_for(FUNCTION, (int64_t)SLOT(2)))
#define DO_ROOT_MEMORY     SET(2, rewriter->root->memory)
#define DO_JUMP_IF_OVERLAP BRANCH(3, SLOT(1) & SLOT(2))
#define DO_MATCH_CONSTANT  BRANCH(3, !is_constant(FUNCTION, SLOT(2), (int64_t *)&SLOT(1)))
#define DO_DEFINITION      take_definition(rewriter, value_of(FUNCTION, SLOT(2))->definition, &SLOT(1)), at += 3
#define DO_FRESH           SET(4, fresh_in_bank(rewriter, (WeirType)SLOT(2), (uint32_t)SLOT(3)))
#define DO_FRESH_IN_CLASS  SET(4, fresh_in_class(FUNCTION, at[2], (WeirType)SLOT(3)))
#define DO_EMIT            emit_operation(rewriter, at), at += 4 + at[3]
#define DO_YIELD           weir_replace(rewriter, rewriter->root->operands[at[1]], SLOT(2)), at += 3
#define DO_shift_right     CALL_BUILTIN(shift_right, 2)
#define DO_is_vector       CALL_BUILTIN(is_vector, 1)
#define DO_is_next         CALL_BUILTIN(is_next, 1)
#define DO_uses            CALL_BUILTIN(uses, 1)
#define DO_append          CALL_BUILTIN(append, 2)
#define DO_list_item       CALL_BUILTIN(list_item, 2)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are labels
#define LABEL(name, ...) &&do_##name,
#define OPERATION(name, action) do_##name: action; GO(0);
#define BUILTIN_OPERATION(word, name, kinds) OPERATION(word, CALL_BUILTIN(word, (int)sizeof(kinds) - 2))
#define RUN(name, first, rest) do_##name: DO_##first; goto do_##rest;
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// Runs the code. Where that rejects, it goes on with the rules that follow the rewriter's leaf.
static int64_t run(Rewriter *rewriter, const uint16_t *at) {
  static const void *const operations[] = {WEIR_OPERATIONS(LABEL) WEIR_BUILTINS(LABEL) WEIR_RUNS(LABEL)};
  uint64_t *slots = rewriter->slots;
  uint32_t fuel = LOOP_FUEL;
  GO(0);

  // clang-format off
  OPERATION(MOVE,                DO_MOVE)
  OPERATION(ADD,                 DO_ADD)
  OPERATION(SUBTRACT,            SET(4, SLOT(2) - SLOT(3)))
  OPERATION(AND,                 SET(4, SLOT(2) & SLOT(3)))
  OPERATION(OR,                  SET(4, SLOT(2) | SLOT(3)))
  OPERATION(TYPE_OF,             DO_TYPE_OF)
  OPERATION(BITS_OF,             DO_BITS_OF)
  OPERATION(TO_INTEGER,          DO_TO_INTEGER)
  OPERATION(TO_IMMEDIATE,        DO_TO_IMMEDIATE)
  OPERATION(FEATURE,             SET(3, has_feature(&FUNCTION->subtarget->features, at[2])))
  OPERATION(ROOT_MEMORY,         DO_ROOT_MEMORY)
  OPERATION(PICK,                SET(4 + at[3], SLOT(4 + (SLOT(2) < at[3] ? SLOT(2) : at[3] - 1U))))
  OPERATION(INPUT,               SET(4, input_at(FUNCTION, slot_instruction(SLOT(2)), at[3])))
  OPERATION(FAR_CONSTANT,        SET(4, rewriter->program->constants[at[2] | (uint32_t)at[3] << 16]))
  OPERATION(LIST,                SET(3 + at[2], gather_list(rewriter, at + 2)))
  OPERATION(JUMP_IF_EQUAL,       BRANCH(3, SLOT(1) == SLOT(2)))
  OPERATION(JUMP_UNLESS_EQUAL,   BRANCH(3, SLOT(1) != SLOT(2)))
  OPERATION(JUMP_IF_LESS,        BRANCH(3, (int64_t)SLOT(1) < (int64_t)SLOT(2)))
  OPERATION(JUMP_UNLESS_LESS,    BRANCH(3, (int64_t)SLOT(1) >= (int64_t)SLOT(2)))
  OPERATION(JUMP_UNLESS_OVERLAP, BRANCH(3, !(SLOT(1) & SLOT(2))))
  OPERATION(JUMP_IF_OVERLAP,     DO_JUMP_IF_OVERLAP)
  OPERATION(MOVE_AND_JUMP,       SET(3 + (int16_t)at[3], SLOT(2)))
  OPERATION(DEFINITION,          DO_DEFINITION)
  OPERATION(MATCH_CONSTANT,      DO_MATCH_CONSTANT)
  OPERATION(FRESH,               DO_FRESH)
  OPERATION(FRESH_IN_CLASS,      DO_FRESH_IN_CLASS)
  OPERATION(EMIT,                DO_EMIT)
  OPERATION(YIELD,               DO_YIELD)
  OPERATION(BY_SHAPE,            at++)
  WEIR_BUILTINS(BUILTIN_OPERATION)
  WEIR_RUNS(RUN)
  // clang-format on

do_JUMP:
  JUMP(1);
do_MATCH_DEFINITION : {
  Instruction *definition = value_or_none(FUNCTION, SLOT(2))->definition;
  if (UNLIKELY(!definition) || definition->opcode != at[3] || !can_fold(rewriter, SLOT(2), definition)) JUMP(4);
  take_definition(rewriter, definition, &SLOT(1));
  GO(5);
}
do_REPEAT:
  if (!--fuel) weir_fail(FUNCTION, rewriter->root, "a loop in a rule does not end");
  JUMP(1);
do_CALL : {
  const uint16_t *callee = rewriter->code + rewriter->program->functions[at[1]];
  slots[*callee] = (uintptr_t)(at + 4 + at[2]);
  gather(slots, at + 2, &slots[*callee + 1]);
  at = callee;
  GO(1);
}
do_SHORT_CALL : {
  const uint16_t *callee = rewriter->code + rewriter->program->functions[at[1]];
  uint64_t *frame = &slots[*callee];
  frame[0] = (uintptr_t)(at + 6);
  frame[1] = SLOT(2);
  frame[2] = SLOT(3);
  frame[3] = SLOT(4);
  at = callee;
  GO(1);
}
do_RETURN : {
  const uint16_t *sources = at + 2;
  at = return_address(SLOT(1));
  gather(slots, sources, &SLOT(-1));
  GO(0);
}
do_RETURN_ONE : {
  uint64_t result = SLOT(2);
  at = return_address(SLOT(1));
  SLOT(-1) = result;
  GO(0);
}
do_EMIT_LIST:
  emit_list(rewriter, at);
  GO(LIST_LENGTH);
do_REPLACE_ROOT:
  replace_root(rewriter, at);
  return REWRITTEN;
do_YIELD_LIST:
  yield_list(rewriter, SLOT(1));
  GO(2);
do_OPERANDS:
  fetch_operands(rewriter, at[1] & 0xff, at[1] >> 8);
  GO(2);
do_DONE:
  finish_root(rewriter);
  return REWRITTEN;
do_ANSWER:
  return (int64_t)SLOT(1);
do_APPLY : {
  slots[WEIR_SLOT_ARGUMENT] = SLOT(2);
  int64_t outcome = apply_action(rewriter, at[1]);
  if (outcome != NO_RULE) return outcome;
  goto try_next;
}
do_REJECT:
  rewriter->rejection = (uint32_t)SLOT(1);
try_next : {
  // A rule that rejects has built nothing, so the next can start where it did.
  uint32_t next = rewriter->leaf[WEIR_NEXT];
  const uint32_t *leaf = rewriter->tree + next;
  if (!next || (!weir_is_leaf(leaf) && !(leaf = next_leaf(rewriter, next)))) return NO_RULE;
  rewriter->leaf = leaf;
  if (weir_node_kind(leaf) == WEIR_NODE_ANSWER) return leaf[WEIR_ANSWER];
  if (UNLIKELY(rewriter->observer)) tell_tried(rewriter);
  slots[WEIR_SLOT_PARAMETER] = weir_leaf_parameter(leaf);
  at = rewriter->code + leaf[WEIR_CODE];
  GO(0);
}
}

#pragma GCC diagnostic pop

uint64_t weir_call(Rewriter *rewriter, uint32_t function_index, uint64_t argument) {
  static const uint16_t ending[] = {WEIR_PURE_SLOTS, WEIR_OP_ANSWER, WEIR_PURE_SLOTS};  // of a CALL
  const uint16_t *code = rewriter->code + rewriter->program->functions[function_index];
  rewriter->slots[*code] = (uintptr_t)(ending + 1);
  rewriter->slots[*code + 1] = argument;
  return (uint64_t)run(rewriter, code + 1);
}

ALWAYS_INLINE int64_t start_rules(Rewriter *rewriter) {
  Instruction *root = rewriter->root;
  uint64_t *slots = rewriter->slots;
  slots[WEIR_SLOT_PARAMETER] = weir_leaf_parameter(rewriter->leaf);
  memcpy(slots + WEIR_SLOT_OPERANDS, root->operands, WEIR_LEAST_ROOM * sizeof(Operand));
  prepare_rule(rewriter, root);
  return run(rewriter, rewriter->code + rewriter->leaf[WEIR_CODE]);
}

// The root may be gone once a rule has fitted, so the observer is shown a copy.
COLD OUT_OF_LINE int64_t start_rules_and_tell(Rewriter *rewriter) {
  size_t size = sizeof(Instruction) + larger(rewriter->root->operand_count, WEIR_LEAST_ROOM) * sizeof(Operand);
  const Instruction *copy = memcpy(arena_allocate(rewriter->function->arena, size), rewriter->root, size);
  tell_tried(rewriter);
  int64_t outcome = start_rules(rewriter);
  Match match = {rewriter->set, rewriter->leaf[WEIR_RULE], copy, outcome == REWRITTEN};
  if (outcome != NO_RULE) rewriter->observer->rule_applied(rewriter->observer->user, rewriter->function, &match);
  return outcome;
}

int64_t weir_try_rules(Rewriter *rewriter, uint32_t set, const uint32_t *leaf) {
  rewriter->set = set;
  rewriter->leaf = leaf;
  return UNLIKELY(rewriter->observer) ? start_rules_and_tell(rewriter) : start_rules(rewriter);
}

int64_t weir_try_rule(Rewriter *rewriter, const uint32_t *leaf) {
  const Observer *observer = rewriter->observer;
  const uint32_t alone[WEIR_TRY_LENGTH] = {[WEIR_HEAD] = leaf[WEIR_HEAD], [WEIR_CODE] = leaf[WEIR_CODE]};
  rewriter->observer = NULL;
  int64_t outcome = weir_try_rules(rewriter, rewriter->set, alone);
  rewriter->observer = observer;
  rewriter->leaf = leaf;
  return outcome;
}

__attribute__((noinline)) int64_t weir_apply_tree(Rewriter *rewriter, uint32_t set, uint32_t offset,
                                                  Instruction *root) {
  return apply_tree(rewriter, set, offset, root);
}
// NOLINTEND(misc-no-recursion)
