// Collecting selected functions, and writing them as a binary module.
#ifndef WEIR_HOSTS_SPIRV_WRITE_MODULE_H
#define WEIR_HOSTS_SPIRV_WRITE_MODULE_H

#include "hosts/spirv/names.h"
#include "text/buffer.h"

// Whether the target's functions are for this library.
bool weir_spirv_is_target(const WeirTarget *target);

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
  TextTable names;  // of symbols: equal names share one string, which is how the module-level instructions compare them
} SpirvModule;

// Copies a selected function in. On false, here and below, the module's context holds the failure.
bool weir_spirv_add(SpirvModule *module, Function *function);
// Appends the binary module, in the host's byte order.
bool weir_spirv_write(SpirvModule *module, Buffer *out);

#endif
