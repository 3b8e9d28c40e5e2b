#include "core/rewriter.h"

#include "core/passes.h"

#include <string.h>

enum { LOOP_FUEL = 1 << 20, RETURNED = -3, APPLYING = -4 };

#define LIST_BUILTIN(identifier, name, kinds) weir_builtin_##identifier,
static Builtin *const builtins[] = {WEIR_BUILTINS(LIST_BUILTIN)};

Rewriter weir_rewriter(Function *function, const WeirProgram *program) {
  Rewriter rewriter = {.builder.function = function, .function = function, .program = program};
  rewriter.slots = arena_allocate(function->arena, program->slot_count * sizeof(uint64_t));
  rewriter.is_observed = function->context->observer.rule_applied != NULL;
  RESERVE(function->arena, rewriter.lists, 64);
  return rewriter;
}

_Noreturn void weir_fail_no_rule(Function *function, const Instruction *instruction, uint32_t set) {
  function->context->failure.rule_set = (int32_t)set;
  weir_fail(function, instruction, "no rule fits");
}

_Noreturn void weir_fail_endless(Function *function, const Instruction *instruction) {
  function->context->failure.cause = CAUSE_ENDLESS;
  weir_fail(function, instruction, "the rules rewrite this without end");
}

uint64_t weir_list_new(Rewriter *rewriter, const Operand *items, uint32_t count) {
  uint64_t start = rewriter->lists.count;
  RESERVE(rewriter->function->arena, rewriter->lists, count);
  if (items && count) memcpy(rewriter->lists.items + start, items, count * sizeof(Operand));
  rewriter->lists.count += count;
  return start << 32 | count;
}

uint32_t weir_default_bank(const Rewriter *rewriter) {
  const Instruction *root = rewriter->root;
  return rewriter->keeps_values && !rewriter->has_no_banks && root->operand_count
             ? bank_of(rewriter->function, root->operands[0])
             : 0;
}

// ---- Building

static bool can_take_over(const Rewriter *rewriter, Operand old, Operand fresh) {
  const Function *function = rewriter->function;
  if (!is_value(fresh) || operand_detail(fresh) || operand_index(fresh) < rewriter->first_fresh) return false;
  const Value *value = value_of(function, fresh);
  if (value->uses || !value->definition) return false;
  if (!has_property(function, value->definition, WEIR_IS_GENERIC) && value->definition->opcode != COPY) return true;
  return value->type == type_of(function, old) && value->bank == bank_of(function, old);
}

static void take_over(Function *function, Operand old, Operand fresh) {
  Instruction *definition = value_of(function, fresh)->definition;
  for (uint32_t index = 0; index < definition->result_count; index++) {
    Operand *result = &definition->operands[index];
    if (is_value(*result) && operand_index(*result) == operand_index(fresh)) {
      *result = with_index(*result, operand_index(old));
    }
  }
  value_of(function, old)->definition = definition;
  value_of(function, fresh)->definition = NULL;
  value_of(function, fresh)->forward = operand_index(old);
}

// Narrows the class of `kept` so that it can serve the users of `old` too, if they share registers of one size.
static bool coalesce(Function *function, Operand old, Operand kept) {
  const WeirTarget *target = function->target;
  const Value *from = value_of(function, old);
  Value *to = value_of(function, kept);
  if (target->banks[from->bank].storage != target->banks[to->bank].storage || from->foreign_class || to->foreign_class)
    return false;
  uint32_t wanted = from->register_class ? from->register_class : weir_default_class(function, from);
  uint32_t current = to->register_class ? to->register_class : weir_default_class(function, to);
  uint8_t common = target->common_classes[wanted * target->count.classes + current];
  if (common) to->register_class = common;
  return common != 0;
}

