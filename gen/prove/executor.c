// NOLINTBEGIN(misc-no-recursion): only a legalization step applies an action, so rules nest once at most.
#include "gen/prove/executor.h"

#include "gen/compile/code.h"
#include "gen/compile/trees.h"
#include "gen/expand/operators.h"
#include "gen/prove/queries.h"

#define PATH (run->executor->path)
#define TERMS (run->executor->path->terms)
#define REWRITER (run->executor->rewriter)

// A loop is unrolled for as many rounds as an integer has bits. Any further round is a path of its own.
enum { MOST_ROUNDS = 65, MOST_STEPS = 300000, MOST_SOURCES = WEIR_MAX_SOURCES + 4 };
// Besides the outcomes of a rule.
enum { GOES_ON = COMES_TO_SOUGHT - 1 };

typedef struct Written {
  uint32_t index;
  Slot slot;
} Written;

// One of the ways through the code that are being followed side by side.
typedef struct State {
  const uint16_t *at;  // NULL once it has rejected
  uint32_t depth;      // of calls
  Term guard;          // holds for the inputs that take it
  uint32_t rounds;
  Term guard_of_round;
  ARRAY(Written) slots;
} State;

typedef struct Run {
  Executor *executor;
  ARRAY(State) waiting;
  State state;
  bool is_dropped;  // the path does not take the state in hand
} Run;

// ---- The draft

uint32_t drafted_value(const Executor *executor, Operand operand) {
  uint32_t index = is_value(operand) ? operand_index(resolve(executor->rewriter->function, operand)) : 0;
  return index < executor->drafted ? index : 0;
}

bool is_free_input(const Executor *executor, Operand operand) {
  const Instruction *definition =
      executor->rewriter->function->values.items[drafted_value(executor, operand)].definition;
  return definition && definition->opcode == FOREIGN_TARGET;
}

void inquire(Executor *executor, InquiryKind kind, uint32_t value, uint32_t detail) {
  if (!executor->drafted || (!value && kind != ASKS_FLAGS)) return;
  FOR_EACH_ITEM (const Inquiry, earlier, executor->inquiries) {
    if (earlier->kind == kind && earlier->value == value && earlier->detail == detail) return;
  }
  PUSH(executor->path->arena, executor->inquiries, (Inquiry){kind, value, detail});
}

static void inquire_definition(Executor *executor, Operand operand, uint32_t opcode) {
  if (is_free_input(executor, operand)) inquire(executor, ASKS_DEFINITION, drafted_value(executor, operand), opcode);
}

// ---- Slots

Slot operand_slot(const Executor *executor, Operand operand) {
  Term number = immediate_shadow(executor->path, executor->rewriter->function, operand);
  return (Slot){number ? number : number_term(executor->path->terms, 64, operand),
                number ? SLOT_IMMEDIATE : SLOT_OPERAND, 0, NULL};
}

static Slot fixed_slot(const Run *run, uint64_t number) { return number_slot(number_term(TERMS, 64, number)); }

static Written *find_written(const State *state, uint32_t index) {
  for (uint32_t at = state->slots.count; at--;) {
    if (state->slots.items[at].index == index) return &state->slots.items[at];
  }
  return NULL;
}

static void write_slot(Run *run, uint32_t index, Slot slot) {
  Written *written = find_written(&run->state, index);
  if (written) written->slot = slot;
  if (!written) PUSH(PATH->arena, run->state.slots, (Written){index, slot});
}

static Slot slot_at(const Run *run, uint32_t index) {
  if (index >= WEIR_CONSTANT_SLOTS) return fixed_slot(run, REWRITER->program->constants[index - WEIR_CONSTANT_SLOTS]);
  const Written *written = find_written(&run->state, index);
  return written ? written->slot : fixed_slot(run, 0);
}

// ---- States

// From here on the path takes the state in hand, or else it does not and the state is dropped. Returns which.
static bool commit(Run *run) {
  if (run->is_dropped || !run->waiting.count) return !run->is_dropped;
  run->is_dropped = !decide(PATH, run->state.guard);
  if (!run->is_dropped) run->waiting.count = run->state.rounds = 0;
  run->state.guard = truth_term(TERMS, true);
  return !run->is_dropped;
}

