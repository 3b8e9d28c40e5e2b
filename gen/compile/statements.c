// Statements, and the rule bodies and functions that are made of them.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by enter().
#include "gen/compile/statements.h"
#include "gen/compile/assembler.h"
#include "gen/compile/compiler.h"
#include "gen/compile/emission.h"
#include "gen/compile/expressions.h"
#include "gen/compile/patterns.h"
#include "gen/expand/evaluate.h"
#include "gen/model/model.h"
#include "gen/model/registers.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "gen/syntax/warnings.h"

// Each returns whether control cannot go on past the statement.
static bool compile_statement(Compiler *compiler, Node *node);

// ---- Variables

// A temporary of this statement becomes the variable's slot; anything else is copied.
static void bind_variable(Compiler *compiler, Node *name, Item item, uint32_t first_temporary) {
  if (item.is_root) item = coerce(compiler, item, KIND_INSTRUCTION, name->location);
  if (item.source < first_temporary || item.source >= FROM_CONSTANT) {
    Item slot = new_slot(compiler, item.kind, name->location);
    PUT(compiler, WEIR_OP_MOVE, slot.source, item.source);
    item.source = slot.source;
  }
  if (!is_instruction(item.known)) item.known = NULL;
  define_written_variable(compiler, name, item, true);
}

// Several names take the results of a call or an instruction, or the first items of a list.
static void compile_let(Compiler *compiler, const Node *node) {
  const Node *names = let_variables(node);
  uint32_t first_temporary = compiler->top;
  Items items = compile_results(compiler, let_value(node));
  bool is_unpacked = names->children.count > 1 && items.count == 1 && items.items[0].kind == KIND_LIST;
  if (!is_unpacked && items.count < names->children.count) {
    fail(compiler->generator, let_value(node)->location, "this gives %u result%s for %u names", items.count,
         items.count == 1 ? "" : "s", names->children.count);
  }
  for (uint32_t index = 0; index < names->children.count; index++) {
    Item arguments[] = {items.items[0], constant_item(compiler, KIND_INTEGER, index, node->location)};
    Item item =
        is_unpacked ? call_builtin(compiler, WEIR_BUILTIN_list_item, arguments, node->location) : items.items[index];
    bind_variable(compiler, child_at(names, index), item, first_temporary);
  }
}

static void assign_register(Compiler *compiler, Node *place, Node *value) {
  Items destination = {1, {compile_as(compiler, place, KIND_VALUE)}};
  bool is_built_in_place = value->kind == NODE_DAG && is_record(child_at(value, 0), RECORD_INSTRUCTION);
  if (!is_built_in_place) {
    Node *copy = new_node(compiler->generator, NODE_DAG, value->location, NULL);
    add_child(compiler->generator, copy,
              new_record_node(compiler->generator, value->location, compiler->model->signatures.items[COPY].record));
    value = add_child(compiler->generator, copy, value);
  }
  compile_dag(compiler, value, &destination);
}

static void compile_assignment(Compiler *compiler, const Node *node) {
  Node *place = assignment_place(node), *value = assignment_value(node);
  if (place->kind != NODE_VARIABLE) {
    assign_register(compiler, place, value);
    return;
  }
  Item old = compile_value(compiler, place);
  const Variable *variable = compiler->variables;
  while (variable && variable->name != place->text) variable = variable->outer;
  if (!variable || !variable->is_assignable)
    fail(compiler->generator, place->location, "%s is bound by a pattern or a loop; use 'let' for a new variable",
         place->text);
  Item item = compile_as(compiler, value, old.kind);
  if (old.known) require_same_form(compiler, old.known, item.known ? item.known : value);
  PUT(compiler, WEIR_OP_MOVE, old.source, item.source);
}

// ---- Control

