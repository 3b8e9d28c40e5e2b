// Each primitive's formula gives what the simulator computes, and leaves no more undefined, on edge and random values.
#include "gen/prove/terms.h"
#include "gen/probe/survey.h"

#include "test/unit/suite.h"

enum { SAMPLES = 24 };

typedef struct Bench {
  Survey dice;
  Solver solver;
  Arena arena;
} Bench;

static uint64_t sample(Bench *bench, uint32_t width, bool is_float) {
  static const double reals[] = {0,    0.5,  1,    1.5, 2.5, 127, 128, 255.9, 32768, 65504, 2147483648.0, 4294967296.0,
                                 1e-7, 1e30, 1e300};
  uint64_t random = (uint64_t)random_below(&bench->dice, UINT32_MAX) << 32 | random_below(&bench->dice, UINT32_MAX),
           encoding = 0;
  uint64_t sign = (random >> 7 & 1) << (width - 1),
           edges[] = {0, 1, random % width, sign, low_mask(width - 1), low_mask(width)};
  if (random_below(&bench->dice, 3) == 0) return random & low_mask(width);
  if (!is_float || random_below(&bench->dice, 4) == 0) return edges[random_below(&bench->dice, COUNT_OF(edges))];
  memcpy(&encoding, &reals[random_below(&bench->dice, COUNT_OF(reals))], sizeof encoding);
  return (width == 64 ? encoding : weir_convert_float(encoding, 64, width)) | sign;
}

static uint32_t input_count_of(Primitive primitive) {
  if (primitive == DO_FSHL || primitive == DO_FSHR) return 3;
  bool is_binary = primitive <= DO_SMAX || primitive == DO_ICMP || primitive == DO_FCOPYSIGN || primitive == DO_FCMP ||
                   (primitive >= DO_FADD && primitive <= DO_FMUL) || primitive == DO_FMINNUM || primitive == DO_FMAXNUM;
  return 1U + is_binary;
}

static Operation random_operation(Bench *bench, Primitive primitive, uint32_t width, uint32_t from) {
  Operation operation = {.primitive = primitive, .width = width, .is_from_input = true};
  if (primitive == DO_ICMP) operation.immediate = 32 + random_below(&bench->dice, 10);
  if (primitive == DO_FCMP || primitive == DO_IS_FPCLASS)
    operation.immediate = random_below(&bench->dice, primitive == DO_FCMP ? 16 : 1024);
  if (primitive == DO_SEXT_INREG) operation.immediate = 1 + random_below(&bench->dice, width);
  for (uint32_t index = 0; index < input_count_of(primitive); index++) {
    operation.widths[index] = from;
    operation.inputs[index].bits = sample(bench, from, primitive >= DO_FADD && primitive < DO_SITOFP);
  }
  return operation;
}

// `flip` is added to what the simulator says, to show that a difference is seen.
static Answer can_differ(Bench *bench, Primitive primitive, uint32_t width, uint32_t from, uint64_t flip) {
  Query query = {.arena = &bench->arena,
                 .text.arena = &bench->arena,
                 .bindings.arena = &bench->arena,
                 .lanes = 1,
                 .is_exact = true,
                 .is_reference = true};
  Buffer differences = {.arena = &bench->arena};
  ck_assert_msg(!setjmp(query.stop), "primitive %d has no formula", primitive);
  for (uint32_t count = 0; count < SAMPLES; count++) {
    Operation operation = random_operation(bench, primitive, width, from);
    Symbolic inputs[3] = {{0}};
    for (uint32_t index = 0; index < input_count_of(primitive); index++)
      inputs[index] = plain(number_term(&query, from, (uint64_t)operation.inputs[index].bits), from);
    Number expected = (primitive < DO_FADD ? weir_integer_operation : weir_float_operation)(&operation);
    Symbolic actual = (primitive < DO_FADD ? encode_integer : encode_float)(&query, &operation, inputs);
    Term open = number_term(&query, width, (uint64_t)expected.undefined);
    weir_put_format(&differences, " (distinct %s %s) (distinct (bvor %s %s) %s)", undefined_bits(&query, actual), open,
                    actual.bits, open,
                    number_term(&query, width, ((uint64_t)expected.bits ^ flip) | (uint64_t)expected.undefined));
  }
  Claim claim = {.text = claim_any(&query, weir_buffer_string(&differences))};
  return solve(&bench->solver, &bench->arena, &claim, NULL);
}

static bool changes_width(Primitive primitive) {
  return (primitive >= DO_TRUNC && primitive <= DO_PTRTOINT) || primitive == DO_FPEXT || primitive == DO_FPTRUNC ||
         primitive >= DO_FPTOSI;
}

static bool has_formula(Primitive primitive) {
  return primitive <= DO_FMUL || (primitive >= DO_FMINNUM && primitive <= DO_INTRINSIC_ROUNDEVEN) ||
         (primitive >= DO_FPEXT && primitive != DO_FFREXP);
}

static bool makes_sense(Primitive primitive, uint32_t width, uint32_t from) {
  if (primitive == DO_ICMP || primitive == DO_FCMP || primitive == DO_IS_FPCLASS) return width == 1 && from > 1;
  if (width == 1 || from == 1 || !changes_width(primitive)) return width == from && width > 1;
  if (primitive == DO_TRUNC || primitive == DO_FPTRUNC) return width < from;
  return primitive >= DO_FPTOSI || width > from;
}

START_TEST(formulas_agree_with_the_simulator) {
  static const uint32_t widths[] = {1, 16, 32, 64};
  Bench bench = {0};
  ck_assert_ptr_null(open_solver(&bench.solver));
  ck_assert_int_eq(can_differ(&bench, DO_ADD, 32, 32, 1), ANSWER_SOMETIMES);
  for (Primitive primitive = DO_ADD; primitive <= DO_UITOFP; primitive++) {
    for (size_t pair = 0; pair < COUNT_OF(widths) * COUNT_OF(widths) && has_formula(primitive); pair++) {
      uint32_t width = widths[pair % COUNT_OF(widths)], from = widths[pair / COUNT_OF(widths)];
      if (makes_sense(primitive, width, from))
        ck_assert_msg(can_differ(&bench, primitive, width, from, 0) == ANSWER_NEVER, "primitive %d from %u bits to %u",
                      primitive, from, width);
    }
  }
  close_solver(&bench.solver);
  weir_arena_free(&bench.arena);
}
END_TEST

RUN_TESTS(formulas_agree_with_the_simulator)
