// Terms are simplified as they are made, and the solver reads them. Neither may change what they are worth.
#include "gen/prove/solver.h"

#include "test/unit/suite.h"

enum { ROUNDS = 3000, ASKED_EVERY = 40, STEPS = 14, UNKNOWNS = 3 };

// A term, and its value as worked out step by step without any simplifying.
typedef struct Sample {
  Term term;
  Bits value;
} Sample;

typedef struct Bench {
  Survey dice;
  Arena arena;
  Terms terms;
  Sample samples[UNKNOWNS + STEPS];
  uint32_t count;
} Bench;

static uint32_t below(Bench *bench, uint32_t limit) { return random_below(&bench->dice, limit); }

static Bits edge_or_random(Bench *bench, uint32_t width) {
  uint64_t random = (uint64_t)below(bench, UINT32_MAX) << 32 | below(bench, UINT32_MAX);
  Bits choices[] = {
      0, 1, ~(Bits)0, below(bench, width + 2), (Bits)1 << below(bench, width), ones(below(bench, width)), random};
  return choices[below(bench, COUNT_OF(choices))] & ones(width);
}

static Sample resized(Bench *bench, Sample a, uint32_t width, bool is_signed) {
  return (Sample){resized_term(&bench->terms, a.term, width, is_signed),
                  (is_signed ? (Bits)as_signed(a.value, a.term->width) : a.value) & ones(width)};
}

static Sample operand(Bench *bench, uint32_t width) {
  Bits number = edge_or_random(bench, width);
  if (!below(bench, 4)) return (Sample){number_term(&bench->terms, width, number), number};
  return resized(bench, bench->samples[below(bench, bench->count)], width, below(bench, 2));
}

static Sample next_sample(Bench *bench) {
  static const uint32_t widths[] = {1, 5, 8, 16, 32};
  uint32_t width = widths[below(bench, COUNT_OF(widths))], kind = below(bench, BASIC_COUNT + 6),
           offset = below(bench, width);
  Sample a = operand(bench, width), b = kind >= BASIC_CTLZ && kind < BASIC_COUNT ? a : operand(bench, width),
         bit = operand(bench, 1);
  Terms *terms = &bench->terms;
  if (kind < BASIC_COUNT) {
    Term term = basic_term(terms, kind, a.term, b.term);
    return (Sample){term, basic_result(kind, a.value, b.value, width) & ones(term->width)};
  }
  if (kind % 3 == 0) return (Sample){part_term(terms, a.term, offset, width - offset), a.value >> offset};
  if (kind % 3 == 1) return (Sample){pair_term(terms, a.term, b.term), a.value | b.value << width};
  return (Sample){choice_term(terms, bit.term, a.term, b.term), bit.value ? a.value : b.value};
}

static Bits value_of_unknown(const void *bench, Term unknown, Bits argument) {
  (void)argument;
  return ((const Bench *)bench)->samples[(uint32_t)unknown->number].value;
}

static void fill_bench(Bench *bench) {
  weir_arena_reset(&bench->arena);
  bench->terms.arena = &bench->arena;
  reset_terms(&bench->terms);
  for (bench->count = 0; bench->count < UNKNOWNS; bench->count++)
    bench->samples[bench->count] =
        (Sample){unknown_term(&bench->terms, 32, bench->count, 0, 0), edge_or_random(bench, 32)};
  for (; bench->count < COUNT_OF(bench->samples); bench->count++) bench->samples[bench->count] = next_sample(bench);
}

// `flip` is added to each value, to show that a difference is seen.
static Answer can_differ(Bench *bench, Solver *solver, uint32_t flip) {
  Terms *terms = &bench->terms;
  Term given = truth_term(terms, true), differs = truth_term(terms, false);
  for (const Sample *sample = bench->samples; sample < bench->samples + bench->count; sample++) {
    bool is_unknown = sample < bench->samples + UNKNOWNS;
    Term agrees = equals_number(terms, sample->term, sample->value ^ (is_unknown ? 0 : flip));
    if (is_unknown) given = both_terms(terms, given, agrees);
    if (!is_unknown) differs = either_term(terms, differs, not_term(terms, agrees));
  }
  return solve(solver, terms, &(Question){both_terms(terms, given, differs), true, true, {0}}).answer;
}

START_TEST(simplifying_and_solving_keep_each_value) {
  Bench bench = {0};
  Arena lasting = {0};
  SolverLibrary library;
  ck_assert_ptr_null(load_solver(&library));
  Solver solver = {.library = &library, .arena = &lasting};
  for (uint32_t round = 0; round < ROUNDS; round++) {
    fill_bench(&bench);
    for (const Sample *sample = bench.samples; sample < bench.samples + bench.count; sample++)
      ck_assert_msg(value_of_term(&bench.terms, sample->term, value_of_unknown, &bench) == sample->value, "round %u",
                    round);
    if (!round) ck_assert_int_eq(can_differ(&bench, &solver, 1), ANSWER_SOMETIMES);
    if (round % ASKED_EVERY == 0) ck_assert_msg(can_differ(&bench, &solver, 0) == ANSWER_NEVER, "round %u", round);
  }
  close_solver(&solver);
  unload_solver(&library);
  weir_arena_free(&bench.arena);
  weir_arena_free(&lasting);
}
END_TEST

RUN_TESTS(simplifying_and_solving_keep_each_value)
