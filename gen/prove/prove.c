// Finds uses of each rule by running probes, checks them, and sums up.
//
// The solver shows a use right for all values of its registers. The constants and immediates in it are samples. Where
// the solver does not finish, the simulator runs the use on edge and random values. Only a difference that the
// simulator has shown refutes a rule.
#include <stdlib.h>

#include "gen/check/walk.h"
#include "gen/compile/assembler.h"
#include "gen/compile/rules.h"
#include "gen/compile/trees.h"
#include "gen/model/model.h"
#include "gen/probe/drafts.h"
#include "gen/probe/probes.h"
#include "gen/probe/shapes.h"
#include "gen/probe/survey.h"
#include "gen/prove/harness.h"
#include "gen/prove/prove.h"
#include "gen/prove/terms.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { DEEPEST_FOLD = 4, PLAIN_QUOTA = 1, SHAPED_QUOTA = 8, DRAFTS = 12, SHAPED_DRAFTS = 60, MOST_DRAFTS = 1500 };
enum { TESTED_LANES = 300, LEAST_RUNS = 10, CONFIRMING_RUNS = 3 };

// In order of strength: a rule has the last that any of its uses has.
typedef enum Standing { UNREACHED, NOT_RUN, PROVED, TESTED, REFUTED, STANDING_COUNT } Standing;

typedef struct Finding {
  const Rule *rule;
  Standing standing;
  bool is_wanted, has_effects;
  const char *remark;  // why it was not run, or its counter-example
  Rules others;        // that took part in the counter-example
  uint32_t size;       // of that
} Finding;

typedef struct Prover {
  Survey *survey;
  Solver solver;
  Harness harness;
  Arena scratch;        // for one use
  Context holding;      // its draft
  Application pending;  // the rule that is being tried, if it is wanted
  uint64_t pending_key;
  Finding *findings;  // by a rule's sequence number
  HashSet quotas, drafts, claims, walked;
} Prover;

// ---- Checking one use

static const Lifted *lifted_side(Harness *harness, uint32_t side) {
  return weir_lifted(&harness->modules[side], weir_text("@probe"));
}

static uint32_t draft_size(const Application *application) { return application->draft->values.count; }

static void refute(Prover *prover, const Application *application, const Comparison *comparison) {
  Finding *finding = &prover->findings[application->rule->sequence];
  Harness *harness = &prover->harness;
  Buffer text = {.arena = prover->survey->arena};
  harness->shows = true;
  build_harness(harness, application, NULL);
  harness->shows = false;
  weir_put_format(&text, "  with %s it turns\n%.*s  into\n%.*s", prover->survey->configuration->flags,
                  TEXT_ARGUMENTS(buffer_text(&harness->before)), TEXT_ARGUMENTS(buffer_text(&harness->after)));
  put_counter_example(&text, application, comparison);
  *finding = (Finding){finding->rule,          REFUTED, true, finding->has_effects, weir_buffer_string(&text), {0},
                       draft_size(application)};
  FOR_EACH_ITEM (Rule *, other, harness->others) PUSH(prover->survey->arena, finding->others, *other);
}

static Standing simulate(Prover *prover, const Application *application, uint32_t runs) {
  Harness *harness = &prover->harness;
  Buffer report = {.arena = &prover->scratch};
  Comparison comparison = {.first_seed = random_below(prover->survey, 1 << 20), .wanted_runs = runs, .report = &report};
  Verdict verdict = weir_sim_compare(&harness->modules[0], &harness->modules[1], weir_text("@probe"), &comparison);
  Finding *finding = &prover->findings[application->rule->sequence];
  if (verdict == VERDICT_NOT_RUN && !finding->remark) {
    const Obstacle *obstacle = &comparison.obstacle;
    const char *name = obstacle->instruction ? target_string(obstacle->function->target,
                                                             info_of(obstacle->function, obstacle->instruction)->name)
                                             : "";
    finding->remark = format_text(prover->survey->generator, "%s%s%s", obstacle->reason, *name ? ": " : "", name);
  }
  if (verdict == VERDICT_DIFFERENT) refute(prover, application, &comparison);
  return verdict == VERDICT_SAME ? TESTED : verdict == VERDICT_DIFFERENT ? REFUTED : NOT_RUN;
}

