// Evaluation at generation time, of expressions and of the statements in rules. Whatever depends on a `$variable`, a
// feature or a fact is left standing, with everything below it evaluated.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by enter().
#include <ctype.h>
#include <stdlib.h>

#include "gen/expand/evaluate.h"
#include "gen/expand/operators.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "gen/syntax/warnings.h"

// ---- Names

static void predefine(Generator *generator, const char *text, NodeKind kind, int64_t number) {
  Name *name = find_name(generator, weir_text(text));
  name->library_value = new_number(generator, kind, (Location){0}, number);
  if (kind == NODE_WORD) name->library_value->text = name->text;
}

void define_predefined_names(Generator *generator) {
  static const char *const words[] = {"imm",        "predicate", "other", "constant",  "same",        "waterfall",
                                      "first_lane", "type0",     "type1", "type2",     "type3",       "type4",
                                      "type5",      "type6",     "type7", "lane_mask", "zero_or_one", "%noreg"};
  for (size_t index = 0; index < COUNT_OF(words); index++) predefine(generator, words[index], NODE_WORD, 0);
#define PREDEFINE_FLAG(name, text) predefine(generator, text, NODE_INTEGER, WEIR_FLAG_##name);
#define PREDEFINE_MEMORY_FLAG(name, text) predefine(generator, text, NODE_INTEGER, WEIR_MEMORY_##name);
#define PREDEFINE_SYMBOL_FLAG(name, text) predefine(generator, text, NODE_INTEGER, WEIR_SYMBOL_##name);
  WEIR_FLAGS(PREDEFINE_FLAG)
  WEIR_MEMORY_FLAGS(PREDEFINE_MEMORY_FLAG)
  WEIR_SYMBOL_FLAGS(PREDEFINE_SYMBOL_FLAG)
  predefine(generator, "true", NODE_INTEGER, 1);
  predefine(generator, "false", NODE_INTEGER, 0);
  predefine(generator, "Divergent", NODE_INTEGER, WEIR_DIVERGENT);
  predefine(generator, "Uniform", NODE_INTEGER, WEIR_UNIFORM);
  predefine(generator, "WholeWave", NODE_INTEGER, WEIR_WHOLE_WAVE);
}

// s32, v4s16, v2p1: any scalar, and any vector of a scalar or of a declared pointer.
static Node *type_from_name(Generator *generator, const char *name, Location location) {
  char *rest = NULL;
  if ((name[0] != 's' && name[0] != 'v') || !isdigit((unsigned char)name[1])) return NULL;
  unsigned long number = strtoul(name + 1, &rest, 10);
  if (name[0] == 's') {
    if (*rest) return NULL;
    if (!number || number > WEIR_MAX_SCALAR_BITS)
      fail(generator, location, "a scalar has 1 to %d bits", WEIR_MAX_SCALAR_BITS);
    return new_number(generator, NODE_TYPE, location, weir_scalar((uint32_t)number));
  }
  const Node *element = *rest && *rest != 'v' ? lookup(generator, NULL, intern(generator, rest), location) : NULL;
  if (!element || element->kind != NODE_TYPE) return NULL;
  if (!number || number > WEIR_MAX_VECTOR_LENGTH)
    fail(generator, location, "a vector has 1 to %d elements", WEIR_MAX_VECTOR_LENGTH);
  return new_number(generator, NODE_TYPE, location, weir_vector((uint32_t)number, (WeirType)element->number));
}

static Node *global_value(Generator *generator, const char *text, bool is_in_library) {
  Name *name = find_name(generator, weir_text(text));
  name->is_mentioned |= name->value != NULL;
  return name->library_value && (is_in_library || !name->value) ? name->library_value : name->value;
}

Node *library_value(Generator *generator, const char *name) { return global_value(generator, name, true); }

// The value as if it were written at the location, so that errors point to its use.
Node *lookup(Generator *generator, const Scope *scope, const char *name, Location location) {
  while (scope && scope->name != name) scope = scope->outer;
  const Node *value =
      scope ? scope->value : global_value(generator, name, location.source && location.source->is_library);
  if (!value) return type_from_name(generator, name, location);
  mention(generator, (Mention){location, name,
                               !scope            ? value->location
                               : scope->location ? *scope->location
                                                 : (Location){0},
                               value, .is_local = scope != NULL});
  Node *here = NEW(&generator->arena, Node);
  *here = *value;
  here->children.capacity = here->children.count;
  if (!scope || !value->location.source) here->location = location;
  return here;
}