static Slot merged_slot(const Run *run, Term condition, Slot a, Slot b) {
  bool is_alike = a.kind == b.kind && a.subject == b.subject && a.sides == b.sides;
  if (is_alike && (a.term == b.term || a.kind == SLOT_NUMBER || a.kind == SLOT_IMMEDIATE))
    return (Slot){choice_term(TERMS, condition, a.term, b.term), a.kind, a.subject, a.sides};
  Slot *sides = NEW_ARRAY(PATH->arena, Slot, 2);
  sides[0] = a;
  sides[1] = b;
  return (Slot){condition, SLOT_EITHER, 0, sides};
}

// What tells two guards apart, where they come from one branch.
static Term telling_part(Term first, Term both) {
  if (first->kind == BASIC_AND && (first->operands[0] == both || first->operands[1] == both))
    return first->operands[first->operands[0] == both];
  return first;
}

// A slot that only one of the two has written is dead in the other.
static void merge_into(const Run *run, State *state, const State *other) {
  Term both = either_term(TERMS, state->guard, other->guard), condition = telling_part(other->guard, both);
  for (uint32_t index = 0; state->at && index < other->slots.count; index++) {
    const Written *theirs = &other->slots.items[index];
    Written *own = find_written(state, theirs->index);
    if (own) own->slot = merged_slot(run, condition, theirs->slot, own->slot);
    if (!own) PUSH(PATH->arena, state->slots, *theirs);
  }
  state->guard = both;
  state->rounds = larger(state->rounds, other->rounds);
}

static void set_aside(Run *run, State state) {
  FOR_EACH_ITEM (State, other, run->waiting) {
    if (other->at != state.at) continue;
    merge_into(run, other, &state);
    return;
  }
  PUSH(PATH->arena, run->waiting, state);
}

// Code only jumps back to repeat a loop, so the state that is furthest behind can still meet the others.
static bool is_behind(const State *a, const State *b) {
  if (!a->at || !b->at) return a->at != NULL;
  return a->depth != b->depth ? a->depth > b->depth : a->at < b->at;
}

static void choose_state(Run *run) {
  if (!run->waiting.count) return;
  if (!run->is_dropped) set_aside(run, run->state);
  State *first = run->waiting.items;
  FOR_EACH_ITEM (State, state, run->waiting) first = is_behind(state, first) ? state : first;
  run->state = *first;
  *first = run->waiting.items[--run->waiting.count];
  run->is_dropped = false;
  if (!run->waiting.count) run->state.guard = truth_term(TERMS, true);
}

// The distance is the operation's last word.
static void branch(Run *run, Term jumps, const uint16_t *distance) {
  State *state = &run->state;
  jumps = on_path(PATH, jumps);
  state->at = is_ones_term(jumps) ? distance + (int16_t)*distance : distance + 1;
  if (is_number_term(jumps)) return;
  State taken = *state;
  taken.at = distance + (int16_t)*distance;
  taken.guard = both_terms(TERMS, state->guard, jumps);
  taken.slots.items = memcpy(NEW_ARRAY(PATH->arena, Written, state->slots.capacity), state->slots.items,
                             state->slots.count * sizeof(Written));
  state->guard = both_terms(TERMS, state->guard, not_term(TERMS, jumps));
  set_aside(run, taken);
}

static void repeat(Run *run, const uint16_t *distance) {
  State *state = &run->state;
  state->at = distance + (int16_t)*distance;
  if (!run->waiting.count || state->guard == state->guard_of_round) return;
  state->guard_of_round = state->guard;
  uint32_t round = ++state->rounds;
  if (round >= MOST_ROUNDS) commit(run);
  if (round >= 4 && !(round & (round - 1))) run->is_dropped = !may_hold(PATH, state->guard);
}

// ---- Reading sources. Each of these may drop the state, and then gives anything.

static Slot read_slot(Run *run, uint32_t index) {
  Slot slot = slot_at(run, index);
  while (slot.kind == SLOT_EITHER && commit(run)) slot = slot.sides[!decide(PATH, slot.term)];
  return run->is_dropped ? fixed_slot(run, 0) : slot;
}

