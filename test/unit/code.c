// Random functions: once optimized and linked, their code gives what a plain walk through their statements does.
//
// A statement or an expression is only a number, from which both the printer and the walk derive the same parts.
// NOLINTBEGIN(misc-no-recursion): each level has less depth left.
#include "gen/compile/build.h"
#include "gen/expand/expand.h"
#include "gen/model/model.h"
#include "gen/probe/survey.h"
#include "test/unit/suite.h"

enum { DESCRIPTIONS = 150, ARGUMENTS = 12, FUNCTIONS = 4, VARIABLES = 5, STATEMENTS = 4, DEPTH = 2, RESULT_MASK = 255 };

typedef struct Part {
  uint64_t seed;
  uint32_t depth, function;  // a function calls only those before it
} Part;

typedef struct Frame {
  uint64_t description;
  int64_t variables[VARIABLES];
} Frame;

static uint32_t choice(Part part, uint32_t which, uint32_t count) {
  return (uint32_t)(hash_more(hash_more(part.seed, which), 1) >> 24) % (count ? count : 1);
}

static Part inner(Part part, uint32_t which) {
  return (Part){hash_more(part.seed, 100 + which), part.depth - (part.depth > 0), part.function};
}

static Part body_of(uint64_t description, uint32_t function) {
  return (Part){hash_more(description + 1, function), DEPTH + 1, function};
}

// Some have few enough parameters for the short call. The other variables start as 0.
static uint32_t parameter_count(uint32_t function) { return function == FUNCTIONS - 1 ? 1 : VARIABLES - function; }

// ---- Expressions. There are few different ones, so that many are computed twice.

enum { VARIABLE, NUMBER, SUM, BITS, DIFFERENCE, LESSER, CHOICE, CALL, EXPRESSIONS };

static uint32_t expression_kind(Part part) {
  if (!part.depth) return choice(part, 0, 4) ? VARIABLE : NUMBER;
  return choice(part, 0, part.function ? EXPRESSIONS : CALL);
}

static void put_expression(Buffer *out, Part part) {
  static const char *const words[][4] = {[SUM] = {"(", " + ", ")"},
                                         [BITS] = {"(", " & ", ")"},
                                         [DIFFERENCE] = {"(", " - ", ")"},
                                         [LESSER] = {"!min(", ", ", ")"},
                                         [CHOICE] = {"!if(", " & 1, ", ", ", ")"}};
  uint32_t kind = expression_kind(part), callee = kind == CALL ? choice(part, 1, part.function) : 0;
  if (kind == VARIABLE) weir_put_format(out, "$v%u", choice(part, 1, VARIABLES));
  if (kind == NUMBER) weir_put_format(out, "%u", choice(part, 1, 4));
  if (kind <= NUMBER) return;
  if (kind == CALL) weir_put_format(out, "f%u(", callee);
  uint32_t count = kind == CALL ? parameter_count(callee) : 2 + (kind == CHOICE);
  for (uint32_t index = 0; index < count; index++) {
    put(out, kind == CALL ? index ? ", " : "" : words[kind][index]);
    put_expression(out, inner(part, index));
  }
  put(out, ")");
}

static int64_t run_function(Frame *frame, uint32_t function);

static int64_t evaluate_part(const Frame *frame, Part part) {
  uint32_t kind = expression_kind(part);
  if (kind == VARIABLE) return frame->variables[choice(part, 1, VARIABLES)];
  if (kind == NUMBER) return choice(part, 1, 4);
  if (kind == CALL) {
    Frame callee = {.description = frame->description};
    uint32_t function = choice(part, 1, part.function);
    for (uint32_t index = 0; index < parameter_count(function); index++)
      callee.variables[index] = evaluate_part(frame, inner(part, index));
    return run_function(&callee, function);
  }
  int64_t a = evaluate_part(frame, inner(part, 0)), b = evaluate_part(frame, inner(part, 1));
  if (kind == CHOICE) return a & 1 ? b : evaluate_part(frame, inner(part, 2));
  if (kind == LESSER) return a < b ? a : b;
  return kind == BITS ? a & b : (int64_t)(kind == SUM ? (uint64_t)a + (uint64_t)b : (uint64_t)a - (uint64_t)b);
}

// ---- Statements

enum { ASSIGNMENT, SWAP, BRANCH, LOOP, KINDS_OF_STATEMENT };

static uint32_t statement_kind(Part part) {
  return part.depth && choice(part, 0, 2) ? choice(part, 1, KINDS_OF_STATEMENT) : ASSIGNMENT;
}

static Part expression_in(Part part) { return (Part){inner(part, 9).seed, choice(part, 2, DEPTH + 1), part.function}; }

