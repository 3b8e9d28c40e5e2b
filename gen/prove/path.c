#include "gen/prove/path.h"

void start_run(Path *path, const Fork *fork, bool is_concrete) {
  path->fork = *fork;
  path->is_concrete = is_concrete;
  path->decisions.count = path->shadows.count = path->edges.count = 0;
}

// ---- Inputs

Term input_term(Path *path, uint64_t name, uint32_t width) {
  if (path->is_concrete) return number_term(path->terms, width, value_in(&path->fork.witness, name));
  FOR_EACH_ITEM (Term, input, path->inputs) {
    if ((*input)->number == name && (*input)->width == width) return *input;
  }
  Term input = unknown_term(path->terms, width, name, 0, UINT64_C(1) << path->inputs.count % 64);
  PUSH(path->arena, path->inputs, input);
  return input;
}

Term input_between(Path *path, uint64_t name, int64_t lowest, int64_t highest) {
  Terms *terms = path->terms;
  uint64_t span = (uint64_t)highest - (uint64_t)lowest;
  if (!span) return number_term(terms, 64, (uint64_t)lowest);
  Term step = input_term(path, name, 64 - leading_zeros(span));
  if (span & (span + 1))
    step = choice_term(terms, basic_term(terms, BASIC_BELOW, step, number_term(terms, step->width, span)), step,
                       number_term(terms, step->width, span));
  return basic_term(terms, BASIC_ADD, resized_term(terms, step, 64, false), number_term(terms, 64, (uint64_t)lowest));
}

static Bits witness_value(const void *witness, Term unknown, Bits argument) {
  (void)argument;
  return value_in(witness, (uint64_t)unknown->number);
}

uint64_t witnessed(Path *path, Term term) {
  return (uint64_t)value_of_term(path->terms, term, witness_value, &path->fork.witness);
}

// ---- Decisions

static void note_decision(Path *path, Term condition, bool is_one_of_many) {
  FOR_EACH_ITEM (const Decision, earlier, path->decisions) {
    if (earlier->condition == condition) return;
  }
  if (!is_number_term(condition)) PUSH(path->arena, path->decisions, (Decision){condition, is_one_of_many});
}

bool decide(Path *path, Term condition) {
  condition = on_path(path, condition);
  bool holds = witnessed(path, condition);
  note_decision(path, holds ? condition : not_term(path->terms, condition), false);
  return holds;
}

uint64_t fix_number(Path *path, Term term) {
  for (term = on_path(path, term); term->kind == TERM_CHOICE;)
    term = term->operands[decide(path, term->operands[0]) ? 1 : 2];
  uint64_t number = witnessed(path, term);
  note_decision(path, equals_number(path->terms, term, number), true);
  return number;
}

static void learn_number(Terms *terms, Term term, Term number) {
  substitute(terms, term, number);
  Term whole = term->operands[0];
  if (term->kind != TERM_PART || whole->kind != TERM_UNKNOWN) return;
  Term so_far = whole->stamp == terms->stamp ? whole->image : whole;
  uint32_t start = (uint32_t)term->number, end = start + term->width;
  Term known = pair_term(terms, start ? part_term(terms, so_far, 0, start) : NULL, number);
  substitute(terms, whole,
             end < whole->width ? pair_term(terms, known, part_term(terms, so_far, end, whole->width - end)) : known);
}

// A truth that is known is a number, and so is whatever is known to equal one.
static void learn(Path *path, Term condition, bool holds) {  // NOLINT(misc-no-recursion)
  Term a = condition->operands[0], b = condition->operands[1];
  if (is_number_term(condition) || condition->stamp == path->terms->stamp) return;
  substitute(path->terms, condition, truth_term(path->terms, holds));
  if (condition->kind == BASIC_XOR && is_number_term(b)) learn(path, a, !holds);
  if (condition->kind == BASIC_EQUAL && holds && is_number_term(b)) learn_number(path->terms, a, b);
  if (condition->kind != (holds ? BASIC_AND : BASIC_OR)) return;
  learn(path, a, holds);
  learn(path, b, holds);
}

Term on_path(Path *path, Term term) {
  uint64_t inputs = 0;
  if (!term->inputs) return term;
  start_walk_of_terms(path->terms);
  FOR_EACH_ITEM (const Decision, decision, path->decisions) {
    if (!(decision->condition->inputs & term->inputs)) continue;
    learn(path, decision->condition, true);
    inputs |= decision->condition->inputs;
  }
  return inputs ? rewritten(path->terms, term, 0, inputs) : term;
}

