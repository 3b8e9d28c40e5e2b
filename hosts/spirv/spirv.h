// SPIR-V's two ends: completing the MIR that LLVM's SPIR-V back end prints, and writing a binary module.
#ifndef WEIR_HOSTS_SPIRV_SPIRV_H
#define WEIR_HOSTS_SPIRV_SPIRV_H

#include "hosts/mir/mir.h"

// Whether the target's functions are for this library.
bool weir_spirv_is_target(const WeirTarget *target);

// Adds to a function that has been through no stage what only the embedded module knows: the types of variables and of
// what addresses step over, initial values, and other modules' functions. Drops the classes that LLVM set by hand.
// It checks the function's form, which may be bad until then. On false the function's context holds the failure.
bool weir_spirv_import(MirFunction *function);

// A function's name, and its blocks in the module.
typedef struct SpirvFunction {
  Text name;
  uint32_t first_block, end_block;
} SpirvFunction;

// Starts as zeros, but for the context's allocator. It must stay where it is, and its arena is the caller's to free.
typedef struct SpirvModule {
  Context context;
  Subtarget subtarget;
  Function *linked;
  ARRAY(SpirvFunction) functions;
} SpirvModule;

// Copies a selected function in. On false, here and below, the module's context holds the failure.
bool weir_spirv_add(SpirvModule *module, Function *function);
// Appends the binary module, in the host's byte order.
bool weir_spirv_write(SpirvModule *module, Buffer *out);

#endif
