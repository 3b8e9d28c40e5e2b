// Printing a function's document: the text that was read, with the parts that weir changed put in.
#include <stdlib.h>

#include "hosts/mir/internal.h"

// Text that takes the place of a span of the document.
typedef struct Edit {
  const char *start, *end;
  Text text;
  uint32_t sequence;
  bool is_registers;  // which are too long to be held twice, and are printed in place of the text
} Edit;

typedef struct Editor {
  const MirFunction *mir;
  Arena *arena;
  ARRAY(Edit) edits;
  const char *place_for_keys;  // where a key that was missing goes
  const char *last_section;    // the top-level key that was last added
} Editor;

static void add_edit(Editor *editor, const char *start, const char *end, const Buffer *text) {
  PUSH(editor->arena, editor->edits, (Edit){start, end, buffer_text(text), editor->edits.count, false});
}

static const char *line_start(const Editor *editor, const char *at) {
  while (at > editor->mir->document.start && at[-1] != '\n') at--;
  return at;
}

// The start of the line after a top-level entry.
static const char *entry_end(const Editor *editor, const YamlNode *entry) {
  if (entry->next) return entry->next->key_start;
  Text rest = text_between(entry->end, text_end(editor->mir->document));
  if (entry->end[-1] != '\n') weir_take_line(&rest);
  return rest.start;
}

static void replace_entry(Editor *editor, const char *key, const Buffer *text) {
  const YamlNode *entry = weir_yaml_find(editor->mir->yaml, key);
  add_edit(editor, entry ? entry->key_start : editor->place_for_keys,
           entry ? entry_end(editor, entry) : editor->place_for_keys, text);
}

// `path` is a key, or a section and a key.
static void add_scalar(Editor *editor, const char *path, const char *value) {
  Buffer text = {.arena = editor->arena};
  const char *dot = strrchr(path, '.'),
             *section = dot ? weir_arena_string(editor->arena, path, (size_t)(dot - path)) : NULL;
  const YamlNode *parent = section ? weir_yaml_find(editor->mir->yaml, section) : NULL;
  if (parent && parent->first && parent->first->key_start) {
    const char *place = parent->first->key_start;
    weir_put_format(&text, "%s: %s", dot + 1, value);
    put(&text, *parent->start == '{' ? ", " : "\n");
    if (*parent->start != '{') put_text(&text, text_between(line_start(editor, place), place));
    add_edit(editor, place, place, &text);
    return;
  }
  if (section && (!editor->last_section || strcmp(editor->last_section, section) != 0)) {
    weir_put_format(&text, "%s:\n", section);
    if (parent) add_edit(editor, parent->key_start, entry_end(editor, parent), &(Buffer){0});
  }
  weir_put_format(&text, "%s%s: %s\n", section ? "  " : "", dot ? dot + 1 : path, value);
  editor->last_section = section;
  add_edit(editor, editor->place_for_keys, editor->place_for_keys, &text);
}

static void set_scalar(Editor *editor, const char *path, const char *value) {
  const YamlNode *node = weir_yaml_find(editor->mir->yaml, path);
  Buffer text = {.arena = editor->arena};
  if (!node) {
    if (strcmp(value, "false") != 0) add_scalar(editor, path, value);
    return;
  }
  weir_put_format(&text, "%s%s", node->start[-1] == ':' ? " " : "", value);
  add_edit(editor, node->start, node->end, &text);
}