// A name with no meaning is pasted as it is spelt.
static void put_pasted(Generator *generator, const Scope *scope, Node *part, Buffer *out) {
  const Node *value =
      part->kind == NODE_NAME ? lookup(generator, scope, part->text, part->location) : evaluate(generator, scope, part);
  if (!value || value->kind == NODE_STRING || value->kind == NODE_RECORD || value->kind == NODE_WORD) {
    put(out, value ? value->text : part->text);
  } else if (value->kind == NODE_INTEGER || value->kind == NODE_TYPE) {
    put_node(out, value, NULL);
  } else {
    fail(generator, part->location, "%s cannot be part of a name", node_text(generator, value));
  }
  spend(generator, part->location, out->length / 16);
}

static bool is_bound(const Scope *scope, const char *name) {
  while (scope && scope->name != name) scope = scope->outer;
  return scope != NULL;
}

const char *evaluate_name(Generator *generator, const Scope *scope, Node *node) {
  if (node->kind == NODE_NAME && !is_bound(scope, node->text)) return node->text;
  Buffer text = {.arena = &generator->arena};
  if (node->kind != NODE_PASTE) put_pasted(generator, scope, node, &text);
  FOR_EACH_CHILD (part, node) put_pasted(generator, scope, part, &text);
  return intern(generator, weir_buffer_string(&text));
}

// Whether the paste reads as the name of something, as one that goes on from a string does not.
static bool starts_as_name(Generator *generator, const Scope *scope, const Node *paste) {
  const Node *first = child_at(paste, 0);
  const Node *value = first->kind == NODE_NAME ? lookup(generator, scope, first->text, first->location) : NULL;
  return first->kind == NODE_NAME && (!value || value->kind != NODE_STRING);
}

// What the pasted name stands for. Failing that, or if it starts with a quoted string, it is a string.
static Node *evaluate_paste(Generator *generator, const Scope *scope, Node *node, bool may_be_unknown) {
  const char *name = evaluate_name(generator, scope, node);
  bool is_name = child_at(node, 0)->kind != NODE_STRING;
  Node *value = is_name ? lookup(generator, NULL, name, node->location) : NULL;
  if (value) return value;
  if (!may_be_unknown && starts_as_name(generator, scope, node))
    warn(generator, node->location,
         "nothing is called '%s', so this is a string; if that is meant, start it with \"\"#", name);
  value = new_node(generator, NODE_STRING, node->location, name);
  value->number = is_name;
  return value;
}

// ---- Expressions

static Node *empty_copy(Generator *generator, const Node *node) {
  Node *copy = new_node(generator, node->kind, node->location, node->text);
  copy->number = node->number;
  copy->record = node->record;
  return copy;
}

static Node *evaluate_children(Generator *generator, const Scope *scope, const Node *node) {
  Node *result = empty_copy(generator, node);
  RESERVE(&generator->arena, result->children, node->children.count);
  FOR_EACH_CHILD (child, node) add_child(generator, result, evaluate(generator, scope, child));
  return result;
}

static Node *require_list(Generator *generator, Node *node) {
  if (node->kind != NODE_LIST) fail(generator, node->location, "expected a list, found %s", node_text(generator, node));
  return node;
}

// `x.name` is a field of a record or of a table's row, and otherwise short for `!name(x)`.
static Node *evaluate_field(Generator *generator, const Scope *scope, const Node *node) {
  Node *subject = evaluate(generator, scope, child_at(node, 0));
  Suggestion suggestion = {.wrong = weir_text(node->text)};
  bool is_row = subject->kind == NODE_LIST && subject->record;
  if (subject->kind == NODE_RECORD || is_row) {
    Node *value = field_of(subject->record, node->text);
    FOR_EACH_ITEM (const Field, field, subject->record->fields) {
      if (value && field->name == node->text && generator->listener)
        mention(generator, (Mention){node->location, node->text, field->location,
                                     is_row ? child_at(subject, (uint32_t)value->number) : value, .is_local = true});
    }
    if (value) return is_row ? child_at(subject, (uint32_t)value->number) : value;
    if (!strcmp(node->text, "name") && !is_row)
      return new_node(generator, NODE_STRING, node->location, subject->record->name);
    FOR_EACH_ITEM (const Field, field, subject->record->fields) weir_consider(&suggestion, field->name);
  }
  if (!is_operator_name(node->text) || is_record(subject, RECORD_DEF) || is_row) {
    if (!is_row) suggest_operator(&suggestion);
    fail_unknown(generator, node->location, "field", &suggestion);
  }
  return fold_operator(generator, new_operator(generator, node->location, node->text, subject, NULL));
}