// The solver's values count only if the simulator sees a difference too.
static bool is_confirmed(Prover *prover, const Application *application, uint64_t **values) {
  for (uint32_t index = 0; index < application->draft->values.count; index++) {
    if (!values[index])
      values[index] =
          NEW_ARRAY(&prover->scratch, uint64_t, weir_bits(application->draft->values.items[index].type) / 64 + 1);
  }
  if (build_harness(&prover->harness, application, values) && simulate(prover, application, CONFIRMING_RUNS) == REFUTED)
    return true;
  build_harness(&prover->harness, application, NULL);
  return false;
}

static uint64_t wide_hash(Text text) {
  uint64_t hash = 0;
  for (size_t index = 0; index < text.length; index++) hash = hash_more(hash, (uint8_t)text.start[index]);
  return hash;
}

// Many uses differ only in what the claim does not hold, such as the processor. A claim's count is 1 + its answer.
static Answer answer_claim(Prover *prover, const Claim *claim, uint64_t **values) {
  uint64_t key = wide_hash(claim->text);
  uint32_t *known = key_count(prover->survey->arena, &prover->claims, key);
  if (!*known || *known == 1 + ANSWER_SOMETIMES) *known = 1 + solve(&prover->solver, &prover->scratch, claim, values);
  return (Answer)(*known - 1);
}

// Returns UNREACHED if the solver settles nothing.
static Standing ask_solver(Prover *prover, const Application *application) {
  Harness *harness = &prover->harness;
  for (int round = 0; round < 2 && lifted_side(harness, 0)->is_ready && lifted_side(harness, 1)->is_ready; round++) {
    Query query = {.arena = &prover->scratch, .is_exact = round};
    Claim claim;
    if (!encode_difference(&query, &prover->survey->model->meanings, lifted_side(harness, 0), lifted_side(harness, 1),
                           &claim))
      break;
    uint64_t **values = NEW_ARRAY(&prover->scratch, uint64_t *, application->draft->values.count);
    Answer answer = claim.text.length ? answer_claim(prover, &claim, values) : ANSWER_NEVER;
    if (answer == ANSWER_NEVER) return PROVED;
    if (answer == ANSWER_SOMETIMES && is_confirmed(prover, application, values)) return REFUTED;
    if (answer == ANSWER_UNKNOWN || !query.has_abstracted || query.is_too_hard) break;
  }
  return UNREACHED;
}

// A rule's first proof is also run, which holds the encodings to the simulator. One that is only tested stays so.
static Standing check_use(Prover *prover, const Application *application) {
  Finding *finding = &prover->findings[application->rule->sequence];
  uint32_t runs = larger(LEAST_RUNS, TESTED_LANES / prover->survey->configuration->subtarget.lanes);
  if (!build_harness(&prover->harness, application, NULL)) return UNREACHED;
  if (prover->harness.has_new_effects) {
    finding->has_effects = true;
    if (!finding->remark)
      finding->remark = "it calls, stores where the instruction did not, or changes which lanes run";
    return NOT_RUN;
  }
  Standing standing = finding->standing == TESTED ? UNREACHED : ask_solver(prover, application);
  if (standing == PROVED && finding->standing < PROVED && simulate(prover, application, LEAST_RUNS) == REFUTED)
    return REFUTED;
  return standing == UNREACHED ? simulate(prover, application, runs) : standing;
}

// ---- Finding uses

static bool is_self_contained(const Function *draft, const Instruction *root) {
  FOR_EACH_INSTRUCTION (instruction, block_at(draft, 0)) {
    if (instruction != root && has_property(draft, root, WEIR_IS_TERMINATOR) &&
        has_property(draft, instruction, WEIR_IS_CONVERGENT))
      return false;
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
      Operand operand = instruction->operands[index];
      if (is_value(operand) ? operand_detail(operand) || !type_of(draft, operand)
                            : is_any_register(operand) && operand_index(operand))
        return false;
      if (draft->target->banks[bank_of(draft, operand)].holds && type_of(draft, operand) != weir_scalar(1))
        return false;
      if (operand_kind(operand) == OPERAND_BLOCK && operand_index(operand) != 2) return false;
    }
  }
  return !is_phi(root);
}