static int compare_edits(const void *first, const void *second) {
  const Edit *a = first, *b = second;
  if (a->start != b->start) return a->start < b->start ? -1 : 1;
  if (a->end != b->end) return a->end < b->end ? -1 : 1;
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static bool is_listed(const Value *value) { return !value->forward && (value->definition || value->uses); }

static void print_registers(const Editor *editor, Buffer *out) {
  const Function *function = editor->mir->function;
  const YamlNode *list = weir_yaml_find(editor->mir->yaml, "registers"), *old = list ? list->first : NULL;
  put(out, "registers:");
  size_t empty = out->length;
  for (uint32_t index = 1; index < function->values.count; index++) {
    while (old && strtoul(weir_yaml_text(old, "id").start, NULL, 10) < index - 1) old = old->next;
    if (!is_listed(&function->values.items[index])) continue;
    put(out, "\n  - { id: ");
    weir_put_integer(out, index - 1);
    put(out, ", class: ");
    weir_print_class(function, &function->values.items[index], out);
    bool is_old = old && strtoul(weir_yaml_text(old, "id").start, NULL, 10) == index - 1;
    for (const YamlNode *field = is_old ? old->first : NULL; field; field = field->next) {
      bool is_plain = field->first ? *field->start == '[' : field->value.length != 0;
      if (is_plain && !weir_is_one_of(field->key, "id class"))
        weir_put_format(out, ", %.*s", (int)(field->end - field->key_start), field->key_start);
    }
    put(out, " }");
  }
  put(out, out->length == empty ? "       []\n" : "\n");
}

// Prints the edited document up to `end`.
static void print_edited(Editor *editor, const char **done, const char *end, Buffer *out) {
  if (editor->edits.count) qsort(editor->edits.items, editor->edits.count, sizeof(Edit), compare_edits);
  for (uint32_t index = 0; index < editor->edits.count; index++) {
    const Edit *edit = &editor->edits.items[index];
    if (edit->start < *done || edit->start > end) continue;
    put_text(out, text_between(*done, edit->start));
    put_text(out, edit->text);
    if (edit->is_registers) print_registers(editor, out);
    *done = edit->end;
  }
  if (*done < end) put_text(out, text_between(*done, end));
}

static Editor start_editing(const MirFunction *mir) {
  Editor editor = {.mir = mir, .arena = mir->function->arena};
  const YamlNode *body = weir_yaml_find(mir->yaml, "body");
  editor.place_for_keys = body ? body->key_start : entry_end(&editor, mir->yaml->first);
  return editor;
}

// ---- What weir changes

static void edit_registers(Editor *editor) {
  replace_entry(editor, "registers", &(Buffer){0});
  editor->edits.items[editor->edits.count - 1].is_registers = true;
}

// A live-in keeps its virtual register only while that is a copy with a class, which is all that llc accepts.
static void edit_live_ins(Editor *editor) {
  const Function *function = editor->mir->function;
  Buffer text = {.arena = editor->arena};
  if (!function->live_ins.count) return;
  put(&text, "liveins:\n");
  for (uint32_t index = 0; index < function->live_ins.count; index++) {
    const LiveIn *live_in = &function->live_ins.items[index];
    const Value *value = &function->values.items[live_in->value];
    put(&text, "  - { reg: '");
    weir_mir_print_operand(function, live_in->physical, &text);
    put(&text, "', virtual-reg: '");
    if (value->definition && is_listed(value)) weir_put_format(&text, "%%%u", live_in->value - 1);
    put(&text, "' }\n");
  }
  replace_entry(editor, "liveins", &text);
}

static void edit_stack(Editor *editor) {
  const Function *function = editor->mir->function;
  const YamlNode *stack = weir_yaml_find(editor->mir->yaml, "stack");
  Buffer text = {.arena = editor->arena};
  if (!function->new_stack_objects.count) return;
  bool has_objects = stack && stack->first;
  put_text(&text, has_objects ? text_between(stack->key_start, entry_end(editor, stack)) : weir_text("stack:\n"));
  for (uint32_t index = 0; index < function->new_stack_objects.count; index++) {
    const Symbol *object = &function->symbols.items[function->new_stack_objects.items[index]];
    weir_put_format(&text, "%*s- { id: %u, size: %llu, alignment: %u }\n",
                    has_objects ? (int)(stack->start - line_start(editor, stack->start)) : 2, "", object->number,
                    (unsigned long long)object->size, object->align);
  }
  replace_entry(editor, "stack", &text);
}

static void edit_pool(Editor *editor) {
  const Function *function = editor->mir->function;
  if (function->pooled_count == editor->mir->pooled_in_text) return;
  const YamlNode *pool = weir_yaml_find(editor->mir->yaml, "constants");
  Buffer text = {.arena = editor->arena};
  bool has_constants = pool && pool->first;
  put_text(&text, has_constants ? text_between(pool->key_start, entry_end(editor, pool)) : weir_text("constants:\n"));
  for (uint32_t index = 0; index < function->symbols.count; index++) {
    const Symbol *constant = &function->symbols.items[index];
    if (!constant->is_made || !(constant->flags & WEIR_SYMBOL_POOLED)) continue;
    weir_put_format(&text, "%*s- { id: %u, value: '",
                    has_constants ? (int)(pool->start - line_start(editor, pool->start)) : 2, "", constant->number);
    weir_print_pooled(function, constant, &text);
    weir_put_format(&text, "', alignment: %u }\n", constant->align);
  }
  replace_entry(editor, "constants", &text);
}

static bool has_call(const Function *function) {
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      if (has_property(function, instruction, WEIR_IS_CALL) && !has_property(function, instruction, WEIR_IS_RETURN))
        return true;
    }
  }
  return false;
}

