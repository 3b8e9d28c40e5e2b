// Runs the passes of one stage, and turns their failures into a result.
#include <stdio.h>

#include "runtime/banks/usual_banks.h"
#include "runtime/engine/passes.h"
#include "runtime/ir/cfg.h"
#include "runtime/select/module.h"

// Lets the description refuse a function as a whole.
static void check_function(Rewriter *rewriter) {
  const Function *function = rewriter->function;
  if (!function->target->check_function) return;
  set_root(rewriter, block_at(function, 0)->sentinel);
  weir_call(rewriter, function->target->check_function - 1, 0);
}

static void run_passes(Function *function, Stage stage) {
  if (!function->blocks.count) return;
  if (!function->order.count) weir_order_blocks(function);
  Rewriter rewriter = weir_rewriter(function, &function->target->program);
  rewriter.is_out_of_order = !block_at(function, function->order.items[function->order.count - 1])->is_reachable ||
                             function->target->is_typed || function->target->has_sections;
  rewriter.folds_anywhere = stage == STAGE_LEGALIZED;
  if (stage == STAGE_LEGALIZED) {
    check_function(&rewriter);
    if (function->target->is_typed) weir_constrain_function(&rewriter);
    weir_legalize(&rewriter);
    if (function->target->is_typed) weir_constrain_function(&rewriter);
  } else if (stage == STAGE_BANKED && function->has_usual_banks && !rewriter.is_observed) {
    weir_give_usual_banks(&rewriter);
  } else if (stage == STAGE_BANKED) {
    if (function->subtarget->lanes > 1) weir_analyse_uniformity(&rewriter);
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

bool weir_guard(Function *function, void (*action)(Function *, Stage), Stage stage) {
  jmp_buf escape, *outer = function->arena->escape;
  function->arena->escape = &escape;
  switch (setjmp(escape)) {
    case 0:
      action(function, stage);
      function->arena->escape = outer;
      return true;
    case ESCAPE_NO_MEMORY:
      function->context->failure =
          (Failure){.message = "out of memory", .rule_set = NOT_FOUND, .cause = CAUSE_NO_MEMORY};
      break;
    default: break;
  }
  function->arena->escape = outer;
  return false;
}

// A few instructions of absurd types could otherwise take all memory.
bool weir_run_stage(Function *function, Stage stage) {
  enum { SPARE_MEGABYTES = 128, GROWTH = 32 };
  Arena *arena = function->arena;
  Failure *failure = &function->context->failure;
  size_t limit = arena->limit = ((size_t)SPARE_MEGABYTES << 20) + GROWTH * arena->size;
  bool has_succeeded = weir_guard(function, run_passes, stage);
  arena->limit = 0;
  if (has_succeeded) function->stage = stage;
  if (!has_succeeded && arena->size > limit) {
    (void)snprintf(failure->message, sizeof failure->message, "the function grows to more than %zu MB", limit >> 20);
    failure->cause = CAUSE_OTHER;
  }
  return has_succeeded;
}
