// Rules from meanings. An instruction with `selects` gets the clauses that its author would otherwise write:
//
//   instruction ADD (outs gpr:$d) (ins gpr:$a, gpr:$b) { means => (G_ADD $a, $b); selects; }
//
//   legalize G_ADD { legal s64; }
//   assign (G_ADD:s64 ...) => {gprb <- gprb, gprb};
//   select (G_ADD:gprb:s64 $a, $b) => (ADD $a, $b);
#ifndef WEIR_GEN_COMPILE_DERIVATION_H
#define WEIR_GEN_COMPILE_DERIVATION_H

#include "gen/model/model.h"

// Puts those clauses before the description's own.
void derive_clauses(Model *model);

#endif
