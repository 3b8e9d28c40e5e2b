#include "runtime/api/pipeline.h"

#include <stdio.h>

#include "runtime/banks/assign.h"
#include "runtime/engine/interpreter.h"
#include "runtime/ir/cfg.h"
#include "runtime/legalize/legalize.h"
#include "runtime/select/complete.h"
#include "runtime/select/select.h"
#include "runtime/select/typed.h"

// Lets the description refuse a function as a whole.
static void check_function(Rewriter *rewriter) {
  const Function *function = rewriter->function;
  if (!function->target->check_function) return;
  set_root(rewriter, block_at(function, 0)->sentinel);
  weir_call(rewriter, function->target->check_function - 1, 0);
}

static void run_passes(void *argument) {
  static const Phase phases[] = {
      [STAGE_INPUT] = WHILE_LEGALIZING, [STAGE_LEGALIZED] = WHILE_ASSIGNING, [STAGE_BANKED] = WHILE_SELECTING};
  Function *function = argument;
  const WeirTarget *target = function->target;
  if (!function->blocks.count) return;
  if (!function->order.count) weir_order_blocks(function);
  Rewriter rewriter = weir_rewriter(function, &target->program, phases[function->stage]);
  rewriter.is_out_of_order = !block_at(function, function->order.items[function->order.count - 1])->is_reachable ||
                             target->is_typed || target->has_sections;
  if (rewriter.phase == WHILE_LEGALIZING) {
    check_function(&rewriter);
    if (target->is_typed) weir_constrain_typed_function(function);
    weir_legalize(&rewriter);
    if (target->is_typed) weir_constrain_typed_function(function);
  } else if (rewriter.phase == WHILE_ASSIGNING) {
    weir_assign_banks(&rewriter);
  } else {
    weir_select(&rewriter);
    weir_complete(&rewriter);
  }
}

const char *weir_stage_name(Stage stage) {
  static const char *const names[] = {"input", "legalizer", "regbankselect", "instruction-select"};
  return names[stage];
}

// A few instructions of absurd types could otherwise take all memory.
bool weir_run_stage(Function *function, Stage stage) {
  enum { SPARE_MEGABYTES = 128, GROWTH = 32 };
  Arena *arena = function->arena;
  Failure *failure = &function->context->failure;
  size_t limit = arena->limit = ((size_t)SPARE_MEGABYTES << 20) + GROWTH * arena->size;
  function->stage = stage - 1;
  bool has_succeeded = weir_guard(function->context, run_passes, function);
  arena->limit = 0;
  if (has_succeeded) function->stage = stage;
  if (!has_succeeded && arena->size > limit) {
    (void)snprintf(failure->message, sizeof failure->message, "the function grows to more than %zu MB", limit >> 20);
    failure->cause = CAUSE_OTHER;
  }
  return has_succeeded;
}