static Term as_number(Run *run, Slot slot) {
  if (slot.kind == SLOT_FLAGS) inquire(run->executor, ASKS_FLAGS, slot.subject, UINT32_MAX);
  if (slot.kind == SLOT_OPCODE) run->executor->gap = "it computes with the opcode of a definition";
  return slot.term;
}

static uint64_t as_fixed(Run *run, Slot slot) {
  if (slot.kind == SLOT_IMMEDIATE) return shadowed_immediate(PATH, REWRITER->function, slot.term);
  Term term = on_path(PATH, as_number(run, slot));
  return is_number_term(term) ? (uint64_t)term->number : commit(run) ? fix_number(PATH, term) : 0;
}

// ---- Operations that the runtime's interpreter does

typedef struct Single {
  Rewriter *rewriter;
  uint16_t code[MOST_SOURCES + 12];
  int64_t outcome;
} Single;

static void run_single(void *argument) {
  static const uint32_t start = 0;
  Single *single = argument;
  WeirProgram program = *single->rewriter->program;
  Rewriter stepping = *single->rewriter;
  program.functions = &start;
  stepping.program = &program;
  stepping.code = single->code;
  single->outcome = (int64_t)weir_call(&stepping, 0, 0);
  stepping.program = single->rewriter->program;
  stepping.code = single->rewriter->code;
  *single->rewriter = stepping;
}

// The interpreter's slots for the root's operands serve to call it, and to hear whether the operation has jumped.
enum { CALL_SLOT = WEIR_PURE_SLOTS - 4, STAYED_SLOT = CALL_SLOT + 2, JUMPED_SLOT };

// Runs the operation alone, on the sources that are in the interpreter's slots. Gives 1 if it has jumped, 0 if it goes
// on, and REWRITTEN if it has ended the rule. A failure counts only if the path takes this state.
static int64_t interpret(Run *run, uint32_t operation, uint32_t length) {
  Single single = {REWRITER, {CALL_SLOT}, 0};
  Function *function = REWRITER->function;
  memcpy(single.code + 1, run->state.at, length * sizeof *single.code);
  memcpy(single.code + 1 + length, (uint16_t[]){WEIR_OP_ANSWER, STAYED_SLOT, WEIR_OP_ANSWER, JUMPED_SLOT},
         4 * sizeof *single.code);
  single.code[1] = (uint16_t)operation;
  if (strchr(operation_format(operation), 'j')) single.code[length] = 3;
  REWRITER->slots[STAYED_SLOT] = 0;
  REWRITER->slots[JUMPED_SLOT] = 1;
  if (!run->waiting.count) {
    run_single(&single);
  } else if (!weir_guard(function->context, run_single, &single) && commit(run)) {
    longjmp(*function->arena->escape, ESCAPE_FAILED);
  }
  return single.outcome;
}

typedef struct Sources {
  uint32_t count, length;  // the second is that of the operation
  Slot slots[MOST_SOURCES];
  uint64_t numbers[MOST_SOURCES];
} Sources;

// Puts each source in the interpreter's slot: its one value on this path, or the witness's if it is among the open.
static bool pass_sources(Run *run, uint32_t operation, uint32_t open, Sources *sources) {
  const uint16_t *at = run->state.at + 1;
  sources->count = 0;
  for (const char *letter = operation_format(operation); *letter; letter++) {
    uint32_t count = *letter == '*' ? *at++ : *letter == 's';
    at += *letter == 'w' ? 2 : *letter != 's' && *letter != '*';
    for (; count; count--, at++, sources->count++) {
      Slot slot = sources->slots[sources->count] = read_slot(run, *at);
      bool is_open = sources->count < 4 && open >> sources->count & 1;
      uint64_t number = sources->numbers[sources->count] =
          is_open ? witnessed(PATH, as_number(run, slot)) : as_fixed(run, slot);
      if (*at < WEIR_CONSTANT_SLOTS) REWRITER->slots[*at] = number;
    }
  }
  sources->length = (uint32_t)(at - run->state.at);
  return !run->is_dropped;
}