// Two subtargets with the same key are the same to the rule.
static uint64_t kind_of_subtarget(Prover *prover, const Rule *rule, const Subtarget *subtarget) {
  uint64_t key = hash_more((uintptr_t)rule, subtarget->lanes);
  const Features *read = &interest_of(prover->survey, rule)->features;
  for (uint32_t word = 0; word * 64 < subtarget->target->count.features; word++)
    key = hash_more(key, subtarget->features.words[word] & read->words[word]);
  return key;
}

// Each rule gets a few uses for each combination of types, banks and the features that it reads. An intrinsic's first
// immediates are often flags, so each is tried both set and clear.
static uint64_t kind_of_use(Prover *prover, const Rule *rule, const Rewriter *rewriter) {
  const Function *function = rewriter->function;
  uint64_t key = kind_of_subtarget(prover, rule, function->subtarget);
  if (rule->set >= WEIR_BUILT_IN_SET_COUNT) key = hash_more(key, rewriter->slots[WEIR_SLOT_ARGUMENT]);
  for (uint32_t index = 0; index < rewriter->root->operand_count; index++) {
    Operand operand = rewriter->root->operands[index];
    bool has_bank = rule->set == WEIR_SET_SELECT || rule->set == WEIR_SET_ADAPT;
    key = hash_more(
        key, (uint64_t)type_of(function, operand) << 8 | (has_bank && index < 4 ? bank_of(function, operand) : 0));
    if (rewriter->root->opcode == G_ICMP && index == 1) key = hash_more(key, operand);
    if (rule->set == WEIR_SET_SELECT && operand_kind(operand) == OPERAND_IMMEDIATE && index > 1 && index < 5 &&
        has_property(function, rewriter->root, WEIR_IS_INTRINSIC))
      key = hash_more(key, integer_of(function, operand) != 0);
  }
  return key;
}

static bool has_variety(const Rule *rule, const Interest *interest) {
  return rule->opcode == G_CONSTANT || interest->shapes.count || interest->reads_constants ||
         interest->numbers.count > 2 || interest->facts.count;
}

static void on_rule_tried(void *user, const Rewriter *rewriter, uint32_t set, uint32_t index) {
  Prover *prover = user;
  Survey *survey = prover->survey;
  const Rule *rule = rule_in_hand(survey, rewriter, set, index);
  prover->pending.rule = NULL;
  if (!rule || !prover->findings[rule->sequence].is_wanted) return;
  const Interest *interest = interest_of(survey, rule);
  uint64_t key = kind_of_use(prover, rule, rewriter);
  uint32_t *count = key_count(survey->arena, &prover->quotas, key);
  *count += !*count;
  if (*count > (has_variety(rule, interest) ? SHAPED_QUOTA : PLAIN_QUOTA + 1U * interest->opcodes[G_CONSTANT])) return;
  Function *draft = new_probe(survey, &prover->holding);
  Reach reach = {DEEPEST_FOLD, interest->opcodes, set == WEIR_SET_SELECT || set == WEIR_SET_ADAPT};
  prover->pending = (Application){rule, rule->set >= WEIR_BUILT_IN_SET_COUNT ? rewriter->slots[WEIR_SLOT_ARGUMENT] : 0,
                                  draft, copy_instruction(draft, rewriter->function, rewriter->root, reach)};
  prover->pending_key = key;
}

static void on_rule_applied(void *user, const Function *function, const Match *match) {
  Prover *prover = user;
  Application application = prover->pending;
  Arena *arena = prover->survey->arena;
  (void)function;
  if (!application.rule || application.rule->set != match->set || application.rule->index != match->rule) return;
  prover->pending.rule = NULL;
  Finding *finding = &prover->findings[application.rule->sequence];
  if (!is_self_contained(application.draft, application.root) ||
      (finding->standing == REFUTED && draft_size(&application) >= finding->size) ||
      count_key(arena, &prover->drafts, hash_more(prover->pending_key, hash_probe(application.draft)))) {
    return;
  }
  weir_arena_reset(&prover->scratch);
  Standing standing = check_use(prover, &application);
  if (standing != UNREACHED) count_key(arena, &prover->quotas, prover->pending_key);
  if (standing > finding->standing) finding->standing = standing;
}

static void after_probe(void *user, const Function *draft, const Instruction *root, Function *probe, Stage failed,
                        bool is_sure) {
  (void)user, (void)draft, (void)root, (void)probe, (void)failed, (void)is_sure;
}

