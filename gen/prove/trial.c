// A rule is first tried by itself. If that shows a difference, the draft is tried again with more of what the other
// rules see to. Only a difference that the simulator has seen at the last of those levels refutes the rule.
#include "gen/prove/trial.h"

#include "gen/compile/rules.h"
#include "gen/prove/claims.h"
#include "gen/prove/example.h"

#define PATH (&trial->court->path)
#define EXECUTOR (&trial->court->executor)
#define HARNESS (&trial->court->harness)

// Limits on the work for one rule: its runs, the paths of one draft, and the solver's work. A rule that can no longer
// be proved gets only a little more of each.
enum {
  MOST_RUNS = 15000,
  MOST_PATHS = 5000,
  MOST_WORK = 1200,
  WORK_FOR_MANY_DRAFTS = 500,
  RUNS_FOR_LOWERING = 150,
  WORK_FOR_LOWERING = 120
};
enum { TESTED_RUNS = 80, TESTED_PATHS = 40, TESTED_WORK = 20, MOST_SIMULATIONS = 30, MOST_EDGES = 12 };
enum { TESTED_LANES = 128, LEAST_RUNS = 10 };

typedef struct Trial {
  Court *court;
  const Rule *rule;
  Finding finding;
  const char *refusal;  // the first
  bool has_unrun, has_pinned;
  uint32_t runs, tested_runs, simulations;
  uint32_t work_limit;  // the solver's
  Forks forks;          // of the draft in hand
} Trial;

static const char *lasting_text(const Trial *trial, const char *reason, const char *detail) {
  Buffer text = {.arena = &trial->court->lasting};
  weir_put_format(&text, "%s%s%s", reason, *detail ? ": " : "", detail);
  return weir_buffer_string(&text);
}

static void remark(Trial *trial, const char *reason, const char *detail) {
  if (!trial->finding.remark) trial->finding.remark = lasting_text(trial, reason, detail);
}

static void reach_standing(Trial *trial, Standing standing) {
  if (standing > trial->finding.standing) trial->finding.standing = standing;
}

static void leave_unproved(Trial *trial, const char *reason) {
  if (!trial->has_unrun) trial->work_limit = trial->court->solver.work + TESTED_WORK;
  trial->has_unrun = true;
  PATH->is_patient = false;
  remark(trial, reason, "");
}

static bool may_ask(const Trial *trial) { return trial->court->solver.work < trial->work_limit; }

static bool can_be_proved(const Trial *trial) { return !trial->has_unrun && trial->finding.standing <= PROVED; }

static void note_obstacle(Trial *trial, const Obstacle *obstacle) {
  const Function *function = obstacle->function;
  reach_standing(trial, NOT_RUN);
  remark(trial, obstacle->reason ? obstacle->reason : "no run has ended",
         obstacle->instruction ? target_string(function->target, info_of(function, obstacle->instruction)->name) : "");
  leave_unproved(trial, "");
}

// ---- Simulating

static bool has_primitive(const Lifted *lifted, Primitive primitive) {
  FOR_EACH_INSTRUCTION (instruction, block_at(lifted->function, 0)) {
    if (lifted->primitives[instruction->opcode] == primitive) return true;
  }
  return false;
}

static bool writes_execution_mask(const Function *function) {
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    if (function->target->execution_mask && weir_writes_execution_mask(function, instruction)) return true;
  }
  return false;
}

static bool is_out_of_range(const Lifted *lifted) {
  return !lifted->is_ready && strstr(lifted->obstacle.reason, OUTSIDE_RANGE);
}

static bool build_for_witness(Trial *trial, const Witness *witness, bool has_registers) {
  Fork fork = {.witness = *witness};
  start_run(PATH, &fork, true);
  HARNESS->has_registers = has_registers;
  return build_harness(HARNESS);
}

// Builds the harness once more, to list it.
static void refute(Trial *trial, const Witness *witness, const Comparison *comparison, const char *fault) {
  Buffer text = {.arena = &trial->court->lasting};
  weir_put_format(&text, "  with %s it turns\n", trial->court->survey.configuration->flags);
  HARNESS->listing = &text;
  build_for_witness(trial, witness, HARNESS->has_registers);
  HARNESS->listing = NULL;
  put_counter_example(&text, HARNESS, comparison, fault);
  trial->finding.remark = weir_buffer_string(&text);
  trial->finding.standing = REFUTED;
}

