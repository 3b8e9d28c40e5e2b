#include "hosts/llvm/traits.h"

#include "text/scan.h"

// ---- Listing

void weir_llvm_add_trait(LlvmFunction *function, WeirTraitKind kind, Text name, Text value) {
  PUSH(function->arena, function->traits, (Trait){kind, name, value.start ? value : weir_text("")});
}

void weir_llvm_add_features(LlvmFunction *function, Text features) {
  for (Trait feature; weir_take_feature(&features, &feature);) PUSH(function->arena, function->traits, feature);
}

void weir_llvm_add_option(LlvmFunction *function, Text flag) {
  while (take_exactly(&flag, "-")) continue;
  bool is_level = flag.length == 2 && flag.start[0] == 'O' && is_digit(flag.start[1]);
  Text name = is_level ? (Text){flag.start, 1} : weir_take_until(&flag, "=");
  weir_llvm_add_trait(function, WEIR_TRAIT_OPTION, name, flag.length ? text_after(flag, 1) : weir_text("true"));
}

// ---- Facts

// How the keys of each kind's facts start. One that ends in no dot is the whole key.
static const char *const key_prefixes[WEIR_TRAIT_KIND_COUNT] = {[WEIR_TRAIT_PROCESSOR] = "processor",
                                                                [WEIR_TRAIT_CONVENTION] = "calling-convention",
                                                                [WEIR_TRAIT_TRIPLE] = "triple",
                                                                [WEIR_TRAIT_ATTRIBUTE] = "attribute.",
                                                                [WEIR_TRAIT_MODULE_FLAG] = "module-flag.",
                                                                [WEIR_TRAIT_METADATA] = "metadata.",
                                                                [WEIR_TRAIT_OPTION] = "option."};

static bool is_whole_key(const char *prefix) { return prefix[strlen(prefix) - 1] != '.'; }

static bool is_read_by(Trait trait, const char *key) {
  const char *prefix = key_prefixes[trait.kind];
  Text rest = weir_text(key);
  return prefix && take_exactly(&rest, prefix) && (is_whole_key(prefix) ? !rest.length : texts_equal(rest, trait.name));
}

bool weir_llvm_is_trait_key(const char *key) {
  for (size_t kind = 0; kind < COUNT_OF(key_prefixes); kind++) {
    const char *prefix = key_prefixes[kind];
    if (prefix && (is_whole_key(prefix) ? !strcmp(key, prefix) : weir_starts_with(weir_text(key), prefix))) return true;
  }
  return !strcmp(key, "host");
}

// The last of several counts, as on a command line.
Text weir_llvm_trait_text(const LlvmFunction *function, const char *key) {
  if (!strcmp(key, "host")) return weir_text(function->host);
  for (uint32_t index = function->traits.count; index--;) {
    Trait trait = function->traits.items[index];
    if (is_read_by(trait, key)) return is_whole_key(key_prefixes[trait.kind]) ? trait.name : trait.value;
  }
  return (Text){NULL, 0};
}

static Text list_item(Text list, uint32_t index) {
  for (; index && list.length; index--) {
    weir_take_until(&list, ",");
    weir_take(&list, ",");
  }
  return weir_take_until(&list, ",");
}

static bool fits_one_of(Text word, const char *patterns) {
  for (Text rest = weir_text(patterns); weir_skip_spaces(&rest), rest.length;) {
    if (weir_fits_pattern(word, weir_take_until(&rest, " "))) return true;
  }
  return false;
}

// A word ends at a space, and its parts at dashes.
static bool has_word_of(Text text, const char *patterns) {
  for (; text.length; text = text_after(text, text.length != 0)) {
    Text rest = text;
    if (fits_one_of(weir_take_until(&rest, " "), patterns) || fits_one_of(weir_take_until(&text, " -"), patterns))
      return true;
  }
  return false;
}

// true, false, a number, or a type and a number as in metadata.
static uint64_t number_in(Text text, uint64_t otherwise) {
  int64_t number = 0;
  weir_skip_spaces(&text);
  if (weir_is_one_of(text, "true false")) return *text.start == 't';
  if (weir_take_integer(&text, &number) || (weir_take_name(&text).length && weir_take_integer(&text, &number)))
    return (uint64_t)number;
  return otherwise;
}

uint64_t weir_llvm_fact_number(const WeirTarget *target, const WeirFactInfo *fact, Text text) {
  uint64_t initial = target->constants[fact->initial];
  bool is_option = weir_starts_with(weir_text(target_string(target, fact->key)), key_prefixes[WEIR_TRAIT_OPTION]);
  if (!text.start) return initial;
  if (fact->kind == WEIR_FACT_PRESENT) return !is_option || !weir_is_one_of(text, "false 0");
  if (fact->kind == WEIR_FACT_ONE_OF)
    return has_word_of(list_item(text, fact->item), target_string(target, fact->choices));
  return number_in(list_item(text, fact->item), initial);
}

