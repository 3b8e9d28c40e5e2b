// Hands the rules to threads, and sums up in the order of the rules.
#include "gen/prove/prove.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "gen/compile/assembler.h"
#include "gen/compile/rules.h"
#include "gen/prove/trial.h"
#include "gen/syntax/diagnostics.h"

// Terms are walked by recursion.
enum { STACK_BYTES = 256 << 20 };

typedef struct Prover {
  Survey *survey;
  Catalog catalog;
  SolverLibrary library;
  Rules wanted;
  Finding *findings;  // for each of those
  atomic_uint next;
} Prover;

// ---- Choosing

// The name is the end of a file's path, or of a folder's if it ends with a slash.
static bool names_source(const char *name, size_t length, const Source *source) {
  for (const char *at = source->path; length && strlen(at) >= length; at++) {
    bool is_whole = (at == source->path || at[-1] == '/') && (!at[length] || name[length - 1] == '/');
    if (is_whole && !strncmp(at, name, length)) return true;
  }
  return false;
}

static bool matches(const Rule *rule, const char *only) {
  const char *colon = strrchr(only, ':');
  return names_source(only, colon ? (size_t)(colon - only) : strlen(only), rule->location.source) &&
         (!colon || strtoul(colon + 1, NULL, 10) == rule->location.line);
}

static bool is_in_description(const Generator *generator, const char *only) {
  FOR_EACH_ITEM (const Source *, source, generator->sources) {
    if (names_source(only, strlen(only), *source)) return true;
  }
  return false;
}

static void choose_rules(Prover *prover, const char *only) {
  FOR_EACH_ITEM (Rule *, at, prover->survey->model->program.candidates) {
    const Rule *rule = *at;
    bool rewrites = rule->set >= WEIR_BUILT_IN_SET_COUNT || rule->set <= WEIR_SET_COMBINE || has_banks(rule->set);
    if (rewrites && !rule->is_step && !rule->is_swapped && !only_refuses(rule->body) && (!only || matches(rule, only)))
      PUSH(prover->survey->arena, prover->wanted, *at);
  }
  prover->findings = NEW_ARRAY(prover->survey->arena, Finding, prover->wanted.count);
}

// ---- Threads

typedef struct Worker {
  Prover *prover;
  Court court;
  jmp_buf escape;
  pthread_t thread;
  bool has_started, has_failed;
} Worker;

static void *work(void *argument) {
  Worker *worker = argument;
  Prover *prover = worker->prover;
  if (setjmp(worker->escape)) {
    worker->has_failed = true;
    return NULL;
  }
  for (uint32_t index; (index = atomic_fetch_add(&prover->next, 1)) < prover->wanted.count;)
    prover->findings[index] = try_rule(&worker->court, prover->wanted.items[index]);
  return NULL;
}

// Returns false if some rule was left for want of memory.
static bool run_workers(Prover *prover, Worker *workers, uint32_t count) {
  pthread_attr_t attributes;
  bool is_complete = true;
  if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK_BYTES)) return false;
  for (Worker *worker = workers; worker < workers + count; worker++) {
    worker->prover = prover;
    open_court(&worker->court, &prover->catalog, &prover->library, &worker->escape);
    worker->has_started = !pthread_create(&worker->thread, &attributes, work, worker);
  }
  for (const Worker *worker = workers; worker < workers + count; worker++)
    is_complete &= !worker->has_started || (!pthread_join(worker->thread, NULL) && !worker->has_failed);
  pthread_attr_destroy(&attributes);
  return is_complete && prover->next >= prover->wanted.count;
}

// ---- The summary

static bool has_effects(const Model *model, const Rule *rule) {
  const Signature *signature = &model->signatures.items[rule->opcode];
  uint32_t effects = WEIR_IS_LOADS | WEIR_IS_STORES | WEIR_IS_TERMINATOR | WEIR_IS_CALL | WEIR_IS_SIDE_EFFECTS;
  FOR_EACH_ITEM (const DeclaredOperand, operand, signature->operands) {
    if (weir_is_one_of(weir_text(operand->name), "$symbol $object")) return true;
  }
  return signature->properties & effects || rule->opcode == G_PHI;
}

