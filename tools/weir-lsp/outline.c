// The outline of a file, from its syntax alone.
#include "gen/syntax/nodes.h"
#include "tools/weir-lsp/queries.h"

// The protocol's kinds of symbol.
enum {
  SYMBOL_MODULE = 2,
  SYMBOL_CLASS = 5,
  SYMBOL_FUNCTION = 12,
  SYMBOL_CONSTANT = 14,
  SYMBOL_OBJECT = 19,
  SYMBOL_OPERATOR = 25
};
enum { LONGEST_LABEL = 80, DEEPEST = 64 };

// Up to the first of the marks, or the end of the line.
static Text label_at(Location location, const char *marks) {
  Text label = {location.source->text.start + location.offset, 0};
  while (label.start[label.length] && label.start[label.length] != '\n' && !strchr(marks, label.start[label.length]) &&
         strncmp(label.start + label.length, "=>", 2) != 0 &&
         (label.length < LONGEST_LABEL || label.start[label.length] & 0x80))
    label.length++;
  while (label.length > 1 && label.start[label.length - 1] == ' ') label.length--;
  return label;
}

static void add_symbol(const Cursor *cursor, json_t *list, Location location, Text name, int kind,
                       const char *container) {
  const char *uri = uri_of_path(cursor->arena, cursor->analysis->documents, cursor->file->path);
  json_array_append_new(
      list, json_pack("{sosis{ssso}ss*}", "name", text_to_json(name), "kind", kind, "location", "uri", uri, "range",
                      range_to_json(location, (uint32_t)name.length), "containerName", container));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static void add_items(const Cursor *cursor, json_t *list, const Node *item, const char *container, uint32_t depth) {
  if (!item || depth > DEEPEST) return;
  switch (item->kind) {
    case NODE_DECLARATION:
      add_symbol(cursor, list, declaration_name(item)->location, label_at(declaration_name(item)->location, " (:{=;"),
                 SYMBOL_OBJECT, container);
      break;
    case NODE_DEFVAR:
    case NODE_FUNCTION:
      add_symbol(cursor, list, item->location, weir_text(item->text),
                 item->kind == NODE_DEFVAR ? SYMBOL_CONSTANT : SYMBOL_FUNCTION, container);
      break;
    case NODE_TEMPLATE:
      add_symbol(cursor, list, item->location, weir_text(item->text), SYMBOL_CLASS, container);
      if (item->number) add_items(cursor, list, declaration_members(item), item->text, depth + 1);
      break;
    case NODE_DEFM:
      add_symbol(cursor, list, item->location, label_at(item->location, "<;"), SYMBOL_MODULE, container);
      break;
    case NODE_RULE:
    case NODE_LEGALIZE:
    case NODE_CROSSING:
      add_symbol(cursor, list, item->location, label_at(item->location, "{;"), SYMBOL_OPERATOR, container);
      break;
    default:
      for (uint32_t index = 0; item->kind >= NODE_BLOCK && index < item->children.count; index++)
        add_items(cursor, list, child_at(item, index), container, depth + 1);
  }
}

json_t *find_outline(const Cursor *cursor, const json_t *parameters) {
  json_t *list = json_array();
  (void)parameters;
  add_items(cursor, list, cursor->file->items, NULL, 0);
  return list;
}