// ---- Questions

// The conditions of a fork that has got as far as the decision with this index.
static TermList conditions_before(const Path *path, uint32_t end) {
  TermList all = {0};
  RESERVE(path->arena, all, path->fork.assumed.count + end + 1);
  FOR_EACH_ITEM (Term, assumed, path->fork.assumed) all.items[all.count++] = *assumed;
  for (uint32_t index = path->fork.settled; index < end; index++)
    all.items[all.count++] = path->decisions.items[index].condition;
  return all;
}

// Conditions on other inputs hold whatever these are. Leaving them out makes many questions the same.
static Term bearing_on(const Path *path, const TermList *conditions, uint64_t inputs) {
  for (uint64_t before = 0; before != inputs;) {
    before = inputs;
    FOR_EACH_ITEM (Term, condition, *conditions) inputs |= (*condition)->inputs & inputs ? (*condition)->inputs : 0;
  }
  Term all = truth_term(path->terms, true);
  FOR_EACH_ITEM (Term, condition, *conditions) {
    if ((*condition)->inputs & inputs) all = both_terms(path->terms, all, *condition);
  }
  return all;
}

Term path_condition(Path *path, uint64_t inputs) {
  TermList all = conditions_before(path, path->decisions.count);
  return bearing_on(path, &all, inputs);
}

WantedList wanted_inputs(Path *path, uint64_t inputs) {
  WantedList wanted = {0};
  FOR_EACH_ITEM (Term, input, path->inputs) {
    if ((*input)->inputs & inputs) PUSH(path->arena, wanted, (Wanted){(uint64_t)(*input)->number, *input});
  }
  return wanted;
}

Witness changed_witness(Path *path, const Witness *changes) {
  Witness all = {0};
  FOR_EACH_ITEM (const Assignment, old, path->fork.witness) {
    bool is_changed = false;
    FOR_EACH_ITEM (const Assignment, change, *changes) is_changed |= change->name == old->name;
    if (!is_changed) PUSH(path->arena, all, *old);
  }
  FOR_EACH_ITEM (const Assignment, change, *changes) PUSH(path->arena, all, *change);
  return all;
}

// Where a condition has one small input, or a nearby value will do, trying is far quicker than the solver.
static Answer try_values(Path *path, Term claim, const WantedList *wanted, Witness *found) {
  enum { FEW_BITS = 7, NEARBY = 3 };
  uint32_t bits = 0;
  FOR_EACH_ITEM (const Wanted, input, *wanted) bits += input->term->width;
  Witness trial = {0};
  FOR_EACH_ITEM (const Wanted, input, *wanted) PUSH(path->arena, trial, (Assignment){input->name, 0});
  for (uint64_t number = 0; number < (bits <= FEW_BITS ? 1U << bits : NEARBY * wanted->count); number++) {
    for (uint32_t index = 0, shift = 0; index < wanted->count; shift += wanted->items[index++].term->width) {
      uint64_t old = value_in(&path->fork.witness, trial.items[index].name);
      uint64_t nearby = number / NEARBY != index ? old
                        : number % NEARBY == 0   ? old + 1
                        : number % NEARBY == 1   ? old - 1
                                                 : 2 * old;
      trial.items[index].value =
          (bits <= FEW_BITS ? number >> shift : nearby) & low_mask(wanted->items[index].term->width);
    }
    if (!value_of_term(path->terms, claim, witness_value, &trial)) continue;
    *found = changed_witness(path, &trial);
    return ANSWER_SOMETIMES;
  }
  return bits <= FEW_BITS ? ANSWER_NEVER : ANSWER_UNKNOWN;
}

static Answer satisfy(Path *path, const TermList *conditions, Term condition, Witness *found) {
  Question question = {
      both_terms(path->terms, bearing_on(path, conditions, condition->inputs), condition), true, true, {0}};
  if (is_zero_term(question.claim)) return ANSWER_NEVER;
  question.wanted = wanted_inputs(path, question.claim->inputs);
  Answer answer = try_values(path, question.claim, &question.wanted, found);
  if (answer != ANSWER_UNKNOWN) return answer;
  Reply reply = solve(path->solver, path->terms, &question);
  if (reply.answer == ANSWER_SOMETIMES) *found = changed_witness(path, &reply.witness);
  return reply.answer;
}

