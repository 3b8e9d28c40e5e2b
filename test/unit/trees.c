// Random rule sets and random instructions: the decision tree picks what a matcher that tries every rule would.
#include "gen/compile/build.h"
#include "gen/expand/expand.h"
#include "gen/model/model.h"
#include "gen/probe/drafts.h"
#include "gen/probe/survey.h"
#include "test/unit/suite.h"

enum { DESCRIPTIONS = 60, INSTRUCTIONS = 300, MOST_RULES = 14, FIRST_RULE_LINE = 2 };

// Each aspect of an instruction has one of three values. A rule has a bit for each value that it takes.
enum { RESULT_TYPE, SOURCE_TYPE, RESULT_BANK, SOURCE_BANK, PREDICATE, DEFINITION, FEATURE, GUARD, ASPECTS, ANY = 7 };

typedef struct Wanted {
  uint32_t takes[ASPECTS], priority;
} Wanted;

typedef struct Trial {
  Survey dice;
  uint32_t count;
  bool is_ordered;
  Wanted rules[MOST_RULES];
} Trial;

static const char prelude[] =
    "include \"generic/opcodes.wtd\" target toy { word = 32; types = [s8, s16, s32]; } feature Fast; bank a; bank b; "
    "bank c; ";

static void put_choices(Buffer *out, const char *before, uint32_t takes, const char *const names[3]) {
  if (takes == ANY) return;
  weir_put_format(out, "%s[", before);
  for (uint32_t rest = takes; rest; rest &= rest - 1)
    weir_put_format(out, "%s%s", rest == takes ? "" : ", ", names[trailing_zeros(rest)]);
  put(out, "]");
}

static void put_rule(Buffer *out, const Wanted *rule) {
  static const char *const types[] = {"s8", "s16", "s32"}, *const banks[] = {"a", "b", "c"};
  const uint32_t *takes = rule->takes;
  weir_put_format(out, "priority %u uniformity (G_ICMP", rule->priority);
  put_choices(out, ":", takes[RESULT_TYPE], types);
  put_choices(out, ":", takes[RESULT_BANK], banks);
  put(out, " $predicate");
  put_choices(out, ":", takes[PREDICATE], (const char *const[]){"eq", "ne", "ugt"});
  put(out, ", $a");
  put_choices(out, ":", takes[SOURCE_TYPE], types);
  put_choices(out, ":", takes[SOURCE_BANK], banks);
  put(out, takes[DEFINITION] == ANY ? ", $b" : ", (");
  put_choices(out, "", takes[DEFINITION], (const char *const[]){"G_FREEZE", "G_ABS", "G_BSWAP"});
  weir_put_format(out, "%s) if %s && %s => Uniform;\n", takes[DEFINITION] == ANY ? "" : " $x)",
                  takes[FEATURE] == ANY ? "true"
                  : takes[FEATURE] == 1 ? "not Fast"
                                        : "Fast",
                  takes[GUARD] == ANY ? "true" : "$root.flags == 1");
}

static Wanted random_rule(Trial *trial) {
  Wanted rule = {.priority = trial->is_ordered ? 0 : random_below(&trial->dice, 2)};
  for (uint32_t aspect = 0; aspect < ASPECTS; aspect++)
    rule.takes[aspect] = random_below(&trial->dice, 3) ? ANY : 1 + random_below(&trial->dice, aspect < FEATURE ? 6 : 2);
  if (rule.takes[GUARD] != ANY) rule.takes[GUARD] = 2;
  return rule;
}

static Model *random_model(Trial *trial, Generator *generator) {
  Buffer text = {.arena = &generator->arena};
  Source *source = NEW(&generator->arena, Source);
  trial->count = 1 + random_below(&trial->dice, MOST_RULES);
  trial->is_ordered = random_below(&trial->dice, 2);
  weir_put_format(&text, "%s %s {\n", prelude, trial->is_ordered ? "ordered" : "");
  for (uint32_t index = 0; index < trial->count; index++) {
    trial->rules[index] = random_rule(trial);
    put_rule(&text, &trial->rules[index]);
  }
  put(&text, "}\n");
  *source = (Source){.path = "random.wtd", .text = weir_text(weir_buffer_string(&text))};
  PUSH(&generator->arena, generator->include_directories, WEIR_LIBRARY_DIRECTORY);
  expand_source(generator, source);
  Model *model = build_model(generator, source);
  ck_assert_msg(model, "%s", weir_buffer_string(&generator->diagnostics));
  return model;
}

