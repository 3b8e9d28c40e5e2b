// Definitions and references.
#include "gen/syntax/nodes.h"
#include "tools/weir-lsp/queries.h"

bool is_made_at(const Instantiation *instantiation, Location place) {
  while (instantiation && !is_same_place(instantiation->location, place)) instantiation = instantiation->outer;
  return instantiation != NULL;
}

// What was never expanded, as a multiclass that nothing uses, may still name something global.
static void add_by_name(const Cursor *cursor, Text token, Mentions *found) {
  FOR_EACH_ITEM (const Mention, mention, cursor->analysis->mentions) {
    if (!mention->is_definition || mention->is_local || !weir_text_is(token, mention->name)) continue;
    found->count = 0;
    PUSH(cursor->arena, *found, mention);
  }
}

// The name of a defm stands for all that it declares.
static void add_declared_by_defm(const Cursor *cursor, Text token, Mentions *found) {
  const char *colon = token.start + token.length + strspn(token.start + token.length, " ");
  if (*colon != ':') return;
  Location use = {cursor->file->source,
                  (uint32_t)(colon + 1 + strspn(colon + 1, " \n") - cursor->file->source->text.start), 0};
  FOR_EACH_ITEM (const Mention, mention, cursor->analysis->mentions) {
    if (mention->is_definition && !mention->is_local && mention->value->kind == NODE_RECORD &&
        is_made_at(mention->value->record->instantiation, use))
      PUSH(cursor->arena, *found, mention);
  }
}

Mentions mentions_at(const Cursor *cursor) {
  const Source *source = cursor->file->source;
  Text token = token_at(source, cursor->offset), paste = paste_at(source, cursor->offset);
  uint32_t own = offset_in(source, token), whole = offset_in(source, paste);
  Mentions found = {0};
  FOR_EACH_ITEM (const Mention, mention, cursor->analysis->mentions) {
    if (mention->location.source != source || !token.length) continue;
    uint32_t at =
        mention->is_definition ? name_location(mention->location, mention->name).offset : mention->location.offset;
    bool is_include =
        !mention->value && !mention->is_local && at <= own && own <= at + strcspn(source->text.start + at + 1, "\"");
    if (at == own || (at == whole && !mention->is_local) || is_include) PUSH(cursor->arena, found, mention);
  }
  if (!found.count) add_declared_by_defm(cursor, paste, &found);
  if (!found.count) add_by_name(cursor, token, &found);
  return found;
}

typedef struct Places {
  const Cursor *cursor;
  json_t *list;
  HashSet seen;
} Places;

static void add_place(Places *places, Location location, const char *name) {
  if (location.source &&
      !count_key(places->cursor->arena, &places->seen, hash_more((uintptr_t)location.source, location.offset)))
    json_array_append_new(places->list, place_to_json(places->cursor->analysis, location, name));
}

static void add_file(Places *places, const char *path) {
  const AnalysedFile *file = analysed_file(places->cursor->analysis, real_path(places->cursor->arena, path));
  if (file) add_place(places, (Location){file->source, 0, 1}, NULL);
}

// What a multiclass declares is defined there, and by the defm.
json_t *find_definition(const Cursor *cursor, const json_t *parameters) {
  Places places = {cursor, json_array(), {0}};
  Mentions found = mentions_at(cursor);
  (void)parameters;
  FOR_EACH_ITEM (const Mention *, at, found) {
    const Mention *mention = *at;
    if (!mention->value && !mention->is_local) add_file(&places, mention->name);
    add_place(&places, mention->definition, mention->name);
    if (!mention->value || mention->is_local || mention->value->kind != NODE_RECORD ||
        !is_same_place(mention->value->record->location, mention->definition))
      continue;
    for (const Instantiation *step = mention->value->record->instantiation; step; step = step->outer) {
      if (!weir_text_is(token_at(step->location.source, step->location.offset), "foreach"))
        add_place(&places, step->location, NULL);
    }
  }
  return places.list;
}

static uint64_t identity_of(const Mention *mention) {
  return hash_more(hash_more((uintptr_t)mention->definition.source, mention->definition.offset),
                   (uintptr_t)mention->name);
}

json_t *find_references(const Cursor *cursor, const json_t *parameters) {
  bool with_definitions = json_is_true(json_object_get(json_object_get(parameters, "context"), "includeDeclaration"));
  Places places = {cursor, json_array(), {0}};
  Mentions found = mentions_at(cursor);
  HashSet wanted = {0};
  FOR_EACH_ITEM (const Mention *, at, found) {
    if ((*at)->definition.source || !(*at)->is_local) count_key(cursor->arena, &wanted, identity_of(*at));
  }
  FOR_EACH_ITEM (const Mention, mention, cursor->analysis->mentions) {
    if (counted(&wanted, identity_of(mention)) && (with_definitions || !mention->is_definition))
      add_place(&places, mention->location, mention->name);
  }
  return places.list;
}
