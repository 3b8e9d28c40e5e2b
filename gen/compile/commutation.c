// NOLINTBEGIN(misc-no-recursion): expansion has limited the depth.
#include "gen/compile/commutation.h"
#include "gen/model/model.h"
#include "gen/syntax/nodes.h"

enum { MOST_ORDERS = 8 };

static bool is_commutative(const Record *record) {
  const Node *field = field_of(record, "commutative");
  return field && field->number;
}

static Node *opcodes_in(Model *model, const Node *dag) {
  Node *whole = dag_operator(dag);
  return flattened(model->generator, unqualified(whole));
}

// ---- Whether a rule could tell

typedef struct Search {
  Model *model;
  const Record *root;
  const Node *pattern;
  Records seen;  // functions
} Search;

static bool could_tell(Search *search, const Node *node);

static bool function_could_tell(Search *search, Record *function) {
  FOR_EACH_ITEM (Record *, seen, search->seen) {
    if (*seen == function) return false;
  }
  PUSH(search->model->arena, search->seen, function);
  return could_tell(search, function->body);
}

static bool builds_root(const Search *search, const Node *dag) {
  FOR_EACH_CHILD (opcode, opcodes_in(search->model, dag)) {
    if (is_named(opcode, NODE_WORD, "same") || (opcode->kind == NODE_RECORD && opcode->record == search->root))
      return true;
  }
  return false;
}

// Only a property of the root may be asked for, and nothing may list an instruction's inputs.
static bool could_tell(Search *search, const Node *node) {
  if (!node) return false;
  if (is_named(node, NODE_VARIABLE, "$root") || is_named(node, NODE_OPERATOR, "inputs")) return true;
  if (node->kind == NODE_IS) return could_tell(search, test_subject(node));
  if (node->kind == NODE_DAG && builds_root(search, node)) return true;
  if (node->kind == NODE_CALL && node->record && function_could_tell(search, node->record)) return true;
  FOR_EACH_CHILD (child, node) {
    bool is_property =
        node->kind == NODE_OPERATOR && node->children.count == 1 && is_named(child, NODE_VARIABLE, "$root");
    if (!is_property && could_tell(search, child)) return true;
  }
  return false;
}

// ---- The orders

static uint32_t uses_of(const Node *variable, const Node *pattern) {
  uint32_t uses = is_named(pattern, NODE_VARIABLE, variable->text);
  FOR_EACH_CHILD (child, pattern) uses += child ? uses_of(variable, child) : 0;
  return uses;
}

// Whether two parts of a pattern ask the same, whatever they call it. A name that is repeated asks for equality.
static bool are_alike(const Node *a, const Node *b, const Node *pattern) {
  if (!a || !b || a->kind != b->kind) return a == b;
  if (a->kind == NODE_VARIABLE) return nodes_equal(a, b) || uses_of(a, pattern) + uses_of(b, pattern) == 2;
  if (a->kind != NODE_DAG && a->kind != NODE_QUALIFIED) return nodes_equal(a, b);
  for (uint32_t index = 0; index < larger(a->children.count, b->children.count); index++) {
    if (!are_alike(child_at(a, index), child_at(b, index), pattern)) return false;
  }
  return true;
}

static bool commutes(const Search *search, const Node *dag, const Record *root) {
  if (dag->children.count < 3 || child_at(dag, 2)->kind == NODE_REST ||
      are_alike(child_at(dag, 1), child_at(dag, 2), search->pattern))
    return false;
  FOR_EACH_CHILD (opcode, opcodes_in(search->model, dag)) {
    if (!is_instruction(opcode) || !is_commutative(root ? root : opcode->record)) return false;
  }
  return true;
}

static Node *copy_of(Model *model, const Node *node) {
  Node *copy = new_node(model->generator, node->kind, node->location, node->text);
  FOR_EACH_CHILD (child, node) add_child(model->generator, copy, child);
  return copy;
}

// Each commutative operation takes the next bit of `*choices`, and has its operands exchanged if that is set.
static Node *in_order(const Search *search, Node *pattern, const Record *root, uint32_t *choices) {
  if (pattern->kind != NODE_DAG && pattern->kind != NODE_QUALIFIED) return pattern;
  Node *copy = copy_of(search->model, pattern), **parts = copy->children.items;
  bool can_swap = pattern->kind == NODE_DAG && commutes(search, pattern, root), swaps = can_swap && *choices & 1;
  *choices >>= can_swap;
  for (uint32_t index = pattern->kind == NODE_DAG; index < copy->children.count; index++)
    parts[index] = in_order(search, parts[index], NULL, choices);
  if (!swaps) return copy;
  Node *first = parts[1];
  parts[1] = parts[2];
  parts[2] = first;
  return copy;
}

Nodes swapped_patterns(Model *model, const Signature *root, const Node *pattern, const Node *guard, const Node *body) {
  Search search = {model, root->record, pattern, {0}};
  Nodes orders = {0};
  for (uint32_t order = 1; order < MOST_ORDERS; order++) {
    uint32_t left = order;
    Node *swapped = in_order(&search, copy_of(model, pattern), root->record, &left);
    if (left || (order == 1 && (could_tell(&search, guard) || could_tell(&search, body)))) break;
    PUSH(model->arena, orders, swapped);
  }
  return orders;
}
// NOLINTEND(misc-no-recursion)
