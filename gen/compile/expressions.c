// Expressions and conditions.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by enter().
#include "gen/compile/expressions.h"
#include "gen/compile/assembler.h"
#include "gen/compile/compiler.h"
#include "gen/compile/emission.h"
#include "gen/compile/patterns.h"
#include "gen/compile/statements.h"
#include "gen/expand/evaluate.h"
#include "gen/expand/operators.h"
#include "gen/model/model.h"
#include "gen/model/registers.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

const char *kind_name(Kind kind) {
  switch (kind) {
    case KIND_INTEGER: return "an integer";
    case KIND_FLOAT: return "a floating-point number";
    case KIND_TYPE: return "a type";
    case KIND_VALUE: return "a value";
    case KIND_INSTRUCTION: return "an instruction";
    case KIND_LIST: return "a list";
    case KIND_MEMORY: return "a memory access";
    case KIND_STRING: return "a string";
    default: return "nothing";
  }
}

static Item apply(Compiler *compiler, uint32_t operation, Kind kind, Item argument, Location location) {
  Item result = new_slot(compiler, kind, location);
  PUT(compiler, operation, result.source, argument.source);
  return result;
}

static Item fetch(Compiler *compiler, uint32_t operation, Kind kind, Location location) {
  Item result = new_slot(compiler, kind, location);
  PUT(compiler, operation, result.source);
  return result;
}

static Item integer(Compiler *compiler, int64_t number, Location location) {
  return constant_item(compiler, KIND_INTEGER, (uint64_t)number, location);
}

// ---- Conversions

static bool is_known_number(const Compiler *compiler, Item item, int64_t *number) {
  if (!is_known_source(item.source)) return false;
  *number = (int64_t)compiler->program->constants.items[item.source - FROM_CONSTANT];
  return true;
}

static Item immediate(Compiler *compiler, Item item, Location location) {
  int64_t number = 0;
  if (is_known_number(compiler, item, &number) && fits_immediate(number))
    return constant_item(compiler, KIND_VALUE, small_immediate(number), location);
  return apply(compiler, WEIR_OP_TO_IMMEDIATE, KIND_VALUE, item, location);
}

static Item first_result(Compiler *compiler, Item instruction, Location location) {
  if (instruction.is_root && compiler->root) {
    if (!compiler->root->result_count)
      fail(compiler->generator, location, "%s has no result", compiler->root->record->name);
    return root_operand(compiler, 0);
  }
  return call_builtin(
      compiler, WEIR_BUILTIN_result,
      (Item[]){coerce(compiler, instruction, KIND_INSTRUCTION, location), integer(compiler, 0, location)}, location);
}

static bool can_coerce(Kind from, Kind to) {
  bool is_in_function = from == KIND_VALUE || from == KIND_INSTRUCTION;
  if (from == to || (is_in_function && (to == KIND_TYPE || to == KIND_VALUE || to == KIND_INSTRUCTION))) return true;
  return (from == KIND_INTEGER && to == KIND_VALUE) || (from == KIND_VALUE && to == KIND_LIST);
}

// An instruction stands for its first result, a value for its definition or its type, an integer for an immediate.
Item coerce(Compiler *compiler, Item item, Kind kind, Location location) {
  if (!can_coerce(item.kind, kind))
    fail(compiler->generator, location, "expected %s, found %s", kind_name(kind), kind_name(item.kind));
  if (item.is_root && kind == KIND_INSTRUCTION) return (Item){.kind = kind, .source = FROM_SPECIAL | WEIR_SLOT_ROOT};
  if (item.kind == kind) return item;
  if (item.kind == KIND_INTEGER) return immediate(compiler, item, location);
  if (item.kind == KIND_INSTRUCTION) return coerce(compiler, first_result(compiler, item, location), kind, location);
  if (kind == KIND_TYPE) return apply(compiler, WEIR_OP_TYPE_OF, kind, item, location);
  if (kind == KIND_LIST) return append_item(compiler, constant_item(compiler, KIND_LIST, 0, location), item, location);
  return call_builtin(compiler, WEIR_BUILTIN_definition, &item, location);
}

