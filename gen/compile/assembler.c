// Words, jumps, slots and constants.
#include "gen/compile/assembler.h"
#include "gen/compile/code.h"
#include "gen/compile/compiler.h"
#include "gen/compile/expressions.h"
#include "gen/expand/operators.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

void put_words(Compiler *compiler, const uint32_t *words, size_t count) {
  for (size_t index = 0; index < count; index++) PUSH(compiler->model->arena, compiler->code, words[index]);
}

void put_jump(Compiler *compiler, Label *label) {
  PUSH(compiler->model->arena, *label, compiler->code.count);
  PUT(compiler, 0);
}

uint32_t jump_distance(Compiler *compiler, uint32_t from, uint32_t to, Location location) {
  int64_t words = (int64_t)to - (int64_t)from;
  if (words != (int16_t)words) fail(compiler->generator, location, "this is too long; move part of it to a function");
  return (uint16_t)words;
}

void place_label(Compiler *compiler, const Label *label, Location location) {
  FOR_EACH_ITEM (const uint32_t, jump, *label)
    compiler->code.items[*jump] = jump_distance(compiler, *jump, compiler->code.count, location);
}

void put_repeat(Compiler *compiler, uint32_t target, Location location) {
  PUT(compiler, WEIR_OP_REPEAT, jump_distance(compiler, compiler->code.count + 1, target, location));
}

Item new_slot(Compiler *compiler, Kind kind, Location location) {
  if (compiler->top >= WEIR_MAX_SLOTS)
    fail(compiler->generator, location, "this needs more than %d variables and temporaries", WEIR_MAX_SLOTS);
  compiler->slots = larger(compiler->slots, compiler->top + 1);
  return (Item){.kind = kind, .source = (uint32_t)compiler->top++};
}

Item constant_item(Compiler *compiler, Kind kind, uint64_t bits, Location location) {
  ProgramBuilder *program = compiler->program;
  uint32_t index = program->constants.count;
  PUSH(compiler->model->arena, program->constants, bits);
  SHARE_TAIL(compiler->model->arena, &program->constant_spans, program->constants, index, index);
  spend(compiler->generator, location, 0);
  return (Item){.kind = kind, .source = (uint32_t)(FROM_CONSTANT | index)};
}

void note_effect(Compiler *compiler, Location location) {
  if (compiler->is_testing) fail(compiler->generator, location, "a condition cannot build or change anything");
  compiler->has_effects = true;
}

Item call_builtin(Compiler *compiler, uint32_t builtin, const Item *arguments, Location location) {
  const char *kinds = builtin_table[builtin].kinds;
  uint32_t count = (uint32_t)strlen(kinds) - 1;
  if (builtin >= FIRST_EFFECT_BUILTIN && builtin != WEIR_BUILTIN_error) note_effect(compiler, location);
  compiler->replaces |= builtin == WEIR_BUILTIN_replace || builtin == WEIR_BUILTIN_split_phi;
  Item result = new_slot(compiler, (Kind)kinds[0], location);
  PUT(compiler, WEIR_FIRST_BUILTIN + builtin, result.source);
  for (uint32_t index = 0; index < count; index++) PUT(compiler, arguments[index].source);
  return result;
}

void define_variable(Compiler *compiler, const char *name, Item item, bool is_assignable) {
  Variable *variable = NEW(compiler->model->arena, Variable);
  *variable = (Variable){name, item, is_assignable, NULL, compiler->variables};
  compiler->variables = variable;
}

// A rule that only answers or refuses has no need of its operands, but its pattern must still name them.
void define_written_variable(Compiler *compiler, Node *binder, Item item, bool is_assignable) {
  const Rule *rule = compiler->rule;
  define_variable(compiler, binder->text, item, is_assignable);
  ((Variable *)compiler->variables)->binder = binder;
  mention(compiler->generator,
          (Mention){binder->location, binder->text, binder->location, NULL, kind_name(item.kind), true, true});
  if (binder->is_alone && !binder->is_used && !(rule && (only_answers(rule->set) || only_refuses(rule->body))))
    PUSH(compiler->model->arena, compiler->generator->lone_variables, binder);
}

bool only_refuses(const Node *body) {
  while (body && (body->kind == NODE_BLOCK || body->kind == NODE_YIELD)) body = child_at(body, 0);
  return is_named(body, NODE_OPERATOR, "error");
}

static void optimize_and_link(Compiler *compiler, Location location) {
  Arena *scratch = &compiler->model->scratch;
  weir_arena_reset(scratch);
  Code code = decode(compiler, location);
  simplify(&code);
  choose_variants(&code);
  link_slots(&code);
  encode(&code);
}

uint32_t finish_code(Compiler *compiler, Location location) {
  ProgramBuilder *program = compiler->program;
  Arena *arena = compiler->model->arena;
  uint32_t start = program->code.count;
  spend(compiler->generator, location, compiler->code.count / 16);
  optimize_and_link(compiler, location);
  FOR_EACH_ITEM (const uint32_t, word, compiler->code) PUSH(arena, program->code, (uint16_t)*word);
  uint32_t end = program->code.count;
  SHARE_TAIL(arena, &program->code_spans, program->code, start, start);
  location.offset = start;
  if (program->code.count == end) PUSH(arena, program->pieces, (Piece){location, !compiler->rule});
  return start;
}
