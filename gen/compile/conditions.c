// NOLINTBEGIN(misc-no-recursion): expansion has limited the depth.
#include "gen/compile/conditions.h"

#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

static bool is_operator(const Node *node, const char *names) {
  return node->kind == NODE_OPERATOR && weir_is_one_of(weir_text(node->text), names);
}

static Node *negation(Generator *generator, Node *node) {
  return is_operator(node, "not") ? child_at(node, 0) : new_operator(generator, node->location, "not", node, NULL);
}

// ---- Conjunctions

static void add_conjuncts(Generator *generator, Node *list, Node *node, bool holds) {
  if (is_operator(node, "not")) {
    add_conjuncts(generator, list, child_at(node, 0), !holds);
  } else if (is_operator(node, holds ? "all" : "any")) {
    FOR_EACH_CHILD (part, node) add_conjuncts(generator, list, part, holds);
  } else if (node->kind != NODE_INTEGER || (node->number != 0) != holds) {
    add_child(generator, list, holds ? node : negation(generator, node));
  }
}

Node *conjuncts(Generator *generator, Node *guard) {
  Node *list = new_node(generator, NODE_LIST, guard->location, NULL);
  add_conjuncts(generator, list, guard, true);
  return list;
}

// ---- Keys

// Every order becomes `a < b` or its opposite, with a number on the right.
static Node *as_less(Generator *generator, const Node *order) {
  bool is_swapped = is_operator(order, "gt le"), is_opposite = is_operator(order, "le ge");
  Node *a = child_at(order, is_swapped), *b = child_at(order, !is_swapped), *less = NULL;
  if (a->kind == NODE_INTEGER && a->number < INT64_MAX) {
    is_opposite = !is_opposite;
    less = new_operator(generator, order->location, "lt", b,
                        new_number(generator, NODE_INTEGER, a->location, a->number + 1));
  } else {
    less = new_operator(generator, order->location, "lt", a, b);
  }
  return is_opposite ? negation(generator, less) : less;
}

static const char *text_with_paths(Generator *generator, const Node *node, const Scope *paths) {
  Buffer text = {.arena = &generator->arena};
  put_node(&text, node, paths);
  return weir_buffer_string(&text);
}

static bool is_zero(const Node *node) { return node->kind == NODE_INTEGER && !node->number; }

// Where only its truth counts, a number is the same as its comparison with 0.
static Node *normal_form(Generator *generator, Node *node, const Scope *paths, bool is_truth) {
  if (node->kind != NODE_OPERATOR) return node;
  if (is_truth && is_operator(node, "not"))
    return negation(generator, normal_form(generator, child_at(node, 0), paths, true));
  Node *copy = new_node(generator, NODE_OPERATOR, node->location, node->text);
  FOR_EACH_CHILD (child, node)
    add_child(generator, copy, normal_form(generator, child, paths, is_operator(node, "not all any")));
  Node *a = child_at(copy, 0), *b = child_at(copy, 1);
  if (copy->children.count != 2) return copy;
  if (is_operator(copy, "lt gt le ge")) return as_less(generator, copy);
  if (is_operator(copy, "add mul and or xor min max eq ne all any") &&
      strcmp(text_with_paths(generator, a, paths), text_with_paths(generator, b, paths)) > 0) {
    copy->children.items[0] = b;
    copy->children.items[1] = a;
  }
  if (!is_operator(copy, "eq ne")) return copy;
  bool is_equality = is_operator(copy, "eq");
  if (is_truth && (is_zero(a) || is_zero(b)))
    return is_equality ? negation(generator, is_zero(a) ? b : a) : is_zero(a) ? b : a;
  copy->text = intern(generator, "eq");
  return is_equality ? copy : negation(generator, copy);
}

Condition condition_for(Generator *generator, Node *conjunct, const Scope *paths) {
  Node *normal = normal_form(generator, conjunct, paths, true);
  bool is_negated = is_operator(normal, "not");
  return (Condition){
      .text = text_with_paths(generator, conjunct, paths),
      .is_negated = is_negated,
      .key = intern(generator, text_with_paths(generator, is_negated ? child_at(normal, 0) : normal, paths))};
}

