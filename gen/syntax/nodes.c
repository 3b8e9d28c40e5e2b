// Names, and making, comparing, showing and taking apart nodes.
#include "gen/syntax/nodes.h"
#include "gen/syntax/diagnostics.h"

enum { LONGEST_TEXT = 1 << 12 };

static Name *slot_for(const Generator *generator, Text text) {
  uint32_t slot = hash_text(text);
  for (;; slot++) {
    Name *name = &generator->names[slot & (generator->name_capacity - 1)];
    if (!name->text || weir_text_is(text, name->text)) return name;
  }
}

static void grow_names(Generator *generator) {
  const Name *old = generator->names;
  uint32_t old_capacity = generator->name_capacity;
  generator->name_capacity = old_capacity ? 2 * old_capacity : 4096;
  generator->names = NEW_ARRAY(&generator->arena, Name, generator->name_capacity);
  for (uint32_t index = 0; index < old_capacity; index++) {
    if (old[index].text) *slot_for(generator, weir_text(old[index].text)) = old[index];
  }
}

// The entry moves when the next name is added; its text does not.
Name *find_name(Generator *generator, Text text) {
  if (2 * generator->name_count >= generator->name_capacity) grow_names(generator);
  Name *name = slot_for(generator, text);
  if (!name->text) {
    name->text = weir_arena_string(&generator->arena, text.start, text.length);
    generator->name_count++;
  }
  return name;
}

const char *intern(Generator *generator, const char *text) { return find_name(generator, weir_text(text))->text; }

Node *new_node(Generator *generator, NodeKind kind, Location location, const char *text) {
  Node *node = NEW(&generator->arena, Node);
  *node = (Node){.kind = kind, .location = location, .text = text};
  return node;
}

Node *new_number(Generator *generator, NodeKind kind, Location location, int64_t number) {
  Node *node = new_node(generator, kind, location, NULL);
  node->number = number;
  return node;
}

Node *new_record_node(Generator *generator, Location location, Record *record) {
  Node *node = new_node(generator, NODE_RECORD, location, record->name);
  node->record = record;
  return node;
}

Node *add_child(Generator *generator, Node *parent, Node *child) {
  PUSH(&generator->arena, parent->children, child);
  return parent;
}

Node *new_operator(Generator *generator, Location location, const char *name, Node *first, Node *second) {
  Node *node = add_child(generator, new_node(generator, NODE_OPERATOR, location, intern(generator, name)), first);
  return second ? add_child(generator, node, second) : node;
}

bool is_named(const Node *node, NodeKind kind, const char *text) {
  return node && node->kind == kind && !strcmp(node->text, text);
}
bool is_record(const Node *node, RecordKind kind) {
  return node && node->kind == NODE_RECORD && node->record->kind == kind;
}

bool is_instruction(const Node *node) {
  return node && node->kind == NODE_RECORD && node->record->kind >= RECORD_GENERIC &&
         node->record->kind <= RECORD_INSTRUCTION;
}

bool is_known(const Node *node) {
  return node->kind <= NODE_WORD && !is_record(node, RECORD_FEATURE) && !is_record(node, RECORD_FACT);
}

bool nodes_equal(const Node *a, const Node *b) {  // NOLINT(misc-no-recursion)
  if (a == b || !a || !b) return a == b;
  if (a->kind != b->kind || a->text != b->text || a->number != b->number || a->record != b->record) return false;
  if (a->children.count != b->children.count) return false;
  for (uint32_t index = 0; index < a->children.count; index++) {
    if (!nodes_equal(child_at(a, index), child_at(b, index))) return false;
  }
  return true;
}

