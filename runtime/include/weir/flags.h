// The flags of instructions (WEIR_FLAG_NSW), of memory accesses (WEIR_MEMORY_VOLATILE) and of symbols
// (WEIR_SYMBOL_LOCAL). Each is a bit, and means what LLVM's of that name does.
#ifndef WEIR_FLAGS_H
#define WEIR_FLAGS_H

// clang-format off
// Flags on instructions, with their spelling in descriptions and in MIR.
#define WEIR_FLAGS(X)                                                                                                  \
  X(FRAME_SETUP, "frame-setup") X(FRAME_DESTROY, "frame-destroy") X(NNAN, "nnan") X(NINF, "ninf") X(NSZ, "nsz")        \
  X(ARCP, "arcp") X(CONTRACT, "contract") X(AFN, "afn") X(REASSOC, "reassoc") X(NUW, "nuw") X(NSW, "nsw")              \
  X(EXACT, "exact") X(NOFPEXCEPT, "nofpexcept") X(NOMERGE, "nomerge") X(UNPREDICTABLE, "unpredictable")                \
  X(NOCONVERGENT, "noconvergent") X(NNEG, "nneg") X(DISJOINT, "disjoint") X(NUSW, "nusw") X(SAMESIGN, "samesign")      \
  X(INBOUNDS, "inbounds")

#define WEIR_MEMORY_FLAGS(X)                                                                                           \
  X(LOAD, "Load") X(STORE, "Store") X(VOLATILE, "Volatile") X(NON_TEMPORAL, "NonTemporal")                             \
  X(DEREFERENCEABLE, "Dereferenceable") X(INVARIANT, "Invariant") X(UNCLOBBERED, "Unclobbered")

#define WEIR_SYMBOL_FLAGS(X)                                                                                           \
  X(FUNCTION, "Function") X(LOCAL, "Local") X(DECLARED, "DeclaredOnly") X(WEAK, "ExternWeak")                          \
  X(THREAD_LOCAL, "ThreadLocal") X(ABSOLUTE, "Absolute") X(STACK, "OnStack") X(POOLED, "Pooled")                       \
  X(INITIAL_EXEC, "InitialExec") X(LOCAL_EXEC, "LocalExec") X(ALIAS, "Alias") X(TAGGED, "Tagged")                      \
  X(EXPORTED, "Exported") X(ROUTINE, "Routine")
// clang-format on

#define WEIR_NUMBER_FLAG(name, text) WEIR_FLAG_NUMBER_##name,
#define WEIR_DECLARE_FLAG(name, text) WEIR_FLAG_##name = 1 << WEIR_FLAG_NUMBER_##name,
enum { WEIR_FLAGS(WEIR_NUMBER_FLAG) WEIR_FLAG_COUNT };
enum { WEIR_FLAGS(WEIR_DECLARE_FLAG) };

#define WEIR_NUMBER_MEMORY_FLAG(name, text) WEIR_MEMORY_NUMBER_##name,
#define WEIR_DECLARE_MEMORY_FLAG(name, text) WEIR_MEMORY_##name = 1 << WEIR_MEMORY_NUMBER_##name,
enum { WEIR_MEMORY_FLAGS(WEIR_NUMBER_MEMORY_FLAG) WEIR_MEMORY_FLAG_COUNT };
enum { WEIR_MEMORY_FLAGS(WEIR_DECLARE_MEMORY_FLAG) };

#define WEIR_NUMBER_SYMBOL_FLAG(name, text) WEIR_SYMBOL_NUMBER_##name,
#define WEIR_DECLARE_SYMBOL_FLAG(name, text) WEIR_SYMBOL_##name = 1 << WEIR_SYMBOL_NUMBER_##name,
enum { WEIR_SYMBOL_FLAGS(WEIR_NUMBER_SYMBOL_FLAG) };
enum { WEIR_SYMBOL_FLAGS(WEIR_DECLARE_SYMBOL_FLAG) };

// The properties of an opcode (WEIR_IS_TERMINATOR), with the fields that declare them.
// clang-format off
#define WEIR_PROPERTIES(X)                                                                                             \
  X(GENERIC, "generic") X(INTRINSIC, "intrinsic") X(SIDE_EFFECTS, "side_effects") X(LOADS, "loads")                    \
  X(STORES, "stores") X(TERMINATOR, "terminator") X(BARRIER, "barrier") X(CONVERGENT, "convergent")                    \
  X(REMATERIALIZE, "rematerialize") X(OPENS_CALL, "opens_call") X(CLOSES_CALL, "closes_call") X(CALL, "calls")         \
  X(RETURN, "returns") X(VARIADIC, "variadic") X(VARIADIC_RESULTS, "variadic_results") X(FAMILY, "family")             \
  X(MODULE_LEVEL, "module_level") X(ATOMIC, "atomic")
// clang-format on

#define WEIR_NUMBER_PROPERTY(name, text) WEIR_PROPERTY_NUMBER_##name,
#define WEIR_DECLARE_PROPERTY(name, text) WEIR_IS_##name = 1 << WEIR_PROPERTY_NUMBER_##name,
enum { WEIR_PROPERTIES(WEIR_NUMBER_PROPERTY) };
enum { WEIR_PROPERTIES(WEIR_DECLARE_PROPERTY) };

#endif