// !foreach(x, list, value) and !filter(x, list, condition)
static Node *evaluate_comprehension(Generator *generator, const Scope *scope, const Node *node) {
  if (node->children.count != 3 || child_at(node, 0)->kind != NODE_NAME) {
    fail(generator, node->location, "!%s takes a name, a list and an expression", node->text);
  }
  Node *result = new_node(generator, NODE_LIST, node->location, NULL);
  const Node *list = require_list(generator, evaluate(generator, scope, child_at(node, 1)));
  FOR_EACH_CHILD (item, list) {
    Node *value = evaluate(generator, bind_written(generator, scope, child_at(node, 0), item), child_at(node, 2));
    if (!strcmp(node->text, "foreach")) {
      add_child(generator, result, value);
    } else if (integer_from(generator, value)) {
      add_child(generator, result, item);
    }
  }
  return result;
}

static Record *read_columns(Generator *generator, const Node *names, Location table) {
  Record *columns = NEW(&generator->arena, Record);
  if (!names || names->kind != NODE_LIST) fail(generator, table, "!table starts with a list of its columns' names");
  FOR_EACH_CHILD (name, names) {
    if (name->kind != NODE_NAME || field_of(columns, name->text))
      fail(generator, name->location, "each column needs a name of its own");
    Node *number = new_number(generator, NODE_INTEGER, name->location, columns->fields.count);
    PUSH(&generator->arena, columns->fields, (Field){name->text, number, name->location});
    spend(generator, name->location, columns->fields.count / 16);
  }
  return columns;
}

// !table([names], [row], ...) is a list of lists whose items also have those names.
static Node *evaluate_table(Generator *generator, const Scope *scope, const Node *node) {
  Record *columns = read_columns(generator, child_at(node, 0), node->location);
  Node *table = new_node(generator, NODE_LIST, node->location, NULL);
  for (uint32_t index = 1; index < node->children.count; index++) {
    const Node *items = require_list(generator, evaluate(generator, scope, child_at(node, index)));
    Node *row = new_node(generator, NODE_LIST, child_at(node, index)->location, NULL);
    if (items->children.count != columns->fields.count)
      fail(generator, row->location, "the table has %u columns, and this row has %u items", columns->fields.count,
           items->children.count);
    row->children = (Nodes){items->children.items, items->children.count, items->children.count};
    row->record = columns;
    add_child(generator, table, row);
  }
  return table;
}

// The side of !if, && or || that is not taken is not evaluated.
static Node *evaluate_conditional(Generator *generator, const Scope *scope, const Node *node) {
  bool is_if = !strcmp(node->text, "if");
  if (node->children.count != (is_if ? 3 : 2))
    fail(generator, node->location, "!%s takes %d arguments", node->text, is_if ? 3 : 2);
  Node *condition = evaluate(generator, scope, child_at(node, 0));
  if (condition->kind == NODE_INTEGER) {
    if (is_if) return evaluate(generator, scope, child_at(node, condition->number ? 1 : 2));
    bool decides = (condition->number != 0) == !strcmp(node->text, "any");
    return decides ? condition : evaluate(generator, scope, child_at(node, 1));
  }
  Node *result = add_child(generator, empty_copy(generator, node), condition);
  for (uint32_t index = 1; index < node->children.count; index++) {
    add_child(generator, result, evaluate(generator, scope, child_at(node, index)));
  }
  return result;
}

static Node *evaluate_operator(Generator *generator, const Scope *scope, const Node *node) {
  Text name = weir_text(node->text);
  if (weir_is_one_of(name, "foreach filter")) return evaluate_comprehension(generator, scope, node);
  if (weir_is_one_of(name, "if all any")) return evaluate_conditional(generator, scope, node);
  if (weir_text_is(name, "table")) return evaluate_table(generator, scope, node);
  if (weir_text_is(name, "exists") && node->children.count == 1 && child_at(node, 0)->kind == NODE_PASTE)
    return fold_operator(generator, new_operator(generator, node->location, node->text,
                                                 evaluate_paste(generator, scope, child_at(node, 0), true), NULL));
  if (!is_operator_name(node->text)) {
    Suggestion suggestion = {.wrong = name};
    suggest_operator(&suggestion);
    fail_unknown(generator, node->location, "operator", &suggestion);
  }
  return fold_operator(generator, evaluate_children(generator, scope, node));
}