// ---- Guards that are patterns

// NULL for a name that the rule's own pattern has not bound.
static const Variable *variable_of_pattern(const Compiler *compiler, const Node *name) {
  const Scope *path = compiler->paths;
  const Variable *variable = compiler->variables;
  while (path && path->name != name->text) path = path->outer;
  while (variable && variable->name != name->text) variable = variable->outer;
  return name->kind == NODE_VARIABLE && path && variable && variable->binder &&
                 variable->binder->location.offset == path->value->location.offset
             ? variable
             : NULL;
}

// In a guard such a name would be bound anew, where a pattern would compare.
static bool rebinds(const Compiler *compiler, const Node *pattern) {
  if (!pattern || pattern->kind == NODE_GUARD) return false;
  for (const Variable *variable = compiler->variables; variable && pattern->kind == NODE_VARIABLE;
       variable = variable->outer) {
    if (variable->name == pattern->text) return true;
  }
  FOR_EACH_CHILD (part, pattern) {
    if (rebinds(compiler, part)) return true;
  }
  return false;
}

static Node *new_test(const Compiler *compiler, Node *subject, Node *pattern) {
  Node *test = new_node(compiler->generator, NODE_IS, subject->location, NULL);
  return add_child(compiler->generator, add_child(compiler->generator, test, subject), pattern);
}

// `$a.type is s32` is `$a is s32`, and so it is for banks. Of the root only these two can be asked.
static Node *checked_test(const Compiler *compiler, Node *subject, Node *pattern, bool is_equality) {
  const Node *first = pattern->kind == NODE_LIST ? child_at(flattened(compiler->generator, pattern), 0) : pattern;
  bool is_type = first && first->kind == NODE_TYPE, is_bank = is_record(first, RECORD_BANK);
  bool is_property = (is_type && is_operator(subject, "type")) || (is_bank && is_operator(subject, "bank"));
  if (is_property) subject = child_at(subject, 0);
  const Variable *variable = variable_of_pattern(compiler, subject);
  bool is_root = is_named(subject, NODE_VARIABLE, "$root") && compiler->root->result_count &&
                 !(compiler->root->properties & WEIR_IS_VARIADIC_RESULTS);
  if (!first || (is_root ? !is_type && !is_bank : !variable) || rebinds(compiler, pattern)) return NULL;
  bool is_number = first->kind == NODE_INTEGER && variable && variable->item.kind == KIND_INTEGER;
  return !is_equality || is_property || is_number ? new_test(compiler, subject, pattern) : NULL;
}

Node *as_pattern_test(const Compiler *compiler, Node *conjunct) {
  Node *a = child_at(conjunct, 0), *b = child_at(conjunct, 1);
  if (conjunct->kind == NODE_IS) return checked_test(compiler, a, b, false);
  if (is_operator(conjunct, "eq"))
    return is_known(a) ? checked_test(compiler, b, a, true) : is_known(b) ? checked_test(compiler, a, b, true) : NULL;
  if (!is_operator(conjunct, "any") || !(a = as_pattern_test(compiler, a)) || !(b = as_pattern_test(compiler, b)))
    return NULL;
  Node *both = new_node(compiler->generator, NODE_LIST, conjunct->location, NULL);
  both =
      flattened(compiler->generator,
                add_child(compiler->generator, add_child(compiler->generator, both, test_pattern(a)), test_pattern(b)));
  FOR_EACH_CHILD (choice, both) {
    if (choice->kind != child_at(both, 0)->kind ||
        (choice->kind != NODE_INTEGER && choice->kind != NODE_TYPE && !is_record(choice, RECORD_BANK)))
      return NULL;
  }
  return test_subject(a)->text == test_subject(b)->text ? new_test(compiler, test_subject(a), both) : NULL;
}
// NOLINTEND(misc-no-recursion)
