// The store of terms, and walks over them.
// NOLINTBEGIN(misc-no-recursion): the number of terms is limited, and each prover has a large stack.
#include "gen/prove/terms.h"

#include <string.h>

enum { MOST_TERMS = 250000, FIRST_CAPACITY = 2048, REQUEST = 0xff };

void reset_terms(Terms *terms) {
  terms->count = 0;
  memset(&terms->values, 0, sizeof terms->values);
  terms->capacity = FIRST_CAPACITY;
  terms->table = NEW_ARRAY(terms->arena, TermNode *, terms->capacity);
}

static TermNode **slot_of(const Terms *terms, uint64_t hash) {
  uint32_t slot = (uint32_t)(hash >> 32);
  while (terms->table[slot & (terms->capacity - 1)] && terms->table[slot & (terms->capacity - 1)]->hash != hash) slot++;
  return &terms->table[slot & (terms->capacity - 1)];
}

static void grow(Terms *terms) {
  TermNode **old = terms->table;
  uint32_t capacity = terms->capacity;
  if (terms->count > MOST_TERMS) longjmp(*terms->overflow, 1);
  terms->capacity *= 4;
  terms->table = NEW_ARRAY(terms->arena, TermNode *, terms->capacity);
  for (uint32_t slot = 0; slot < capacity; slot++) {
    if (old[slot]) *slot_of(terms, old[slot]->hash) = old[slot];
  }
}

static uint64_t stirred(uint64_t hash, uint64_t word) {
  Bits product = (Bits)(hash ^ UINT64_C(0xa0761d6478bd642f)) * (word ^ UINT64_C(0xe7037ed1a0b428db));
  return ((uint64_t)(product >> 64) ^ (uint64_t)product) + hash + 3 * word;
}

// Terms are told apart by 64 bits of hash, as the solver's answers are.
Term intern_term(Terms *terms, TermNode model) {
  uint64_t hash =
      stirred(stirred((uint64_t)model.width << 8 | model.kind, (uint64_t)model.number), (uint64_t)(model.number >> 64));
  for (uint32_t index = 0; index < model.count; index++) hash = stirred(hash, model.operands[index]->hash);
  TermNode **slot = slot_of(terms, hash);
  if (*slot) return *slot;
  for (uint32_t index = 0; index < model.count; index++) {
    model.flags |= model.operands[index]->flags & (uint8_t)~TERM_IS_TABLE;
    model.inputs |= model.operands[index]->inputs;
  }
  if (model.kind == TERM_BALLOT) model.flags &= (uint8_t)~TERM_VARIES;
  // A value in each lane is a function of the lane, and so far needs no more of it.
  if (model.kind == TERM_FUNCTION && model.operands[0]->kind == TERM_UNKNOWN) model.flags &= (uint8_t)~TERM_OF_WAVE;
  model.hash = hash;
  char *room = arena_allocate(terms->arena, sizeof model + _Alignof(TermNode) - 8);
  TermNode *node = *slot = memcpy(room + -(uintptr_t)room % _Alignof(TermNode), &model, sizeof model);
  if (2 * ++terms->count >= terms->capacity) grow(terms);
  return node;
}

Term *part_memo(Terms *terms, Term whole, uint32_t offset, uint32_t width) {
  return &((TermNode *)intern_term(
               terms, (TermNode){REQUEST, .count = 1, .width = width, .operands = {whole}, .number = offset}))
              ->image;
}

Term unknown_term(Terms *terms, uint32_t width, uint64_t name, uint8_t flags, uint64_t inputs) {
  return intern_term(terms, (TermNode){TERM_UNKNOWN, flags, .width = width, .number = name, .inputs = inputs});
}

Term function_term(Terms *terms, uint32_t width, uint64_t name, Term argument) {
  return intern_term(terms,
                     (TermNode){TERM_FUNCTION, .count = 1, .width = width, .operands = {argument}, .number = name});
}

// ---- Substitution

void start_walk_of_terms(Terms *terms) { terms->stamp++; }