static bool changes_ir(uint32_t operation) {
  if (operation >= WEIR_FIRST_BUILTIN) return operation >= WEIR_FIRST_BUILTIN + FIRST_EFFECT_BUILTIN;
  return (operation >= WEIR_OP_FRESH && operation <= WEIR_OP_YIELD_LIST) || operation == WEIR_OP_DONE;
}

static void take_results(Run *run, uint32_t operation, const uint16_t *at) {
  const uint64_t *slots = REWRITER->slots;
  bool has_operands = operation == WEIR_OP_DEFINITION || operation == WEIR_OP_MATCH_DEFINITION;
  if (*operation_format(operation) == 'd')
    write_slot(run, at[1],
               operation == WEIR_OP_INPUT ? operand_slot(run->executor, slots[at[1]]) : fixed_slot(run, slots[at[1]]));
  uint32_t first = has_operands ? at[1] + 1U : WEIR_SLOT_OPERANDS, count = has_operands ? WEIR_LEAST_ROOM - 1
                                                                           : operation == WEIR_OP_OPERANDS
                                                                               ? (at[1] & 0xffU) + (at[1] >> 8)
                                                                               : 0;
  for (uint32_t index = first; index < first + count; index++)
    write_slot(run, index, operand_slot(run->executor, slots[index]));
}

static int64_t run_fixed(Run *run, uint32_t operation) {
  Executor *executor = run->executor;
  const uint16_t *at = run->state.at;
  uint32_t builtin = operation - WEIR_FIRST_BUILTIN, first_value = REWRITER->function->values.count;
  bool is_builtin = operation >= WEIR_FIRST_BUILTIN;
  Sources sources = {0};
  if (changes_ir(operation) && !commit(run)) return GOES_ON;
  if (changes_ir(operation) && executor->is_dry) return REWRITTEN;
  if (!pass_sources(run, operation, is_builtin ? open_arguments(builtin) : 0, &sources)) return GOES_ON;
  if (is_builtin && needs_own_path(executor, builtin, sources.numbers) && !commit(run)) return GOES_ON;
  if (operation == WEIR_OP_EMIT_LIST && sources.numbers[2] & ~(uint64_t)WEIR_FLOAT_FLAGS)
    inquire(executor, ASKS_FLAGS, 0, (uint32_t)sources.numbers[2] & ~(uint32_t)WEIR_FLOAT_FLAGS);
  Term constant =
      operation == WEIR_OP_MATCH_CONSTANT ? constant_shadow(PATH, REWRITER->function, sources.numbers[0]) : NULL;
  int64_t outcome = constant ? 0 : interpret(run, operation, sources.length);
  if (run->is_dropped || outcome == REWRITTEN) return run->is_dropped ? GOES_ON : REWRITTEN;
  run->state.at += outcome ? (int64_t)sources.length - 1 + (int16_t)at[sources.length - 1] : sources.length;
  if (outcome) {
    inquire_definition(executor, sources.numbers[0], operation == WEIR_OP_MATCH_CONSTANT ? G_CONSTANT : at[3]);
  } else if (constant) {
    write_slot(run, at[1], number_slot(constant));
  } else if (is_builtin) {
    write_slot(run, at[1],
               result_for_all(executor,
                              &(Call){builtin, sources.numbers, sources.slots, REWRITER->slots[at[1]], first_value}));
  } else {
    take_results(run, operation, at);
  }
  return GOES_ON;
}

// ---- Operations on terms

// A test of flags asks only about those that it names.
static Term conjunction(Run *run, Slot a, Slot b) {
  Slot flags = a.kind == SLOT_FLAGS ? a : b, mask = a.kind == SLOT_FLAGS ? b : a;
  if (flags.kind != SLOT_FLAGS || !is_number_term(mask.term))
    return both_terms(TERMS, as_number(run, a), as_number(run, b));
  inquire(run->executor, ASKS_FLAGS, flags.subject, (uint32_t)mask.term->number);
  return both_terms(TERMS, a.term, b.term);
}

