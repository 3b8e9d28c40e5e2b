// The `!` operators, applied to values that are known at generation time.
#include <ctype.h>

#include "gen/expand/evaluate.h"
#include "gen/expand/operators.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "runtime/engine/builtins.h"
#include "runtime/engine/rewriter.h"

#define LIST_BUILTIN_INFO(identifier, name, kinds) {name, kinds},
const BuiltinInfo builtin_table[WEIR_BUILTIN_COUNT] = {WEIR_BUILTINS(LIST_BUILTIN_INFO)};

#define LIST_PURE_BUILTIN(identifier, name, kinds) weir_builtin_##identifier,
static Builtin *const pure_builtins[] = {WEIR_PURE_BUILTINS(LIST_PURE_BUILTIN)};

// Each folder returns NULL where it does not apply.
typedef Node *Folder(Generator *generator, const Node *node, Node *a, Node *b);

static Node *integer(Generator *generator, const Node *at, uint64_t number) {
  return new_number(generator, NODE_INTEGER, at->location, (int64_t)number);
}

static Node *string(Generator *generator, const Node *at, Buffer *text) {
  spend(generator, at->location, text->length / 16);
  return new_node(generator, NODE_STRING, at->location, intern(generator, weir_buffer_string(text)));
}

static bool are(NodeKind kind, const Node *a, const Node *b) { return a->kind == kind && b->kind == kind; }

#define INTEGER_FOLDER(name, result)                                                   \
  static Node *fold_##name(Generator *generator, const Node *node, Node *a, Node *b) { \
    return are(NODE_INTEGER, a, b) ? integer(generator, node, result) : NULL;          \
  }

INTEGER_FOLDER(add, (uint64_t)a->number + (uint64_t)b->number)
INTEGER_FOLDER(sub, (uint64_t)a->number - (uint64_t)b->number)
INTEGER_FOLDER(and, (uint64_t)(a->number & b->number))
INTEGER_FOLDER(or, (uint64_t)(a->number | b->number))
INTEGER_FOLDER(lt, a->number < b->number)
INTEGER_FOLDER(gt, a->number > b->number)
INTEGER_FOLDER(le, a->number <= b->number)
INTEGER_FOLDER(ge, a->number >= b->number)
INTEGER_FOLDER(not, !a->number)

static Node *fold_negate(Generator *generator, const Node *node, Node *a, Node *b) {
  if (a->kind == NODE_FLOAT) return new_number(generator, NODE_FLOAT, node->location, a->number ^ INT64_MIN);
  return fold_sub(generator, node, integer(generator, node, 0), b);
}

static Node *fold_equality(Generator *generator, const Node *node, Node *a, Node *b) {
  if (!is_known(a) || !is_known(b)) return NULL;
  bool is_equal = are(NODE_STRING, a, b) ? a->text == b->text : nodes_equal(a, b);
  return integer(generator, node, is_equal == !strcmp(node->text, "eq"));
}

static Node *fold_range(Generator *generator, const Node *node, Node *a, Node *b) {
  if (!are(NODE_INTEGER, a, b)) return NULL;
  Node *list = new_node(generator, NODE_LIST, node->location, NULL);
  if (a->number < b->number) spend(generator, node->location, (uint64_t)b->number - (uint64_t)a->number);
  for (int64_t number = a->number; number < b->number; number++)
    add_child(generator, list, integer(generator, node, (uint64_t)number));
  return list;
}

// A list with run-time items has no known length, since an item may itself be a list.
static bool has_known_length(const Node *node) {
  if (node->kind != NODE_LIST) return false;
  FOR_EACH_CHILD (item, node) {
    if (item->kind == NODE_VARIABLE || item->kind == NODE_CALL || item->kind == NODE_OPERATOR) return false;
  }
  return true;
}

static Node *fold_size(Generator *generator, const Node *node, Node *a, Node *b) {
  (void)b;
  if (a->kind != NODE_STRING && !has_known_length(a)) return NULL;
  size_t size = a->kind == NODE_STRING ? strlen(a->text) : a->children.count;
  return integer(generator, node, strcmp(node->text, "empty") ? size : !size);
}

