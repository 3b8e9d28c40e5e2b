// The YAML envelope of a function, as a tree whose nodes know where they are in the file.
#include <ctype.h>
#include <stdio.h>
#include <yaml.h>

#include "hosts/mir/internal.h"

enum { MAX_NESTING = 32 };

typedef struct Level {
  YamlNode *node, *last;
  bool is_mapping;
  YamlNode *awaiting;  // the entry whose key has been read
} Level;

typedef struct Tree {
  Arena *arena;
  Text text, unread;
  Text skipped;        // lines within the text that libyaml is not given
  const char *cursor;  // libyaml counts characters; this is the byte at which character `index` starts
  size_t index;
  Level levels[MAX_NESTING];
  uint32_t depth;
  yaml_parser_t parser;
  yaml_event_t event;
} Tree;

static const char *address_of(Tree *tree, yaml_mark_t mark) {
  if (mark.index < tree->index) tree->cursor = tree->text.start, tree->index = 0;
  for (; tree->index < mark.index && tree->cursor < text_end(tree->text); tree->index++) {
    do tree->cursor++;
    while ((*tree->cursor & 0xc0) == 0x80);
    if (tree->cursor == tree->skipped.start) tree->cursor = text_end(tree->skipped);
  }
  return tree->cursor;
}

static int supply(void *user, unsigned char *buffer, size_t size, size_t *supplied) {
  Tree *tree = user;
  if (tree->unread.start == tree->skipped.start) tree->unread = text_after(tree->unread, tree->skipped.length);
  const char *end = tree->unread.start < tree->skipped.start ? tree->skipped.start : text_end(tree->unread);
  *supplied = (size_t)(end - tree->unread.start) < size ? (size_t)(end - tree->unread.start) : size;
  memcpy(buffer, tree->unread.start, *supplied);
  tree->unread = text_after(tree->unread, *supplied);
  return 1;
}

static YamlNode *add_node(Tree *tree) {
  Level *level = &tree->levels[tree->depth];
  YamlNode *node = level->awaiting;
  level->awaiting = NULL;
  if (node) return node;
  node = NEW(tree->arena, YamlNode);
  *(level->last ? &level->last->next : &level->node->first) = node;
  level->last = node;
  return node;
}

static void add_scalar(Tree *tree) {
  const yaml_event_t *event = &tree->event;
  Level *level = &tree->levels[tree->depth];
  bool is_key = level->is_mapping && !level->awaiting;
  YamlNode *node = add_node(tree);
  Text value = {weir_arena_string(tree->arena, (const char *)event->data.scalar.value, event->data.scalar.length),
                event->data.scalar.length};
  node->start = address_of(tree, event->start_mark);
  node->end = address_of(tree, event->end_mark);
  *(is_key ? &node->key : &node->value) = value;
  if (is_key) node->key_start = node->start;
  if (is_key) level->awaiting = node;
}

// Returns a problem, or NULL.
static const char *add_event(Tree *tree) {
  yaml_event_type_t type = tree->event.type;
  if (type == YAML_ALIAS_EVENT) return "MIR has no YAML aliases";
  if (type == YAML_SCALAR_EVENT) add_scalar(tree);
  if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) {
    tree->levels[tree->depth--].node->end = address_of(tree, tree->event.end_mark);
  }
  if (type != YAML_MAPPING_START_EVENT && type != YAML_SEQUENCE_START_EVENT) return NULL;
  if (tree->depth + 1 == MAX_NESTING) return "the YAML is nested too deeply";
  if (tree->levels[tree->depth].is_mapping && !tree->levels[tree->depth].awaiting) return "a key must be plain text";
  YamlNode *node = add_node(tree);
  node->start = address_of(tree, tree->event.start_mark);
  tree->levels[++tree->depth] = (Level){.node = node, .is_mapping = type == YAML_MAPPING_START_EVENT};
  return NULL;
}

static const char *read_events(Tree *tree, const char **place) {
  for (bool is_done = false; !is_done;) {
    if (!yaml_parser_parse(&tree->parser, &tree->event)) {
      bool is_encoding = tree->parser.error == YAML_READER_ERROR;
      *place =
          is_encoding ? tree->text.start + tree->parser.problem_offset : address_of(tree, tree->parser.problem_mark);
      if (is_encoding && *place >= tree->skipped.start) *place += tree->skipped.length;
      return tree->parser.problem ? tree->parser.problem : "out of memory";
    }
    const char *problem = add_event(tree);
    is_done = tree->event.type == YAML_STREAM_END_EVENT;
    if (problem) *place = address_of(tree, tree->event.start_mark);
    yaml_event_delete(&tree->event);
    if (problem) return problem;
  }
  return NULL;
}

