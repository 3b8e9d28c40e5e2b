// The expanded description as JSON for other tools, the decision trees for people, and the rules' lines for lcov.
// NOLINTBEGIN(misc-no-recursion): expansion has limited the depth of nodes and of trees.
#include <stdlib.h>

#include "gen/compile/rules.h"
#include "gen/model/model.h"
#include "gen/output/dumps.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "runtime/engine/rewriter.h"

// ---- JSON

static size_t character_length(const unsigned char *text) {
  size_t length = *text >= 0xf5 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc2 ? 2 : *text < 0x80;
  for (size_t index = 1; index < length; index++) {
    if ((text[index] & 0xc0) != 0x80) return 0;
  }
  return length;
}

// A byte that is no part of a UTF-8 character stands for the character of its number.
static void put_string(Buffer *out, const char *text) {
  put(out, "\"");
  while (*text) {
    size_t length = character_length((const unsigned char *)text);
    bool is_plain = length && (unsigned char)*text >= ' ' && *text != '"' && *text != '\\';
    if (is_plain) put_text(out, (Text){text, length});
    if (!is_plain) weir_put_format(out, "\\u%04x", (unsigned char)*text);
    text += is_plain ? length : 1;
  }
  put(out, "\"");
}

static const char *syntax_name(const Node *node) {
  static const char *const names[] = {[NODE_DAG] = "dag",
                                      [NODE_QUALIFIED] = "qualified",
                                      [NODE_NAMED] = "named",
                                      [NODE_REST] = "rest",
                                      [NODE_IS] = "is",
                                      [NODE_GUARD] = "guard",
                                      [NODE_MAPPING] = "mapping",
                                      [NODE_BLOCK] = "block",
                                      [NODE_LET] = "let",
                                      [NODE_ASSIGN] = "assign",
                                      [NODE_IF] = "if",
                                      [NODE_FOR] = "for",
                                      [NODE_WHILE] = "while",
                                      [NODE_YIELD] = "yield",
                                      [NODE_RETURN] = "return",
                                      [NODE_REJECT] = "reject",
                                      [NODE_OPERATOR] = "operator",
                                      [NODE_CALL] = "call",
                                      [NODE_STEP] = "step"};
  return node->kind < COUNT_OF(names) && names[node->kind] ? names[node->kind] : "other";
}

// A number, a list and nothing are themselves, and a name or a type is a string. All else is an object.
static void put_json(Generator *generator, Buffer *out, const Node *node) {
  if (!node) {
    put(out, "null");
  } else if (node->kind == NODE_INTEGER) {
    weir_put_integer(out, node->number);
  } else if (node->kind < NODE_LIST || node->kind == NODE_VARIABLE) {
    put_string(out, node->kind == NODE_STRING ? node->text : node_text(generator, node));
  } else {
    spend(generator, node->location, 1);
    if (node->kind != NODE_LIST) weir_put_format(out, "{\"kind\": \"%s\", ", syntax_name(node));
    if (node->kind != NODE_LIST && node->text) put(out, "\"name\": ");
    if (node->kind != NODE_LIST && node->text) put_string(out, node->text);
    put(out, node->kind == NODE_LIST ? "[" : node->text ? ", \"parts\": [" : "\"parts\": [");
    for (uint32_t index = 0; index < node->children.count; index++) {
      put(out, index ? ", " : "");
      put_json(generator, out, child_at(node, index));
    }
    put(out, node->kind == NODE_LIST ? "]" : "]}");
  }
}

static void put_place(Buffer *out, const char *kind, const char *name, Location location) {
  put(out, "    {\"kind\": ");
  put_string(out, kind);
  put(out, ", \"name\": ");
  put_string(out, name);
  put(out, ", \"file\": ");
  put_string(out, location.source->path);
  weir_put_format(out, ", \"line\": %u", location.line);
}

static void put_record(Generator *generator, Buffer *out, const Record *record) {
  put_place(out, record_keyword(record->kind), record->name, record->location);
  put(out, ", \"fields\": {");
  FOR_EACH_ITEM (const Field, field, record->fields) {
    put(out, field == record->fields.items ? "" : ", ");
    put_string(out, field->name);
    put(out, ": ");
    put_json(generator, out, field->value);
  }
  put(out, "}},\n");
}

