// A rule's or a function's code on its way from the compiler to the tables.
#ifndef WEIR_GEN_COMPILE_CODE_H
#define WEIR_GEN_COMPILE_CODE_H

#include "gen/compile/compiler.h"

// One operation, taken apart. It has the fields that its format names.
typedef struct Step {
  uint32_t operation;
  uint32_t destination, number;
  uint32_t *sources;
  uint32_t source_count;
  struct Step *next, *target;
  bool is_target;
  uint32_t mark;  // for each pass to use as it likes
} Step;

typedef struct Code {
  Compiler *compiler;
  Location location;
  Step *first;
  uint32_t stamp;  // more than any step's mark
} Code;

// An operation that only stands where another has been dropped.
enum { NO_OPERATION = WEIR_OPERATION_COUNT };
enum { SHORT_ARGUMENTS = 3 };  // of a SHORT_CALL

#define FOR_EACH_STEP(step, code) for (Step *step = (code)->first; step; (step) = (step)->next)  // NOLINT

static inline bool is_call(const Step *step) {
  return step->operation == WEIR_OP_CALL || step->operation == WEIR_OP_SHORT_CALL;
}

static inline bool is_return(const Step *step) {
  return step->operation == WEIR_OP_RETURN || step->operation == WEIR_OP_RETURN_ONE;
}

// ---- code.c

// The word itself, unless it starts a run.
uint32_t first_operation(uint32_t word);
// The letters of weir/program.h.
const char *operation_format(uint32_t operation);
Code decode(Compiler *compiler, Location location);
// Puts the words back into the compiler.
void encode(const Code *code);
Step *prepend_step(Code *code, Step step);
void drop_step(Step *step);
bool reads_slot(const Step *step, uint32_t slot);
// How many slots it writes, from its destination on.
uint32_t written_count(const Code *code, const Step *step);
// Whether some way on from the step reads the slot before it writes it.
bool is_read_after(Code *code, const Step *step, uint32_t slot);
// The next that is not dropped; NULL if there is none, or if a jump leads there.
Step *sole_successor(const Step *step);
uint64_t known_bits_of(const Code *code, uint32_t source);

// ---- optimizer.c, variants.c, linker.c, in that order

void simplify(Code *code);
void choose_variants(Code *code);
// Gives every source its place among the interpreter's slots.
void link_slots(Code *code);

#endif