static Term equality(Run *run, Slot a, Slot b) {
  Executor *executor = run->executor;
  if (b.kind == SLOT_OPCODE || (b.kind == SLOT_IMMEDIATE && a.kind != SLOT_IMMEDIATE))
    return a.kind == b.kind ? equals_number(TERMS, as_number(run, a), b.term->number) : equality(run, b, a);
  if (a.kind == SLOT_OPCODE) {
    uint64_t opcode = as_fixed(run, b);
    if (!run->is_dropped) inquire(executor, ASKS_DEFINITION, a.subject, (uint32_t)opcode);
    return equals_number(TERMS, a.term, opcode);
  }
  if (a.kind == SLOT_IMMEDIATE && b.kind != SLOT_IMMEDIATE) {
    Operand other = as_fixed(run, b);
    return operand_kind(other) == OPERAND_IMMEDIATE ? equals_number(TERMS, a.term, (uint64_t)small_number(other))
                                                    : truth_term(TERMS, false);
  }
  if (a.kind == SLOT_OPERAND && b.kind == SLOT_OPERAND && a.term != b.term &&
      drafted_value(executor, (Operand)b.term->number))
    inquire(executor, ASKS_SAME, drafted_value(executor, (Operand)a.term->number),
            drafted_value(executor, (Operand)b.term->number));
  return basic_term(TERMS, BASIC_EQUAL, as_number(run, a), as_number(run, b));
}

static void compare_and_jump(Run *run, uint32_t operation) {
  const uint16_t *at = run->state.at;
  Slot a = read_slot(run, at[1]), b = read_slot(run, at[2]);
  if (run->is_dropped) return;
  Term holds = NULL;
  if (operation <= WEIR_OP_JUMP_UNLESS_EQUAL) {
    holds = equality(run, a, b);
  } else if (operation <= WEIR_OP_JUMP_UNLESS_LESS) {
    holds = basic_term(TERMS, BASIC_LESS, as_number(run, a), as_number(run, b));
    if (holds->inputs) PUSH(PATH->arena, PATH->edges, basic_term(TERMS, BASIC_EQUAL, a.term, b.term));
    if (holds->inputs)
      PUSH(PATH->arena, PATH->edges, equals_number(TERMS, basic_term(TERMS, BASIC_SUB, b.term, a.term), 1));
  } else {
    holds = equals_number(TERMS, conjunction(run, a, b), 0);
  }
  if (holds->inputs) PUSH(PATH->arena, PATH->edges, holds);
  if (holds->inputs) PUSH(PATH->arena, PATH->edges, not_term(TERMS, holds));
  if (!run->is_dropped) branch(run, (operation - WEIR_OP_JUMP_IF_EQUAL) % 2 ? not_term(TERMS, holds) : holds, at + 3);
}

static Slot picked(Run *run, const uint16_t *at) {
  Term index = as_number(run, read_slot(run, at[2])), item = slot_at(run, at[3 + at[3]]).term;
  if (is_number_term(index))
    return slot_at(run, at[4 + (index->number < at[3] ? (uint32_t)index->number : at[3] - 1U)]);
  for (uint32_t position = at[3] - 1U; position--;)
    item = choice_term(TERMS, equals_number(TERMS, index, position), slot_at(run, at[4 + position]).term, item);
  return number_slot(item);
}

// Returns false if the operation is none of these, or is left to the interpreter.
static bool try_on_terms(Run *run, uint32_t operation) {
  const uint16_t *at = run->state.at;
  const char *format = operation_format(operation);
  bool is_arithmetic = operation <= WEIR_OP_OR || (operation >= WEIR_FIRST_BUILTIN && operation <= WEIR_OP_population);
  if (!is_arithmetic && operation != WEIR_OP_TO_INTEGER && operation != WEIR_OP_TO_IMMEDIATE) return false;
  Slot a = read_slot(run, at[2]), b = format[2] ? read_slot(run, at[3]) : a, result = number_slot(a.term);
  if (operation == WEIR_OP_TO_INTEGER ? a.kind != SLOT_IMMEDIATE
                                      : operation == WEIR_OP_TO_IMMEDIATE && is_number_term(a.term))
    return run->is_dropped;
  if (operation == WEIR_OP_TO_IMMEDIATE) result.kind = SLOT_IMMEDIATE;
  if (is_arithmetic)
    result.term = operation == WEIR_OP_AND
                      ? conjunction(run, a, b)
                      : arithmetic_on_terms(TERMS, operation, as_number(run, a), as_number(run, b));
  write_slot(run, at[1], result);
  run->state.at += 1 + strlen(format);
  return true;
}