// A rule of the library that the target never uses is not the target's to answer for, and neither is each opcode of a
// rule that names several.
static bool is_counted(const Prover *prover, uint32_t index) {
  const Rule *rule = prover->wanted.items[index];
  if (prover->findings[index].standing) return true;
  for (uint32_t other = 0; other < prover->wanted.count; other++) {
    if (prover->wanted.items[other]->clause == rule->clause && prover->findings[other].standing) return false;
  }
  return !rule->location.source->is_library;
}

static void put_finding(const Prover *prover, const Rule *rule, const Finding *finding, HashSet *reported,
                        Buffer *out) {
  static const char *const words[] = {[UNREACHED] = "not reached", [NOT_RUN] = "not run", [TESTED] = "tested"};
  const Model *model = prover->survey->model;
  Generator *generator = model->generator;
  const char *opcode = model->signatures.items[rule->opcode].record->name;
  if (finding->standing == PROVED) return;
  if (finding->standing != REFUTED) {
    weir_put_format(out, "%s:%u: %s: %s %s%s%s%s\n", rule->location.source->path, rule->location.line,
                    words[finding->standing], rule_set_name(model, rule->set), opcode,
                    has_effects(model, rule) ? " (effects)" : "", finding->remark ? ": " : "",
                    finding->remark ? finding->remark : "");
  } else if (!count_key(model->arena, reported, hash_more((uintptr_t)rule->location.source, rule->location.offset))) {
    add_diagnostic(generator, rule->location, "error", format_text(generator, "this rule for %s is wrong", opcode));
    put(&generator->diagnostics, finding->remark);
  }
}

static uint32_t sum_up(const Prover *prover, Buffer *out) {
  uint32_t counts[2][STANDING_COUNT] = {{0}}, on_integers = 0, proved = 0;
  HashSet reported = {0};
  for (uint32_t index = 0; index < prover->wanted.count; index++) {
    const Rule *rule = prover->wanted.items[index];
    const Finding *finding = &prover->findings[index];
    if (!is_counted(prover, index)) continue;
    counts[has_effects(prover->survey->model, rule)][finding->standing]++;
    put_finding(prover, rule, finding, &reported, out);
    if (!is_selection_or_combine(rule) || (finding->has_floats && !finding->has_integers)) continue;
    on_integers++;
    proved += finding->standing == PROVED;
  }
  weir_put_format(out, "select, combine and repair rules on integers: %u of %u are proved\n", proved, on_integers);
  for (uint32_t kind = 0; kind < 2; kind++) {
    weir_put_format(
        out, "rules %s memory, control flow or effects: %u proved, %u tested, %u refuted, %u not run, %u not reached\n",
        kind ? "with" : "without", counts[kind][PROVED], counts[kind][TESTED], counts[kind][REFUTED],
        counts[kind][NOT_RUN], counts[kind][UNREACHED]);
  }
  return counts[0][REFUTED] + counts[1][REFUTED];
}

static uint32_t complain(const Prover *prover, const char *problem) {
  weir_put_format(&prover->survey->generator->diagnostics, "weir-gen: error: %s\n", problem);
  return 1;
}

static uint32_t try_rules(Prover *prover, uint32_t threads, Buffer *out) {
  fill_catalog(&prover->catalog, prover->survey);
  Worker *workers = NEW_ARRAY(prover->survey->arena, Worker, threads);
  uint32_t errors = run_workers(prover, workers, threads) ? sum_up(prover, out) : complain(prover, "out of memory");
  for (uint32_t index = 0; index < threads; index++) close_court(&workers[index].court);
  free_catalog(&prover->catalog);
  return errors;
}

uint32_t prove_rules(Survey *survey, const char *only, uint32_t threads, Buffer *out) {
  Prover prover = {.survey = survey};
  const char *problem = load_solver(&prover.library);
  choose_rules(&prover, only);
  if (!problem && !prover.wanted.count && !(only && is_in_description(survey->generator, only)))
    problem = "there is no rule to prove there; --only takes a file's name, or the first line of a rule";
  uint32_t errors = problem               ? complain(&prover, problem)
                    : prover.wanted.count ? try_rules(&prover, smaller(threads, prover.wanted.count), out)
                                          : sum_up(&prover, out);
  unload_solver(&prover.library);
  return errors;
}