Node *as_qualifier(Generator *generator, Node *part) {
  if (!is_record(part, RECORD_FUNCTION)) return part;
  Node *call = new_node(generator, NODE_CALL, part->location, part->text);
  add_child(generator, call, new_node(generator, NODE_VARIABLE, part->location, intern(generator, "$_")));
  Node *guard = new_node(generator, NODE_GUARD, part->location, part->text);
  return add_child(generator, guard, apply_function(generator, part->record, call));
}

static Node *evaluate_qualified(Generator *generator, const Scope *scope, const Node *node) {
  Node *result = empty_copy(generator, node);
  FOR_EACH_CHILD (child, node) {
    Node *part = evaluate(generator, scope, child);
    if (part->kind != NODE_QUALIFIED) add_child(generator, result, as_qualifier(generator, part));
    for (uint32_t index = 0; part->kind == NODE_QUALIFIED && index < part->children.count; index++) {
      add_child(generator, result, child_at(part, index));
    }
  }
  return result;
}

static Node *evaluate_is(Generator *generator, const Scope *scope, const Node *node) {
  Node *result = evaluate_children(generator, scope, node);
  result->children.items[1] = as_qualifier(generator, test_pattern(result));
  if (!is_known(test_subject(result)) || test_pattern(result)->kind > NODE_LIST) return result;
  bool is_member = false;
  const Node *choices = flattened(generator, test_pattern(result));
  FOR_EACH_CHILD (choice, choices) is_member |= nodes_equal(choice, test_subject(result));
  return new_number(generator, NODE_INTEGER, node->location, is_member);
}

static bool is_dag_operator(const Node *node) {
  while (node && (node->kind == NODE_QUALIFIED || node->kind == NODE_LIST)) node = child_at(node, 0);
  if (is_named(node, NODE_OPERATOR, "if")) return is_instruction(child_at(node, 1));
  return is_instruction(node) || is_named(node, NODE_WORD, "same");
}

static Node *evaluate_parentheses(Generator *generator, const Scope *scope, const Node *node) {
  Node *result = evaluate_children(generator, scope, node);
  result->kind = NODE_DAG;
  return is_dag_operator(child_at(result, 0)) ? result : child_at(result, 0);
}

// The name of a named argument is not looked up.
static Node *evaluate_named(Generator *generator, const Scope *scope, const Node *node) {
  Node *left = named_left(node), *result = empty_copy(generator, node);
  add_child(generator, result, left->kind == NODE_NAME ? left : evaluate(generator, scope, left));
  return add_child(generator, result, evaluate(generator, scope, named_right(node)));
}

// ---- Functions

static bool is_run_time_parameter(const Node *parameter) { return parameter->text[0] == '$'; }

static Record *find_instance(const Record *function, const Node *arguments) {
  FOR_EACH_ITEM (Record *, instance, function->instances) {
    Node earlier = *arguments;
    earlier.children = (*instance)->arguments;
    if (nodes_equal(&earlier, arguments)) return *instance;
  }
  return NULL;
}

static Node *evaluate_function_body(Generator *generator, const Record *function, const Scope *scope, Location call) {
  Instantiation *step = NEW(&generator->arena, Instantiation);
  *step = (Instantiation){call, "called from here", generator->instantiation};
  generator->instantiation = step;
  Node *body = evaluate(generator, scope, function_body(function->definition));
  generator->instantiation = step->outer;
  return body;
}

// The subroutine for one set of generation-time arguments.
static Record *instantiate_function(Generator *generator, Record *function, const Scope *scope, const Node *arguments) {
  Record *instance = find_instance(function, arguments);
  spend(generator, arguments->location, function->instances.count / 8);
  if (instance && !instance->body) {
    fail(generator, arguments->location, "'%s' calls itself, or has an error of its own", function->name);
  }
  if (instance) return instance;
  instance = NEW(&generator->arena, Record);
  *instance = (Record){.kind = RECORD_FUNCTION, .name = function->name, .location = function->location};
  instance->definition = function->definition;
  instance->arguments = arguments->children;
  PUSH(&generator->arena, function->instances, instance);
  instance->body = evaluate_function_body(generator, function, scope, arguments->location);
  return instance;
}