void substitute(Terms *terms, Term old, Term replacement) {
  ((TermNode *)old)->stamp = terms->stamp;
  ((TermNode *)old)->image = replacement;
}

static Term remade(Terms *terms, Term old, const Term operands[3]) {
  switch (old->kind) {
    case TERM_PART: return part_term(terms, operands[0], (uint32_t)old->number, old->width);
    case TERM_PAIR: return pair_term(terms, operands[0], operands[1]);
    case TERM_SIGNED: return resized_term(terms, operands[0], old->width, true);
    case TERM_CHOICE: return choice_term(terms, operands[0], operands[1], operands[2]);
    default: break;
  }
  if (old->kind < BASIC_COUNT) return basic_term(terms, old->kind, operands[0], operands[old->count - 1]);
  uint8_t flags = old->kind == TERM_FUNCTION ? 0 : old->kind == TERM_FLOAT ? TERM_ABSTRACT : old->flags;
  return intern_term(terms, (TermNode){old->kind, flags, old->count, .width = old->width,
                                       .operands = {operands[0], operands[1], operands[2]}, .number = old->number});
}

// The lane in a ballot's operand is each lane in turn, so nothing is substituted there.
Term rewritten(Terms *terms, Term term, uint8_t flags, uint64_t inputs) {
  if (term->stamp == terms->stamp) return term->image;
  if (!(term->flags & flags || term->inputs & inputs) || term->kind == TERM_BALLOT) return term;
  Term operands[3] = {NULL};
  bool has_changed = false;
  for (uint32_t index = 0; index < term->count; index++) {
    operands[index] = rewritten(terms, term->operands[index], flags, inputs);
    has_changed |= operands[index] != term->operands[index];
  }
  substitute(terms, term, has_changed ? remade(terms, term, operands) : term);
  return term->image;
}

// ---- Evaluation

typedef struct Evaluator {
  Terms *terms;
  Valuation *valuation;
  const void *user;
} Evaluator;

static Bits evaluated(Evaluator *evaluator, Term term);

static Bits computed(Evaluator *evaluator, Term term) {
  Bits values[3] = {0};
  for (uint32_t index = 0; index < term->count; index++) {
    if (term->operands[index]->width > MAX_ELEMENT_BITS) return evaluator->valuation(evaluator->user, term, 0);
    values[index] = evaluated(evaluator, term->operands[index]);
  }
  uint32_t from = term->count ? term->operands[0]->width : 0;
  switch (term->kind) {
    case TERM_PART: return values[0] >> (uint32_t)term->number;
    case TERM_PAIR: return from < MAX_ELEMENT_BITS ? values[0] | values[1] << from : values[0];
    case TERM_SIGNED: return (Bits)as_signed(values[0], larger(1, from));
    case TERM_CHOICE: return values[0] ? values[1] : values[2];
    default:
      return term->kind < BASIC_COUNT ? basic_result(term->kind, values[0], values[1], larger(1, from))
                                      : evaluator->valuation(evaluator->user, term, values[0]);
  }
}

static Bits evaluated(Evaluator *evaluator, Term term) {
  if (is_number_term(term)) return term->number;
  if (term->stamp != evaluator->terms->stamp) {
    Bits value = computed(evaluator, term) & ones(term->width);
    ((TermNode *)term)->stamp = evaluator->terms->stamp;
    ((TermNode *)term)->label = evaluator->terms->values.count;
    PUSH(evaluator->terms->arena, evaluator->terms->values, (uint64_t)value);
    PUSH(evaluator->terms->arena, evaluator->terms->values, (uint64_t)(value >> 64));
  }
  return (Bits)evaluator->terms->values.items[term->label + 1] << 64 | evaluator->terms->values.items[term->label];
}

Bits value_of_term(Terms *terms, Term term, Valuation *valuation, const void *user) {
  start_walk_of_terms(terms);
  terms->values.count = 0;
  return evaluated(&(Evaluator){terms, valuation, user}, term);
}
// NOLINTEND(misc-no-recursion)