void weir_replace(Rewriter *rewriter, Operand old, Operand replacement) {
  Function *function = rewriter->function;
  if (is_value(replacement)) replacement = resolve(function, replacement);
  if (is_value(replacement) && is_value(old) && operand_index(old) == operand_index(replacement)) return;
  if (!is_any_register(replacement)) weir_fail(function, rewriter->root, "a rule gives a result that is no register");
  bool is_plain = is_value(old) && is_value(replacement) && !operand_detail(replacement);
  if (is_plain && !rewriter->keeps_values && !value_of(function, old)->register_class) {
    if (type_of(function, old) != type_of(function, replacement)) {
      weir_fail(function, rewriter->root, "a rule gives a result of the wrong type");
    }
    weir_value_forward(function, operand_index(old), operand_index(replacement));
  } else if (is_plain && can_take_over(rewriter, old, replacement)) {
    take_over(function, old, replacement);
  } else if (is_plain && rewriter->may_coalesce && coalesce(function, old, replacement)) {
    weir_value_forward(function, operand_index(old), operand_index(replacement));
  } else if (!is_value(old) || value_of(function, old)->uses) {
    weir_emit(&rewriter->builder, COPY, 1, (Operand[]){old, replacement}, 2)->state |= STATE_FINAL;
  }
}

static void yield_list(Rewriter *rewriter, uint64_t list) {
  Instruction *root = rewriter->root;
  if (list_size(list) != root->result_count)
    weir_fail(rewriter->function, root, "a rule gives too many or few results");
  for (uint32_t index = 0; index < root->result_count; index++) {
    weir_replace(rewriter, root->operands[index], list_items(rewriter, list)[index]);
  }
}

static Operand fresh_in_class(Rewriter *rewriter, uint32_t register_class, WeirType type) {
  Function *function = rewriter->function;
  register_class = function->subtarget->classes[register_class];
  const WeirClassInfo *info = &function->target->classes[register_class];
  Operand fresh = value_operand(weir_value_new(function, type ? type : weir_scalar(info->bits), info->bank));
  value_of(function, fresh)->register_class = (uint8_t)register_class;
  return fresh;
}

static inline void emit(Rewriter *rewriter, const uint64_t header[3], uint32_t result_count, const Operand *operands,
                        uint32_t count) {
  Instruction *instruction = weir_emit(&rewriter->builder, (uint32_t)header[0], result_count, operands, count);
  uint32_t memory = header[1] == WEIR_ROOT_MEMORY ? rewriter->root->memory : (uint32_t)header[1];
  if (memory) weir_set_memory(rewriter->function, instruction, memory);
  instruction->flags |= rewriter->root->flags & (uint32_t)header[2];
  if (rewriter->keeps_values) instruction->state |= STATE_FINAL;
}

// ---- Running code

#define SOURCE(word) (spaces[(word) >> 14][(word)&WEIR_SOURCE_INDEX])
#define SET(length, result) \
  slots[at[1]] = (result);  \
  at += (length);           \
  continue
#define BRANCH(word, condition)                         \
  at += (word) + ((condition) ? (int16_t)at[word] : 1); \
  continue

// Reads a count and that many sources; returns what follows them.
static inline const uint16_t *gather(const uint64_t *const spaces[4], const uint16_t *at, uint64_t *gathered) {
  uint32_t count = *at++;
  for (uint32_t index = 0; index < count; index++) gathered[index] = SOURCE(at[index]);
  return at + count;
}

static inline Operand input_at(const Rewriter *rewriter, uint64_t slot, uint32_t index) {
  const Instruction *instruction = slot_instruction(slot);
  Operand operand = instruction && index < input_count(instruction) ? inputs_of(instruction)[index] : 0;
  return is_value(operand) ? resolve(rewriter->function, operand) : operand;
}