// A difference at the last level refutes the rule. `fault` is one that is taken to show if the harness can be built.
static Verdict simulate(Trial *trial, const Witness *witness, bool has_registers, const char *fault) {
  Court *court = trial->court;
  if (!build_for_witness(trial, witness, has_registers) || is_out_of_range(lifted_side(HARNESS, 0)))
    return VERDICT_NOT_RUN;
  Buffer report = {.arena = &court->of_draft};
  Comparison comparison = {
      .first_seed = (uint64_t)RUN_KINDS * trial->simulations++,
      .heeds_flags = true,
      .report = &report,
      .wanted_runs = larger(LEAST_RUNS, TESTED_LANES / court->survey.configuration->subtarget.lanes)};
  if (is_out_of_range(lifted_side(HARNESS, 1))) fault = OUTSIDE_RANGE;
  Verdict verdict =
      fault ? VERDICT_DIFFERENT
            : weir_sim_compare(&HARNESS->modules[0], &HARNESS->modules[1], weir_text("@probe"), &comparison);
  if (verdict == VERDICT_DIFFERENT && HARNESS->level == LEVEL_COMBINED) refute(trial, witness, &comparison, fault);
  return verdict;
}

// On the path's witness, and on one at each edge of its guards. Returns whether a difference has shown.
static bool test_path(Trial *trial, const char *reason) {
  ARRAY(Witness) witnesses = {0};
  leave_unproved(trial, reason);
  PUSH(PATH->arena, witnesses, PATH->fork.witness);
  for (uint32_t index = 0; index < PATH->edges.count && may_ask(trial) && witnesses.count <= MOST_EDGES &&
                           trial->simulations < MOST_SIMULATIONS / 2;
       index++) {
    Witness found;
    Term edge = PATH->edges.items[index];
    if (!witnessed(PATH, edge) && find_witness(PATH, edge, &found) == ANSWER_SOMETIMES)
      PUSH(PATH->arena, witnesses, found);
  }
  Witness shuffled = random_witness(PATH, trial->runs);
  PUSH(PATH->arena, witnesses, shuffled);
  reach_standing(trial, NOT_RUN);
  for (uint32_t index = 0; index < witnesses.count && trial->simulations < MOST_SIMULATIONS; index++) {
    Verdict verdict = simulate(trial, &witnesses.items[index], false, NULL);
    if (verdict == VERDICT_DIFFERENT) return true;
    if (verdict == VERDICT_SAME) reach_standing(trial, TESTED);
  }
  return false;
}

// ---- One path. Each of these returns whether a difference has shown.

static bool confirm(Trial *trial, const Ruling *ruling) {
  if (simulate(trial, &ruling->witness, true, ruling->fault) == VERDICT_DIFFERENT) return true;
  Verdict verdict = simulate(trial, &ruling->witness, false, NULL);
  if (verdict == VERDICT_DIFFERENT) return true;
  leave_unproved(trial, "the solver finds a difference that the simulator does not");
  reach_standing(trial, verdict == VERDICT_SAME ? TESTED : NOT_RUN);
  return false;
}

static void finish_path(Trial *trial) {
  if (EXECUTOR->gap) leave_unproved(trial, EXECUTOR->gap);
  if (!add_forks(PATH, &trial->forks)) leave_unproved(trial, "the solver cannot tell whether a guard can hold");
}

// A product or a shift may be too much for the solver with any constant, and easy with each of the few that can come.
// A rule's first proof is also run, which holds the formulas to the simulator and the executor to the interpreter.
static bool judge_traces(Trial *trial, Encoding *encoding) {
  Fork pinned;
  FOR_EACH_ITEM (Term, input, PATH->fork.pinned) fix_number(PATH, *input);
  bool is_patient = PATH->is_patient;
  PATH->is_patient &= !trial->has_pinned;
  Ruling ruling = may_ask(trial) ? rule_on_traces(encoding) : (Ruling){.answer = ANSWER_UNKNOWN};
  PATH->is_patient = is_patient;
  bool is_open = ruling.answer == ANSWER_UNKNOWN && is_patient,
       pins = is_open && try_pinning(PATH, ruling.inputs, &pinned);
  if (is_open && !pins && trial->has_pinned) ruling = rule_on_traces(encoding);
  trial->has_pinned |= pins;
  if (!may_ask(trial)) leave_unproved(trial, "the solver does not finish");
  finish_path(trial);
  if (pins) PUSH(PATH->arena, trial->forks, pinned);
  if (ruling.answer == ANSWER_SOMETIMES) return confirm(trial, &ruling);
  if (ruling.answer == ANSWER_UNKNOWN) {
    return !pins && test_path(trial, "the solver does not finish");
  }
  Witness witness = PATH->fork.witness;
  bool is_first = trial->finding.standing < PROVED;
  reach_standing(trial, PROVED);
  return is_first && simulate(trial, &witness, false, NULL) == VERDICT_DIFFERENT;
}

