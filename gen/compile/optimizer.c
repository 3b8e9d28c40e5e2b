// Removes the work that the compiler's plain code does twice, or for nothing.
#include "gen/compile/code.h"

enum { MOST_FACTS = 32 };

// The steps whose results are still in their destinations, on the one way that leads to the step in hand.
typedef struct Facts {
  Step items[MOST_FACTS];
  uint32_t count;
} Facts;

// Whether it gives the same for the same sources throughout a rule, and does nothing else.
static bool is_pure(const Step *step) {
  return step->operation <= WEIR_OP_PICK ||
         (step->operation >= WEIR_FIRST_BUILTIN && step->operation <= WEIR_OP_vector_type);
}

// ---- Results that go through a temporary

static void write_directly(Code *code, Step *step) {
  Step *move = sole_successor(step);
  if (!move || move->operation != WEIR_OP_MOVE || step->target || written_count(code, step) != 1 ||
      move->sources[0] != step->destination || is_read_after(code, move, step->destination))
    return;
  step->destination = move->destination;
  drop_step(move);
}

// ---- Results that are known already

static bool mentions(const Step *fact, uint32_t first, uint32_t count) {
  for (uint32_t index = 0; index < fact->source_count; index++) {
    if (fact->sources[index] - first < count) return true;
  }
  return fact->destination - first < count;
}

static void forget(Facts *facts, uint32_t first, uint32_t count) {
  uint32_t kept = 0;
  for (uint32_t index = 0; index < facts->count; index++) {
    if (!mentions(&facts->items[index], first, count)) facts->items[kept++] = facts->items[index];
  }
  facts->count = kept;
}

static void learn(Facts *facts, Step fact) {
  if (facts->count == MOST_FACTS) memmove(facts->items, facts->items + 1, --facts->count * sizeof fact);
  facts->items[facts->count++] = fact;
}

static uint32_t original_of(const Facts *facts, uint32_t source) {
  for (const Step *fact = facts->items; fact < facts->items + facts->count; fact++) {
    if (fact->operation == WEIR_OP_MOVE && fact->destination == source) return fact->sources[0];
  }
  return source;
}

static bool does_the_same(const Step *a, const Step *b) {
  return a->operation == b->operation && a->number == b->number && a->source_count == b->source_count &&
         (!a->source_count || !memcmp(a->sources, b->sources, a->source_count * sizeof *a->sources));
}

static void make_move(Code *code, Step *step, uint32_t source) {
  step->operation = WEIR_OP_MOVE;
  step->sources = NEW(&code->compiler->model->scratch, uint32_t);
  step->sources[0] = source;
  step->source_count = 1;
  step->number = 0;
}

static void reuse_result(Code *code, Facts *facts, Step *step) {
  for (uint32_t index = 0; index < step->source_count; index++)
    step->sources[index] = original_of(facts, step->sources[index]);
  if (step->operation == WEIR_OP_opcode && step->sources[0] == (FROM_SPECIAL | WEIR_SLOT_ROOT))
    make_move(code, step, FROM_SPECIAL | WEIR_SLOT_OPCODE);
  for (const Step *fact = facts->items; fact < facts->items + facts->count; fact++) {
    if (step->operation != WEIR_OP_MOVE && does_the_same(fact, step)) make_move(code, step, fact->destination);
  }
  if (step->operation == WEIR_OP_MOVE && step->sources[0] == step->destination) drop_step(step);
}

// A new value has the type that it was made with.
static void note_result(const Code *code, Facts *facts, Step *step) {
  forget(facts, step->destination, written_count(code, step));
  if (reads_slot(step, step->destination)) return;
  if (is_pure(step)) learn(facts, *step);
  if (step->operation == WEIR_OP_FRESH)
    learn(facts, (Step){WEIR_OP_TYPE_OF, step->sources[0], .sources = &step->destination, .source_count = 1});
}

// ---- Results that nothing reads

static bool has_dropped_unread(Code *code) {
  bool has_dropped = false;
  FOR_EACH_STEP (step, code) {
    if ((!is_pure(step) && step->operation != WEIR_OP_INPUT) || is_read_after(code, step, step->destination)) continue;
    drop_step(step);
    has_dropped = true;
  }
  return has_dropped;
}

// ---- Jumps

// One that lands on another goes straight to where that leads. Only a REPEAT leads back, so this ends.
static void shorten_jump(Step *step) {
  if (!step->target || step->operation == WEIR_OP_REPEAT) return;
  while (step->target->operation == WEIR_OP_JUMP) step->target = step->target->target;
}

void simplify(Code *code) {
  enum { MOST_ROUNDS = 4 };
  Facts facts = {.count = 0};
  FOR_EACH_STEP (step, code) write_directly(code, step);
  FOR_EACH_STEP (step, code) {
    if (step->is_target) facts.count = 0;
    reuse_result(code, &facts, step);
    note_result(code, &facts, step);
  }
  for (uint32_t round = 0; round < MOST_ROUNDS && has_dropped_unread(code);) round++;
  FOR_EACH_STEP (step, code) shorten_jump(step);
}