static void put_key(Buffer *out, const Model *model, uint32_t kind, uint32_t key) {
  if (kind == WEIR_NODE_TYPE) put_type(out, model->types.items[key]);
  if (kind == WEIR_NODE_BANK) put(out, target_string(&model->target, model->banks.items[key].name));
  if (kind == WEIR_NODE_DEFINITION) put(out, model->signatures.items[key].record->name);
  if (kind == WEIR_NODE_FEATURE) put(out, key ? "on" : "off");
  if (kind == WEIR_NODE_IMMEDIATE) weir_put_integer(out, key);
}

static void put_tested(Buffer *out, const Model *model, uint32_t kind, uint32_t place) {
  static const char *const aspects[] = {[WEIR_NODE_TYPE] = "type",
                                        [WEIR_NODE_BANK] = "bank",
                                        [WEIR_NODE_IMMEDIATE] = "number",
                                        [WEIR_NODE_DEFINITION] = "definition"};
  if (kind == WEIR_NODE_FEATURE)
    weir_put_format(out, "feature %s", target_string(&model->target, model->features.items[place].name));
  if (kind != WEIR_NODE_FEATURE)
    weir_put_format(out, "%s of %s %u", aspects[kind], place & 1 ? "input" : "result", place >> 1);
}

static void put_tests(const Model *model, Buffer *out, const Rule *rule) {
  Buffer text = {.arena = model->arena};
  put(out, ", \"tests\": {");
  FOR_EACH_ITEM (const Test, test, rule->tests) {
    text.length = 0;
    put_tested(&text, model, test->node, test->place);
    put(out, test == rule->tests.items ? "" : ", ");
    put_string(out, weir_buffer_string(&text));
    put(out, ": [");
    FOR_EACH_ITEM (const uint32_t, key, test->keys) {
      text.length = 0;
      put_key(&text, model, test->node, *key);
      put(out, key == test->keys.items ? "" : ", ");
      put_string(out, weir_buffer_string(&text));
    }
    put(out, "]");
  }
  weir_put_format(out, "}, \"guarded\": %s", rule->may_reject ? "true" : "false");
}

static void put_rule(const Model *model, Buffer *out, const Rule *rule) {
  const char *const names[] = {"pattern", "guard", "body"};
  const Node *const parts[] = {rule->pattern, rule->guard, rule->body};
  put_place(out, rule->is_step ? "legalize" : rule_set_name(model, rule->set),
            model->signatures.items[rule->opcode].record->name, rule->location);
  put_tests(model, out, rule);
  for (size_t index = 0; index < COUNT_OF(names); index++) {
    weir_put_format(out, ", \"%s\": ", names[index]);
    put_json(model->generator, out, parts[index]);
  }
  put(out, "},\n");
}

static void end_list(Buffer *out, const char *ending) {
  if (out->start[out->length - 2] == ',') out->length -= 2;
  put(out, ending);
}

typedef struct Dump {
  const Model *model;
  Buffer *out;
} Dump;

static void put_description(void *argument) {
  const Model *model = ((Dump *)argument)->model;
  Buffer *out = ((Dump *)argument)->out;
  put(out, "{\n  \"format\": 1,\n  \"declarations\": [\n");
  for (RecordKind kind = 0; kind < RECORD_TEMPLATE; kind++) {
    FOR_EACH_ITEM (Record *, record, model->generator->records[kind]) put_record(model->generator, out, *record);
  }
  end_list(out, "\n  ],\n  \"rules\": [\n");
  FOR_EACH_ITEM (Rule *, rule, model->program.candidates) put_rule(model, out, *rule);
  FOR_EACH_ITEM (Rule *, rule, model->meaning_program.candidates) put_rule(model, out, *rule);
  end_list(out, "\n  ]\n}\n");
}

bool dump_json(const Model *model, Buffer *out) {
  model->generator->work = 0;
  return attempt(model->generator, put_description, &(Dump){model, out});
}

