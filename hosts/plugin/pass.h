// The pass that stands in for everything from LLVM's legalizer to its instruction selector.
#ifndef WEIR_HOSTS_PLUGIN_PASS_H
#define WEIR_HOSTS_PLUGIN_PASS_H

#include <llvm/Pass.h>

#include "weir/host.h"

namespace weir {

// With `is_strict`, a function that weir refuses is an error. It is left to SelectionDAG in any case.
llvm::Pass *create_selection_pass(const WeirTarget *target, bool is_strict);

}  // namespace weir

#endif