Item make_constant(Compiler *compiler, Item number, Item type, Location location) {
  type = coerce(compiler, type, KIND_TYPE, location);
  if (number.kind == KIND_FLOAT) {
    Item element = call_builtin(compiler, WEIR_BUILTIN_type_element, &type, location);
    number =
        call_builtin(compiler, WEIR_BUILTIN_float_bits,
                     (Item[]){number, call_builtin(compiler, WEIR_BUILTIN_type_bits, &element, location)}, location);
  }
  return call_builtin(compiler, WEIR_BUILTIN_constant, (Item[]){type, coerce(compiler, number, KIND_INTEGER, location)},
                      location);
}

Item append_item(Compiler *compiler, Item list, Item item, Location location) {
  if (item.kind == KIND_LIST) return call_builtin(compiler, WEIR_BUILTIN_concatenate, (Item[]){list, item}, location);
  return call_builtin(compiler, WEIR_BUILTIN_append, (Item[]){list, coerce(compiler, item, KIND_VALUE, location)},
                      location);
}

// ---- Leaves

static Item compile_record(Compiler *compiler, const Node *node) {
  const Record *record = node->record;
  Item index = integer(compiler, record->index, node->location);
  switch (record->kind) {
    case RECORD_REGISTER:
      return constant_item(compiler, KIND_VALUE, make_operand(OPERAND_REGISTER, record->index), node->location);
    case RECORD_SUBREGISTER:
      return constant_item(compiler, KIND_VALUE, make_operand(OPERAND_SUBREGISTER, record->index), node->location);
    case RECORD_MASK:
      return constant_item(compiler, KIND_VALUE, make_operand(OPERAND_MASK, record->index), node->location);
    case RECORD_FEATURE:
      if (compiler->program == &compiler->model->program) add_feature(&compiler->model->read_features, record->index);
      return apply(compiler, WEIR_OP_FEATURE, KIND_INTEGER, (Item){.source = (uint32_t)record->index}, node->location);
    case RECORD_FACT:
      index = call_builtin(compiler, WEIR_BUILTIN_fact, &index, node->location);
      index.kind = field_of(record, "register") ? KIND_VALUE : KIND_INTEGER;
      return index;
    default:
      if (is_instruction(node) || record->kind == RECORD_BANK || record->kind == RECORD_MODIFIER) return index;
      fail(compiler->generator, node->location, "a %s cannot be used here", record_keyword(record->kind));
  }
}

static Item compile_known(Compiler *compiler, const Node *node) {
  switch (node->kind) {
    case NODE_INTEGER: return integer(compiler, node->number, node->location);
    case NODE_FLOAT: return constant_item(compiler, KIND_FLOAT, (uint64_t)node->number, node->location);
    case NODE_TYPE: return constant_item(compiler, KIND_TYPE, (uint64_t)node->number, node->location);
    case NODE_RECORD: return compile_record(compiler, node);
    case NODE_STRING:
      if (node->number) fail_unknown_name(compiler->generator, NULL, node->text, node->location);
      return constant_item(compiler, KIND_STRING, add_string(compiler->model, node->text), node->location);
    default:
      if (!is_named(node, NODE_WORD, "%noreg"))
        fail(compiler->generator, node->location, "'%s' cannot be used here", node->text);
      return constant_item(compiler, KIND_VALUE, 0, node->location);
  }
}

static Item compile_variable(Compiler *compiler, const Node *node) {
  Suggestion suggestion = {.wrong = weir_text(node->text)};
  for (const Variable *variable = compiler->variables; variable; variable = variable->outer) {
    if (variable->name != node->text) continue;
    if (variable->binder) variable->binder->is_used = true;
    mention(compiler->generator,
            (Mention){node->location, node->text, variable->binder ? variable->binder->location : (Location){0}, NULL,
                      kind_name(variable->item.kind), true, false});
    return variable->item;
  }
  if (!strcmp(node->text, "$root")) return (Item){.kind = KIND_INSTRUCTION, .is_root = true};
  if (!strcmp(node->text, "$to") && compiler->rule && compiler->rule->set >= WEIR_BUILT_IN_SET_COUNT) {
    return (Item){.kind = KIND_TYPE, .source = FROM_SPECIAL | WEIR_SLOT_ARGUMENT};
  }
  for (const Variable *variable = compiler->variables; variable; variable = variable->outer)
    weir_consider(&suggestion, variable->name);
  fail_unknown(compiler->generator, node->location, "variable", &suggestion);
}