static bool fits(const Wanted *rule, const uint32_t values[ASPECTS]) {
  for (uint32_t aspect = 0; aspect < ASPECTS; aspect++) {
    if (!(rule->takes[aspect] >> values[aspect] & 1)) return false;
  }
  return true;
}

static bool lies_within(const Wanted *a, const Wanted *b) {
  for (uint32_t aspect = 0; aspect < ASPECTS; aspect++) {
    if (a->takes[aspect] & ~b->takes[aspect]) return false;
  }
  return true;
}

static bool beats(const Trial *trial, uint32_t first, uint32_t second) {
  const Wanted *a = &trial->rules[first], *b = &trial->rules[second];
  if (a->priority != b->priority) return a->priority > b->priority;
  return trial->is_ordered ? first < second : lies_within(a, b) && !lies_within(b, a);
}

static void note_line(void *user, const Function *function, const Match *match) {
  *(uint32_t *)user = function->target->program.rules[match->rule].line;
}

// The line of the rule that the tree picks, or 0.
static uint32_t line_from_tree(const Model *model, Context *context, const uint32_t values[ASPECTS]) {
  static const char *const definitions[] = {"G_FREEZE", "G_ABS", "G_BSWAP"};
  uint32_t line = 0;
  Subtarget subtarget;
  weir_subtarget_open(&subtarget, &model->target, weir_text(""), weir_text(values[FEATURE] ? "+Fast" : ""));
  context->observer = (Observer){.rule_applied = note_line, .user = &line};
  Function *function = weir_function_new(context, &subtarget);
  weir_block_new(function, NO_BLOCK);
  Builder builder = at_end(function);
  Operand source = free_input(function, weir_scalar(8U << values[SOURCE_TYPE]), 1 + values[SOURCE_BANK]);
  uint32_t definition = (uint32_t)weir_find_instruction(&model->target, weir_text(definitions[values[DEFINITION]]));
  Operand operands[] = {free_input(function, weir_scalar(8U << values[RESULT_TYPE]), 1 + values[RESULT_BANK]),
                        small_immediate(32 + values[PREDICATE]), source,
                        weir_emit_value(&builder, definition, type_of(function, source), 1, source, 0)};
  Instruction *root = weir_emit(&builder, G_ICMP, 1, operands, 4);
  root->flags = values[GUARD];
  Rewriter rewriter = weir_rewriter(function, &model->target.program, WHILE_ASSIGNING);
  apply_rules(&rewriter, WEIR_SET_UNIFORMITY, root);
  context->observer = (Observer){0};
  return line;
}

// Returns whether any rule fits.
static bool check_instruction(Trial *trial, const Model *model, Context *context) {
  uint32_t values[ASPECTS];
  for (uint32_t aspect = 0; aspect < ASPECTS; aspect++)
    values[aspect] = random_below(&trial->dice, aspect < FEATURE ? 3 : 2);
  uint32_t line = line_from_tree(model, context, values), picked = line - FIRST_RULE_LINE;
  if (line) ck_assert(picked < trial->count && fits(&trial->rules[picked], values));
  for (uint32_t other = 0; other < trial->count; other++) {
    if (fits(&trial->rules[other], values)) ck_assert(line && !beats(trial, other, picked));
  }
  return line != 0;
}

START_TEST(trees_pick_as_a_naive_matcher_does) {
  Trial trial = {0};
  uint32_t matched = 0;
  for (uint32_t round = 0; round < DESCRIPTIONS; round++) {
    Generator generator = {.diagnostics.arena = &generator.arena};
    Context context = {0};
    const Model *model = random_model(&trial, &generator);
    for (uint32_t count = 0; count < INSTRUCTIONS; count++) matched += check_instruction(&trial, model, &context);
    weir_arena_free(&context.arena);
    weir_arena_free(&generator.arena);
  }
  ck_assert_uint_gt(matched, DESCRIPTIONS * INSTRUCTIONS / 4);
}
END_TEST

RUN_TESTS(trees_pick_as_a_naive_matcher_does)