static bool compile_block(Compiler *compiler, const Node *block) {
  const Variable *variables = compiler->variables;
  uint32_t top = compiler->top;
  bool has_ended = false;
  FOR_EACH_CHILD (statement, block) {
    if (has_ended) break;
    uint32_t before = compiler->top;
    has_ended = compile_statement(compiler, statement);
    if (statement->kind != NODE_LET) compiler->top = before;
  }
  compiler->variables = variables;
  compiler->top = top;
  return has_ended;
}

static bool compile_if(Compiler *compiler, const Node *node) {
  const Variable *variables = compiler->variables;
  Label otherwise = {0}, done = {0};
  compile_branch(compiler, if_condition(node), false, &otherwise);
  bool had_effects = compiler->has_effects, has_ended = compile_statement(compiler, if_then(node));
  compiler->variables = variables;
  if (has_ended && compiler->rule) compiler->has_effects = had_effects;
  if (if_else(node) && !has_ended) {
    PUT(compiler, WEIR_OP_JUMP);
    put_jump(compiler, &done);
  }
  place_label(compiler, &otherwise, node->location);
  has_ended &= if_else(node) && compile_statement(compiler, if_else(node));
  place_label(compiler, &done, node->location);
  return has_ended;
}

static void compile_while(Compiler *compiler, const Node *node) {
  const Variable *variables = compiler->variables;
  uint32_t start = compiler->code.count;
  Label done = {0};
  compile_branch(compiler, if_condition(node), false, &done);
  compile_statement(compiler, loop_body(node));
  put_repeat(compiler, start, node->location);
  place_label(compiler, &done, node->location);
  compiler->variables = variables;
}

static Item snapshot(Compiler *compiler, Item item, Location at) {
  Item copy = new_slot(compiler, item.kind, at);
  PUT(compiler, WEIR_OP_MOVE, copy.source, item.source);
  return copy;
}

// Over `low .. high`, which leaves out `high`, or over a list.
static void compile_for(Compiler *compiler, const Node *node) {
  const Variable *variables = compiler->variables;
  Node *over = loop_range(node);
  Location at = node->location;
  bool is_range = is_named(over, NODE_OPERATOR, "range");
  Item list = is_range ? (Item){0} : snapshot(compiler, compile_as(compiler, over, KIND_LIST), at);
  Item counter = snapshot(compiler,
                          is_range ? compile_as(compiler, operation_left(over), KIND_INTEGER)
                                   : constant_item(compiler, KIND_INTEGER, 0, at),
                          at);
  Item end = is_range ? snapshot(compiler, compile_as(compiler, operation_right(over), KIND_INTEGER), at)
                      : call_builtin(compiler, WEIR_BUILTIN_list_size, &list, at);
  uint32_t start = compiler->code.count;
  Label done = {0};
  PUT(compiler, WEIR_OP_JUMP_UNLESS_LESS, counter.source, end.source);
  put_jump(compiler, &done);
  define_variable(compiler, node->text,
                  is_range ? counter : call_builtin(compiler, WEIR_BUILTIN_list_item, (Item[]){list, counter}, at),
                  false);
  compile_statement(compiler, loop_body(node));
  PUT(compiler, WEIR_OP_ADD, counter.source, counter.source, constant_item(compiler, KIND_INTEGER, 1, at).source);
  put_repeat(compiler, start, at);
  place_label(compiler, &done, at);
  compiler->variables = variables;
}

// ---- Endings

static bool gives_answer(const Compiler *compiler) { return only_answers(compiler->rule->set); }

// Two bits for each result; the last answer repeats.
static int64_t pack_uniformity(Compiler *compiler, const Node *answers) {
  int64_t packed = 0;
  for (uint32_t index = 0; index < 16 && answers->children.count; index++) {
    packed |= (integer_from(compiler->generator, child_at(answers, smaller(index, answers->children.count - 1))) & 3)
              << 2 * index;
  }
  return packed & INT32_MAX;
}