static bool suits_processor(const Survey *survey, const Rule *rule) {
  FOR_EACH_ITEM (const Test, test, rule->tests) {
    if (test->node == WEIR_NODE_FEATURE &&
        !has_key(test, has_feature(&survey->configuration->subtarget.features, test->place)))
      return false;
  }
  return true;
}

// A rule that nothing has reached gets more drafts.
static void walk_to_rules(Prover *prover, Walk *walk) {
  Survey *survey = prover->survey;
  FOR_EACH_ITEM (Rule *, rule, survey->model->program.candidates) {
    const Finding *finding = &prover->findings[(*rule)->sequence];
    if (!finding->is_wanted || !suits_processor(survey, *rule)) continue;
    // A walk on a processor that never gets to the rule does not stand for one that does.
    uint64_t kind = kind_of_subtarget(prover, *rule, &survey->configuration->subtarget);
    bool is_repeat = count_key(survey->arena, &prover->walked, hash_more(kind, finding->standing != UNREACHED));
    if (is_repeat && (finding->standing || finding->has_effects)) continue;
    uint32_t usual = has_variety(*rule, interest_of(survey, *rule)) ? SHAPED_DRAFTS : DRAFTS;
    for (uint32_t count = 0; count < (finding->standing      ? usual
                                      : finding->has_effects ? MOST_DRAFTS / 10
                                                             : MOST_DRAFTS);
         count++)
      walk_to_rule(walk, *rule, true);
    if (finding->standing) count_key(survey->arena, &prover->walked, hash_more(kind, true));
  }
}

static bool matches(const Rule *rule, const char *only) {
  const char *colon = strrchr(only, ':'), *path = rule->location.source->path;
  size_t length = colon ? (size_t)(colon - only) : strlen(only),
         start = strlen(path) - smaller((uint32_t)length, (uint32_t)strlen(path));
  if (strncmp(path + start, only, length) != 0 || (start && path[start - 1] != '/')) return false;
  return !colon || strtoul(colon + 1, NULL, 10) == rule->location.line;
}

static void choose_rules(Prover *prover, const char *only) {
  const Model *model = prover->survey->model;
  prover->findings = NEW_ARRAY(model->arena, Finding, model->program.candidates.count);
  FOR_EACH_ITEM (Rule *, at, model->program.candidates) {
    const Rule *rule = *at;
    bool rewrites = rule->set >= WEIR_BUILT_IN_SET_COUNT || rule->set <= WEIR_SET_COMBINE ||
                    rule->set == WEIR_SET_ADAPT || rule->set == WEIR_SET_SELECT;
    const Signature *signature = &model->signatures.items[rule->opcode];
    uint32_t effects = WEIR_IS_LOADS | WEIR_IS_STORES | WEIR_IS_TERMINATOR | WEIR_IS_CALL | WEIR_IS_SIDE_EFFECTS;
    Finding *finding = &prover->findings[rule->sequence];
    finding->rule = rule;
    finding->is_wanted =
        rewrites && !rule->is_step && !rule->is_swapped && !only_refuses(rule->body) && (!only || matches(rule, only));
    finding->has_effects = signature->properties & effects || rule->opcode == G_PHI;
    FOR_EACH_ITEM (const DeclaredOperand, operand, signature->operands)
      finding->has_effects |= weir_is_one_of(weir_text(operand->name), "$symbol $object");
  }
}

// ---- The summary

// A selection rule is not to blame for a counter-example in which another has a part that has a smaller one.
static bool is_to_blame(const Prover *prover, const Finding *finding) {
  FOR_EACH_ITEM (Rule *, other, finding->others) {
    const Finding *theirs = &prover->findings[(*other)->sequence];
    if (theirs->standing == REFUTED && theirs->size < finding->size) return false;
  }
  return true;
}

static void report_refutation(Prover *prover, const Rule *rule, const Finding *finding, HashSet *reported) {
  Generator *generator = prover->survey->generator;
  if (!is_to_blame(prover, finding) ||
      count_key(prover->survey->arena, reported, hash_more((uintptr_t)rule->location.source, rule->location.offset)))
    return;
  weir_put_diagnostic(&generator->diagnostics, rule->location.source, rule->location.offset, "error",
                      format_text(generator, "this rule for %s is wrong",
                                  prover->survey->model->signatures.items[rule->opcode].record->name));
  put(&generator->diagnostics, finding->remark);
}

