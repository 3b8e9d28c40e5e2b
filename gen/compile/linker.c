// Lays a piece of code's slots out in the interpreter's one array.
#include "gen/compile/assembler.h"
#include "gen/compile/code.h"
#include "gen/compile/compiler.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"

// Where the compiler's own numbers start.
typedef struct Frame {
  uint32_t first_slot, first_input;
} Frame;

// Above the slots of all that the code calls. A function's first holds the call.
static uint32_t place_slots(const Code *code) {
  const Compiler *compiler = code->compiler;
  uint32_t lowest = compiler->rule || compiler->has_effects ? WEIR_EFFECT_SLOTS : WEIR_PURE_SLOTS, first = lowest;
  FOR_EACH_STEP (step, code) {
    if (is_call(step)) first = larger(first, compiler->program->subroutines.items[step->number]->end);
  }
  first += !compiler->rule;
  uint32_t end = first + larger(compiler->slots, SHORT_ARGUMENTS);
  if (end > lowest + WEIR_MAX_SLOTS) fail(compiler->generator, code->location, "calls nest too deeply here");
  if (compiler->subroutine) compiler->subroutine->end = end;
  return first;
}

// Every rule finds the root's first operands in their slots. One that needs others fetches them.
static uint32_t place_operands(Code *code) {
  const Signature *root = code->compiler->root;
  uint32_t inputs = 0;
  if (!root) return 0;
  FOR_EACH_STEP (step, code) {
    for (const uint32_t *source = step->sources; source < step->sources + step->source_count; source++) {
      if (*source >= FROM_INPUT && *source < FROM_SPECIAL) inputs = larger(inputs, *source + 1U - FROM_INPUT);
    }
  }
  if (root->result_count + inputs > WEIR_LEAST_ROOM || root->properties & WEIR_IS_VARIADIC_RESULTS)
    prepend_step(code, (Step){WEIR_OP_OPERANDS, .number = (uint32_t)(root->result_count | inputs << 8)});
  return WEIR_SLOT_OPERANDS + root->result_count;
}

static uint32_t linked(const Frame *frame, uint32_t source) {
  if (source >= FROM_SPECIAL) return (uint32_t)(source - FROM_SPECIAL);
  if (source >= FROM_INPUT) return (uint32_t)(source - FROM_INPUT + frame->first_input);
  if (source >= FROM_RESULT) return (uint32_t)(source - FROM_RESULT + WEIR_SLOT_OPERANDS);
  return (uint32_t)(source >= FROM_CONSTANT ? source - FROM_CONSTANT + WEIR_CONSTANT_SLOTS
                                            : source + frame->first_slot);
}

// A constant with no slot of its own is fetched into a temporary, just before the step that reads it.
static void fetch_far_constants(const Code *code) {
  Compiler *compiler = code->compiler;
  uint32_t first_temporary = compiler->slots;
  FOR_EACH_STEP (step, code) {
    for (uint32_t index = 0, temporary = first_temporary; index < step->source_count; index++) {
      uint32_t source = step->sources[index];
      if (!is_known_source(source) || source - FROM_CONSTANT < WEIR_NEAR_CONSTANTS) continue;
      Step *moved = NEW(&compiler->model->scratch, Step);
      *moved = *step;
      moved->sources[index] = temporary;
      *step = (Step){WEIR_OP_FAR_CONSTANT, temporary++, source - FROM_CONSTANT, .next = moved};
      compiler->slots = larger(compiler->slots, temporary);
      step = moved;
    }
  }
}

void link_slots(Code *code) {
  fetch_far_constants(code);
  Frame frame = {place_slots(code), place_operands(code)};
  uint32_t call = (uint32_t)(frame.first_slot - 1);
  FOR_EACH_STEP (step, code) {
    step->destination = linked(&frame, step->destination);
    for (uint32_t index = 0; index < step->source_count; index++)
      step->sources[index] = linked(&frame, step->sources[index]);
    if (is_return(step)) step->sources[0] = call;
  }
  code->compiler->code.count = 0;
  if (code->compiler->subroutine) PUT(code->compiler, call);
}