static bool is_mapping(const Node *node) {
  while (node && node->kind == NODE_LIST) node = child_at(node, 0);
  return node && node->kind == NODE_MAPPING;
}

// Items that are waiting to be made a list by one operation.
typedef struct Run {
  uint32_t sources[WEIR_MAX_SOURCES], count;
  Item list;
} Run;

static void extend_run(Compiler *compiler, Run *run, Item list, Location location) {
  run->list = run->list.kind ? append_item(compiler, run->list, list, location) : list;
}

static void finish_run(Compiler *compiler, Run *run, Location location) {
  if (!run->count) return;
  Item list = new_slot(compiler, KIND_LIST, location);
  PUT(compiler, WEIR_OP_LIST, list.source, run->count);
  put_words(compiler, run->sources, run->count);
  run->count = 0;
  extend_run(compiler, run, list, location);
}

Item make_list(Compiler *compiler, const Item *items, uint32_t count, Location location) {
  Run run = {0};
  for (const Item *item = items; item < items + count; item++) {
    if (item->kind == KIND_LIST || run.count == WEIR_MAX_SOURCES) finish_run(compiler, &run, location);
    // Appending to a list in a loop takes linear time only if no other list is made in between.
    bool grows_list = item > items && items->kind == KIND_LIST;
    if (item->kind == KIND_LIST || grows_list) {
      extend_run(compiler, &run, *item, location);
    } else {
      run.sources[run.count++] = coerce(compiler, *item, KIND_VALUE, location).source;
    }
  }
  finish_run(compiler, &run, location);
  return run.list.kind ? (Item){.kind = KIND_LIST, .source = run.list.source}
                       : constant_item(compiler, KIND_LIST, 0, location);
}

static Item compile_list(Compiler *compiler, const Node *node) {
  ARRAY(Item) all = {0};
  RESERVE(compiler->model->arena, all, 1);
  FOR_EACH_CHILD (child, node) {
    Items items =
        child->kind == NODE_CALL ? compile_results(compiler, child) : (Items){1, {compile_value(compiler, child)}};
    for (uint32_t index = 0; index < items.count; index++) {
      Item item = items.items[index];
      if (item.kind != KIND_LIST) item = coerce(compiler, item, KIND_VALUE, child->location);
      PUSH(compiler->model->arena, all, item);
    }
  }
  return make_list(compiler, all.items, all.count, node->location);
}

// type:number
static Item compile_typed_literal(Compiler *compiler, const Node *node) {
  if (node->children.count != 2)
    fail(compiler->generator, node->location, "outside a pattern, a colon stands between a type and a number");
  Item type = compile_as(compiler, child_at(node, 0), KIND_TYPE);
  return make_constant(compiler, compile_value(compiler, child_at(node, 1)), type, node->location);
}

// ---- Conditions

static void compile_comparison(Compiler *compiler, const Node *node, bool when, Label *label) {
  Item a = compile_value(compiler, operation_left(node)), b = compile_value(compiler, operation_right(node));
  bool is_equality = weir_is_one_of(weir_text(node->text), "eq ne");
  Kind kind = is_equality && (a.kind == KIND_TYPE || b.kind == KIND_TYPE) ? KIND_TYPE : a.kind;
  if (!is_equality) kind = KIND_INTEGER;
  if (kind != KIND_TYPE && b.kind != kind)
    fail(compiler->generator, node->location, "cannot compare %s with %s", kind_name(a.kind), kind_name(b.kind));
  a = coerce(compiler, a, kind, operation_left(node)->location);
  b = coerce(compiler, b, kind, operation_right(node)->location);
  bool is_swapped = weir_is_one_of(weir_text(node->text), "gt le"),
       is_negated = weir_is_one_of(weir_text(node->text), "ne le ge");
  uint32_t operation = (uint32_t)(is_equality ? WEIR_OP_JUMP_IF_EQUAL : WEIR_OP_JUMP_IF_LESS) + (when == is_negated);
  PUT(compiler, operation, is_swapped ? b.source : a.source, is_swapped ? a.source : b.source);
  put_jump(compiler, label);
}

static void compile_junction(Compiler *compiler, const Node *node, bool when, Label *label) {
  bool decides = !strcmp(node->text, "any");
  const Variable *variables = compiler->variables;
  Label done = {0};
  compile_branch(compiler, operation_left(node), decides, decides == when ? label : &done);
  if (decides) compiler->variables = variables;
  compile_branch(compiler, operation_right(node), when, label);
  if (decides) compiler->variables = variables;
  place_label(compiler, &done, node->location);
}

