// Gaps and cycles. Each is reported once, with a probe that shows it.
#include "gen/check/completeness.h"
#include "gen/check/walk.h"
#include "gen/compile/rules.h"
#include "gen/compile/trees.h"
#include "gen/model/model.h"
#include "gen/probe/probes.h"
#include "gen/probe/survey.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "runtime/engine/nearest.h"

enum { MAX_GAPS = 100, DRAFTS_PER_RULE = 2, TELLING_LETTERS = 7 };

typedef struct Refusal {
  const char *reason;
  Test opcodes;
} Refusal;

typedef struct Checker {
  Survey *survey;
  HashSet reported;
  uint32_t errors;
  ARRAY(Refusal) refusals;
  // Of the running probe:
  uint32_t guarded_set, guarded_opcode;  // the first for which only rules with guards were there; the opcode may be 0
  const Rule *guarded_rule;              // the last of them
  Buffer guarded_text;
  uint32_t chain[MAX_REWRITE_DEPTH + 1][2];  // 1 + the rule at each depth, and the step that applied it
} Checker;

// ---- Watching a probe

static bool is_unguarded(const Rule *rule) {
  FOR_EACH_ITEM (const Test, test, rule->tests) {
    if (test->node == WEIR_NODE_DEFINITION) return false;
  }
  return !rule->may_reject;
}

// A guard that happens to hold of a probe need not hold of real code.
static void require_unguarded(Checker *checker, const Rewriter *rewriter, uint32_t set) {
  if (checker->guarded_opcode) return;
  const Rule *last = NULL;
  const Rules *rules = rules_for(checker->survey, set, rewriter->root->opcode);
  for (uint32_t index = rules->count; index--;) {
    bool is_certain = is_unguarded(rules->items[index]);
    if ((last && !is_certain) || !passes_tests(rules->items[index], rewriter)) continue;
    if (is_certain) return;
    last = rules->items[index];
  }
  checker->guarded_rule = last;
  checker->guarded_set = set;
  checker->guarded_opcode = rewriter->root->opcode;
  checker->guarded_text.length = 0;
  put_instruction(&checker->guarded_text, rewriter->function, rewriter->root);
}

static void on_rule_tried(void *user, const Rewriter *rewriter, uint32_t set, uint32_t rule) {
  (void)rule;
  if (set == WEIR_SET_SELECT || set == WEIR_SET_ASSIGN) require_unguarded(user, rewriter, set);
}

static void on_rule_applied(void *user, const Function *function, const Match *match) {
  uint32_t *link = ((Checker *)user)->chain[smaller(match->root->depth, MAX_REWRITE_DEPTH)];
  (void)function;
  if (!match->is_rewritten) return;
  bool is_step_of_action = match->set == WEIR_SET_LEGALIZE && link[1] == UINT32_MAX;
  link[is_step_of_action] = 1 + match->rule;
  if (!is_step_of_action) link[1] = match->set >= WEIR_BUILT_IN_SET_COUNT ? UINT32_MAX : 0;
}

// ---- Reports

static Location place_for(const Checker *checker, uint32_t set, uint32_t opcode) {
  const Model *model = checker->survey->model;
  const Rules *rules = rules_for(checker->survey, set, opcode);
  for (uint32_t index = rules->count; index--;) {
    if (!rules->items[index]->location.source->is_library) return rules->items[index]->location;
  }
  Location declaration = model->signatures.items[opcode].record->location;
  return declaration.source->is_library ? model->record->location : declaration;
}

static bool start_report(Checker *checker, uint32_t set, uint32_t opcode, const char *problem,
                         const char *instruction) {
  Survey *survey = checker->survey;
  Location place = place_for(checker, set, opcode);
  bool shares_step = set == WEIR_SET_LEGALIZE && rules_for(survey, set, opcode)->count &&
                     place.offset != survey->model->record->location.offset;
  uint64_t key = shares_step ? hash_more((uintptr_t)place.source, place.offset) : hash_more(set, opcode);
  for (const char *at = problem; *at && at < problem + TELLING_LETTERS; at++) key = hash_more(key, (uint8_t)*at);
  if (count_key(survey->arena, &checker->reported, key) || ++checker->errors > MAX_GAPS) return false;
  add_diagnostic(survey->generator, place, "error", format_text(survey->generator, "%s: %s", problem, instruction));
  return true;
}