// ---- Trees

typedef struct Lister {
  const Model *model;
  Buffer *out;
  bool *is_listed;  // by a node's offset
} Lister;

static void list_node(const Lister *lister, uint32_t offset, int depth);

static void list_branches(const Lister *lister, const uint32_t *node, int depth) {
  uint32_t kind = weir_node_kind(node);
  for (uint32_t first = 0; first < node[WEIR_COUNT]; first++) {
    uint32_t target = weir_branch_target(node, first), earlier = 0;
    while (weir_branch_target(node, earlier) != target) earlier++;
    if (earlier < first || target == node[WEIR_OTHERWISE]) continue;
    weir_put_format(lister->out, "%*s", 2 * depth, "");
    for (uint32_t index = first; index < node[WEIR_COUNT]; index++) {
      if (weir_branch_target(node, index) != target) continue;
      put(lister->out, index == first ? "" : ", ");
      put_key(lister->out, lister->model, kind, weir_branch_key(node, index));
    }
    put(lister->out, ": ");
    list_node(lister, target, depth);
  }
  if (!node[WEIR_OTHERWISE]) return;
  weir_put_format(lister->out, "%*selse: ", 2 * depth, "");
  list_node(lister, node[WEIR_OTHERWISE], depth);
}

// A switch that several lead to is listed once, under its offset.
static void list_node(const Lister *lister, uint32_t offset, int depth) {
  const WeirTarget *target = &lister->model->target;
  const uint32_t *node = target->program.tree + offset;
  for (; offset && weir_is_leaf(node); node = target->program.tree + offset) {
    const WeirRule *rule = &target->program.rules[node[WEIR_RULE]];
    offset = weir_node_kind(node) == WEIR_NODE_TRY ? node[WEIR_NEXT] : 0;
    weir_put_format(lister->out, "%s:%u%s", rule_file(target, rule), (unsigned)rule->line, offset ? ", then " : "\n");
    if (!offset) return;
  }
  if (!offset || lister->is_listed[offset]) {
    weir_put_format(lister->out, offset ? "as at #%u\n" : "no rule\n", offset);
    return;
  }
  lister->is_listed[offset] = true;
  weir_put_format(lister->out, "#%u ", offset);
  put_tested(lister->out, lister->model, weir_node_kind(node), weir_node_place(node));
  put(lister->out, "\n");
  list_branches(lister, node, depth + 1);
}

void dump_tables(const Model *model, Buffer *out) {
  const Lister lister = {model, out, NEW_ARRAY(model->arena, bool, model->program.tree.count)};
  for (uint32_t set = 0; set < model->program.sets.count; set++) {
    for (uint32_t opcode = 0; opcode < model->signatures.count; opcode++) {
      uint32_t root = tree_root(&model->target.program, set, opcode);
      if (!root) continue;
      weir_put_format(out, "%s %s: ", set == WEIR_SET_LEGALIZE ? "legalize" : rule_set_name(model, set),
                      model->signatures.items[opcode].record->name);
      list_node(&lister, root, 0);
    }
  }
}
// NOLINTEND(misc-no-recursion)

// ---- Coverage

static void put_unused_lines(const Model *model, Buffer *out, const Source *source) {
  uint32_t count = weir_line_number(source, source->text.length) + 1;
  bool *has_rule = NEW_ARRAY(model->arena, bool, count), has_any = false;
  FOR_EACH_ITEM (Rule *, rule, model->program.candidates) {
    if ((*rule)->location.source == source && (*rule)->location.line < count)
      has_rule[(*rule)->location.line] = has_any = true;
  }
  char *path = has_any ? realpath(source->path, NULL) : NULL;
  if (!path) return;
  weir_put_format(out, "SF:%s\n", path);
  free(path);
  for (uint32_t line = 0; line < count; line++) {
    if (has_rule[line]) weir_put_format(out, "DA:%u,0\n", line);
  }
  put(out, "end_of_record\n");
}

void dump_coverage(const Model *model, Buffer *out) {
  FOR_EACH_ITEM (const Source *, source, model->generator->sources) put_unused_lines(model, out, *source);
}