static Node *fold_item(Generator *generator, const Node *node, Node *a, Node *b) {
  if (a->kind != NODE_LIST || b->kind != NODE_INTEGER) return NULL;
  if ((uint64_t)b->number >= a->children.count) {
    fail(generator, node->location, "a list of %u items has no item %lld", a->children.count, (long long)b->number);
  }
  return child_at(a, (uint32_t)b->number);
}

static Node *fold_head(Generator *generator, const Node *node, Node *a, Node *b) {
  (void)b;
  return fold_item(generator, node, a, integer(generator, node, 0));
}

static Node *fold_tail(Generator *generator, const Node *node, Node *a, Node *b) {
  if (!fold_head(generator, node, a, b)) return NULL;
  Node *list = new_node(generator, NODE_LIST, node->location, NULL);
  list->children = (Nodes){a->children.items + 1, a->children.count - 1, a->children.count - 1};
  return list;
}

static Node *fold_concatenation(Generator *generator, const Node *node, Node *a, Node *b) {
  if (are(NODE_STRING, a, b)) {
    Buffer text = {.arena = &generator->arena};
    weir_put_format(&text, "%s%s", a->text, b->text);
    return string(generator, node, &text);
  }
  if (!are(NODE_LIST, a, b)) return NULL;
  Node *list = new_node(generator, NODE_LIST, node->location, NULL);
  spend(generator, node->location, a->children.count + b->children.count);
  FOR_EACH_CHILD (item, a) add_child(generator, list, item);
  FOR_EACH_CHILD (item, b) add_child(generator, list, item);
  return list;
}

static Node *fold_plus(Generator *generator, const Node *node, Node *a, Node *b) {
  return are(NODE_INTEGER, a, b) ? fold_add(generator, node, a, b) : fold_concatenation(generator, node, a, b);
}

static Node *fold_flatten(Generator *generator, const Node *node, Node *a, Node *b) {
  (void)node, (void)b;
  return flattened(generator, a);
}

static Node *fold_case(Generator *generator, const Node *node, Node *a, Node *b) {
  (void)b;
  Buffer text = {.arena = &generator->arena};
  bool is_upper = !strcmp(node->text, "toupper");
  for (const char *at = string_from(generator, a); *at; at++) {
    put_character(&text, (char)(is_upper ? toupper((unsigned char)*at) : tolower((unsigned char)*at)));
  }
  return string(generator, node, &text);
}

static Node *fold_interleave(Generator *generator, const Node *node, Node *a, Node *b) {
  Buffer text = {.arena = &generator->arena};
  const Node *items = flattened(generator, a);
  for (uint32_t index = 0; index < items->children.count; index++) {
    const Node *item = child_at(items, index);
    weir_put_format(&text, "%s%s", index ? string_from(generator, b) : "",
                    item->kind == NODE_STRING ? item->text : node_text(generator, item));
    spend(generator, node->location, text.length / 1024);
  }
  return string(generator, node, &text);
}

// !subst(old, new, text)
static Node *fold_substitute(Generator *generator, const Node *node, Node *a, Node *b) {
  const char *old = string_from(generator, a), *rest = string_from(generator, child_at(node, 2));
  Buffer text = {.arena = &generator->arena};
  for (const char *found; *old && (found = strstr(rest, old)) != NULL; rest = found + strlen(old)) {
    put_text(&text, (Text){rest, (size_t)(found - rest)});
    put(&text, string_from(generator, b));
    spend(generator, node->location, 1 + strlen(b->text) / 16);
  }
  put(&text, rest);
  return string(generator, node, &text);
}

static Node *fold_lookup(Generator *generator, const Node *node, Node *a, Node *b) {
  (void)b;
  if (a->kind == NODE_RECORD) return strcmp(node->text, "exists") ? a : integer(generator, node, 1);
  Node *value = lookup(generator, NULL, string_from(generator, a), node->location);
  if (!strcmp(node->text, "exists")) return integer(generator, node, value != NULL);
  if (!value) fail_unknown_name(generator, NULL, a->text, node->location);
  return value;
}

// `.type` of a type is that type, so that one function serves values and types.
static Node *fold_type(Generator *generator, const Node *node, Node *a, Node *b) {
  (void)generator, (void)node, (void)b;
  return a->kind == NODE_TYPE ? a : NULL;
}