static void compile_is(Compiler *compiler, const Node *node, bool when, Label *label) {
  Label mismatch = {0};
  compile_match(compiler, compile_value(compiler, test_subject(node)), test_pattern(node), when ? &mismatch : label);
  if (!when) return;
  PUT(compiler, WEIR_OP_JUMP);
  put_jump(compiler, label);
  place_label(compiler, &mismatch, node->location);
}

static bool is_condition(const Node *node) {
  return node->kind == NODE_IS ||
         (node->kind == NODE_OPERATOR && weir_is_one_of(weir_text(node->text), "all any not eq ne lt gt le ge"));
}

// A variable that a pattern binds is in scope only where the pattern is sure to have matched.
void compile_branch(Compiler *compiler, Node *node, bool when, Label *label) {
  const Variable *variables = compiler->variables;
  enter(compiler->generator, node->location);
  if (node->kind == NODE_IS) {
    compile_is(compiler, node, when, label);
  } else if (!is_condition(node)) {
    Item truth = compile_as(compiler, node, KIND_INTEGER);
    PUT(compiler, when ? WEIR_OP_JUMP_UNLESS_EQUAL : WEIR_OP_JUMP_IF_EQUAL, truth.source,
        integer(compiler, 0, node->location).source);
    put_jump(compiler, label);
  } else if (!strcmp(node->text, "not")) {
    compile_branch(compiler, child_at(node, 0), !when, label);
    compiler->variables = variables;
  } else if (node->text[0] == 'a') {
    compile_junction(compiler, node, when, label);
  } else {
    compile_comparison(compiler, node, when, label);
  }
  leave(compiler->generator);
}

// ---- Choices

typedef struct Choice {
  Item result;
  Label done;
  bool has_kind;
} Choice;

// Computes one side of a choice into the common slot. The first side decides the kind; an integer gives way to a value.
static void compile_side(Compiler *compiler, Choice *choice, Node *side, bool is_last) {
  Item item = compile_value(compiler, side);
  if (!choice->has_kind) choice->result.kind = item.kind == KIND_INSTRUCTION ? KIND_VALUE : item.kind;
  if (!choice->has_kind && is_instruction(item.known)) choice->result.known = item.known;
  if (choice->has_kind && choice->result.known)
    require_same_form(compiler, choice->result.known, item.known ? item.known : side);
  choice->has_kind = true;
  PUT(compiler, WEIR_OP_MOVE, choice->result.source,
      coerce(compiler, item, choice->result.kind, side->location).source);
  if (!is_last) PUT(compiler, WEIR_OP_JUMP);
  if (!is_last) put_jump(compiler, &choice->done);
}

static Item compile_choice(Compiler *compiler, Node *condition, Node *first, Node *second) {
  Choice choice = {.result = new_slot(compiler, KIND_INTEGER, condition->location)};
  const Variable *variables = compiler->variables;
  Label otherwise = {0};
  compile_branch(compiler, condition, false, &otherwise);
  compile_side(compiler, &choice, first, false);
  compiler->variables = variables;
  place_label(compiler, &otherwise, condition->location);
  compile_side(compiler, &choice, second, true);
  place_label(compiler, &choice.done, condition->location);
  return choice.result;
}

static bool has_only_integers(const Node *table) {
  FOR_EACH_CHILD (item, table) {
    if (item->kind != NODE_INTEGER) return false;
  }
  return table->children.count <= UINT16_MAX;
}

static Item pick_integer(Compiler *compiler, const Node *table, Node *index) {
  Item key = compile_as(compiler, index, KIND_INTEGER), result = new_slot(compiler, KIND_INTEGER, index->location);
  PUT(compiler, WEIR_OP_PICK, result.source, key.source, table->children.count);
  FOR_EACH_CHILD (item, table) PUT(compiler, integer(compiler, item->number, item->location).source);
  return result;
}