static Item compile_answer(Compiler *compiler, Node *node) {
  if (compiler->has_effects)
    fail(compiler->generator, node->location, "a rule of this kind only answers, and builds nothing");
  if (compiler->rule->set == WEIR_SET_UNIFORMITY)
    return constant_item(compiler, KIND_INTEGER, (uint64_t)pack_uniformity(compiler, node), node->location);
  Node *mappings = new_node(compiler->generator, NODE_LIST, node->location, NULL);
  mappings->children = node->children;
  return constant_item(compiler, KIND_INTEGER, add_mappings(compiler->model, mappings), node->location);
}

// Returns the index of the root's next result.
static uint32_t yield_one(Compiler *compiler, Node *node, uint32_t next, bool is_alone) {
  uint32_t count = compiler->root->result_count;
  Items wanted = {.count = is_alone ? count : smaller(1, count - smaller(next, count))};
  for (uint32_t index = 0; index < wanted.count; index++) wanted.items[index] = root_operand(compiler, next + index);
  Items items = node->kind == NODE_DAG ? compile_dag(compiler, node, &wanted) : compile_results(compiler, node);
  if (items.count == 1 && items.items[0].kind == KIND_LIST && is_alone) {
    PUT(compiler, WEIR_OP_YIELD_LIST, items.items[0].source);
    return count;
  }
  if (compiler->root->properties & WEIR_IS_VARIADIC_RESULTS && count == 1 && !compiler->replaces && items.count)
    warn(compiler->generator, node->location, "%s may have several results, and this gives one; yield a list",
         compiler->root->record->name);
  if (node->kind == NODE_DAG || !count) items.count = smaller(items.count, is_alone ? count : 1);
  for (uint32_t index = 0; index < items.count && next + index < count; index++) {
    Item item = items.items[index], result = root_operand(compiler, next + index);
    if (item.kind == KIND_INTEGER || item.kind == KIND_FLOAT)
      item = make_constant(compiler, item, result, node->location);
    item = coerce(compiler, item, KIND_VALUE, node->location);
    if (item.source != result.source) PUT(compiler, WEIR_OP_YIELD, next + index, item.source);
  }
  return next + items.count;
}

// An `infer` rule yields the root's first inputs anew.
static void finish_in_place(Compiler *compiler, const Node *inputs, Location location) {
  if (inputs && inputs->children.count) {
    if (compiler->rule->set != WEIR_SET_INFER) fail(compiler->generator, location, "a rule of this kind gives nothing");
    Node *list = new_node(compiler->generator, NODE_LIST, location, NULL);
    list->children = inputs->children;
    call_builtin(compiler, WEIR_BUILTIN_set_inputs, (Item[]){compile_value(compiler, list)}, location);
  }
  PUT(compiler, WEIR_OP_ANSWER, constant_item(compiler, KIND_INTEGER, 0, location).source);
}

static void compile_yield(Compiler *compiler, Node *node) {
  if (!compiler->rule) fail(compiler->generator, node->location, "a function ends with 'return'");
  if (keeps_root(compiler->rule->set)) {
    finish_in_place(compiler, node, node->location);
    return;
  }
  if (gives_answer(compiler)) {
    PUT(compiler, WEIR_OP_ANSWER, compile_answer(compiler, node).source);
    return;
  }
  uint32_t given = 0, count = compiler->root->result_count;
  FOR_EACH_CHILD (child, node) given = yield_one(compiler, child, given, node->children.count == 1);
  if (given != count && node->children.count && !is_named(child_at(node, 0), NODE_OPERATOR, "error")) {
    fail(compiler->generator, node->location, "%s has %u result%s, and the rule gives %u", compiler->root->record->name,
         count, count == 1 ? "" : "s", given);
  }
  if (count && !node->children.count && !compiler->replaces)
    warn(compiler->generator, node->location, "%s has %u result%s, and this gives none", compiler->root->record->name,
         count, count == 1 ? "" : "s");
  PUT(compiler, WEIR_OP_DONE);
}