static bool judge_harness(Trial *trial) {
  Court *court = trial->court;
  bool changes_lanes = writes_execution_mask(HARNESS->functions[1]);
  const Lifted *reference = lifted_side(HARNESS, 0),
               *candidate = reference->is_ready ? lifted_side(HARNESS, 1) : reference;
  Encoding encoding = {PATH, wave_terms(&court->terms, court->survey.configuration->subtarget.lanes),
                       .meanings = &court->survey.model->meanings};
  bool is_encoded = candidate->is_ready && !changes_lanes && encode_both(&encoding, reference, candidate);
  trial->finding.has_floats |= encoding.traces[0].has_floats;
  trial->finding.has_integers |= is_encoded && !encoding.traces[0].has_floats;
  if (is_encoded) return judge_traces(trial, &encoding);
  finish_path(trial);
  Witness witness = PATH->fork.witness;
  if (is_out_of_range(candidate))
    return reference->is_ready && simulate(trial, &witness, false, NULL) == VERDICT_DIFFERENT;
  if (!candidate->is_ready) {
    note_obstacle(trial, &candidate->obstacle);
  } else if (changes_lanes || (has_primitive(candidate, DO_CALL) && !has_primitive(reference, DO_CALL))) {
    note_obstacle(trial,
                  &(Obstacle){NULL, NULL,
                              changes_lanes ? "it changes which lanes run" : "it calls a routine that has no meaning"});
  } else {
    return test_path(trial, "it does what has no formula");
  }
  return false;
}

static bool try_path(Trial *trial, const Fork *fork) {
  start_run(PATH, fork, false);
  HARNESS->has_registers = EXECUTOR->has_pretended = false;
  EXECUTOR->gap = NULL;
  PATH->is_patient = can_be_proved(trial) && may_ask(trial);
  trial->runs++;
  trial->tested_runs += !can_be_proved(trial) && trial->finding.standing;
  if (build_harness(HARNESS)) return judge_harness(trial);
  if (HARNESS->has_failed && !trial->refusal)
    trial->refusal = lasting_text(trial, "it is refused", HARNESS->contexts[1].failure.message);
  if (EXECUTOR->needs_features) add_features(&EXECUTOR->consulted, &trial->court->survey.relevant);
  finish_path(trial);
  return false;
}

// ---- One draft

// The terms of a path that has too many are dropped, and with them the forks that are left.
static bool try_paths(Trial *trial) {
  Court *court = trial->court;
  jmp_buf overflow;
  volatile uint32_t done = 0;
  court->terms.overflow = &overflow;
  if (setjmp(overflow)) {
    for (uint32_t side = 0; side < 2; side++) HARNESS->contexts[side].arena.escape = court->lasting.escape;
    if (PATH->is_concrete) return false;
    reset_terms(&court->terms);
    PATH->inputs.count = PATH->decisions.count = PATH->edges.count = 0;
    PATH->fork = (Fork){.witness = PATH->fork.witness};
    EXECUTOR->has_pretended = true;
    return test_path(trial, "its formulas grow too large");
  }
  for (; done < trial->forks.count; done++) {
    Fork fork = trial->forks.items[done];
    if (done >= (can_be_proved(trial) ? MOST_PATHS : TESTED_PATHS)) {
      leave_unproved(trial, "it has too many paths");
      return false;
    }
    if (try_path(trial, &fork)) return true;
  }
  return false;
}

static bool try_at_level(Trial *trial, Draft draft, Level level) {
  Court *court = trial->court;
  weir_arena_reset(&court->of_draft);
  reset_terms(&court->terms);
  court->path = (Path){.terms = &court->terms, .solver = &court->solver, .arena = &court->of_draft};
  court->executor = (Executor){.model = court->survey.model, .path = PATH, .consulted = EXECUTOR->consulted};
  HARNESS->draft = draft;
  HARNESS->level = level;
  trial->forks = (Forks){0};
  PUSH(PATH->arena, trial->forks, (Fork){0});
  return try_paths(trial);
}

// What a level that has shown a difference says of the rule does not count.
static void try_draft(Trial *trial, Draft draft) {
  const Trial before = *trial;
  Level level = LEVEL_ALONE;
  while (try_at_level(trial, draft, level) && level < LEVEL_COMBINED) {
    level = level == LEVEL_GATED && trial->rule->set != WEIR_SET_SELECT ? LEVEL_COMBINED : level + 1;
    trial->finding = before.finding;
    trial->has_unrun = before.has_unrun;
    trial->simulations = before.simulations;
    trial->work_limit = before.work_limit;
  }
  if (trial->finding.standing == REFUTED) return;
  if (trial->court->refiner.gap) leave_unproved(trial, trial->court->refiner.gap);
  if (level == LEVEL_COMBINED) leave_unproved(trial, "it is right only for what other rules leave to it");
  if (!can_be_proved(trial) && trial->finding.standing && trial->court->refiner.drafts.count > TESTED_RUNS) return;
  FOR_EACH_ITEM (const Inquiry, inquiry, EXECUTOR->inquiries) add_finer_drafts(&trial->court->refiner, draft, *inquiry);
}

