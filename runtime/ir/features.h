// A set of a target's features, by their indices.
#ifndef WEIR_IR_FEATURES_H
#define WEIR_IR_FEATURES_H

#include <stdbool.h>

#include "weir/tables.h"

enum { FEATURE_WORDS = WEIR_MAX_FEATURES / 64 };

typedef struct Features {
  uint64_t words[FEATURE_WORDS];
} Features;

static inline bool has_feature(const Features *set, uint32_t feature) {
  return set->words[feature / 64] >> feature % 64 & 1;
}

static inline void add_feature(Features *set, uint32_t feature) {
  set->words[feature / 64] |= UINT64_C(1) << feature % 64;
}

static inline void remove_feature(Features *set, uint32_t feature) {
  set->words[feature / 64] &= ~(UINT64_C(1) << feature % 64);
}

static inline void add_listed_features(Features *set, const uint32_t *numbers, WeirList list) {
  for (uint32_t index = 0; index < list.count; index++) add_feature(set, numbers[list.first + index]);
}

static inline void add_features(Features *set, const Features *more) {
  for (uint32_t index = 0; index < FEATURE_WORDS; index++) set->words[index] |= more->words[index];
}

// Whether the two sets differ in any of the `relevant` features.
static inline bool features_differ(const Features *a, const Features *b, const Features *relevant) {
  uint64_t difference = 0;
  for (uint32_t index = 0; index < FEATURE_WORDS; index++)
    difference |= (a->words[index] ^ b->words[index]) & relevant->words[index];
  return difference != 0;
}

#endif