// The first `return` decides how many results a function has, and of what kinds.
static void compile_return(Compiler *compiler, const Node *node) {
  Subroutine *subroutine = compiler->subroutine;
  uint32_t sources[MAX_RESULTS], count = 0;
  if (!subroutine) fail(compiler->generator, node->location, "a rule ends with 'yield'");
  FOR_EACH_CHILD (child, node) {
    Items items = compile_results(compiler, child);
    if (child->kind == NODE_DAG && node->children.count > 1) items.count = smaller(items.count, 1);
    for (uint32_t index = 0; index < items.count; index++, count++) {
      if (count == (subroutine->has_returned ? subroutine->result_count : MAX_RESULTS)) {
        if (child->kind == NODE_DAG && index) break;
        fail(compiler->generator, child->location, "this is one result too many");
      }
      if (!subroutine->has_returned) subroutine->results[count] = items.items[index].kind;
      sources[count] = coerce(compiler, items.items[index], subroutine->results[count], child->location).source;
    }
  }
  if (subroutine->has_returned && count != subroutine->result_count) {
    fail(compiler->generator, node->location, "an earlier 'return' gives %u results, and this gives %u",
         subroutine->result_count, count);
  }
  subroutine->has_returned = true;
  subroutine->result_count = count;
  PUT(compiler, WEIR_OP_RETURN, FROM_SPECIAL, count);  // The linker knows the slot for the call.
  put_words(compiler, sources, count);
}

static void compile_reject(Compiler *compiler, const Node *node) {
  if (!compiler->rule) fail(compiler->generator, node->location, "only a rule can reject");
  if (compiler->has_effects)
    fail(compiler->generator, node->location, "a rule cannot reject once it has built something");
  PUT(compiler, WEIR_OP_JUMP);
  put_jump(compiler, &compiler->rejection);
}

static bool compile_statement(Compiler *compiler, Node *node) {
  bool has_ended = node->kind == NODE_YIELD || node->kind == NODE_RETURN || node->kind == NODE_REJECT ||
                   is_named(node, NODE_OPERATOR, "error");
  enter(compiler->generator, node->location);
  switch (node->kind) {
    case NODE_BLOCK: has_ended = compile_block(compiler, node); break;
    case NODE_IF: has_ended = compile_if(compiler, node); break;
    case NODE_LET: compile_let(compiler, node); break;
    case NODE_ASSIGN: compile_assignment(compiler, node); break;
    case NODE_WHILE: compile_while(compiler, node); break;
    case NODE_FOR: compile_for(compiler, node); break;
    case NODE_YIELD: compile_yield(compiler, node); break;
    case NODE_RETURN: compile_return(compiler, node); break;
    case NODE_REJECT: compile_reject(compiler, node); break;
    default: compile_results(compiler, node);
  }
  leave(compiler->generator);
  return has_ended;
}

// A rule that only answers, and tests nothing that the tree cannot, needs no code.
void compile_rule_body(Compiler *compiler, Node *body) {
  Node *only = body->children.count == 1 ? child_at(body, 0) : NULL;
  if (gives_answer(compiler) && !compiler->rejection.count && only && only->kind == NODE_YIELD) {
    Item answer = compile_answer(compiler, only);
    compiler->rule->answer = (int64_t)compiler->program->constants.items[answer.source - FROM_CONSTANT];
    return;
  }
  if (compile_statement(compiler, body)) return;
  if (keeps_root(compiler->rule->set)) {
    finish_in_place(compiler, NULL, body->location);
    return;
  }
  if (compiler->root->result_count || gives_answer(compiler))
    fail(compiler->generator, body->location, "the rule can end without 'yield'");
  PUT(compiler, WEIR_OP_DONE);
}

// ---- Functions

