#include "runtime/ir/traits.h"

#include <string.h>

// Only the last star ever has to take more, so there is no recursion.
bool weir_fits_pattern(Text text, Text pattern) {
  size_t at = 0, in_pattern = 0, after_star = 0, taken = 0;
  while (at < text.length) {
    bool has_more = in_pattern < pattern.length;
    if (has_more && pattern.start[in_pattern] == '*') {
      after_star = ++in_pattern;
      taken = at;
    } else if (has_more && pattern.start[in_pattern] == text.start[at]) {
      at++, in_pattern++;
    } else if (after_star) {
      in_pattern = after_star;
      at = ++taken;
    } else {
      return false;
    }
  }
  while (in_pattern < pattern.length && pattern.start[in_pattern] == '*') in_pattern++;
  return in_pattern == pattern.length;
}

static bool fits_trait(Trait trait, const char *pattern) {
  if (trait.kind == WEIR_TRAIT_FEATURE && (*pattern == '+' || *pattern == '-'))
    return trait.value.length && *trait.value.start == *pattern &&
           weir_fits_pattern(trait.name, weir_text(pattern + 1));
  if (*pattern != '*' && (!trait.name.length || *pattern != *trait.name.start)) return false;
  size_t length = strcspn(pattern, "=");
  return weir_fits_pattern(trait.name, (Text){pattern, length}) &&
         (!pattern[length] || weir_fits_pattern(trait.value, weir_text(pattern + length + 1)));
}

// Of two that are equally specific, a refusal wins.
static size_t specificity(const WeirTarget *target, const WeirTraitInfo *info) {
  size_t count = 0;
  for (const char *at = target_string(target, info->pattern); *at; at++) count += *at != '*';
  return 2 * count + info->is_refused;
}

// What is refused only through another host is handled through this one.
static const WeirTraitInfo for_another_host = {0};

COLD const WeirTraitInfo *weir_find_trait(const WeirTarget *target, Trait trait, const char *host) {
  const WeirTraitInfo *best = NULL;
  for (uint32_t index = 0; index < target->count.traits; index++) {
    const WeirTraitInfo *info = &target->traits[index];
    if (info->kind != trait.kind || !fits_trait(trait, target_string(target, info->pattern))) continue;
    if (info->host && strcmp(target_string(target, info->host), host) != 0) {
      if (!best) best = &for_another_host;
    } else if (!best || best == &for_another_host || specificity(target, info) > specificity(target, best)) {
      best = info;
    }
  }
  return best;
}

static Trait take_item(Text *list) {
  const char *comma = memchr(list->start, ',', list->length);
  size_t length = comma ? (size_t)(comma - list->start) : list->length;
  size_t sign = length && (*list->start == '+' || *list->start == '-');
  Trait item = {WEIR_TRAIT_FEATURE, {list->start + sign, length - sign}, {list->start, sign}};
  *list = (Text){list->start + length + (comma != NULL), list->length - length - (comma != NULL)};
  return item;
}

static bool has_item(Text list, Text name) {
  while (list.length) {
    Text other = take_item(&list).name;
    if (other.length == name.length && !memcmp(other.start, name.start, name.length)) return true;
  }
  return false;
}

bool weir_take_feature(Text *features, Trait *feature) {
  while (features->length) {
    *feature = take_item(features);
    if (feature->name.length && !has_item(*features, feature->name)) return true;
  }
  return false;
}