// A rule of the library that the target never uses is not the target's to answer for, and neither is each opcode of a
// rule that names several.
static bool is_counted(const Prover *prover, const Rule *rule) {
  const Model *model = prover->survey->model;
  const Finding *finding = &prover->findings[rule->sequence];
  if (!finding->is_wanted || finding->standing) return finding->is_wanted;
  FOR_EACH_ITEM (Rule *, other, model->program.candidates) {
    if ((*other)->clause == rule->clause && prover->findings[(*other)->sequence].standing) return false;
  }
  return !rule->location.source->is_library;
}

static uint32_t sum_up(Prover *prover, Buffer *out) {
  static const char *const words[] = {"not reached", "not run", "proved", "tested", "refuted"};
  const Model *model = prover->survey->model;
  uint32_t counts[2][STANDING_COUNT] = {{0}};
  HashSet reported = {0};
  for (const Finding *finding = prover->findings; finding < prover->findings + model->program.candidates.count;
       finding++) {
    const Rule *rule = finding->rule;
    if (!is_counted(prover, rule)) continue;
    counts[finding->has_effects][finding->standing]++;
    if (finding->standing == REFUTED) report_refutation(prover, rule, finding, &reported);
    if (finding->standing == PROVED || finding->standing == REFUTED) continue;
    weir_put_format(out, "%s:%u: %s: %s %s%s", short_path(rule->location.source), rule->location.line,
                    words[finding->standing], rule_set_name(model, rule->set),
                    model->signatures.items[rule->opcode].record->name, finding->has_effects ? " (effects)" : "");
    weir_put_format(out, "%s%s\n", finding->standing == NOT_RUN ? ": " : "",
                    finding->standing == NOT_RUN ? finding->remark : "");
  }
  for (uint32_t kind = 0; kind < 2; kind++) {
    weir_put_format(
        out, "rules %s memory, control flow or effects: %u proved, %u tested, %u refuted, %u not run, %u not reached\n",
        kind ? "with" : "without", counts[kind][PROVED], counts[kind][TESTED], counts[kind][REFUTED],
        counts[kind][NOT_RUN], counts[kind][UNREACHED]);
  }
  return counts[0][REFUTED] + counts[1][REFUTED];
}

static void run_probes(Prover *prover) {
  Survey *survey = prover->survey;
  Walk walk = {.survey = survey, .after_probe = after_probe};
  walk.observer = (Observer){.rule_tried = on_rule_tried, .rule_applied = on_rule_applied, .user = prover};
  start_walk(&walk);
  FOR_EACH_ITEM (const Configuration, configuration, survey->configurations) {
    survey->configuration = configuration;
    walk_domains(&walk);
    walk_to_rules(prover, &walk);
  }
  end_walk(&walk);
}

uint32_t prove_rules(Survey *survey, const char *only, Buffer *out) {
  Prover prover = {.survey = survey, .harness.survey = survey};
  Arena *arenas[] = {&prover.scratch, &prover.holding.arena, &prover.harness.contexts[0].arena,
                     &prover.harness.contexts[1].arena};
  const char *problem = open_solver(&prover.solver);
  for (size_t index = 0; index < COUNT_OF(arenas); index++) arenas[index]->escape = survey->arena->escape;
  prover.harness.arena = &prover.scratch;
  prover.harness.before.arena = prover.harness.after.arena = survey->arena;
  choose_rules(&prover, only);
  bool has_rules = false;
  for (uint32_t index = 0; index < survey->model->program.candidates.count; index++)
    has_rules |= prover.findings[index].is_wanted;
  if (!problem && !has_rules)
    problem = "there is no rule to prove there; --only takes a file's name, or the first line of a rule";
  if (problem) weir_put_format(&survey->generator->diagnostics, "weir-gen: error: %s\n", problem);
  if (!problem) run_probes(&prover);
  uint32_t errors = problem ? 1 : sum_up(&prover, out);
  for (size_t index = 0; index < COUNT_OF(arenas); index++) weir_arena_free(arenas[index]);
  close_solver(&prover.solver);
  return errors;
}