// ---- One rule

// Many drafts seldom all get proved, so it is the rules with few that are worth much work.
static uint32_t work_allowed(const Trial *trial) {
  enum { FEW_DRAFTS = 6 };
  if (!is_selection_or_combine(trial->rule)) return WORK_FOR_LOWERING;
  return trial->court->refiner.drafts.count <= FEW_DRAFTS ? MOST_WORK : WORK_FOR_MANY_DRAFTS;
}

// Once the rule cannot be proved, the drafts that are left are sampled.
static void try_drafts(Trial *trial) {
  Refiner *refiner = &trial->court->refiner;
  add_first_drafts(refiner, trial->rule);
  for (uint32_t index = 0; index < refiner->drafts.count && trial->finding.standing != REFUTED; index++) {
    if (can_be_proved(trial)) trial->work_limit = work_allowed(trial);
    trial->court->solver.is_thorough = trial->work_limit == MOST_WORK && !trial->has_pinned;
    if (trial->runs > (is_selection_or_combine(trial->rule) ? MOST_RUNS : RUNS_FOR_LOWERING) ||
        trial->tested_runs > TESTED_RUNS) {
      leave_unproved(trial, "it has too many paths");
      return;
    }
    try_draft(trial, refiner->drafts.items[index]);
  }
  if (refiner->gap) leave_unproved(trial, refiner->gap);
}

// A processor, and the features that its trial has asked about.
typedef struct Precedent {
  const Subtarget *subtarget;
  Features consulted;
} Precedent;

Finding try_rule(Court *court, const Rule *rule) {
  Trial trial = {.court = court, .rule = rule};
  court->solver.trial++;
  court->solver.work = 0;
  ARRAY(Precedent) precedents = {0};
  FOR_EACH_ITEM (const Configuration, configuration, court->survey.configurations) {
    const Subtarget *subtarget = &configuration->subtarget;
    bool is_settled = trial.finding.standing == REFUTED;
    FOR_EACH_ITEM (const Precedent, earlier, precedents) {
      is_settled |= earlier->subtarget->lanes == subtarget->lanes &&
                    !features_differ(&earlier->subtarget->features, &subtarget->features, &earlier->consulted);
    }
    if (is_settled) continue;
    court->survey.configuration = configuration;
    court->executor.consulted = (Features){0};
    try_drafts(&trial);
    PUSH(&court->lasting, precedents, (Precedent){subtarget, court->executor.consulted});
  }
  if (!trial.finding.standing && trial.refusal) trial.finding.remark = trial.refusal;
  if (trial.has_unrun && trial.finding.standing == PROVED) trial.finding.standing = TESTED;
  return trial.finding;
}

// ---- Courts

static void for_each_arena(Court *court, void (*action)(Arena *, jmp_buf *), jmp_buf *escape) {
  Arena *arenas[] = {&court->lasting,
                     &court->of_draft,
                     &court->survey.drafting.arena,
                     &court->refiner.keeping.arena,
                     &court->refiner.changing.arena,
                     &court->refiner.ordering.arena,
                     &court->harness.contexts[0].arena,
                     &court->harness.contexts[1].arena};
  for (size_t index = 0; index < COUNT_OF(arenas); index++) action(arenas[index], escape);
}

static void start_arena(Arena *arena, jmp_buf *escape) { *arena = (Arena){.escape = escape}; }

static void end_arena(Arena *arena, jmp_buf *escape) {
  (void)escape;
  weir_arena_free(arena);
}

void open_court(Court *court, const Catalog *catalog, const SolverLibrary *library, jmp_buf *escape) {
  *court = (Court){.survey = *catalog->survey,
                   .solver = {.library = library, .arena = &court->lasting},
                   .terms.arena = &court->of_draft};
  court->survey.arena = &court->lasting;
  court->survey.drafting = court->survey.running = (Context){0};
  court->refiner = (Refiner){.catalog = catalog, .survey = &court->survey};
  court->harness = (Harness){.survey = &court->survey, .refiner = &court->refiner, .executor = &court->executor};
  for_each_arena(court, start_arena, escape);
}

void close_court(Court *court) {
  close_solver(&court->solver);
  for_each_arena(court, end_arena, NULL);
}