// ---- Calls

static void call(Run *run, const uint16_t *arguments, uint32_t count) {
  const uint16_t *callee = REWRITER->code + REWRITER->program->functions[run->state.at[1]];
  write_slot(run, *callee, fixed_slot(run, (uint64_t)(arguments + count + 1 - REWRITER->code)));
  for (uint32_t index = 0; index < count; index++)
    write_slot(run, *callee + 1U + index, slot_at(run, arguments[index]));
  run->state.at = callee + 1;
  run->state.depth++;
}

// The callee's slots are dead from here on, and would only be merged for nothing.
static void give_back(Run *run, const uint16_t *results, uint32_t count) {
  State *state = &run->state;
  uint32_t frame = state->at[1], kept = 0;
  Slot values[MAX_RESULTS];
  for (uint32_t index = 0; index < count; index++) values[index] = slot_at(run, results[index]);
  state->at = REWRITER->code + (uint64_t)slot_at(run, frame).term->number;
  state->depth--;
  while (state->slots.items[kept].index != frame) kept++;
  state->slots.count = kept;
  for (uint32_t index = 0; index < count; index++) write_slot(run, state->at[-1] + index, values[index]);
}

// ---- Rules

static int64_t apply_action(Run *run, const uint16_t *at) {
  if (!commit(run)) return GOES_ON;
  REWRITER->slots[WEIR_SLOT_ARGUMENT] = as_fixed(run, read_slot(run, at[2]));
  return execute_rules(run->executor, at[1], REWRITER->root);
}

static int64_t step(Run *run) {
  const uint16_t *at = run->state.at;
  uint32_t operation = first_operation(*at);
  switch (operation) {
    case WEIR_OP_MOVE:
    case WEIR_OP_MOVE_AND_JUMP:
      write_slot(run, at[1], slot_at(run, at[2]));
      run->state.at += operation == WEIR_OP_MOVE ? 3 : 3 + (int16_t)at[3];
      break;
    case WEIR_OP_PICK:
      write_slot(run, at[1], picked(run, at));
      run->state.at += 4 + at[3];
      break;
    case WEIR_OP_JUMP: run->state.at += 1 + (int16_t)at[1]; break;
    case WEIR_OP_REPEAT: repeat(run, at + 1); break;
    case WEIR_OP_CALL: call(run, at + 3, at[2]); break;
    case WEIR_OP_SHORT_CALL: call(run, at + 2, SHORT_ARGUMENTS); break;
    case WEIR_OP_RETURN: give_back(run, at + 3, at[2]); break;
    case WEIR_OP_RETURN_ONE: give_back(run, at + 2, 1); break;
    case WEIR_OP_REJECT: run->state.at = NULL; break;
    case WEIR_OP_APPLY: return apply_action(run, at);
    case WEIR_OP_ANSWER: return commit(run) ? (int64_t)as_fixed(run, read_slot(run, at[1])) : GOES_ON;
    default:
      if (operation == WEIR_OP_FEATURE) add_feature(&run->executor->consulted, at[2]);
      if (operation >= WEIR_OP_JUMP_IF_EQUAL && operation <= WEIR_OP_JUMP_IF_OVERLAP) {
        compare_and_jump(run, operation);
      } else if (!try_on_terms(run, operation)) {
        return run_fixed(run, operation);
      }
  }
  return GOES_ON;
}

