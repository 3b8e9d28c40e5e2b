// The built-ins on terms.
#ifndef WEIR_GEN_PROVE_QUERIES_H
#define WEIR_GEN_PROVE_QUERIES_H

#include "gen/prove/executor.h"

// What an operation on integers gives, or NULL if it is none or has no formula.
Term arithmetic_on_terms(Terms *terms, uint32_t operation, Term a, Term b);
// A bit for each argument of the built-in that may stay a term. The others must be fixed first.
uint32_t open_arguments(uint32_t builtin);
// Whether it may decide something or change the IR, although the runtime's does neither.
bool needs_own_path(const Executor *executor, uint32_t builtin, const uint64_t *arguments);

// A call of a built-in that the runtime has made, with the witness's numbers for its open arguments.
typedef struct Call {
  uint32_t builtin;
  const uint64_t *arguments;
  const Slot *slots;  // the same
  uint64_t result;
  uint32_t first_value;  // that it has made
} Call;

// What it gives for all inputs. Whatever it has built gets its shadows.
Slot result_for_all(Executor *executor, const Call *call);

// The number that a value is, of 64 bits with its sign, if a G_CONSTANT with a shadow defines it; else NULL.
Term constant_shadow(Path *path, const Function *function, Operand value);
Term alignment_of(Path *path, const Function *function, const Memory *access);
// The value that the function starts with.
Term initial_fact(Path *path, const WeirTarget *target, uint32_t fact);

#endif
