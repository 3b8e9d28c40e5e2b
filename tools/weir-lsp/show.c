// NOLINTBEGIN(misc-no-recursion): expansion has limited the depth.
#include "tools/weir-lsp/show.h"

#include "gen/syntax/nodes.h"
#include "tools/weir-lsp/analysis.h"

enum { LONGEST = 6000 };

static void put_value(Buffer *out, const Node *node) {
  Buffer own = {.arena = out->arena};
  put_node(&own, node, NULL);
  put_text(out, buffer_text(&own));
}

static void put_list(Buffer *out, const char *before, const Node *list) {
  for (uint32_t index = 0; list && index < list->children.count; index++) {
    put(out, index ? ", " : before);
    put_value(out, child_at(list, index));
  }
}

static void put_part(Buffer *out, const char *before, const Node *node) {
  if (node) put(out, before);
  put_value(out, node);
}

// ---- Statements

static void put_statement(Buffer *out, const Node *node, int indent);

static void put_block(Buffer *out, const Node *block, int indent) {
  put(out, " {\n");
  put_statement(out, block, indent + 2);
  weir_put_format(out, "%*s}", indent, "");
}

static void put_control(Buffer *out, const Node *node, int indent) {
  if (node->kind == NODE_FOR) weir_put_format(out, "for %s", node->text);
  put_part(out, node->kind == NODE_FOR ? " in " : node->kind == NODE_IF ? "if " : "while ", child_at(node, 0));
  put_block(out, child_at(node, 1), indent);
  if (child_at(node, 2)) put(out, " else");
  if (child_at(node, 2)) put_block(out, child_at(node, 2), indent);
}

static void put_statement(Buffer *out, const Node *node, int indent) {
  if (!node || out->length > LONGEST) return;
  if (node->kind == NODE_BLOCK ||
      (node->kind == NODE_LIST && child_at(node, 0) && child_at(node, 0)->kind == NODE_STEP)) {
    FOR_EACH_CHILD (statement, node) put_statement(out, statement, indent);
    return;
  }
  bool is_control = node->kind == NODE_IF || node->kind == NODE_FOR || node->kind == NODE_WHILE;
  weir_put_format(out, "%*s", indent, "");
  if (is_control) {
    put_control(out, node, indent);
  } else if (node->kind == NODE_LET || node->kind == NODE_ASSIGN) {
    (node->kind == NODE_LET ? put_list : put_part)(out, node->kind == NODE_LET ? "let " : "", child_at(node, 0));
    put_part(out, " = ", child_at(node, 1));
  } else if (node->kind == NODE_YIELD || node->kind == NODE_RETURN || node->kind == NODE_REJECT) {
    put(out, node->kind == NODE_YIELD ? "yield" : node->kind == NODE_RETURN ? "return" : "reject");
    put_list(out, " ", node);
  } else if (node->kind == NODE_STEP) {
    put(out, node->text);
    put_list(out, " ", step_arguments(node));
    put_list(out, " for ", step_types(node));
    put_part(out, " if ", step_guard(node));
  } else {
    put_value(out, node);
  }
  put(out, is_control ? "\n" : ";\n");
}

static void put_body(Buffer *out, const Node *body, int indent) {
  bool only_yields = body->children.count == 1 && child_at(body, 0)->kind == NODE_YIELD;
  if (only_yields) put_list(out, " => ", child_at(body, 0));
  if (!only_yields) put_block(out, body, indent);
  put(out, only_yields ? ";\n" : "\n");
}

// ---- Items

void put_declaration(Buffer *out, const Record *record) {
  bool has_body = false;
  weir_put_format(out, "%s %s", record_keyword(record->kind), record->name);
  FOR_EACH_ITEM (const Field, field, record->fields) {
    if (!weir_is_one_of(weir_text(field->name), "outs ins")) continue;
    weir_put_format(out, " (%s", field->name);
    put_list(out, " ", field->value);
    put(out, ")");
  }
  FOR_EACH_ITEM (const Field, field, record->fields) {
    if (weir_is_one_of(weir_text(field->name), "outs ins")) continue;
    weir_put_format(out, "%s  %s", has_body ? "" : " {\n", field->name);
    has_body = true;
    bool is_flag = field->value->kind == NODE_INTEGER && field->value->number == 1 &&
                   is_same_place(field->value->location, field->location);
    if (field->value->kind == NODE_BLOCK) put_body(out, field->value, 2);
    if (field->value->kind != NODE_BLOCK && !is_flag) put_part(out, " = ", field->value);
    if (field->value->kind != NODE_BLOCK) put(out, ";\n");
  }
  put(out, has_body ? "}\n" : ";\n");
}

void put_clause(Buffer *out, const Clause *clause) {
  const Node *node = clause->node;
  if (clause->priority) weir_put_format(out, "priority %lld ", (long long)clause->priority);
  for (const Scope *condition = clause->conditions; condition; condition = condition->outer) {
    put_part(out, "/* if ", condition->value);
    put(out, " */ ");
  }
  if (node->kind == NODE_RULE) {
    put(out, node->text);
    put_part(out, " ", rule_pattern(node));
    put_part(out, " if ", rule_guard(node));
    put_body(out, rule_body(node), 0);
  } else if (node->kind == NODE_LEGALIZE) {
    put_list(out, "legalize ", legalize_opcodes(node));
    put_block(out, legalize_steps(node), 0);
    put(out, "\n");
  } else {
    put_part(out, crossing_repair(node) ? "repair " : "copy ", crossing_from(node));
    put_part(out, " -> ", crossing_to(node));
    put_part(out, " cost ", crossing_cost(node));
    if (crossing_repair(node)) put_body(out, crossing_repair(node), 0);
    if (!crossing_repair(node)) put(out, crossing_cost(node) ? ";\n" : " impossible;\n");
  }
}

// ---- Comments

static const char *line_start(const Source *source, const char *at) {
  while (at > source->text.start && at[-1] != '\n') at--;
  return at;
}

static bool is_comment(const char *line) {
  line += strspn(line, " \t");
  return !strncmp(line, "//", 2) && strncmp(line, "// ----", strlen("// ----")) != 0;
}

void put_comment_above(Buffer *out, Location location) {
  const char *end = line_start(location.source, location.source->text.start + location.offset), *line = end;
  bool is_example = false;
  while (line > location.source->text.start && is_comment(line_start(location.source, line - 1)))
    line = line_start(location.source, line - 1);
  for (; line < end; line += strcspn(line, "\n") + 1) {
    const char *text = line + strspn(line, " \t") + strlen("//");
    text += smaller((uint32_t)strspn(text, " "), is_example ? 3 : 1);
    Text words = {text, strcspn(text, "\n")};
    bool starts_example = !is_example && weir_text_is(words, "Example:");
    weir_put_format(out, "%.*s\n", TEXT_ARGUMENTS(starts_example ? weir_text("```wtd") : words));
    is_example |= starts_example;
  }
  if (is_example) put(out, "```\n");
}
// NOLINTEND(misc-no-recursion)