void put_type(Buffer *out, WeirType type) {
  if (weir_is_vector(type)) weir_put_format(out, "v%u", weir_length(type));
  if (weir_space(type) >= 0) {
    weir_put_format(out, "p%d", weir_space(type));
  } else {
    weir_put_format(out, "s%u", weir_element_bits(type));
  }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void put_children(Buffer *out, const Node *node, const Scope *variables, const char *open, const char *between,
                         const char *close) {
  put(out, open);
  for (uint32_t index = 0; index < node->children.count && out->length < LONGEST_TEXT; index++) {
    if (index) put(out, node->kind == NODE_DAG && index == 1 ? " " : between);
    put_node(out, child_at(node, index), variables);
  }
  put(out, close);
}

static void put_variable(Buffer *out, const Node *node, const Scope *variables) {
  while (variables && variables->name != node->text) variables = variables->outer;
  put(out, variables ? variables->value->text : node->text);
}

const char *infix_sign(const Node *node) {
  static const char *const signs[][2] = {{"mul", "*"},  {"div", "/"},  {"rem", "%"},  {"add", "+"},   {"sub", "-"},
                                         {"shl", "<<"}, {"sra", ">>"}, {"and", "&"},  {"xor", "^"},   {"or", "|"},
                                         {"eq", "=="},  {"ne", "!="},  {"lt", "<"},   {"gt", ">"},    {"le", "<="},
                                         {"ge", ">="},  {"all", "&&"}, {"any", "||"}, {"range", ".."}};
  if (!node || node->kind != NODE_OPERATOR || node->children.count != 2) return NULL;
  for (size_t index = 0; index < COUNT_OF(signs); index++) {
    if (!strcmp(node->text, signs[index][0])) return signs[index][1];
  }
  return NULL;
}

static void put_argument(Buffer *out, const Node *node, const Scope *variables) {  // NOLINT(misc-no-recursion)
  bool is_compound = node && (infix_sign(node) || node->kind == NODE_IS || is_named(node, NODE_OPERATOR, "not"));
  put(out, is_compound ? "(" : "");
  put_node(out, node, variables);
  put(out, is_compound ? ")" : "");
}

static void put_operator(Buffer *out, const Node *node, const Scope *variables) {  // NOLINT(misc-no-recursion)
  bool is_not = !strcmp(node->text, "not");
  if (out->length >= LONGEST_TEXT) return;
  if (!infix_sign(node) && node->children.count != 1) {
    weir_put_format(out, "!%s", node->text);
    put_children(out, node, variables, "(", ", ", ")");
    return;
  }
  put(out, is_not ? "not " : "");
  put_argument(out, child_at(node, 0), variables);
  if (!is_not)
    weir_put_format(out, infix_sign(node) ? " %s " : ".%s", infix_sign(node) ? infix_sign(node) : node->text);
  put_argument(out, child_at(node, 1), variables);
}

void put_node(Buffer *out, const Node *node, const Scope *variables) {  // NOLINT(misc-no-recursion)
  double real = 0;
  if (!node) return;
  switch (node->kind) {
    case NODE_INTEGER: weir_put_integer(out, node->number); break;
    case NODE_FLOAT:
      memcpy(&real, &node->number, sizeof real);
      weir_put_format(out, "%a", real);
      break;
    case NODE_TYPE: put_type(out, (WeirType)node->number); break;
    case NODE_STRING: weir_put_format(out, "\"%s\"", node->text); break;
    case NODE_VARIABLE: put_variable(out, node, variables); break;
    case NODE_LIST: put_children(out, node, variables, "[", ", ", "]"); break;
    case NODE_DAG: put_children(out, node, variables, "(", ", ", ")"); break;
    case NODE_QUALIFIED: put_children(out, node, variables, "", ":", ""); break;
    case NODE_NAMED: put_children(out, node, variables, "", " = ", ""); break;
    case NODE_IS: put_children(out, node, variables, "", " is ", ""); break;
    case NODE_REST: put_children(out, node, variables, "", "", "..."); break;
    case NODE_MAPPING: put_children(out, node, variables, "{", " ", "}"); break;
    case NODE_OPERATOR: put_operator(out, node, variables); break;
    default:
      if (node->text) put(out, node->text);
      if (node->children.count) put_children(out, node, variables, "(", ", ", ")");
  }
}

const char *node_text(Generator *generator, const Node *node) {
  Buffer text = {.arena = &generator->arena};
  put_node(&text, node, NULL);
  return weir_buffer_string(&text);
}

const char *record_keyword(RecordKind kind) {
#define LIST_KEYWORD(name, keyword, fields) keyword,
  static const char *const keywords[] = {RECORD_KINDS(LIST_KEYWORD)};
  return keywords[kind];
}

Node *field_of(const Record *record, const char *name) {
  FOR_EACH_ITEM (const Field, field, record->fields) {
    if (!strcmp(field->name, name)) return field->value;
  }
  return NULL;
}

const Scope *bind(Generator *generator, const Scope *outer, const char *name, Node *value) {
  Scope *scope = NEW(&generator->arena, Scope);
  *scope = (Scope){name, value, outer, NULL};
  return scope;
}

const Scope *bind_written(Generator *generator, const Scope *outer, const Node *binder, Node *value) {
  Scope *scope = NEW(&generator->arena, Scope);
  *scope = (Scope){binder->text, value, outer, &binder->location};
  mention(generator, (Mention){binder->location, binder->text, binder->location, value, NULL, true, true});
  return scope;
}

int64_t integer_from(Generator *generator, const Node *node) {
  if (node->kind != NODE_INTEGER)
    fail(generator, node->location, "expected an integer, found %s", node_text(generator, node));
  return node->number;
}

const char *string_from(Generator *generator, const Node *node) {
  if (node->kind != NODE_STRING)
    fail(generator, node->location, "expected a string, found %s", node_text(generator, node));
  return node->text;
}

Record *record_from(Generator *generator, const Node *node, RecordKind kind) {
  if (node->kind == NODE_STRING && node->number) fail_unknown_name(generator, NULL, node->text, node->location);
  if (!is_record(node, kind))
    fail(generator, node->location, "%s is no %s", node_text(generator, node), record_keyword(kind));
  return node->record;
}

static void flatten_into(Generator *generator, Node *flat, Node *node) {  // NOLINT(misc-no-recursion)
  spend(generator, node->location, 1);
  if (node->kind != NODE_LIST) {
    add_child(generator, flat, node);
    return;
  }
  enter(generator, node->location);
  FOR_EACH_CHILD (item, node) flatten_into(generator, flat, item);
  leave(generator);
}

Node *flattened(Generator *generator, Node *node) {
  Node *flat = new_node(generator, NODE_LIST, node ? node->location : (Location){0}, NULL);
  if (node) flatten_into(generator, flat, node);
  return flat;
}