static void put_block(Buffer *out, Part block) {
  put(out, "{\n");
  for (uint32_t index = 0; index < STATEMENTS; index++) {
    Part part = inner(block, index);
    uint32_t kind = statement_kind(part), a = choice(part, 3, VARIABLES), b = choice(part, 4, VARIABLES);
    if (kind == SWAP) {
      weir_put_format(out, "let $old = $v%u; $v%u = $v%u; $v%u = $old;\n", a, a, b, b);
      continue;
    }
    weir_put_format(out, kind == ASSIGNMENT ? "$v%u = " : kind == BRANCH ? "if $v%u & " : "for $i%u in 0 .. (3 & ", a);
    put_expression(out, expression_in(part));
    put(out, kind == ASSIGNMENT ? ";\n" : kind == LOOP ? ") " : " ");
    if (kind != ASSIGNMENT) put_block(out, part);
    if (kind != BRANCH || b % 2) continue;
    put(out, "else ");
    put_block(out, inner(part, 8));
  }
  put(out, "}\n");
}

static void run_block(Frame *frame, Part block) {
  for (uint32_t index = 0; index < STATEMENTS; index++) {
    Part part = inner(block, index);
    uint32_t kind = statement_kind(part), a = choice(part, 3, VARIABLES), b = choice(part, 4, VARIABLES);
    int64_t old = frame->variables[a],
            number = kind == SWAP ? frame->variables[b] : evaluate_part(frame, expression_in(part));
    if (kind <= SWAP) frame->variables[a] = number;
    if (kind == SWAP) frame->variables[b] = old;
    if (kind == BRANCH && (old & number || b % 2 == 0)) run_block(frame, old & number ? part : inner(part, 8));
    for (int64_t round = 0; kind == LOOP && round < (3 & number); round++) run_block(frame, part);
  }
}

// ---- Functions. The last is an operand's alternative, which the runtime can call by itself.

static void put_function(Buffer *out, uint64_t description, uint32_t function) {
  weir_put_format(out, "function f%u(", function);
  for (uint32_t index = 0; index < parameter_count(function); index++)
    weir_put_format(out, "%sint $v%u", index ? ", " : "", index);
  put(out, ") {\n");
  for (uint32_t index = parameter_count(function); index < VARIABLES; index++)
    weir_put_format(out, "let $v%u = 0;\n", index);
  put(out, "if $v0 == $v0 ");
  put_block(out, body_of(description, function));
  weir_put_format(out, "return ($v0 + 2 * $v1 + 3 * $v2 + 5 * $v3) & %d;\n}\n", RESULT_MASK);
}

static int64_t run_function(Frame *frame, uint32_t function) {
  run_block(frame, body_of(frame->description, function));
  const uint64_t *variables = (const uint64_t *)frame->variables;
  return (int64_t)((variables[0] + 2 * variables[1] + 3 * variables[2] + 5 * variables[3]) & RESULT_MASK);
}

static const Model *random_model(Generator *generator, uint64_t description) {
  Buffer text = {.arena = &generator->arena};
  Source *source = NEW(&generator->arena, Source);
  put(&text, "include \"generic/opcodes.wtd\"\ntarget toy { word = 32; types = [s32]; }\nbank general;\n");
  put(&text, "register %r : general { bits = 32; }\nregclass word : general { value = [%r]; default; }\n");
  for (uint32_t function = 0; function < FUNCTIONS; function++) put_function(&text, description, function);
  weir_put_format(&text, "operand source = [word, f%d];\n", FUNCTIONS - 1);
  *source = (Source){.path = "random.wtd", .text = weir_text(weir_buffer_string(&text))};
  PUSH(&generator->arena, generator->include_directories, WEIR_LIBRARY_DIRECTORY);
  expand_source(generator, source);
  const Model *model = build_model(generator, source);
  ck_assert_msg(model, "%s", weir_buffer_string(&generator->diagnostics));
  return model;
}

START_TEST(code_gives_what_its_statements_say) {
  uint32_t changes = 0;
  for (uint64_t description = 0; description < DESCRIPTIONS; description++) {
    Generator generator = {.diagnostics.arena = &generator.arena};
    Context context = {0};
    Subtarget subtarget;
    const WeirTarget *target = &random_model(&generator, description)->target;
    weir_subtarget_open(&subtarget, target, weir_text(""), weir_text(""));
    Rewriter rewriter = weir_rewriter(weir_function_new(&context, &subtarget), &target->program, WHILE_LEGALIZING);
    for (int64_t argument = 0, earlier = 0; argument < ARGUMENTS; argument++) {
      int64_t expected = run_function(&(Frame){description, {argument}}, FUNCTIONS - 1);
      ck_assert_int_eq((int64_t)weir_call(&rewriter, target->alternatives[1].function - 1, (uint64_t)argument),
                       expected);
      changes += argument && expected != earlier;
      earlier = expected;
    }
    weir_arena_free(&context.arena);
    weir_arena_free(&generator.arena);
  }
  ck_assert_uint_gt(changes, DESCRIPTIONS * ARGUMENTS / 5);
}
END_TEST

RUN_TESTS(code_gives_what_its_statements_say)
// NOLINTEND(misc-no-recursion)