Answer find_witness(Path *path, Term condition, Witness *found) {
  TermList all = conditions_before(path, path->decisions.count);
  return satisfy(path, &all, condition, found);
}

// The decisions alone are asked, since they are the same in every run that gets here.
bool may_hold(Path *path, Term condition) {
  TermList all = {0};
  Witness ignored;
  FOR_EACH_ITEM (const Decision, decision, path->decisions) PUSH(path->arena, all, decision->condition);
  return witnessed(path, condition) || satisfy(path, &all, condition, &ignored) != ANSWER_NEVER;
}

Fork pinned_fork(const Path *path) {
  return (Fork){path->fork.witness, conditions_before(path, path->decisions.count), path->decisions.count, true};
}

void pin_constants(Path *path) {
  FOR_EACH_ITEM (Term, input, path->inputs) {
    InputKind kind = (InputKind)((*input)->number >> 56);
    if (kind == INPUT_CONSTANT || kind == INPUT_IMMEDIATE || kind == INPUT_SIGN_BITS) fix_number(path, *input);
  }
}

Witness random_witness(Path *path, uint64_t seed) {
  Term condition = path_condition(path, UINT64_MAX);
  Witness witness = changed_witness(path, &(Witness){0});
  FOR_EACH_ITEM (Term, input, path->inputs) {
    InputKind kind = (InputKind)((*input)->number >> 56);
    uint64_t random = seed = hash_more(hash_more(seed, 1), 2);
    if (kind != INPUT_CONSTANT && kind != INPUT_IMMEDIATE && kind != INPUT_SHUFFLE) continue;
    PUSH(path->arena, witness,
         (Assignment){(uint64_t)(*input)->number,
                      (uint64_t)((int64_t)random >> random % 64) & low_mask((*input)->width)});
    witness.count -= !value_of_term(path->terms, condition, witness_value, &witness);
  }
  return witness;
}

bool add_forks(Path *path, Forks *forks) {
  bool is_complete = true;
  for (uint32_t index = path->fork.settled; index < path->decisions.count; index++) {
    Decision decision = path->decisions.items[index];
    Term opposite = not_term(path->terms, decision.condition);
    Fork fork = {.assumed = conditions_before(path, index),
                 .settled = index + !decision.is_one_of_many,
                 .pins_constants = path->fork.pins_constants};
    Answer answer = satisfy(path, &fork.assumed, opposite, &fork.witness);
    is_complete &= answer != ANSWER_UNKNOWN;
    fork.assumed.items[fork.assumed.count++] = opposite;
    if (answer == ANSWER_SOMETIMES) PUSH(path->arena, *forks, fork);
  }
  return is_complete;
}

// ---- Shadows

Term find_shadow(const Path *path, const Function *function, ShadowKind kind, uint32_t index) {
  for (uint32_t at = path->shadows.count; at--;) {
    const Shadow *shadow = &path->shadows.items[at];
    if (shadow->index == index && shadow->kind == kind && shadow->function == function) return shadow->term;
  }
  return NULL;
}

void set_shadow(Path *path, const Function *function, ShadowKind kind, uint32_t index, Term term) {
  PUSH(path->arena, path->shadows, (Shadow){function, kind, index, term});
}

Term shadow_of(Path *path, const Function *function, ShadowKind kind, uint32_t index, uint64_t number) {
  Term term = find_shadow(path, function, kind, index);
  return term ? term : number_term(path->terms, 64, number);
}

// Two words are more than is_constant takes.
Operand shadowed_immediate(Path *path, Function *function, Term term) {
  term = on_path(path, term);
  uint64_t number = witnessed(path, term), words[] = {number, (uint64_t)((int64_t)number >> 63)};
  if (is_number_term(term)) return weir_immediate(function, (int64_t)number);
  Operand operand = weir_wide(function, OPERAND_WIDE, words, COUNT_OF(words));
  set_shadow(path, function, SHADOW_IMMEDIATE, operand_index(operand), term);
  return operand;
}

Term immediate_shadow(const Path *path, const Function *function, Operand operand) {
  return operand_kind(operand) == OPERAND_WIDE ? find_shadow(path, function, SHADOW_IMMEDIATE, operand_index(operand))
                                               : NULL;
}
