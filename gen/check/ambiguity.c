// Rules that can never fire, and rules that cross with no stated order. Both are judged by what the rules' texts show.
//
// The library's rules are there to be overridden, and may change. So one of them may be hidden by a target's, and where
// one crosses a target's the two are tried as they are written.
#include "gen/check/ambiguity.h"
#include "gen/compile/trees.h"
#include "gen/model/model.h"
#include "gen/probe/survey.h"
#include "gen/syntax/diagnostics.h"

typedef struct Auditor {
  Model *model;
  HashSet reported;
  uint32_t errors;
} Auditor;

// ---- Whether an instruction can fit two rules

static void add_feature_tests(const Model *model, const Rule *rule, Features *on, Features *off) {
  FOR_EACH_ITEM (const Test, test, rule->tests) {
    if (test->node != WEIR_NODE_FEATURE) continue;
    if (!has_key(test, 0)) add_listed_features(on, model->numbers.items, model->features.items[test->place].features);
    if (!has_key(test, 1)) add_feature(off, test->place);
  }
}

static bool share_key(const Test *a, const Test *b) {
  FOR_EACH_ITEM (const uint32_t, key, a->keys) {
    if (has_key(b, *key)) return true;
  }
  return false;
}

static bool exclude_each_other(const Condition *a, const Condition *b) {
  if (a->key == b->key) return a->is_negated != b->is_negated;
  if (!a->aspect || a->aspect != b->aspect) return false;
  FOR_EACH_ITEM (const int64_t, choice, a->choices) {
    FOR_EACH_ITEM (const int64_t, other, b->choices) {
      if (*choice == *other) return false;
    }
  }
  return true;
}

static bool may_overlap(const Model *model, const Rule *a, const Rule *b) {
  Features on = {0}, off = {0};
  add_feature_tests(model, a, &on, &off);
  add_feature_tests(model, b, &on, &off);
  FOR_EACH_ITEM (const Test, test, a->tests) {
    if (find_test(b, test) && !share_key(test, find_test(b, test))) return false;
  }
  FOR_EACH_ITEM (const Condition, condition, a->conditions) {
    FOR_EACH_ITEM (const Condition, other, b->conditions) {
      if (exclude_each_other(condition, other)) return false;
    }
  }
  return !features_differ(&on, &(Features){0}, &off);
}

// ---- Reports

static uint64_t place_key(const Rule *rule) {
  return hash_more((uintptr_t)rule->location.source, rule->location.offset);
}

static void put_origin(Generator *generator, const Rule *rule, const char *severity, const char *message) {
  enum { MAX_NOTES = 3 };
  add_diagnostic(generator, rule->location, severity, message);
  const Instantiation *step = rule->clause->instantiation;
  for (int count = 0; step && count < MAX_NOTES; step = step->outer, count++)
    add_note(generator, step->location, step->what);
}

static void report_pair(Auditor *auditor, const Rule *rule, const char *problem, const Rule *other, const char *note) {
  Generator *generator = auditor->model->generator;
  if (count_key(auditor->model->arena, &auditor->reported, hash_more(place_key(rule), other ? place_key(other) : 0)))
    return;
  auditor->errors++;
  put_origin(
      generator, rule, "error",
      format_text(generator, "for %s, %s", auditor->model->signatures.items[rule->opcode].record->name, problem));
  if (other) put_origin(generator, other, "note", note);
}

// ---- The checks, each on one opcode's rules of one set, in their order

static bool hides(const Rule *earlier, const Rule *rule) { return !earlier->may_give_up && is_within(rule, earlier); }

// Nobody wrote a swapped rule, so it is held against no other. Nor is a derived rule blamed for being overridden.
static bool can_fire(const Model *model, Rule *const *first, Rule *const *rule) {
  bool may_be_reached = (*rule)->is_reached;
  if ((*rule)->clause->is_derived) return true;
  for (Rule *const *earlier = first; earlier < rule; earlier++) {
    if ((*earlier)->is_swapped && may_overlap(model, *earlier, *rule)) may_be_reached = true;
    if (!(*earlier)->is_swapped && hides(*earlier, *rule)) return false;
  }
  return may_be_reached && may_overlap(model, *rule, *rule);
}

static void report_hidden(Auditor *auditor, Rule *const *first, Rule *const *rule) {
  const Rule *cause = NULL;
  for (Rule *const *earlier = first; earlier < rule; earlier++) {
    bool takes_some = !(*earlier)->may_reject && may_overlap(auditor->model, *earlier, *rule);
    if (hides(*earlier, *rule) || (takes_some && !cause)) cause = *earlier;
  }
  if (!may_overlap(auditor->model, *rule, *rule)) {
    report_pair(auditor, *rule, "this rule can never fire, since its tests contradict each other", NULL, NULL);
  } else {
    report_pair(auditor, *rule, "this rule can never fire", cause,
                cause && hides(cause, *rule) ? "this one comes first, and takes all that it would"
                                             : "this one comes first, and with others takes all that it would");
  }
}

static bool do_the_same(const Rule *a, const Rule *b) {
  return a->answer == b->answer && a->leaf[WEIR_HEAD] == b->leaf[WEIR_HEAD] && a->leaf[WEIR_CODE] == b->leaf[WEIR_CODE];
}

static void check_crossings(Auditor *auditor, Rule *const *first, Rule *const *rule) {
  const Model *model = auditor->model;
  for (Rule *const *earlier = first; earlier < rule; earlier++) {
    if ((*earlier)->is_swapped || (*rule)->is_swapped ||
        ((*rule)->clause->is_derived && (*earlier)->clause->is_derived))
      continue;
    if (precedes(*earlier, *rule) || hides(*earlier, *rule) || !may_overlap(model, *earlier, *rule)) continue;
    if ((*earlier)->location.source->is_library != (*rule)->location.source->is_library || do_the_same(*earlier, *rule))
      continue;
    report_pair(auditor, *rule,
                "this rule crosses another, and neither is narrower; state their order with 'ordered' or 'priority'",
                *earlier,
                (*earlier)->clause->is_derived ? "this is the other, which 'selects' has made; it tests the bank and "
                                                 "the type of the result, so a narrower rule must too"
                                               : "this is the other");
  }
}

// A line that stands for several rules is needed if one of them can fire.
uint32_t check_ambiguity(Model *model) {
  Auditor auditor = {.model = model};
  HashSet firing = {0};
  Rule *const *rules = model->program.candidates.items, *const *end = rules + model->program.candidates.count;
  for (int round = 0; round < 2; round++) {
    for (Rule *const *first = rules, *const *rule = rules; rule < end; rule++) {
      if ((*rule)->set != (*first)->set || (*rule)->opcode != (*first)->opcode) first = rule;
      if (!round && can_fire(model, first, rule)) count_key(model->arena, &firing, place_key(*rule));
      if (!round) continue;
      check_crossings(&auditor, first, rule);
      if (!count_key(model->arena, &firing, place_key(*rule)) && !(*rule)->location.source->is_library)
        report_hidden(&auditor, first, rule);
    }
  }
  return auditor.errors;
}