static Node *fold_integer(Generator *generator, const Node *node, Node *a, Node *b) {
  (void)generator, (void)node, (void)b;
  return a->kind == NODE_INTEGER ? a : NULL;
}

static const struct {
  const char *name;
  uint32_t arity;
  Folder *fold;
} operators[] = {
    {"add", 2, fold_plus},
    {"sub", 2, fold_sub},
    {"and", 2, fold_and},
    {"or", 2, fold_or},
    {"lt", 2, fold_lt},
    {"gt", 2, fold_gt},
    {"le", 2, fold_le},
    {"ge", 2, fold_ge},
    {"not", 1, fold_not},
    {"neg", 1, fold_negate},
    {"eq", 2, fold_equality},
    {"ne", 2, fold_equality},
    {"range", 2, fold_range},
    {"size", 1, fold_size},
    {"empty", 1, fold_size},
    {"item", 2, fold_item},
    {"head", 1, fold_head},
    {"tail", 1, fold_tail},
    {"listconcat", 2, fold_concatenation},
    {"strconcat", 2, fold_concatenation},
    {"listflatten", 1, fold_flatten},
    {"toupper", 1, fold_case},
    {"tolower", 1, fold_case},
    {"interleave", 2, fold_interleave},
    {"subst", 3, fold_substitute},
    {"cast", 1, fold_lookup},
    {"exists", 1, fold_lookup},
    {"type", 1, fold_type},
    {"integer", 1, fold_integer},
};

const char *operator_name(size_t index) {
  if (index < COUNT_OF(operators)) return operators[index].name;
  return index - COUNT_OF(operators) < WEIR_BUILTIN_COUNT ? builtin_table[index - COUNT_OF(operators)].name : NULL;
}

bool is_operator_name(const char *name) {
  for (size_t index = 0; operator_name(index); index++) {
    if (!strcmp(operator_name(index), name)) return true;
  }
  return false;
}

void suggest_operator(Suggestion *suggestion) {
  for (size_t index = 0; operator_name(index); index++) weir_consider(suggestion, operator_name(index));
}

// Runs the runtime's own code, so that both times agree.
static Node *fold_builtin(Generator *generator, const Node *node, size_t builtin) {
  const char *kinds = builtin_table[builtin].kinds;
  uint64_t arguments[4] = {0};
  if (strlen(kinds) != node->children.count + 1) return NULL;
  for (uint32_t index = 0; index < node->children.count; index++) {
    NodeKind kind = child_at(node, index)->kind;
    if (builtin == WEIR_BUILTIN_float_bits && kind == NODE_FLOAT) kind = NODE_INTEGER;
    if (kind != (kinds[1 + index] == 't' ? NODE_TYPE : NODE_INTEGER)) return NULL;
    arguments[index] = (uint64_t)child_at(node, index)->number;
  }
  if ((builtin == WEIR_BUILTIN_divide || builtin == WEIR_BUILTIN_remainder) && !arguments[1]) {
    fail(generator, node->location, "division by zero");
  }
  uint64_t result = pure_builtins[builtin](NULL, arguments);
  if (kinds[0] == 't' && !weir_bits((WeirType)result)) fail(generator, node->location, "there is no such type");
  return new_number(generator, kinds[0] == 't' ? NODE_TYPE : NODE_INTEGER, node->location, (int64_t)result);
}

Node *fold_operator(Generator *generator, Node *node) {
  Node *value = NULL;
  for (size_t index = 0; index < COUNT_OF(operators) && !value; index++) {
    if (strcmp(operators[index].name, node->text) != 0) continue;
    uint32_t arity = operators[index].arity;
    if (node->children.count != arity)
      fail(generator, node->location, "!%s takes %u argument%s", node->text, arity, arity == 1 ? "" : "s");
    value = operators[index].fold(generator, node, child_at(node, 0), child_at(node, arity > 1));
  }
  for (size_t index = 0; index < COUNT_OF(pure_builtins) && !value; index++) {
    if (!strcmp(builtin_table[index].name, node->text)) value = fold_builtin(generator, node, index);
  }
  return value ? value : node;
}