static void end_report(Checker *checker, const Function *draft, const Instruction *root, const char *verb) {
  Survey *survey = checker->survey;
  const char *architectures = target_string(survey->target, survey->target->architectures);
  weir_put_format(&survey->generator->diagnostics, "note: with -mtriple=%.*s %s, weir %s:\n",
                  (int)strcspn(architectures, " "), architectures, survey->configuration->flags, verb);
  put_probe(&survey->generator->diagnostics, runnable_copy(survey, draft, root));
}

static void note_rule(Checker *checker, uint32_t index, const char *message) {
  FOR_EACH_ITEM (Rule *, rule, checker->survey->model->program.candidates) {
    if ((*rule)->index != index) continue;
    add_note(checker->survey->generator, (*rule)->location, message);
    return;
  }
}

// The tables have only the end of a file's path.
static void note_near_rule(const Checker *checker, const NearRule *near) {
  Generator *generator = checker->survey->generator;
  FOR_EACH_ITEM (Rule *, rule, checker->survey->model->program.candidates) {
    if ((*rule)->location.line != near->line || strcmp(short_path((*rule)->location.source), near->file) != 0) continue;
    add_line_note(generator, (*rule)->location, format_text(generator, "this rule %s", near->failure));
    return;
  }
}

// By half the limit, whatever led into the cycle is long past.
static void put_cycle(Checker *checker) {
  Test shown = {0};
  for (uint32_t depth = MAX_REWRITE_DEPTH / 2; depth < MAX_REWRITE_DEPTH; depth++) {
    for (uint32_t part = 2; part--;) {
      uint32_t link = checker->chain[depth][part];
      if (!link || link == UINT32_MAX || has_key(&shown, link)) continue;
      PUSH(checker->survey->arena, shown.keys, link);
      note_rule(checker, link - 1, part ? "this step is part of the cycle" : "this rule is part of the cycle");
    }
  }
}

static bool has_homeless_input(const Function *probe, const Instruction *instruction) {
  for (uint32_t index = 0; instruction && index < input_count(instruction); index++) {
    if (type_of(probe, inputs_of(instruction)[index]) && !is_in_register(probe, inputs_of(instruction)[index]))
      return true;
  }
  return false;
}

static void report_failure(Checker *checker, const Function *draft, const Instruction *root, Function *probe,
                           Stage failed) {
  static const uint32_t sets[] = {
      [STAGE_LEGALIZED] = WEIR_SET_LEGALIZE, [STAGE_BANKED] = WEIR_SET_ASSIGN, [STAGE_SELECTED] = WEIR_SET_SELECT};
  static const char *const gaps[] = {[STAGE_LEGALIZED] = "this is neither legalized nor declared unsupported",
                                     [STAGE_BANKED] = "this is legal, but no rule assigns its banks",
                                     [STAGE_SELECTED] = "no rule selects this"};
  const Failure *failure = &probe->context->failure;
  Buffer text = {.arena = probe->arena};
  NearRules nearest;
  uint32_t set = failure->rule_set == NOT_FOUND ? sets[failed] : (uint32_t)failure->rule_set;
  if (failure->instruction) put_instruction(&text, probe, failure->instruction);
  const char *problem =
      failure->rule_set == NOT_FOUND ? failure->message : gaps[set == WEIR_SET_LEGALIZE ? STAGE_LEGALIZED : failed];
  if (failed == STAGE_BANKED && set != WEIR_SET_LEGALIZE && has_homeless_input(probe, failure->instruction))
    problem = "this is called legal, but no register holds one of its types";
  bool has_culprit = failure->instruction && has_property(probe, failure->instruction, WEIR_IS_GENERIC);
  if (!start_report(checker, set, has_culprit ? failure->instruction->opcode : root->opcode, problem,
                    weir_buffer_string(&text)))
    return;
  if (failure->cause == CAUSE_ENDLESS) put_cycle(checker);
  weir_nearest_rules(probe, &nearest);
  for (const NearRule *rule = nearest.items; rule < nearest.items + nearest.count; rule++)
    note_near_rule(checker, rule);
  end_report(checker, draft, root, "fails on this function");
}