// Recursion follows calls between a description's functions, which cannot form a cycle.
static int64_t run(Rewriter *rewriter, const uint16_t *at, uint64_t *slots) {  // NOLINT(misc-no-recursion)
  Function *function = rewriter->function;
  const WeirProgram *program = rewriter->program;
  Instruction *root = rewriter->root;
  const uint64_t *const spaces[4] = {slots, program->constants, root->operands, inputs_of(root)};
  uint64_t arguments[WEIR_MAX_SOURCES];
  for (;;) {
    switch (*at) {
      case WEIR_OP_MOVE: SET(3, SOURCE(at[2]));
      case WEIR_OP_ADD: SET(4, SOURCE(at[2]) + SOURCE(at[3]));
      case WEIR_OP_SUBTRACT: SET(4, SOURCE(at[2]) - SOURCE(at[3]));
      case WEIR_OP_AND: SET(4, SOURCE(at[2]) & SOURCE(at[3]));
      case WEIR_OP_OR: SET(4, SOURCE(at[2]) | SOURCE(at[3]));
      case WEIR_OP_REPEAT:
        if (!--rewriter->fuel) weir_fail(function, root, "a loop in a rule does not end");
        BRANCH(1, true);
      case WEIR_OP_JUMP: BRANCH(1, true);
      case WEIR_OP_JUMP_IF_EQUAL: BRANCH(3, SOURCE(at[1]) == SOURCE(at[2]));
      case WEIR_OP_JUMP_UNLESS_EQUAL: BRANCH(3, SOURCE(at[1]) != SOURCE(at[2]));
      case WEIR_OP_JUMP_IF_LESS: BRANCH(3, (int64_t)SOURCE(at[1]) < (int64_t)SOURCE(at[2]));
      case WEIR_OP_JUMP_UNLESS_LESS: BRANCH(3, (int64_t)SOURCE(at[1]) >= (int64_t)SOURCE(at[2]));
      case WEIR_OP_MATCH_DEFINITION: {
        const Instruction *definition = foldable_definition(rewriter, SOURCE(at[2]));
        slots[at[1]] = (uintptr_t)definition;
        BRANCH(4, !definition || definition->opcode != at[3]);
      }
      case WEIR_OP_MATCH_CONSTANT: BRANCH(3, !is_constant(function, SOURCE(at[2]), (int64_t *)&slots[at[1]]));
      case WEIR_OP_INPUT: SET(4, input_at(rewriter, SOURCE(at[2]), at[3]));
      case WEIR_OP_TYPE_OF: SET(3, type_of(function, SOURCE(at[2])));
      case WEIR_OP_BITS_OF: SET(3, weir_bits(type_of(function, SOURCE(at[2]))));
      case WEIR_OP_TO_INTEGER: SET(3, (uint64_t)integer_of(function, SOURCE(at[2])));
      case WEIR_OP_TO_IMMEDIATE: SET(3, weir_immediate(function, (int64_t)SOURCE(at[2])));
      case WEIR_OP_ROOT: SET(2, (uintptr_t)root);
      case WEIR_OP_ROOT_MEMORY: SET(2, root->memory);
      case WEIR_OP_BITS_OF_TYPE: SET(3, weir_bits((WeirType)SOURCE(at[2])));
      case WEIR_OP_ARGUMENT: SET(2, rewriter->argument);
      case WEIR_OP_FEATURE: SET(3, function->subtarget->features >> at[2] & 1);
      case WEIR_OP_LIST: gather(spaces, at + 2, arguments); SET(3 + at[2], weir_list_new(rewriter, arguments, at[2]));
      case WEIR_OP_BUILTIN:
        arguments[0] = at[3] > 0 ? SOURCE(at[4]) : 0;
        if (at[3] > 1) gather(spaces, at + 3, arguments);
        SET(4 + at[3], builtins[at[2]](rewriter, arguments));
      case WEIR_OP_CALL:
        gather(spaces, at + 3, slots + at[1]);
        run(rewriter, program->code + program->functions[at[2]], slots + at[1]);
        at += 4 + at[3];
        continue;
      case WEIR_OP_RETURN:
        for (size_t count = (size_t)(gather(spaces, at + 1, arguments) - at) - 2; count--;) {
          slots[count] = arguments[count];  // NOLINT(clang-analyzer-core.uninitialized.Assign): gather set it
        }
        return RETURNED;
      case WEIR_OP_FRESH: {
        uint32_t bank = SOURCE(at[3]) ? (uint32_t)SOURCE(at[3]) : weir_default_bank(rewriter);
        SET(4, value_operand(weir_value_new(function, (WeirType)SOURCE(at[2]), bank)));
      }
      case WEIR_OP_FRESH_IN_CLASS: SET(4, fresh_in_class(rewriter, at[2], (WeirType)SOURCE(at[3])));
      case WEIR_OP_EMIT:
        gather(spaces, at + 5, arguments);
        emit(rewriter, (uint64_t[]){SOURCE(at[1]), SOURCE(at[2]), SOURCE(at[3])}, at[4], arguments, at[5]);
        at += 6 + at[5];
        continue;
      case WEIR_OP_EMIT_LIST:
        emit(rewriter, (uint64_t[]){SOURCE(at[1]), SOURCE(at[2]), SOURCE(at[3])}, at[4],
             list_items(rewriter, SOURCE(at[5])), list_size(SOURCE(at[5])));
        at += 6;
        continue;
      case WEIR_OP_YIELD:
        weir_replace(rewriter, root->operands[at[1]], SOURCE(at[2]));
        at += 3;
        continue;
      case WEIR_OP_YIELD_LIST:
        yield_list(rewriter, SOURCE(at[1]));
        at += 2;
        continue;
      case WEIR_OP_DONE: return REWRITTEN;
      case WEIR_OP_ANSWER: return (int64_t)SOURCE(at[1]);
      case WEIR_OP_APPLY:
        rewriter->argument = SOURCE(at[2]);
        slots[0] = at[1];
        return APPLYING;
      default: rewriter->rejection = (uint32_t)SOURCE(at[1]); return NO_RULE;
    }
  }
}

