// What both routes from LLVM know of a function beside its instructions. A route lists the function's traits. This part
// holds them against the description, and reads facts from them.
#ifndef WEIR_HOSTS_LLVM_TRAITS_H
#define WEIR_HOSTS_LLVM_TRAITS_H

#include "runtime/ir/traits.h"
#include "text/buffer.h"

typedef struct LlvmFunction {
  Arena *arena;
  const WeirTarget *target;
  const char *host;  // as a `refused` declaration names it
  ARRAY(Trait) traits;
} LlvmFunction;

void weir_llvm_add_trait(LlvmFunction *function, WeirTraitKind kind, Text name, Text value);
// A list such as "+a,-b".
void weir_llvm_add_features(LlvmFunction *function, Text features);
// A flag of llc, with or without its dashes: "-code-model=large", "-O2" or "-emulated-tls".
void weir_llvm_add_option(LlvmFunction *function, Text flag);

// Each returns false if the description does not handle a trait, and then says which and why.
bool weir_llvm_check_trait(const LlvmFunction *function, Trait trait, Buffer *refusal);
bool weir_llvm_check_traits(const LlvmFunction *function, Buffer *refusal);

// Whether a fact with this key is read from the traits. Any other key is a path in the function's YAML.
bool weir_llvm_is_trait_key(const char *key);
// The start is NULL if the function has no such trait.
Text weir_llvm_trait_text(const LlvmFunction *function, const char *key);
// The number that a text gives a fact that is no register and no stack object.
uint64_t weir_llvm_fact_number(const WeirTarget *target, const WeirFactInfo *fact, Text text);
// Whether the YAML under this key is `true` or `false`, and not a number.
bool weir_llvm_is_boolean_key(const char *key);

// The WEIR_SYMBOL_ flags that one word of a global's definition stands for, such as `internal` or `localexec`.
uint32_t weir_llvm_symbol_flags(Text word);
// Adds the flags that follow from all the words together.
uint32_t weir_llvm_complete_symbol_flags(uint32_t flags);

#endif
