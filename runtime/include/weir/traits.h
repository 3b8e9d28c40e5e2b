// The kinds of a function's traits: the things outside its instructions that could change the right code for it.
#ifndef WEIR_TRAITS_H
#define WEIR_TRAITS_H

// Each with its field in a `handled`, `ignored` or `refused` declaration, and its name in a message.
// clang-format off
#define WEIR_TRAIT_KINDS(X)                                                                                            \
  X(PROCESSOR, "processors", "processor") X(FEATURE, "features", "feature")                                            \
  X(CONVENTION, "conventions", "calling convention") X(TRIPLE, "triples", "triple")                                    \
  X(ATTRIBUTE, "attributes", "attribute") X(MODULE_FLAG, "module_flags", "module flag")                                \
  X(METADATA, "metadata", "metadata") X(SYMBOL, "symbols", "property of a symbol") X(OPTION, "options", "option")
// clang-format on

#define WEIR_DECLARE_TRAIT_KIND(name, field, noun) WEIR_TRAIT_##name,
typedef enum WeirTraitKind { WEIR_TRAIT_KINDS(WEIR_DECLARE_TRAIT_KIND) WEIR_TRAIT_KIND_COUNT } WeirTraitKind;

#endif
