#include "hosts/plugin/shared.h"

#include <stdlib.h>

#include "hosts/llvm/traits.h"
#include "hosts/llvm/triples.h"
#include "text/coverage.h"
#include "text/scan.h"

extern const WeirTarget *const weir_linked_target_list[];

struct WeirTraits {
  Arena arena;
  LlvmFunction function;
  void *(*allocate)(size_t size);
};

const WeirTarget *weir_plugin_target(const char *triple) {
  return weir_target_for(weir_linked_target_list, weir_text(triple));
}

static void *allocate_for(void *traits, size_t size) { return ((WeirTraits *)traits)->allocate(size); }

static void release_for(void *traits, void *memory) {
  (void)traits;
  free(memory);
}

WeirTraits *weir_traits_new(const WeirTarget *target, void *(*allocate)(size_t size)) {
  WeirTraits *traits = allocate(sizeof *traits);
  *traits = (WeirTraits){.arena.allocator = {allocate_for, release_for, traits}, .allocate = allocate};
  traits->function = (LlvmFunction){.arena = &traits->arena, .target = target, .host = "plugin"};
  return traits;
}

void weir_traits_free(WeirTraits *traits) {
  weir_arena_free(&traits->arena);
  free(traits);
}

static Text copied(WeirTraits *traits, const char *string) {
  return weir_text(weir_arena_string(&traits->arena, string, strlen(string)));
}

void weir_traits_add(WeirTraits *traits, WeirTraitKind kind, const char *name, const char *value) {
  Buffer triple = {.arena = &traits->arena};
  if (kind == WEIR_TRAIT_TRIPLE) weir_normalize_triple(weir_text(name), &triple);
  Text text = triple.length ? buffer_text(&triple) : copied(traits, name);
  if (kind == WEIR_TRAIT_FEATURE) weir_llvm_add_features(&traits->function, text);
  if (kind != WEIR_TRAIT_FEATURE) weir_llvm_add_trait(&traits->function, kind, text, copied(traits, value));
}

const char *weir_traits_refusal(WeirTraits *traits) {
  Buffer refusal = {.arena = &traits->arena};
  return weir_llvm_check_traits(&traits->function, &refusal) ? NULL : weir_buffer_string(&refusal);
}

uint32_t weir_traits_symbol_flags(const WeirTraits *traits) {
  uint32_t flags = 0;
  for (uint32_t index = 0; index < traits->function.traits.count; index++)
    flags |= weir_llvm_symbol_flags(traits->function.traits.items[index].name);
  return weir_llvm_complete_symbol_flags(flags);
}

bool weir_traits_fact(const WeirTraits *traits, WeirId fact, uint64_t *number) {
  const WeirTarget *target = traits->function.target;
  const char *key = target_string(target, target->facts[fact].key);
  if (!weir_llvm_is_trait_key(key)) return false;
  *number = weir_llvm_fact_number(target, &target->facts[fact], weir_llvm_trait_text(&traits->function, key));
  return true;
}

static bool is_read_by_a_fact(const WeirTarget *target, Text option) {
  for (uint32_t index = 0; index < target->count.facts; index++) {
    Text key = weir_text(target_string(target, target->facts[index].key));
    if (take_exactly(&key, "option.") && texts_equal(key, option)) return true;
  }
  return false;
}

// clang and the linkers have many options of their own, so one counts only if it is the target's or the selector's, or
// if the description names it.
bool weir_option_matters(const WeirTarget *target, const char *name) {
  Trait option = {WEIR_TRAIT_OPTION, weir_text(name), weir_text("true")};
  return strstr(name, target_string(target, target->name)) || strstr(name, "legalizer") || strstr(name, "regbank") ||
         weir_find_trait(target, option, "plugin") || is_read_by_a_fact(target, option.name);
}

const char *weir_fact_key(const WeirTarget *target, WeirId fact) {
  return target_string(target, target->facts[fact].key);
}

bool weir_is_boolean_key(const char *key) { return weir_llvm_is_boolean_key(key); }

uint64_t weir_fact_from_text(const WeirTarget *target, WeirId fact, const char *text) {
  return weir_llvm_fact_number(target, &target->facts[fact], weir_text(text));
}

const char *weir_record_coverage(WeirTraits *memory, const char *path, const uint64_t *counts) {
  return weir_add_coverage(&memory->arena, path, memory->function.target, counts);
}
