// Replaces common operations, and common runs of them, with faster or shorter ones.
#include "gen/compile/assembler.h"
#include "gen/compile/code.h"
#include "gen/compile/compiler.h"
#include "gen/model/model.h"

static bool is_number(const Code *code, uint32_t source, uint64_t number) {
  return is_known_source(source) && known_bits_of(code, source) == number;
}

static bool is_selection(const Code *code) {
  return code->compiler->rule && code->compiler->rule->set == WEIR_SET_SELECT;
}

static bool is(const Step *step, uint32_t operation) { return step && step->operation == operation; }

// Makes it a variant with a fixed number of sources, if it has no more. Those that it lacks are 0.
static void fix_sources(const Code *code, Step *step, uint32_t variant, uint32_t count) {
  if (step->source_count > count) return;
  uint32_t *sources = NEW_ARRAY(&code->compiler->model->scratch, uint32_t, count);
  uint32_t zero = constant_item(code->compiler, KIND_VALUE, 0, code->location).source;
  for (uint32_t index = 0; index < count; index++)
    sources[index] = index < step->source_count ? step->sources[index] : zero;
  step->operation = variant;
  step->sources = sources;
  step->source_count = count;
}

// ---- Pairs

static void fuse_bit_test(Code *code, Step *step, Step *jump) {
  if ((!is(jump, WEIR_OP_JUMP_IF_EQUAL) && !is(jump, WEIR_OP_JUMP_UNLESS_EQUAL)) ||
      jump->sources[0] != step->destination || !is_number(code, jump->sources[1], 0) ||
      is_read_after(code, jump, step->destination))
    return;
  jump->operation = is(jump, WEIR_OP_JUMP_IF_EQUAL) ? WEIR_OP_JUMP_UNLESS_OVERLAP : WEIR_OP_JUMP_IF_OVERLAP;
  jump->sources = step->sources;
  drop_step(step);
}

static bool gives_all_results(const Code *code, const Step *emit) {
  const Signature *root = code->compiler->root;
  if ((emit->number & WEIR_EMIT_RESULTS) != root->result_count || root->result_count > WEIR_LEAST_ROOM ||
      root->properties & WEIR_IS_VARIADIC_RESULTS)
    return false;
  for (uint32_t index = 0; index < root->result_count; index++) {
    if (emit->sources[1 + index] != (FROM_RESULT | index)) return false;
  }
  return true;
}

static uint32_t kept_operands(const Code *code, const Step *emit) {
  const Signature *root = code->compiler->root;
  uint32_t fixed = smaller(root->operands.count - !!(root->properties & WEIR_IS_VARIADIC), WEIR_LEAST_ROOM),
           count = root->result_count;
  while (count < fixed && 1 + count < emit->source_count &&
         emit->sources[1 + count] == (FROM_INPUT | (count - root->result_count)))
    count++;
  return count;
}

static void fuse_replacement(const Code *code, Step *emit, Step *done) {
  if (!gives_all_results(code, emit)) return;
  emit->operation = WEIR_OP_REPLACE_ROOT;
  emit->number |= kept_operands(code, emit) << WEIR_EMIT_KEPT_SHIFT;
  drop_step(done);
}

static void choose_variant(Code *code, Step *step, Step *next) {
  if (is(step, WEIR_OP_CALL)) fix_sources(code, step, WEIR_OP_SHORT_CALL, SHORT_ARGUMENTS);
  if (is(step, WEIR_OP_RETURN)) fix_sources(code, step, WEIR_OP_RETURN_ONE, 2);
  if (is(step, WEIR_OP_AND)) fuse_bit_test(code, step, next);
  if (is(step, WEIR_OP_MOVE) && is(next, WEIR_OP_JUMP)) {
    step->operation = WEIR_OP_MOVE_AND_JUMP;
    step->target = next->target;
    drop_step(next);
  }
  if (is(step, WEIR_OP_EMIT) && is(next, WEIR_OP_DONE) && is_selection(code)) fuse_replacement(code, step, next);
}

// ---- Whole rules

static void make_parameter(const Code *code) {
  Step *last = NULL;
  FOR_EACH_STEP (step, code) {
    if (step->operation >= WEIR_OP_EMIT && step->operation <= WEIR_OP_REPLACE_ROOT && is_known_source(step->sources[0]))
      last = step;
  }
  if (!last) return;
  code->compiler->rule->leaf[WEIR_HEAD] |= (uint32_t)known_bits_of(code, last->sources[0]) << 8;
  last->sources[0] = FROM_SPECIAL | WEIR_SLOT_PARAMETER;
}

// Whether it works on numbers and types alone, none of which comes from the root.
static bool only_computes(const Code *code, const Step *step) {
  uint32_t operation = step->operation;
  for (uint32_t index = is_return(step); index < step->source_count; index++) {
    if (step->sources[index] >= FROM_RESULT) return false;
  }
  if (is_call(step)) return code->compiler->program->subroutines.items[step->number]->is_pure;
  if (operation >= WEIR_FIRST_BUILTIN)
    return operation <= WEIR_OP_vector_type || operation == WEIR_OP_is_register_type || operation == NO_OPERATION;
  return operation <= WEIR_OP_OR || operation == WEIR_OP_FEATURE || operation == WEIR_OP_PICK ||
         (operation >= WEIR_OP_JUMP && operation <= WEIR_OP_MOVE_AND_JUMP) || is_return(step);
}

static bool is_pure_function(const Code *code) {
  FOR_EACH_STEP (step, code) {
    if (!only_computes(code, step)) return false;
  }
  return true;
}

static bool asks_about_shape(const Code *code, const Step *step) {
  uint32_t operation = step->operation;
  if (operation == WEIR_OP_TYPE_OF || operation == WEIR_OP_BITS_OF)
    return step->sources[0] >= FROM_RESULT && step->sources[0] < FROM_SPECIAL;
  return only_computes(code, step) || operation == WEIR_OP_ROOT_MEMORY || operation == WEIR_OP_ANSWER ||
         operation == WEIR_OP_REJECT || operation == WEIR_OP_memory_bits || operation == WEIR_OP_memory_type ||
         operation == WEIR_OP_memory_align || operation == WEIR_OP_memory_flags || operation == WEIR_OP_memory_ordering;
}

static bool goes_by_shape(const Code *code) {
  FOR_EACH_STEP (step, code) {
    if (!asks_about_shape(code, step)) return false;
  }
  return true;
}

void choose_variants(Code *code) {
  FOR_EACH_STEP (step, code) choose_variant(code, step, sole_successor(step));
  if (code->compiler->subroutine) {
    code->compiler->subroutine->is_pure = is_pure_function(code);
    return;
  }
  make_parameter(code);
  if (goes_by_shape(code)) prepend_step(code, (Step){.operation = WEIR_OP_BY_SHAPE});
}