static void note_refusal(Checker *checker, const char *message, uint32_t opcode) {
  const char *reason = intern(checker->survey->generator, message);
  uint32_t index = 0;
  while (index < checker->refusals.count && checker->refusals.items[index].reason != reason) index++;
  if (index == checker->refusals.count) PUSH(checker->survey->arena, checker->refusals, (Refusal){reason, {0}});
  Test *opcodes = &checker->refusals.items[index].opcodes;
  if (!has_key(opcodes, opcode)) PUSH(checker->survey->arena, opcodes->keys, opcode);
}

static void after_probe(void *user, const Function *draft, const Instruction *root, Function *probe, Stage failed,
                        bool is_sure) {
  Checker *checker = user;
  const Failure *failure = &probe->context->failure;
  uint32_t guarded = checker->guarded_opcode;
  checker->guarded_opcode = 0;
  if (!failed && is_sure && probe->stage == STAGE_SELECTED && !weir_verify(probe)) failed = STAGE_SELECTED;
  if (failed && failure->cause == CAUSE_DECLARED) {
    if (is_sure) note_refusal(checker, failure->message, root->opcode);
  } else if (failed && (is_sure || failure->cause == CAUSE_ENDLESS)) {
    report_failure(checker, draft, root, probe, failed);
  } else if (guarded && is_sure) {
    const char *problem = checker->guarded_set == WEIR_SET_SELECT
                              ? "every rule that selects this has a guard"
                              : "every rule that assigns this its banks has a guard";
    if (!start_report(checker, checker->guarded_set, guarded, problem, weir_buffer_string(&checker->guarded_text)))
      return;
    const Rule *last = checker->guarded_rule;
    if (last && last->conditions.count) {
      Generator *generator = checker->survey->generator;
      add_line_note(generator, last->location,
                    format_text(generator, "this rule asks that %s", last->conditions.items[0].text));
    }
    end_report(checker, draft, root, "meets it in this function");
  }
}

// ---- The whole check

static void list_refusals(const Checker *checker, Buffer *out) {
  FOR_EACH_ITEM (const Refusal, refusal, checker->refusals) {
    weir_put_format(out, "%s:", refusal->reason);
    FOR_EACH_ITEM (const uint32_t, opcode, refusal->opcodes.keys)
      weir_put_format(out, " %s", checker->survey->model->signatures.items[*opcode].record->name);
    put(out, "\n");
  }
}

// The domains' cases have plain inputs. Rules that look further get drafts of their own.
static void walk_to_choosy_rules(Walk *walk) {
  FOR_EACH_ITEM (Rule *, rule, walk->survey->model->program.candidates) {
    if ((*rule)->is_step || (*rule)->opcode >= walk->survey->generic_count ||
        !walk->survey->domains[(*rule)->opcode].is_stated)
      continue;
    for (uint32_t count = 0; count < DRAFTS_PER_RULE && !is_unguarded(*rule); count++) walk_to_rule(walk, *rule, false);
  }
}

// A target's own operation that only comes in the input has no probes, but it needs some rule.
static void require_some_selection(Checker *checker) {
  const Survey *survey = checker->survey;
  for (uint32_t opcode = 0; opcode < survey->generic_count; opcode++) {
    const Signature *signature = &survey->model->signatures.items[opcode];
    if (survey->domains[opcode].is_built && !signature->record->location.source->is_library &&
        rules_for(survey, WEIR_SET_ASSIGN, opcode)->count && !rules_for(survey, WEIR_SET_SELECT, opcode)->count &&
        !rules_for(survey, WEIR_SET_ADAPT, opcode)->count)
      start_report(checker, WEIR_SET_SELECT, opcode, "no rule selects this", signature->record->name);
  }
}

uint32_t check_completeness(Survey *survey, Buffer *unsupported) {
  Checker checker = {.survey = survey, .guarded_text.arena = survey->arena};
  Walk walk = {.survey = survey, .after_probe = after_probe};
  walk.observer = (Observer){.rule_tried = on_rule_tried, .rule_applied = on_rule_applied, .user = &checker};
  start_walk(&walk);
  FOR_EACH_ITEM (const Configuration, configuration, survey->configurations) {
    survey->configuration = configuration;
    walk_domains(&walk);
    walk_to_choosy_rules(&walk);
  }
  end_walk(&walk);
  require_some_selection(&checker);
  if (checker.errors > MAX_GAPS)
    weir_put_format(&survey->generator->diagnostics, "note: there are %u more such errors\n",
                    checker.errors - MAX_GAPS);
  if (unsupported) list_refusals(&checker, unsupported);
  return checker.errors;
}