// A function with `$parameters` or a block becomes a subroutine. Any other is expanded where it is called.
Node *apply_function(Generator *generator, Record *function, Node *call) {
  const Node *parameters = definition_parameters(function->definition);
  if (call->children.count > parameters->children.count)
    fail(generator, call->location, "too many arguments for '%s'", function->name);
  Node *known = new_node(generator, NODE_LIST, call->location, NULL), *result = empty_copy(generator, call);
  const Scope *scope = function->scope;
  for (uint32_t index = 0; index < parameters->children.count; index++) {
    const Node *parameter = child_at(parameters, index);
    Node *argument =
        child_at(call, index) ? child_at(call, index) : evaluate(generator, scope, parameter_default(parameter));
    if (!argument) fail(generator, call->location, "'%s' needs an argument for '%s'", function->name, parameter->text);
    add_child(generator, is_run_time_parameter(parameter) ? result : known, argument);
    if (!is_run_time_parameter(parameter)) scope = bind_written(generator, scope, parameter, argument);
  }
  if (!result->children.count && function_body(function->definition)->kind != NODE_BLOCK) {
    return evaluate_function_body(generator, function, scope, call->location);
  }
  result->record = instantiate_function(generator, function, scope, known);
  return result;
}

static Node *evaluate_call(Generator *generator, const Scope *scope, const Node *node) {
  const Node *callee = lookup(generator, scope, node->text, node->location);
  if (!callee) fail_unknown_name(generator, scope, node->text, node->location);
  return apply_function(generator, record_from(generator, callee, RECORD_FUNCTION),
                        evaluate_children(generator, scope, node));
}

// ---- Statements

static Node *evaluate_block(Generator *generator, const Scope *scope, const Node *node) {
  Node *block = empty_copy(generator, node);
  FOR_EACH_CHILD (statement, node) {
    if (statement->kind == NODE_DEFVAR) {
      scope = bind_written(generator, scope, statement, evaluate(generator, scope, member_value(statement)));
    } else {
      add_child(generator, block, evaluate(generator, scope, statement));
    }
  }
  return block;
}

static Node *evaluate_if(Generator *generator, const Scope *scope, const Node *node) {
  const Node *condition = evaluate(generator, scope, if_condition(node));
  if (condition->kind != NODE_INTEGER) return evaluate_children(generator, scope, node);
  Node *taken = evaluate(generator, scope, child_at(node, condition->number ? 1 : 2));
  return taken ? taken : new_node(generator, NODE_BLOCK, node->location, NULL);
}

static Node *evaluate_foreach(Generator *generator, const Scope *scope, const Node *node) {
  Node *block = new_node(generator, NODE_BLOCK, node->location, NULL);
  const Node *list = require_list(generator, evaluate(generator, scope, loop_range(node)));
  FOR_EACH_CHILD (item, list) {
    add_child(generator, block, evaluate(generator, bind_written(generator, scope, node, item), loop_body(node)));
  }
  return block;
}

// A range stays a pair of bounds, even where both are known.
static Node *evaluate_for(Generator *generator, const Scope *scope, const Node *node) {
  Node *list = loop_range(node), *result = empty_copy(generator, node);
  bool is_range = is_named(list, NODE_OPERATOR, "range") && list->children.count == 2;
  add_child(generator, result, is_range ? evaluate_children(generator, scope, list) : evaluate(generator, scope, list));
  return add_child(generator, result, evaluate(generator, scope, loop_body(node)));
}

static Node *evaluate_compound(Generator *generator, const Scope *scope, Node *node) {
  switch (node->kind) {
    case NODE_PASTE: return evaluate_paste(generator, scope, node, false);
    case NODE_FIELD: return evaluate_field(generator, scope, node);
    case NODE_OPERATOR: return evaluate_operator(generator, scope, node);
    case NODE_CALL: return evaluate_call(generator, scope, node);
    case NODE_PARENTHESES: return evaluate_parentheses(generator, scope, node);
    case NODE_QUALIFIED: return evaluate_qualified(generator, scope, node);
    case NODE_IS: return evaluate_is(generator, scope, node);
    case NODE_NAMED: return evaluate_named(generator, scope, node);
    case NODE_BLOCK: return evaluate_block(generator, scope, node);
    case NODE_IF: return evaluate_if(generator, scope, node);
    case NODE_FOREACH: return evaluate_foreach(generator, scope, node);
    case NODE_FOR: return evaluate_for(generator, scope, node);
    default: return evaluate_children(generator, scope, node);
  }
}

Node *evaluate(Generator *generator, const Scope *scope, Node *node) {
  if (!node || node->kind < NODE_LIST || node->kind == NODE_VARIABLE) return node;
  spend(generator, node->location, 1);
  if (node->kind == NODE_NAME) {
    Node *value = lookup(generator, scope, node->text, node->location);
    if (!value) fail_unknown_name(generator, scope, node->text, node->location);
    return value;
  }
  enter(generator, node->location);
  Node *value = evaluate_compound(generator, scope, node);
  leave(generator);
  return value;
}
// NOLINTEND(misc-no-recursion)