uint64_t weir_call(Rewriter *rewriter, uint32_t function_index, uint64_t argument) {
  const WeirProgram *program = rewriter->program;
  rewriter->fuel = LOOP_FUEL;
  rewriter->slots[0] = argument;
  run(rewriter, program->code + program->functions[function_index], rewriter->slots);
  return rewriter->slots[0];
}

// ---- Walking trees

static void notify(const Rewriter *rewriter, uint32_t set, uint32_t rule, const Instruction *root) {
  const Observer *observer = &rewriter->function->context->observer;
  if (rewriter->is_observed) observer->rule_applied(observer->user, rewriter->function, set, rule, root);
}

// Only a legalization step applies an action, so this recurses once at most.
static int64_t try_rule(Rewriter *rewriter, uint32_t set, uint32_t rule) {  // NOLINT(misc-no-recursion)
  Function *function = rewriter->function;
  Instruction *root = rewriter->root;
  rewriter->builder = builder_before(function, root, root);
  rewriter->first_fresh = function->values.count;
  rewriter->fuel = LOOP_FUEL;
  rewriter->lists.count = 0;
  const Observer *observer = &function->context->observer;
  if (rewriter->is_observed && observer->rule_tried) observer->rule_tried(observer->user, rewriter, set, rule);
  int64_t outcome = run(rewriter, rewriter->program->code + rewriter->program->rules[rule].code, rewriter->slots);
  if (outcome == APPLYING) {
    outcome = apply_rules(rewriter, (uint32_t)rewriter->slots[0], root);
  } else if (outcome == REWRITTEN) {
    if (root->depth >= MAX_REWRITE_DEPTH) weir_fail_endless(function, root);
    weir_erase(function, root);
  }
  if (outcome != NO_RULE) notify(rewriter, set, rule, root);
  return outcome;
}

// NOLINTNEXTLINE(misc-no-recursion)
int64_t weir_apply_leaf(Rewriter *rewriter, uint32_t set, const uint32_t *leaf) {
  for (; leaf; leaf = find_leaf(rewriter, leaf[2])) {
    if (leaf[0] == WEIR_NODE_ANSWER) notify(rewriter, set, leaf[1], rewriter->root);
    int64_t outcome = leaf[0] == WEIR_NODE_ANSWER ? leaf[2] : try_rule(rewriter, set, leaf[1]);
    if (outcome != NO_RULE) return outcome;
  }
  return NO_RULE;
}