Kind parameter_kind(Generator *generator, const Node *parameter) {
  static const char *const names[] = {"value", "int", "type", "list", "memory", "instruction", "string"};
  static const Kind kinds[] = {KIND_VALUE,  KIND_INTEGER,     KIND_TYPE,  KIND_LIST,
                               KIND_MEMORY, KIND_INSTRUCTION, KIND_STRING};
  const Node *word = parameter_annotation(parameter);
  Suggestion suggestion = {.wrong = weir_text(word ? word->text : "value")};
  for (size_t index = 0; index < COUNT_OF(names); index++) {
    if (weir_text_is(suggestion.wrong, names[index])) return kinds[index];
    weir_consider(&suggestion, names[index]);
  }
  fail_unknown(generator, word->location, "kind of parameter", &suggestion);
}

static void compile_function_body(Compiler *compiler, Node *body) {
  Node *ending = new_node(compiler->generator, NODE_RETURN, body->location, NULL);
  if (body->kind != NODE_BLOCK) {
    add_child(compiler->generator, ending, body);
  } else if (compile_statement(compiler, body)) {
    return;
  } else if (compiler->subroutine->result_count) {
    fail(compiler->generator, body->location, "the function can end without 'return'");
  }
  compile_return(compiler, ending);
}

const Subroutine *compile_subroutine(Model *model, ProgramBuilder *program, const Record *instance, uint32_t numbers) {
  FOR_EACH_ITEM (Subroutine *, earlier, program->subroutines) {
    if ((*earlier)->instance == instance && (*earlier)->numbers == numbers) return *earlier;
  }
  Compiler compiler = {
      .model = model, .generator = model->generator, .program = program, .subroutine = NEW(model->arena, Subroutine)};
  FOR_EACH_CHILD (parameter, definition_parameters(instance->definition)) {
    if (parameter->text[0] != '$') continue;
    if (compiler.top == WEIR_MAX_SOURCES)
      fail(model->generator, parameter->location, "a function has at most %d parameters", WEIR_MAX_SOURCES);
    Item item = new_slot(&compiler, parameter_kind(model->generator, parameter), parameter->location);
    item.may_be_number = numbers >> item.source & 1;
    define_written_variable(&compiler, parameter, item, true);
  }
  compile_function_body(&compiler, instance->body);
  if (program->functions.count > UINT16_MAX) fail(model->generator, instance->location, "there are too many functions");
  Subroutine *subroutine = compiler.subroutine;
  subroutine->instance = instance;
  subroutine->numbers = numbers;
  subroutine->index = program->functions.count;
  subroutine->has_effects = compiler.has_effects;
  subroutine->replaces = compiler.replaces;
  PUSH(model->arena, program->functions, finish_code(&compiler, instance->location));
  PUSH(model->arena, program->subroutines, subroutine);
  return subroutine;
}

uint32_t compile_hook(Model *model, ProgramBuilder *program, const Node *function, uint32_t argument_count) {
  Generator *generator = model->generator;
  Record *record = record_from(generator, function, RECORD_FUNCTION);
  Node *call = new_node(generator, NODE_CALL, function->location, function->text);
  const Node *parameters = definition_parameters(record->definition), *first = child_at(parameters, 0);
  if (argument_count)
    add_child(generator, call, new_node(generator, NODE_VARIABLE, function->location, intern(generator, "$_")));
  call = apply_function(generator, record, call);
  if (call->kind != NODE_CALL || (argument_count && parameter_kind(generator, first) != KIND_INTEGER)) {
    fail(generator, function->location,
         argument_count ? "this function must take one 'int $parameter'" : "this function must have a block");
  }
  const Subroutine *subroutine = compile_subroutine(model, program, call->record, 0);
  if (argument_count &&
      (subroutine->result_count != 1 || subroutine->results[0] != KIND_INTEGER || subroutine->has_effects)) {
    fail(generator, function->location, "this function must only give an integer");
  }
  return subroutine->index;
}
// NOLINTEND(misc-no-recursion)
