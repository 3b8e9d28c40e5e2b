#include "gen/syntax/warnings.h"

#include <stdlib.h>

#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

// Expansion refuses what is nested more deeply than this.
enum { DEEPEST = 700 };

void warn(Generator *generator, Location location, const char *format, ...) {
  const Warning *last = generator->warnings.count ? &generator->warnings.items[generator->warnings.count - 1] : NULL;
  if (last && last->location.source == location.source && last->location.offset == location.offset) return;
  Buffer message = {.arena = &generator->arena};
  va_list arguments;
  va_start(arguments, format);
  weir_put_formatted(&message, format, arguments);
  va_end(arguments);
  PUSH(&generator->arena, generator->warnings, (Warning){location, weir_buffer_string(&message)});
}

// ---- Operators

// How an operator between two operands is written, if that is one of the words; else NULL.
static const char *written_sign(const Node *node, const char *signs) {
  const char *sign = infix_sign(node);
  if (!sign || !weir_is_one_of(weir_text(sign), signs)) return NULL;
  return node->location.source->text.start[node->location.offset] == *sign ? sign : NULL;
}

static void inspect_grouping(Generator *generator, const Node *node) {
  const char *comparison = written_sign(node, "== != < > <= >=");
  bool is_not = is_named(node, NODE_OPERATOR, "not") && node->location.source->text.start[node->location.offset] == 'n';
  if (!comparison && !is_not) return;
  FOR_EACH_CHILD (operand, node) {
    const char *sign = written_sign(operand, is_not ? "& | ^ << >>" : "& | ^");
    if (sign)
      warn(generator, operand->location, "'%s' is applied before '%s' here, and after it in C; add parentheses", sign,
           is_not ? "not" : comparison);
  }
}

// ---- Names

typedef struct Binding {
  Node *binder, *hidden;
} Binding;

typedef struct Inspector {
  Generator *generator;
  ARRAY(Binding) bindings;
  Nodes variables;  // the first of each name in the rule or function in hand
  bool is_in_code;
} Inspector;

static Name *entry_of(const Inspector *inspector, const Node *node) {
  return find_name(inspector->generator, weir_text(node->text));
}

static bool may_go_unused(const Node *node) { return node->text[node->text[0] == '$'] == '_'; }

static void open_binding(Inspector *inspector, Node *binder) {
  Name *name = entry_of(inspector, binder);
  PUSH(&inspector->generator->arena, inspector->bindings, (Binding){binder, name->binder});
  name->binder = binder;
}

static void close_bindings(Inspector *inspector, uint32_t kept) {
  while (inspector->bindings.count > kept) {
    Binding binding = inspector->bindings.items[--inspector->bindings.count];
    const Node *binder = binding.binder;
    entry_of(inspector, binder)->binder = binding.hidden;
    if (!binder->is_used && binder->kind != NODE_FOREACH && !may_go_unused(binder))
      warn(inspector->generator, binder->location, "%s'%s' is not used",
           binder->kind == NODE_PARAMETER ? "the parameter " : "", binder->text);
  }
}

static void note_name(const Inspector *inspector, const Node *use) {
  Name *name = entry_of(inspector, use);
  if (name->binder) name->binder->is_used = true;
  name->is_mentioned |= !name->binder;
}

static void note_variable(Inspector *inspector, Node *variable) {
  Name *name = entry_of(inspector, variable);
  if (name->binder) {
    name->binder->is_alone = false;
    return;
  }
  name->binder = variable;
  variable->is_alone = !may_go_unused(variable);
  PUSH(&inspector->generator->arena, inspector->variables, variable);
}

static void leave_code(Inspector *inspector) {
  FOR_EACH_ITEM (Node *, variable, inspector->variables) entry_of(inspector, *variable)->binder = NULL;
  inspector->variables.count = 0;
  inspector->is_in_code = false;
}

