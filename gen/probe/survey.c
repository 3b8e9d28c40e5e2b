// The processors that are surveyed, and look-ups among the rules.
#include "gen/probe/survey.h"
#include "gen/compile/trees.h"
#include "gen/model/model.h"
#include "gen/probe/domain.h"
#include "gen/probe/shapes.h"
#include "gen/syntax/diagnostics.h"

#include "runtime/engine/nearest.h"

// ---- Processors

static void add_configuration(Survey *survey, const char *processor, const char *features) {
  Configuration added = {
      .flags = format_text(survey->generator, "-mcpu=%s%s%s", processor, *features ? " -mattr=" : "", features)};
  weir_subtarget_open(&added.subtarget, survey->target, weir_text(processor), weir_text(features));
  FOR_EACH_ITEM (const Configuration, earlier, survey->configurations) {
    if (!features_differ(&earlier->subtarget.features, &added.subtarget.features, &survey->relevant)) return;
  }
  PUSH(survey->arena, survey->configurations, added);
}

static void add_setting(Features *features, uint32_t feature, uint32_t with, uint32_t without) {
  if (with != without) add_feature(features, feature);
}

static void find_settings(Survey *survey) {
  const WeirTarget *target = survey->target;
  add_setting(&survey->settings, target->lanes.feature, target->lanes.with_feature, target->lanes.without_feature);
  FOR_EACH_ITEM (const WeirSetting, limit, survey->model->limits)
    add_setting(&survey->settings, limit->feature, limit->with_feature, limit->without_feature);
  FOR_EACH_ITEM (const WeirClassInfo, info, survey->model->classes)
    add_setting(&survey->settings, info->feature, info->with_feature, info->without_feature);
}

// A feature that no processor has is one that users turn on by themselves.
static Features optional_features(const Survey *survey) {
  Features optional = {0};
  FOR_EACH_ITEM (Rule *, rule, survey->model->program.candidates) {
    FOR_EACH_ITEM (const Test, test, (*rule)->tests) {
      if (test->node == WEIR_NODE_FEATURE) add_feature(&optional, test->place);
    }
  }
  FOR_EACH_ITEM (const WeirFeatureSet, processor, survey->model->processors) {
    for (uint32_t index = 0; index < processor->features.count; index++)
      remove_feature(&optional, list_numbers(survey->target, processor->features)[index]);
  }
  return optional;
}

static const char *with_feature(const Survey *survey, uint32_t feature) {
  return format_text(survey->generator, "+%s", target_string(survey->target, survey->target->features[feature].name));
}

static void add_processors(Survey *survey, const char *only, bool with_other_lanes) {
  const WeirTarget *target = survey->target;
  for (uint32_t index = 0; index < target->count.processors; index++) {
    const char *name = target_string(target, target->processors[index].name);
    if (!only || !strcmp(only, name))
      add_configuration(survey, name, with_other_lanes ? with_feature(survey, target->lanes.feature) : "");
  }
}

static void add_configurations(Survey *survey, const char *only) {
  const WeirTarget *target = survey->target;
  const char *first = only ? only : target_string(target, target->processors[0].name);
  add_processors(survey, only, false);
  if (target->lanes.with_feature != target->lanes.without_feature) add_processors(survey, only, true);
  Features optional = optional_features(survey);
  for (uint32_t feature = 0; feature < target->count.features; feature++) {
    if (has_feature(&optional, feature)) add_configuration(survey, first, with_feature(survey, feature));
  }
}

// ---- Rules

const Rules *rules_for(const Survey *survey, uint32_t set, uint32_t opcode) {
  static const Rules none = {0};
  return opcode < survey->generic_count ? &survey->rules[set * survey->generic_count + opcode] : &none;
}

static void index_rules(Survey *survey) {
  const Model *model = survey->model;
  FOR_EACH_ITEM (const Signature, signature, model->signatures) {
    if (signature->properties & WEIR_IS_GENERIC) survey->generic_count = signature->opcode + 1;
  }
  survey->rules = NEW_ARRAY(survey->arena, Rules, model->program.sets.count * survey->generic_count);
  survey->interests = NEW_ARRAY(survey->arena, Interest *, model->program.candidates.count);
  FOR_EACH_ITEM (Rule *, rule, model->program.candidates) {
    if ((*rule)->opcode < survey->generic_count)
      PUSH(survey->arena, survey->rules[(*rule)->set * survey->generic_count + (*rule)->opcode], *rule);
  }
}

bool passes_tests(const Rule *rule, const Rewriter *rewriter) {
  FOR_EACH_ITEM (const Test, test, rule->tests) {
    uint64_t key = weir_tested_key(rewriter, test->node, test->place);
    if (key > UINT32_MAX || !has_key(test, (uint32_t)key)) return false;
  }
  return true;
}

Rule *rule_in_hand(const Survey *survey, const Rewriter *rewriter, uint32_t set, uint32_t index) {
  FOR_EACH_ITEM (Rule *, rule, *rules_for(survey, set, rewriter->root->opcode)) {
    if ((*rule)->index == index && passes_tests(*rule, rewriter)) return *rule;
  }
  return NULL;
}

// ---- Small tools

uint32_t random_below(Survey *survey, uint32_t limit) {
  survey->random += UINT64_C(0x632be59bd9b4e019);
  return limit ? (uint32_t)(hash_more(hash_more(survey->random, 1), 2) >> 32) % limit : 0;
}

static uint32_t slot_of_key(const HashSet *set, uint64_t key) {
  uint32_t slot = (uint32_t)key & (set->capacity - 1);
  while (set->counts[slot] && set->keys[slot] != key) slot = (slot + 1) & (set->capacity - 1);
  return slot;
}

static void grow_set(Arena *arena, HashSet *set) {
  HashSet old = *set;
  set->capacity = old.capacity ? 4 * old.capacity : 1024;
  set->keys = NEW_ARRAY(arena, uint64_t, set->capacity);
  set->counts = NEW_ARRAY(arena, uint32_t, set->capacity);
  for (uint32_t index = 0; index < old.capacity; index++) {
    if (!old.counts[index]) continue;
    uint32_t slot = slot_of_key(set, old.keys[index]);
    set->keys[slot] = old.keys[index];
    set->counts[slot] = old.counts[index];
  }
}

uint32_t *key_count(Arena *arena, HashSet *set, uint64_t key) {
  if (2 * set->count >= set->capacity) grow_set(arena, set);
  uint32_t slot = slot_of_key(set, key);
  set->count += !set->counts[slot];
  set->keys[slot] = key;
  return &set->counts[slot];
}

uint32_t counted(const HashSet *set, uint64_t key) { return set->count ? set->counts[slot_of_key(set, key)] : 0; }

uint32_t count_key(Arena *arena, HashSet *set, uint64_t key) { return (*key_count(arena, set, key))++; }

// ---- The whole

bool open_survey(Survey *survey, Model *model, const char *processor) {
  *survey = (Survey){.model = model, .generator = model->generator, .arena = model->arena, .target = &model->target};
  survey->drafting.arena.escape = survey->running.arena.escape = model->arena->escape;
  find_settings(survey);
  survey->relevant = model->read_features;
  add_features(&survey->relevant, &survey->settings);
  add_configurations(survey, processor);
  survey->configuration = survey->configurations.items;
  index_rules(survey);
  read_domains(survey);
  return !model->generator->errors.count;
}

void close_survey(Survey *survey) {
  weir_arena_free(&survey->drafting.arena);
  weir_arena_free(&survey->running.arena);
}
