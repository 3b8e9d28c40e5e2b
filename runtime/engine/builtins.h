// The built-ins that weir/program.h lists. Each takes its arguments as slots hold them.
#ifndef WEIR_ENGINE_BUILTINS_H
#define WEIR_ENGINE_BUILTINS_H

#include "runtime/engine/rewriter.h"

typedef uint64_t Builtin(Rewriter *rewriter, const uint64_t *arguments);
#define DECLARE_BUILTIN(identifier, name, kinds) Builtin weir_builtin_##identifier;
WEIR_BUILTINS(DECLARE_BUILTIN)
#define BUILTIN(identifier)                                                      \
  uint64_t weir_builtin_##identifier(Rewriter *rewriter __attribute__((unused)), \
                                     const uint64_t *arguments __attribute__((unused)))

#endif
