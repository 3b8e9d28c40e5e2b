#include "gen/prove/path.h"

enum { MOST_DECISIONS = 100 };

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
  if (lowest == ~highest && !(span & (span + 1))) return resized_term(terms, step, 64, true);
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
  if (path->decisions.count > MOST_DECISIONS) longjmp(*path->terms->overflow, 1);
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

// A truth that is known is a number, and so is whatever is known to equal one. Of two equal inputs the first is kept.
static void learn(Path *path, Term condition, bool holds) {  // NOLINT(misc-no-recursion)
  Term a = condition->operands[0], b = condition->operands[1];
  if (is_number_term(condition) || condition->stamp == path->terms->stamp) return;
  substitute(path->terms, condition, truth_term(path->terms, holds));
  if (condition->kind == BASIC_XOR && is_number_term(b)) learn(path, a, !holds);
  if (condition->kind == BASIC_EQUAL && holds && is_number_term(b)) learn_number(path->terms, a, b);
  if (condition->kind == BASIC_EQUAL && holds && a->kind == TERM_UNKNOWN && b->kind == TERM_UNKNOWN)
    substitute(path->terms, a->number > b->number ? a : b, a->number > b->number ? b : a);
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
  uint32_t room = path->fork.assumed.count + end + 1;
  TermList all = {NEW_ARRAY(path->arena, Term, room), 0, room};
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

typedef struct Guesser {
  Path *path;
  Term claim;
  const WantedList *wanted;
  Witness trial;
  Assignment *changed;  // its last few, which are for the wanted inputs
} Guesser;

static bool holds_for_trial(const Guesser *guesser) {
  return value_of_term(guesser->path->terms, guesser->claim, witness_value, &guesser->trial);
}

static bool try_all_values(Guesser *guesser, uint32_t bits) {
  for (uint64_t number = 0; number < 1U << bits; number++) {
    for (uint32_t index = 0, shift = 0; index < guesser->wanted->count;
         shift += guesser->wanted->items[index++].term->width)
      guesser->changed[index].value = number >> shift & low_mask(guesser->wanted->items[index].term->width);
    if (holds_for_trial(guesser)) return true;
  }
  return false;
}

// One input at a time is changed: in one bit, to a power of two or a mask, by a little, or to a small number.
static bool try_nearby_values(Guesser *guesser) {
  enum { SMALL = 16 };
  for (uint32_t index = 0; index < guesser->wanted->count; index++) {
    uint64_t *value = &guesser->changed[index].value, old = *value;
    uint32_t width = guesser->wanted->items[index].term->width;
    for (uint32_t step = 0; step < larger(width, SMALL); step++) {
      uint64_t bit = UINT64_C(1) << step % width,
               guesses[] = {old ^ bit, old + step + 1, step, bit, 2 * bit - 1, 0 - bit};
      for (size_t guess = 0; guess < COUNT_OF(guesses); guess++) {
        *value = guesses[guess] & low_mask(width);
        if (holds_for_trial(guesser)) return true;
      }
    }
    *value = old;
  }
  return false;
}

// Where the inputs are small, or a nearby value will do, trying is far quicker than the solver. Only these inputs are
// changed, so ANSWER_NEVER holds only if the claim has no others.
static Answer try_values(Path *path, Term claim, uint64_t inputs, Witness *found) {
  enum { SMALL_CLAIM = 1500 };
  const uint32_t few_bits = path->is_patient ? 10 : 6;
  WantedList wanted = wanted_inputs(path, inputs);
  Guesser guesser = {path, claim, &wanted, changed_witness(path, &(Witness){0}), NULL};
  uint32_t bits = 0;
  FOR_EACH_ITEM (const Wanted, input, wanted) {
    bits += input->term->width;
    PUSH(path->arena, guesser.trial, (Assignment){input->name, value_in(&path->fork.witness, input->name)});
  }
  guesser.changed = guesser.trial.items + guesser.trial.count - wanted.count;
  bool is_found = holds_for_trial(&guesser);
  if (!is_found && bits > few_bits && path->terms->values.count > 2 * SMALL_CLAIM) return ANSWER_UNKNOWN;
  if (!is_found && !(bits <= few_bits ? try_all_values(&guesser, bits) : try_nearby_values(&guesser)))
    return bits <= few_bits ? ANSWER_NEVER : ANSWER_UNKNOWN;
  *found = changed_witness(path, &(Witness){guesser.changed, wanted.count, 0});
  return ANSWER_SOMETIMES;
}

static Answer satisfy(Path *path, const TermList *conditions, Term condition, Witness *found) {
  Question question = {
      both_terms(path->terms, bearing_on(path, conditions, condition->inputs), condition), true, path->is_patient, {0}};
  if (is_zero_term(question.claim)) return ANSWER_NEVER;
  Answer answer = try_values(path, question.claim, condition->inputs, found);
  if (answer == ANSWER_SOMETIMES || (answer == ANSWER_NEVER && question.claim->inputs == condition->inputs))
    return answer;
  Term own = condition;
  FOR_EACH_ITEM (Term, other, *conditions)
    own = (*other)->inputs & ~condition->inputs ? own : both_terms(path->terms, *other, own);
  if (answer == ANSWER_NEVER && try_values(path, own, condition->inputs, found) == ANSWER_NEVER) return ANSWER_NEVER;
  question.wanted = wanted_inputs(path, question.claim->inputs);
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

// The count is of the values that differ only in their low bits, or that have one run of ones or of zeros.
static bool has_few_values(Path *path, Term input) {
  enum { FEW = 200, LOW_VALUES = 256 };
  Term condition = path_condition(path, input->inputs);
  Witness trial = changed_witness(path, &(Witness){0});
  uint64_t old = value_in(&trial, (uint64_t)input->number);
  uint32_t count = 0;
  PUSH(path->arena, trial, (Assignment){(uint64_t)input->number, 0});
  for (uint64_t step = 0; step < LOW_VALUES + 64 * 64; step++) {
    uint64_t run = low_mask(step % 64) << (step - LOW_VALUES) / 64 % 64, guess = step < LOW_VALUES ? old ^ step
                                                                                 : step & 1        ? run
                                                                                                   : ~run;
    if (guess > low_mask(input->width) && step < LOW_VALUES) continue;
    trial.items[trial.count - 1].value = guess & low_mask(input->width);
    count += guess <= low_mask(input->width) && value_of_term(path->terms, condition, witness_value, &trial);
  }
  return count < FEW;
}

bool try_pinning(Path *path, uint64_t inputs, Fork *fork) {
  *fork = (Fork){path->fork.witness, conditions_before(path, path->decisions.count), path->decisions.count, {0}};
  FOR_EACH_ITEM (Term, input, path->inputs) {
    InputKind kind = (InputKind)((*input)->number >> 56);
    bool is_number = kind == INPUT_CONSTANT || kind == INPUT_IMMEDIATE || kind == INPUT_SIGN_BITS;
    if (is_number && (*input)->inputs & inputs && !path->fork.pinned.count && has_few_values(path, *input))
      PUSH(path->arena, fork->pinned, *input);
  }
  return fork->pinned.count;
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
                 .pinned = path->fork.pinned};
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
