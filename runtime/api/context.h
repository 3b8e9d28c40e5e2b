// What stands behind the public interface.
#ifndef WEIR_API_CONTEXT_H
#define WEIR_API_CONTEXT_H

#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"
#include "weir/weir.h"

enum { MESSAGE_SIZE = 1200 };

struct WeirContext {
  Context core;
  Subtarget subtarget;
  Function *function;  // NULL if there is none, or it has failed
  bool is_building;
  uint32_t mark;
  uint32_t *symbol_slots, symbol_capacity;  // a hash table of 1 + each symbol's index
  WeirDiagnostic diagnostic;
  char message[MESSAGE_SIZE];
  jmp_buf escape;
};

// Each makes the failure the function's, unless it has one. This one takes that which the core has recorded.
void weir_adopt_failure(WeirContext *context, WeirStatus status, WeirStage stage);
void weir_refuse(WeirContext *context, WeirStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Whether instructions may still be added. If not, the function has failed.
bool weir_may_build(WeirContext *context);
// Adds the edges that follow from the instructions.
void weir_finish_building(void *function);

// Starts a public function that builds, and returns from it where that cannot be done or memory runs out.
#define START_BUILDING(context, ...)                             \
  if (!weir_may_build(context)) return __VA_ARGS__;              \
  if (setjmp((context)->escape)) {                               \
    weir_refuse(context, WEIR_NO_MEMORY, "%s", "out of memory"); \
    return __VA_ARGS__;                                          \
  }

#endif