static void start_rule(Run *run, const Rule *rule, Instruction *root) {
  Rewriter *rewriter = REWRITER;
  prepare_rule(rewriter, root);
  run->state = (State){rewriter->code + rule->leaf[WEIR_CODE], .guard = truth_term(TERMS, true)};
  RESERVE(PATH->arena, run->state.slots, 32);
  write_slot(run, WEIR_SLOT_ROOT, fixed_slot(run, (uintptr_t)root));
  write_slot(run, WEIR_SLOT_OPCODE, fixed_slot(run, root->opcode));
  write_slot(run, WEIR_SLOT_ARGUMENT,
             fixed_slot(run, rule->set >= WEIR_BUILT_IN_SET_COUNT ? rewriter->slots[WEIR_SLOT_ARGUMENT] : 0));
  write_slot(run, WEIR_SLOT_PARAMETER, fixed_slot(run, weir_leaf_parameter(rule->leaf)));
  for (uint32_t index = 0; index < WEIR_LEAST_ROOM; index++)
    write_slot(run, WEIR_SLOT_OPERANDS + index, operand_slot(run->executor, root->operands[index]));
}

int64_t execute_rule(Executor *executor, const Rule *rule, Instruction *root) {
  Run whole = {.executor = executor}, *run = &whole;
  if (rule->answer >= 0) return rule->answer;
  start_rule(run, rule, root);
  for (uint32_t steps = 0; run->state.at; choose_state(run)) {
    if (++steps > MOST_STEPS) longjmp(*TERMS->overflow, 1);
    int64_t outcome = step(run);
    if (outcome != GOES_ON) return outcome;
  }
  return NO_RULE;
}

static bool passes_test(Executor *executor, const Test *test) {
  Rewriter *rewriter = executor->rewriter;
  Terms *terms = executor->path->terms;
  Operand operand = test->node == WEIR_NODE_FEATURE ? 0 : tested_operand(rewriter->root, test->place);
  Term number =
      test->node == WEIR_NODE_IMMEDIATE ? immediate_shadow(executor->path, rewriter->function, operand) : NULL;
  if (number) {
    Term is_among = truth_term(terms, false);
    FOR_EACH_ITEM (const uint32_t, key, test->keys)
      is_among = either_term(terms, is_among, equals_number(terms, number, *key));
    return decide(executor->path, is_among);
  }
  uint64_t found = weir_tested_key(rewriter, test->node, test->place);
  bool passes = found <= UINT32_MAX && has_key(test, (uint32_t)found);
  if (test->node == WEIR_NODE_FEATURE) add_feature(&executor->consulted, test->place);
  if (test->node == WEIR_NODE_BANK && test->place & 1 && passes == executor->is_dry)
    inquire(executor, ASKS_BANK, drafted_value(executor, operand), 0);
  for (uint32_t index = 0; test->node == WEIR_NODE_DEFINITION && index < test->keys.count; index++)
    inquire_definition(executor, operand, test->keys.items[index]);
  return passes;
}

// The tests that ask nothing of the draft come first.
bool passes_tests_on_path(Executor *executor, const Rule *rule, Instruction *root) {
  static const uint32_t order[] = {WEIR_NODE_TYPE, WEIR_NODE_BANK, WEIR_NODE_IMMEDIATE, WEIR_NODE_FEATURE,
                                   WEIR_NODE_DEFINITION};
  executor->rewriter->root = root;
  for (size_t turn = 0; turn < COUNT_OF(order) && rule->tests.count; turn++) {
    FOR_EACH_ITEM (const Test, test, rule->tests) {
      if (test->node == order[turn] && !passes_test(executor, test)) return false;
    }
  }
  return true;
}

int64_t execute_rules(Executor *executor, uint32_t set, Instruction *root) {
  const Model *model = executor->model;
  Rules rules = rules_of_opcode(set == WEIR_SET_MEANING ? &model->meaning_program : &model->program, set, root->opcode);
  for (uint32_t index = 0; index < rules.count; index++) {
    if (rules.items[index] == executor->sought) return COMES_TO_SOUGHT;
    int64_t outcome = passes_tests_on_path(executor, rules.items[index], root)
                          ? execute_rule(executor, rules.items[index], root)
                          : NO_RULE;
    if (outcome != NO_RULE) return outcome;
  }
  return NO_RULE;
}
// NOLINTEND(misc-no-recursion)