static void edit_facts(Editor *editor) {
  const Function *function = editor->mir->function;
  for (uint32_t index = 0; index < function->target->count.facts; index++) {
    Buffer number = {.arena = editor->arena};
    if (!function->facts[index].is_changed) continue;
    const char *key = target_string(function->target, function->target->facts[index].key);
    weir_put_integer(&number, (int64_t)function->facts[index].number);
    const char *truth = function->facts[index].number ? "true" : "false";
    set_scalar(editor, key, weir_llvm_is_boolean_key(key) ? truth : weir_buffer_string(&number));
  }
  if (function->stage == STAGE_SELECTED && has_call(function)) set_scalar(editor, "frameInfo.hasCalls", "true");
}

static void edit_stage(Editor *editor, Stage stage) {
  set_scalar(editor, "legalized", stage >= STAGE_LEGALIZED ? "true" : "false");
  set_scalar(editor, "regBankSelected", stage >= STAGE_BANKED ? "true" : "false");
  set_scalar(editor, "selected", stage >= STAGE_SELECTED ? "true" : "false");
}

static Listing listing_of(const MirFunction *mir) {
  return (Listing){mir->function, mir->file ? mir->file->source->text : (Text){NULL, 0}, mir->trailers.items,
                   mir->trailers.count};
}

void weir_mir_print_instruction(const MirFunction *mir, const Instruction *instruction, Buffer *out) {
  Listing listing = listing_of(mir);
  weir_print_instruction(&listing, instruction, out);
}

// The body is printed straight to the output, between what comes before it and what comes after.
void weir_mir_print(const MirFunction *mir, Buffer *out) {
  Editor editor = start_editing(mir);
  const YamlNode *body = weir_yaml_find(mir->yaml, "body");
  const char *done = mir->document.start;
  edit_stage(&editor, mir->function->stage);
  if (mir->has_failed) set_scalar(&editor, "failedISel", "true");
  edit_registers(&editor);
  edit_live_ins(&editor);
  edit_stack(&editor);
  edit_pool(&editor);
  edit_facts(&editor);
  if (body) {
    print_edited(&editor, &done, body->key_start, out);
    Listing listing = listing_of(mir);
    weir_print_body(&listing, out);
    done = entry_end(&editor, body);
  }
  print_edited(&editor, &done, text_end(mir->document), out);
}

void weir_mir_print_failed(const MirFunction *mir, Buffer *out) {
  Editor editor = start_editing(mir);
  Buffer text = {.arena = editor.arena};
  const char *done = mir->document.start;
  set_scalar(&editor, "failedISel", "true");
  for (Text rest = mir->document; (rest = weir_find_text(rest, ", mmra !")).start;) {
    const char *start = rest.start - strlen(", mmra !");
    weir_take_name(&rest);
    add_edit(&editor, start, rest.start, &text);
  }
  print_edited(&editor, &done, text_end(mir->document), out);
}