static bool is_code(const Node *node) {
  return node->kind == NODE_RULE || node->kind == NODE_FUNCTION || node->kind == NODE_CROSSING ||
         (node->kind == NODE_MEMBER && member_value(node)->kind == NODE_BLOCK);
}

// A parameter's name reaches to the end of its definition, and a local `defvar`'s to the end of its block.
static void inspect(Inspector *inspector, Node *node, uint32_t depth) {  // NOLINT(misc-no-recursion)
  if (!node || depth > DEEPEST) return;
  uint32_t kept = inspector->bindings.count;
  bool starts_code = !inspector->is_in_code && is_code(node), is_variable = node->text && node->text[0] == '$';
  inspector->is_in_code |= starts_code;
  if (node->kind == NODE_OPERATOR) inspect_grouping(inspector->generator, node);
  if (node->kind == NODE_NAME || node->kind == NODE_CALL) note_name(inspector, node);
  if (is_variable && inspector->is_in_code && node->kind != NODE_STRING) note_variable(inspector, node);
  for (uint32_t index = 0; index < node->children.count; index++) {
    Node *child = child_at(node, index);
    if (node->kind == NODE_FOREACH && index) open_binding(inspector, node);
    if (node->kind != NODE_PARAMETER || !index) inspect(inspector, child, depth + 1);
    if (child && ((child->kind == NODE_DEFVAR && depth) || (child->kind == NODE_PARAMETER && child->text[0] != '$')))
      open_binding(inspector, child);
  }
  if (!child_at(node, 0) || child_at(node, 0)->kind != NODE_PARAMETER) close_bindings(inspector, kept);
  if (starts_code) leave_code(inspector);
}

void inspect_syntax(Generator *generator, Node *file) { inspect(&(Inspector){.generator = generator}, file, 0); }

// ---- The report

static int compare_locations(Location a, Location b) {
  int order = strcmp(a.source->path, b.source->path);
  return order ? order : (a.offset > b.offset) - (a.offset < b.offset);
}

static int compare_nodes(const void *a, const void *b) {
  return compare_locations((*(Node *const *)a)->location, (*(Node *const *)b)->location);
}

static int compare_warnings(const void *a, const void *b) {
  return compare_locations(((const Warning *)a)->location, ((const Warning *)b)->location);
}

// A variable that stands alone may still be read by an expression that a `defvar` or an argument brings in.
static void warn_of_variables(Generator *generator) {
  Nodes *all = &generator->lone_variables;
  if (all->count) qsort(all->items, all->count, sizeof(Node *), compare_nodes);
  for (uint32_t first = 0, end = 0; first < all->count; first = end) {
    const Node *variable = all->items[first];
    bool is_used = false;
    for (; end < all->count && !compare_nodes(&all->items[first], &all->items[end]); end++)
      is_used |= all->items[end]->is_used;
    if (!is_used)
      warn(generator, variable->location, "%s%s is not used; if that is meant, call it $_%s",
           variable->kind == NODE_PARAMETER ? "the parameter " : "", variable->text, variable->text + 1);
  }
}

static void warn_of_functions(Generator *generator) {
  FOR_EACH_ITEM (Record *, at, generator->records[RECORD_FUNCTION]) {
    const Record *function = *at;
    if (!function->location.source->is_library && function->name[0] != '_' &&
        !find_name(generator, weir_text(function->name))->is_mentioned)
      warn(generator, function->location, "the function '%s' is not used", function->name);
  }
}

void report_warnings(Generator *generator) {
  warn_of_variables(generator);
  warn_of_functions(generator);
  Warning *all = generator->warnings.items;
  if (all) qsort(all, generator->warnings.count, sizeof *all, compare_warnings);
  for (uint32_t index = 0; all && index < generator->warnings.count; index++) {
    if (!index || compare_warnings(&all[index - 1], &all[index]))
      add_diagnostic(generator, all[index].location, "warning", all[index].message);
  }
  generator->warnings.count = 0;
}
