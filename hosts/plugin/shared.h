// What the plug-in shares with the MIR route, in a form that C++ can read: traits, facts that are text, and coverage.
// Running out of memory here ends the process, as it does in LLVM.
#ifndef WEIR_HOSTS_PLUGIN_SHARED_H
#define WEIR_HOSTS_PLUGIN_SHARED_H

#include "weir/host.h"
#include "weir/traits.h"

// The traits of a function or of a symbol.
typedef struct WeirTraits WeirTraits;

// The linked target that names the triple's architecture, or NULL.
WEIR_EXTERN const WeirTarget *weir_plugin_target(const char *triple);

// `allocate` must not return NULL, and `free` must release what it gives.
WEIR_EXTERN WeirTraits *weir_traits_new(const WeirTarget *target, void *(*allocate)(size_t size));
WEIR_EXTERN void weir_traits_free(WeirTraits *traits);
// Both texts are copied. For features the name is a list such as "+a,-b".
WEIR_EXTERN void weir_traits_add(WeirTraits *traits, WeirTraitKind kind, const char *name, const char *value);
// Why the description does not accept them, or NULL.
WEIR_EXTERN const char *weir_traits_refusal(WeirTraits *traits);
// The WEIR_SYMBOL_ flags of a symbol with these traits.
WEIR_EXTERN uint32_t weir_traits_symbol_flags(const WeirTraits *traits);
// Returns false if the fact is not read from traits.
WEIR_EXTERN bool weir_traits_fact(const WeirTraits *traits, WeirId fact, uint64_t *number);

// Whether one of LLVM's thousands of options could matter to the target.
WEIR_EXTERN bool weir_option_matters(const WeirTarget *target, const char *name);
WEIR_EXTERN const char *weir_fact_key(const WeirTarget *target, WeirId fact);
// Whether the YAML under this key is `true` or `false`, and not a number.
WEIR_EXTERN bool weir_is_boolean_key(const char *key);
// The number that the text of a YAML scalar gives a fact that is no register.
WEIR_EXTERN uint64_t weir_fact_from_text(const WeirTarget *target, WeirId fact, const char *text);
// Adds the counts of the target's rules to an lcov file. Returns NULL, or why it could not; that lasts as `memory`
// does.
WEIR_EXTERN const char *weir_record_coverage(WeirTraits *memory, const char *path, const uint64_t *counts);

#endif