// By LLVM's habit, as in frameInfo.isReturnAddressTaken.
bool weir_llvm_is_boolean_key(const char *key) {
  Text last = weir_text(strrchr(key, '.') ? strrchr(key, '.') + 1 : key);
  return (weir_take(&last, "is") || weir_take(&last, "has")) && last.length && *last.start <= 'Z';
}

// ---- Checking

// A fact that reads a triple or a convention only asks one thing about it, and so does not vouch for it.
static bool is_declared(const WeirTarget *target, Trait trait) {
  if (trait.kind == WEIR_TRAIT_FEATURE) return FIND_RECORD(target, features, trait.name) != NOT_FOUND;
  if (trait.kind == WEIR_TRAIT_PROCESSOR)
    return !trait.name.length || FIND_RECORD(target, processors, trait.name) != NOT_FOUND;
  if (!key_prefixes[trait.kind] || is_whole_key(key_prefixes[trait.kind])) return false;
  for (uint32_t index = 0; index < target->count.facts; index++) {
    if (is_read_by(trait, target_string(target, target->facts[index].key))) return true;
  }
  return false;
}

static bool has_wildcard(const WeirTarget *target, const WeirTraitInfo *info) {
  const char *pattern = target_string(target, info->pattern);
  return memchr(pattern, '*', strcspn(pattern, "="));
}

static void put_trait(Buffer *out, Trait trait) {
#define LIST_NOUN(name, field, noun) noun,
  static const char *const nouns[] = {WEIR_TRAIT_KINDS(LIST_NOUN)};
  enum { LONGEST_VALUE = 40 };
  bool is_feature = trait.kind == WEIR_TRAIT_FEATURE;
  weir_put_format(out, "the %s '%.*s%.*s", nouns[trait.kind], is_feature ? (int)trait.value.length : 0,
                  trait.value.start, TEXT_ARGUMENTS(trait.name));
  if (!is_feature && trait.value.length && trait.value.length <= LONGEST_VALUE && trait.kind != WEIR_TRAIT_METADATA)
    weir_put_format(out, "=%.*s", TEXT_ARGUMENTS(trait.value));
  put(out, "'");
}

bool weir_llvm_check_trait(const LlvmFunction *function, Trait trait, Buffer *refusal) {
  const WeirTarget *target = function->target;
  const WeirTraitInfo *info = weir_find_trait(target, trait, function->host);
  bool is_checked = trait.kind == WEIR_TRAIT_PROCESSOR || target->checked_traits >> trait.kind & 1;
  if (!is_checked || (info && !info->is_refused)) return true;
  // A refusal of a whole group of names leaves out those that are declared.
  if ((!info || has_wildcard(target, info)) && is_declared(target, trait)) return true;
  put_trait(refusal, trait);
  if (info) weir_put_format(refusal, " is refused%s%s", info->reason ? ": " : "", target_string(target, info->reason));
  if (!info) weir_put_format(refusal, " is unknown to the description of %s", target_string(target, target->name));
  return false;
}

bool weir_llvm_check_traits(const LlvmFunction *function, Buffer *refusal) {
  for (uint32_t index = 0; index < function->traits.count; index++) {
    if (!weir_llvm_check_trait(function, function->traits.items[index], refusal)) return false;
  }
  return true;
}

// ---- Symbols

// Stands for any linkage but the plain external one, until the flags are completed.
enum { HAS_LINKAGE = 1 << 30 };

uint32_t weir_llvm_symbol_flags(Text word) {
  static const struct {
    const char *words;
    uint32_t flags;
  } table[] = {{"internal private", WEIR_SYMBOL_LOCAL | HAS_LINKAGE},
               {"dso_local hidden protected", WEIR_SYMBOL_LOCAL},
               {"declare external", WEIR_SYMBOL_DECLARED},
               {"extern_weak", WEIR_SYMBOL_WEAK | WEIR_SYMBOL_DECLARED | HAS_LINKAGE},
               {"weak weak_odr linkonce linkonce_odr common appending available_externally", HAS_LINKAGE},
               {"thread_local", WEIR_SYMBOL_THREAD_LOCAL},
               {"initialexec", WEIR_SYMBOL_INITIAL_EXEC},
               {"localexec", WEIR_SYMBOL_LOCAL_EXEC},
               {"alias", WEIR_SYMBOL_ALIAS},
               {"sanitize_memtag", WEIR_SYMBOL_TAGGED}};
  for (size_t index = 0; index < COUNT_OF(table); index++) {
    if (weir_is_one_of(word, table[index].words)) return table[index].flags;
  }
  return 0;
}

uint32_t weir_llvm_complete_symbol_flags(uint32_t flags) {
  return flags & HAS_LINKAGE ? flags & ~(uint32_t)HAS_LINKAGE : flags | WEIR_SYMBOL_EXPORTED;
}
