// Takes code apart into steps and puts it together again.
#include "gen/compile/code.h"
#include "gen/compile/assembler.h"
#include "gen/compile/compiler.h"
#include "gen/expand/operators.h"

#define LIST_RUN(name, first, rest) {WEIR_OP_##first, WEIR_OP_##rest},
static const struct { uint32_t first, rest; } runs[] = {WEIR_RUNS(LIST_RUN)};

uint32_t first_operation(uint32_t word) {
  return word < WEIR_OPERATION_COUNT ? word : runs[word - WEIR_OPERATION_COUNT].first;
}

const char *operation_format(uint32_t operation) {
#define LIST_FORMAT(name, format) format,
  static const char *const formats[] = {WEIR_OPERATIONS(LIST_FORMAT)}, *const builtins[] = {"d", "ds", "dss", "dsss",
                                                                                            "dssss"};
  if (operation == NO_OPERATION) return "";
  if (operation < WEIR_FIRST_BUILTIN) return formats[operation];
  return builtins[strlen(builtin_table[operation - WEIR_FIRST_BUILTIN].kinds) - 1];
}

uint64_t known_bits_of(const Code *code, uint32_t source) {
  return code->compiler->program->constants.items[source - FROM_CONSTANT];
}

// ---- Words

// Returns the next operation. The step's mark becomes the word that its jump leads to.
static const uint32_t *decode_step(Arena *arena, const uint32_t *start, const uint32_t *at, Step *step) {
  ARRAY(uint32_t) sources = {0};
  step->operation = *at++;
  for (const char *letter = operation_format(step->operation); *letter; letter++, at++) {
    if (*letter == 'd') step->destination = *at;
    if (*letter == 'n' || *letter == 'o') step->number = *at;
    if (*letter == 'j') step->mark = (uint32_t)(at - start + (int16_t)*at);
    if (*letter == 's') PUSH(arena, sources, *at);
    for (uint32_t count = *letter == '*' ? *at : 0; count; count--) PUSH(arena, sources, *++at);
  }
  step->sources = sources.items;
  step->source_count = sources.count;
  return at;
}

// A last step that does nothing is there for the jumps that are never reached, and lead past the end.
Code decode(Compiler *compiler, Location location) {
  Arena *arena = &compiler->model->scratch;
  const uint32_t *start = compiler->code.items, *end = start + compiler->code.count;
  Step **by_word = NEW_ARRAY(arena, Step *, compiler->code.count + 1);
  Code code = {compiler, location, NULL, compiler->code.count + 1};
  Step **link = &code.first;
  for (const uint32_t *at = start; at < end; link = &(*link)->next) {
    *link = by_word[at - start] = NEW(arena, Step);
    at = decode_step(arena, start, at, *link);
  }
  *link = by_word[end - start] = NEW(arena, Step);
  (*link)->operation = NO_OPERATION;
  FOR_EACH_STEP (step, &code) {
    if (!strchr(operation_format(step->operation), 'j')) continue;
    step->target = by_word[step->mark];
    step->target->is_target = true;
  }
  return code;
}

static void encode_step(Compiler *compiler, const Step *step) {
  uint32_t next = 0;
  PUT(compiler, step->operation);
  for (const char *letter = operation_format(step->operation); *letter; letter++) {
    if (*letter == 's') {
      PUT(compiler, step->sources[next++]);
    } else if (*letter == '*') {
      PUT(compiler, step->source_count - next);
      while (next < step->source_count) PUT(compiler, step->sources[next++]);
    } else if (*letter == 'w') {
      PUT(compiler, step->number & UINT16_MAX, step->number >> 16);
    } else {
      PUT(compiler, *letter == 'd' ? step->destination : step->number);
    }
  }
}

// The run that starts with this operation and goes on as the word says; or else the operation.
static uint32_t run_before(uint32_t operation, uint32_t next) {
  uint32_t found = operation;
  for (uint32_t index = 0; index < COUNT_OF(runs); index++) {
    if (runs[index].first != operation) continue;
    if (runs[index].rest == next) return (uint32_t)(WEIR_OPERATION_COUNT + index);
    if (runs[index].rest == first_operation(next)) found = (uint32_t)(WEIR_OPERATION_COUNT + index);
  }
  return found;
}

// From the last operation to the first, since a run may lead into another.
static void mark_runs(const Code *code) {
  uint32_t *words = code->compiler->code.items;
  Numbers starts = {0};
  FOR_EACH_STEP (step, code) {
    if (step->operation != NO_OPERATION) PUSH(&code->compiler->model->scratch, starts, step->mark);
  }
  for (uint32_t index = starts.count; index-- > 1;)
    words[starts.items[index - 1]] = run_before(words[starts.items[index - 1]], words[starts.items[index]]);
}

// A jump's distance is the last word of its operation.
void encode(const Code *code) {
  Compiler *compiler = code->compiler;
  FOR_EACH_STEP (step, code) {
    step->mark = compiler->code.count;
    if (step->operation != NO_OPERATION) encode_step(compiler, step);
  }
  FOR_EACH_STEP (step, code) {
    if (!step->target) continue;
    uint32_t word = step->next->mark - 1;
    compiler->code.items[word] = jump_distance(compiler, word, step->target->mark, code->location);
  }
  mark_runs(code);
}

// ---- The flow of data

Step *prepend_step(Code *code, Step step) {
  step.next = code->first;
  code->first = NEW(&code->compiler->model->scratch, Step);
  *code->first = step;
  return code->first;
}

void drop_step(Step *step) { *step = (Step){NO_OPERATION, .next = step->next, .is_target = step->is_target}; }

Step *sole_successor(const Step *step) {
  for (Step *next = step->next; next && !next->is_target; next = next->next) {
    if (next->operation != NO_OPERATION) return next;
  }
  return NULL;
}

uint32_t written_count(const Code *code, const Step *step) {
  if (is_call(step)) return larger(1, code->compiler->program->subroutines.items[step->number]->result_count);
  if (step->operation == WEIR_OP_DEFINITION || step->operation == WEIR_OP_MATCH_DEFINITION) return WEIR_LEAST_ROOM;
  return *operation_format(step->operation) == 'd';
}

static bool goes_on(const Step *step) {
  uint32_t operation = step->operation;
  return step->next && operation != WEIR_OP_JUMP && operation != WEIR_OP_REPEAT && operation != WEIR_OP_MOVE_AND_JUMP &&
         !is_return(step) && (operation < WEIR_OP_APPLY || operation > WEIR_OP_ANSWER);
}

bool reads_slot(const Step *step, uint32_t slot) {
  for (uint32_t index = 0; index < step->source_count; index++) {
    if (step->sources[index] == slot) return true;
  }
  return false;
}

// A step that may jump is taken to write nothing.
bool is_read_after(Code *code, const Step *step, uint32_t slot) {
  ARRAY(Step *) pending = {0};
  code->stamp++;
  for (bool is_written = false;;) {
    if (step->target) PUSH(&code->compiler->model->scratch, pending, step->target);
    Step *next = goes_on(step) && !is_written ? step->next : NULL;
    while ((!next || next->mark == code->stamp) && pending.count) next = pending.items[--pending.count];
    if (!next || next->mark == code->stamp) return false;
    if (reads_slot(next, slot)) return true;
    next->mark = code->stamp;
    is_written = !next->target && (uint32_t)(slot - next->destination) < written_count(code, next);
    step = next;
  }
}