// An index past the end picks the last item.
static Item compile_table_item(Compiler *compiler, const Node *table, Node *index) {
  if (has_only_integers(table)) return pick_integer(compiler, table, index);
  Choice choice = {.result = new_slot(compiler, KIND_INTEGER, index->location)};
  Item key = compile_as(compiler, index, KIND_INTEGER);
  for (uint32_t at = 0; at < table->children.count; at++) {
    Label next = {0};
    bool is_last = at + 1 == table->children.count;
    if (!is_last) PUT(compiler, WEIR_OP_JUMP_UNLESS_EQUAL, key.source, integer(compiler, at, index->location).source);
    if (!is_last) put_jump(compiler, &next);
    compile_side(compiler, &choice, child_at(table, at), is_last);
    place_label(compiler, &next, index->location);
  }
  place_label(compiler, &choice.done, index->location);
  return choice.result;
}

// ---- Operators

static int32_t find_builtin(const char *name, const Item *arguments, uint32_t count, bool is_exact) {
  for (int32_t index = 0; index < WEIR_BUILTIN_COUNT; index++) {
    const BuiltinInfo *info = &builtin_table[index];
    if (strcmp(info->name, name) != 0 || strlen(info->kinds) != count + 1) continue;
    if (!is_exact || !count || (Kind)info->kinds[1] == arguments[0].kind) return index;
  }
  return NOT_FOUND;
}

static Items compile_builtin(Compiler *compiler, const Node *node, Item *arguments) {
  uint32_t count = node->children.count;
  int32_t builtin = find_builtin(node->text, arguments, count, true);
  if (builtin == NOT_FOUND) builtin = find_builtin(node->text, arguments, count, false);
  if (builtin == NOT_FOUND)
    fail(compiler->generator, node->location, "!%s cannot be applied to these arguments at selection time", node->text);
  const char *kinds = builtin_table[builtin].kinds;
  if (builtin == WEIR_BUILTIN_float_bits && arguments[0].kind == KIND_FLOAT) arguments[0].kind = KIND_INTEGER;
  for (uint32_t index = 0; index < count; index++) {
    arguments[index] = coerce(compiler, arguments[index], (Kind)kinds[1 + index], child_at(node, index)->location);
  }
  return (Items){kinds[0] != '-', {call_builtin(compiler, (uint32_t)builtin, arguments, node->location)}};
}

static Item compile_arithmetic(Compiler *compiler, uint32_t operation, Item a, Item b, Location location) {
  if (operation == WEIR_OP_ADD && a.kind == KIND_LIST) return append_item(compiler, a, b, location);
  a = coerce(compiler, a, KIND_INTEGER, location);
  b = coerce(compiler, b, KIND_INTEGER, location);
  Item result = new_slot(compiler, KIND_INTEGER, location);
  PUT(compiler, operation, result.source, a.source, b.source);
  return result;
}

// The commonest operators have operations of their own. Returns false for any other.
static bool compile_operation(Compiler *compiler, const Node *node, const Item *arguments, Item *result) {
  static const char *const arithmetic[] = {"add", "sub", "and", "or"};
  Location at = node->location;
  bool is_in_function =
      node->children.count == 1 && (arguments[0].kind == KIND_VALUE || arguments[0].kind == KIND_INSTRUCTION);
  *result = (Item){0};
  for (uint32_t index = 0; index < COUNT_OF(arithmetic); index++) {
    if (!strcmp(node->text, arithmetic[index]))
      *result = compile_arithmetic(compiler, WEIR_OP_ADD + index, arguments[0], arguments[1], at);
  }
  if (!strcmp(node->text, "neg"))
    *result = compile_arithmetic(compiler, WEIR_OP_SUBTRACT, integer(compiler, 0, at), arguments[0], at);
  if (!strcmp(node->text, "type") && arguments[0].kind != KIND_MEMORY)
    *result = coerce(compiler, arguments[0], KIND_TYPE, at);
  if (!strcmp(node->text, "bits") && is_in_function)
    *result = apply(compiler, WEIR_OP_BITS_OF, KIND_INTEGER, coerce(compiler, arguments[0], KIND_VALUE, at), at);
  if (!strcmp(node->text, "memory") && arguments[0].is_root)
    *result = fetch(compiler, WEIR_OP_ROOT_MEMORY, KIND_MEMORY, at);
  if (!strcmp(node->text, "integer"))
    *result = apply(compiler, WEIR_OP_TO_INTEGER, KIND_INTEGER, coerce(compiler, arguments[0], KIND_VALUE, at), at);
  return result->kind != 0;
}