// libyaml's memory is released even if the arena runs out.
static const char *read_tree(Tree *tree, const char **place) {
  jmp_buf escape, *outer = tree->arena->escape;
  const char *volatile problem = "out of memory";
  if (!yaml_parser_initialize(&tree->parser)) return problem;
  tree->unread = tree->text;
  yaml_parser_set_input(&tree->parser, supply, tree);
  tree->arena->escape = &escape;
  if (!setjmp(escape)) problem = read_events(tree, place);
  tree->arena->escape = outer;
  yaml_event_delete(&tree->event);
  yaml_parser_delete(&tree->parser);
  return problem;
}

// The lines after `body: |`, if nothing but the document's end follows them. The start is NULL otherwise.
static Text final_body(Text document) {
  Text rest = weir_find_text(document, "\nbody:");
  if (!rest.start || !weir_take(&rest, "|")) return (Text){NULL, 0};
  weir_take_line(&rest);
  const char *start = rest.start, *end = text_end(rest);
  for (Text line; rest.length;) {
    line = weir_take_line(&rest);
    bool is_outside = line.length && !strchr(" \t", *line.start);
    if (is_outside && !weir_starts_with(line, "...") && *line.start != '#') return (Text){NULL, 0};
    if (is_outside && line.start < end) end = line.start;
    if (!is_outside && line.start > end && (weir_skip_spaces(&line), line.length)) end = text_end(document);
  }
  return text_between(start, end);
}

bool weir_take_plain_register(Text *lines, Text *id, Text *class_name) {
  Text rest = *lines;
  if (!take_exactly(&rest, "  - { id: ")) return false;
  *id = weir_take_name(&rest);
  if (!take_exactly(&rest, ", class: ")) return false;
  *class_name = weir_take_name(&rest);
  if (!id->length || !is_digit(*id->start) || !class_name->length || strchr("@%#!&\"-", *class_name->start))
    return false;
  take_exactly(&rest, ", preferred-register: ''");
  if (take_exactly(&rest, ", ")) {
    take_exactly(&rest, "\n      ");
    if (!take_exactly(&rest, "flags: [  ]")) return false;
  }
  if (!take_exactly(&rest, " }\n")) return false;
  *lines = rest;
  return true;
}

// The items of `registers`, if all are plain. They are most of a document, and libyaml is slow.
static Text plain_registers(Text text) {
  Text all = weir_find_text(text, "\nregisters:\n"), rest = all, id, class_name;
  while (weir_take_plain_register(&rest, &id, &class_name)) continue;
  bool is_complete = rest.length && isalpha((unsigned char)*rest.start);
  return is_complete ? text_between(all.start, rest.start) : (Text){text_end(text), 0};
}

const YamlNode *weir_yaml_read(Arena *arena, const Source *source, Text document, MirError *error) {
  Text body = final_body(document);
  Tree *tree = NEW(arena, Tree);
  YamlNode *stream = NEW(arena, YamlNode);
  *tree = (Tree){.arena = arena,
                 .text = body.start ? text_between(document.start, body.start) : document,
                 .cursor = document.start};
  tree->skipped = plain_registers(tree->text);
  tree->levels[0].node = stream;
  const char *place = document.start, *problem = read_tree(tree, &place);
  if (!problem && (!stream->first || !stream->first->first || !stream->first->first->key_start))
    problem = "expected a function, with keys such as 'name' and 'body'";
  if (problem) {
    error->offset = (size_t)(place - source->text.start);
    (void)snprintf(error->message, sizeof error->message, "%s", problem);
    return NULL;
  }
  YamlNode *node = (YamlNode *)weir_yaml_find(stream->first, "body");
  if (node && body.start) node->end = text_end(body);
  node = (YamlNode *)weir_yaml_find(stream->first, "registers");
  if (node && tree->skipped.length) node->value = tree->skipped;
  return stream->first;
}

const YamlNode *weir_yaml_find(const YamlNode *node, const char *path) {
  while (node && *path) {
    Text key = {path, strcspn(path, ".")};
    for (node = node->first; node && !texts_equal(node->key, key);) node = node->next;
    path += key.length + (path[key.length] == '.');
  }
  return node;
}

Text weir_yaml_text(const YamlNode *node, const char *path) {
  node = weir_yaml_find(node, path);
  return node ? node->value : (Text){NULL, 0};
}