static Items compile_operator(Compiler *compiler, Node *node) {
  Node *first = child_at(node, 0);
  if (!strcmp(node->text, "if"))
    return (Items){1, {compile_choice(compiler, first, child_at(node, 1), child_at(node, 2))}};
  if (!strcmp(node->text, "item") && first->kind == NODE_LIST && first->children.count &&
      is_known(child_at(first, 0))) {
    return (Items){1, {compile_table_item(compiler, first, child_at(node, 1))}};
  }
  Item arguments[MAX_RESULTS] = {0}, result;
  for (uint32_t index = 0; index < node->children.count && index < MAX_RESULTS; index++) {
    Node *argument = child_at(node, index);
    bool names_fact = !index && !strcmp(node->text, "set_fact");
    arguments[index] = names_fact ? integer(compiler, record_from(compiler->generator, argument, RECORD_FACT)->index,
                                            argument->location)
                                  : compile_value(compiler, argument);
  }
  return compile_operation(compiler, node, arguments, &result) ? (Items){1, {result}}
                                                               : compile_builtin(compiler, node, arguments);
}

// ---- Calls

static Items compile_call(Compiler *compiler, const Node *node) {
  uint32_t sources[WEIR_MAX_SOURCES], count = 0, numbers = 0;
  FOR_EACH_CHILD (parameter, definition_parameters(node->record->definition)) {
    if (parameter->text[0] != '$' || count == WEIR_MAX_SOURCES) continue;
    Kind kind = parameter_kind(compiler->generator, parameter);
    Node *argument = child_at(node, count);
    Item given = kind == KIND_VALUE ? compile_value(compiler, argument) : compile_as(compiler, argument, kind);
    numbers |= (uint32_t)(kind == KIND_VALUE && (given.kind == KIND_INTEGER || given.may_be_number)) << count;
    sources[count++] = coerce(compiler, given, kind, argument->location).source;
  }
  const Subroutine *callee = compile_subroutine(compiler->model, compiler->program, node->record, numbers);
  if (callee->has_effects) note_effect(compiler, node->location);
  compiler->replaces |= callee->replaces;
  PUT(compiler, WEIR_OP_CALL, callee->index, count);
  put_words(compiler, sources, count);
  PUT(compiler, compiler->top);
  Items results = {.count = callee->result_count};
  for (uint32_t index = 0; index < larger(results.count, 1); index++)
    results.items[index] = new_slot(compiler, callee->results[index], node->location);
  return results;
}

static Items compile_node(Compiler *compiler, Node *node) {
  Location at = node->location;
  if (is_mapping(node)) return (Items){1, {integer(compiler, add_mappings(compiler->model, node), at)}};
  if (is_condition(node)) {
    Node *yes = new_number(compiler->generator, NODE_INTEGER, at, 1),
         *no = new_number(compiler->generator, NODE_INTEGER, at, 0);
    return (Items){1, {compile_choice(compiler, node, yes, no)}};
  }
  if (node->kind <= NODE_WORD) {
    Item item = compile_known(compiler, node);
    item.known = is_known(node) ? node : NULL;
    return (Items){1, {item}};
  }
  switch (node->kind) {
    case NODE_VARIABLE: return (Items){1, {compile_variable(compiler, node)}};
    case NODE_LIST: return (Items){1, {compile_list(compiler, node)}};
    case NODE_QUALIFIED: return (Items){1, {compile_typed_literal(compiler, node)}};
    case NODE_OPERATOR: return compile_operator(compiler, node);
    case NODE_CALL: return compile_call(compiler, node);
    case NODE_DAG: return compile_dag(compiler, node, &(Items){0});
    default: fail(compiler->generator, at, "this belongs in a pattern");
  }
}

Items compile_results(Compiler *compiler, Node *node) {
  spend(compiler->generator, node->location, 1);
  enter(compiler->generator, node->location);
  Items items = compile_node(compiler, node);
  leave(compiler->generator);
  return items;
}

Item compile_value(Compiler *compiler, Node *node) {
  Items items = compile_results(compiler, node);
  if (!items.count) fail(compiler->generator, node->location, "this gives no result");
  return items.items[0];
}

Item compile_as(Compiler *compiler, Node *node, Kind kind) {
  return coerce(compiler, compile_value(compiler, node), kind, node->location);
}
// NOLINTEND(misc-no-recursion)
