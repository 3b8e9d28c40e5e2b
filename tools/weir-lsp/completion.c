// Completion. The text around the cursor seldom parses, so it is read as text.
#include <strings.h>

#include "gen/syntax/nodes.h"
#include "tools/weir-lsp/manual.h"
#include "tools/weir-lsp/queries.h"

// The protocol's kinds of completion.
enum {
  OFFER_FUNCTION = 3,
  OFFER_FIELD = 5,
  OFFER_VARIABLE = 6,
  OFFER_CLASS = 7,
  OFFER_KEYWORD = 14,
  OFFER_CONSTANT = 21,
  OFFER_STRUCT = 22
};
enum { MOST_OFFERS = 400 };

static const char keywords[] =
    "adapt assign class combine copy cost defm defvar domain else expand for foreach function if impossible in include "
    "infer ins is "
    "legal legalize let means multiclass not ordered outs priority reject repair require return select uniformity "
    "unsupported while yield";

typedef struct Offers {
  const Cursor *cursor;
  Text typed;  // of the token, up to the cursor
  Location start;
  json_t *items;
  HashSet seen;
  bool is_incomplete;
} Offers;

// Returns the item, or NULL if the name does not go on from what has been typed.
static json_t *offer(Offers *offers, const char *sign, Text name, int kind, const char *detail) {
  Buffer label = {.arena = offers->cursor->arena};
  weir_put_format(&label, "%s%.*s", sign, TEXT_ARGUMENTS(name));
  if (strncasecmp(weir_buffer_string(&label), offers->typed.start, offers->typed.length) != 0 ||
      count_key(offers->cursor->arena, &offers->seen, hash_more(hash_text(buffer_text(&label)), label.length)))
    return NULL;
  offers->is_incomplete |= json_array_size(offers->items) >= MOST_OFFERS;
  if (offers->is_incomplete) return NULL;
  json_t *text = text_to_json(buffer_text(&label));
  json_t *item =
      json_pack("{sosOsiss*s{sOso}}", "label", *sign == '.' || *sign == '!' ? text_to_json(name) : json_incref(text),
                "filterText", text, "kind", kind, "detail", detail, "textEdit", "newText", text, "range",
                range_to_json(offers->start, (uint32_t)offers->typed.length));
  json_decref(text);
  return json_array_append_new(offers->items, item) ? NULL : item;
}

static void offer_words(Offers *offers, const char *words, int kind, const char *detail) {
  for (; words && *words; words += strcspn(words, " "), words += strspn(words, " "))
    offer(offers, "", (Text){words, strcspn(words, " ")}, kind, detail);
}

// ---- After a sign

static void offer_builtins(Offers *offers, bool as_fields) {
  ManualEntry entry;
  for (const char *rest = builtin_manual; next_entry(&rest, &entry);) {
    json_t *item = as_fields && !entry.is_field
                       ? NULL
                       : offer(offers, as_fields ? "." : "!", entry.name, OFFER_FUNCTION, "built-in");
    Buffer text = {.arena = offers->cursor->arena};
    if (item) put_entry(&text, &entry);
    if (item)
      json_object_set_new(item, "documentation",
                          json_pack("{ssso}", "kind", "markdown", "value", text_to_json(buffer_text(&text))));
  }
}

// The value that a name was last given before the cursor, or else anywhere.
static const Node *value_named(const Offers *offers, Text name) {
  const Mention *best = NULL;
  FOR_EACH_ITEM (const Mention, mention, offers->cursor->analysis->mentions) {
    if (!mention->is_definition || !mention->value || !weir_text_is(name, mention->name)) continue;
    bool is_before =
        mention->location.source == offers->start.source && mention->location.offset < offers->start.offset;
    if (mention->is_local ? is_before && (!best || !best->is_local || mention->location.offset > best->location.offset)
                          : !best)
      best = mention;
  }
  return best ? best->value : NULL;
}

// A loop whose body does not parse has given its name no value. The first row of the table that it names has the same
// fields.
static const Node *row_of_loop(const Offers *offers, Text name) {
  const Source *source = offers->start.source;
  Buffer head = {.arena = offers->cursor->arena};
  const char *last = NULL;
  weir_put_format(&head, "foreach %.*s = ", TEXT_ARGUMENTS(name));
  for (const char *at = source->text.start; (at = strstr(at, weir_buffer_string(&head))) != NULL && at < name.start;)
    last = at += head.length;
  const Node *table = last ? value_named(offers, (Text){last, strspn(last, NAME_CHARACTERS)}) : NULL;
  return table && table->kind == NODE_LIST ? child_at(table, 0) : NULL;
}

static void offer_fields_of_subject(Offers *offers) {
  Text name = offers->start.offset ? token_at(offers->start.source, offers->start.offset - 1) : weir_text("");
  const Node *subject = row_of_loop(offers, name);
  if (!subject) subject = value_named(offers, name);
  const Record *record =
      subject && (subject->kind == NODE_RECORD || subject->kind == NODE_LIST) ? subject->record : NULL;
  for (uint32_t index = 0; record && index < record->fields.count; index++)
    offer(offers, ".", weir_text(record->fields.items[index].name), OFFER_FIELD, "field");
  if (!record || (subject->kind == NODE_RECORD && record->kind != RECORD_DEF)) offer_builtins(offers, true);
}

// An item starts on a line that is not indented.
static const char *start_of_item(const Offers *offers) {
  const char *text = offers->start.source->text.start, *at = offers->typed.start;
  while (at > text && (at[-1] != '\n' || strchr(" \t\n}", *at))) at--;
  return at;
}

static void offer_variables(Offers *offers) {
  for (const char *at = start_of_item(offers); at < offers->typed.start; at++) {
    if (*at == '$') offer(offers, "$", (Text){at + 1, strspn(at + 1, NAME_CHARACTERS)}, OFFER_VARIABLE, NULL);
  }
  offer(offers, "$", weir_text("root"), OFFER_VARIABLE, "the instruction that the rule is tried on");
}

// ---- Plain names

// The fields of the declaration in whose body a new one may start at the cursor, or NULL.
static const char *expected_fields(const Offers *offers) {
#define LIST_FIELDS(name, keyword, fields) fields,
  static const char *const fields[] = {RECORD_KINDS(LIST_FIELDS)};  // NOLINT(bugprone-suspicious-missing-comma)
  const char *text = offers->start.source->text.start, *at = offers->typed.start;
  while (at > text && strchr(" \t\n", at[-1])) at--;
  if (at == text || !strchr("{;}", at[-1])) return NULL;
  for (int depth = 0; at > text && depth >= 0; at--) depth += (at[-1] == '}') - (at[-1] == '{');
  if (*at != '{') return NULL;
  for (const char *end = at; at >= text && (at == end || !strchr("{;}", *at)); at--) {
    Text word = token_at(offers->start.source, (uint32_t)(at - text));
    bool starts_item = word.start == text || word.start[-1] == '\n' ||
                       (word.start - text > 2 && word.start[-1] == ' ' &&
                        (strchr(" {;}", word.start[-2]) || !strncmp(word.start - 3, "in", 2)));
    for (RecordKind kind = 0; kind <= RECORD_TEMPLATE && word.start == at && starts_item; kind++) {
      if (weir_text_is(word, record_keyword(kind))) return fields[kind == RECORD_TEMPLATE ? RECORD_INSTRUCTION : kind];
    }
    if (at == text) break;
  }
  return NULL;
}

static void offer_global(Offers *offers, const Name *name) {
  const Node *value = name->value ? name->value : name->library_value;
  if (!value) return;
  const Record *record = value->kind == NODE_RECORD ? value->record : NULL;
  int kind = !record                           ? OFFER_CONSTANT
             : record->kind == RECORD_FUNCTION ? OFFER_FUNCTION
             : record->kind >= RECORD_TEMPLATE ? OFFER_CLASS
                                               : OFFER_STRUCT;
  offer(offers, "", weir_text(name->text), kind, record ? record_keyword(record->kind) : NULL);
}

static void offer_names(Offers *offers) {
  const Generator *generator = &offers->cursor->analysis->generator;
  uint32_t first = (uint32_t)(start_of_item(offers) - offers->start.source->text.start);
  FOR_EACH_ITEM (const Mention, mention, offers->cursor->analysis->mentions) {
    bool is_near = mention->location.source == offers->start.source &&
                   mention->location.offset - first < offers->start.offset - first;
    if (is_near && mention->is_definition && mention->is_local && mention->value)
      offer(offers, "", weir_text(mention->name), OFFER_VARIABLE, NULL);
  }
  offer_words(offers, keywords, OFFER_KEYWORD, NULL);
  for (RecordKind kind = 0; kind < RECORD_TEMPLATE; kind++)
    offer_words(offers, record_keyword(kind), OFFER_KEYWORD, NULL);
  for (uint32_t turn = 0; turn < 2; turn++) {  // Banks come first, so that the limit on offers does not leave them out.
    for (const Name *name = generator->names; name && name < generator->names + generator->name_capacity; name++) {
      if (turn || is_record(name->value, RECORD_BANK)) offer_global(offers, name);
    }
  }
}

json_t *find_completions(const Cursor *cursor, const json_t *parameters) {
  const Source *source = cursor->file->source;
  const char *end = source->text.start + cursor->offset;
  bool follows_token = cursor->offset && strchr(NAME_CHARACTERS "$%@!.", end[-1]);
  const char *start = !follows_token            ? end
                      : strchr("$%@!", end[-1]) ? end - 1
                                                : token_at(source, cursor->offset - 1).start;
  if (follows_token && end[-1] == '.' && *start != '@') start = end - 1;
  Offers offers = {cursor,
                   {start, (size_t)(end - start)},
                   location_at(source, (uint32_t)(start - source->text.start)),
                   json_array(),
                   {0},
                   false};
  char sign = (char)(start < end ? *start : ' ');
  (void)parameters;
  if (sign == '.') {
    offer_fields_of_subject(&offers);
  } else if (sign == '!') {
    offer_builtins(&offers, false);
  } else if (sign == '$') {
    offer_variables(&offers);
  } else if (expected_fields(&offers)) {
    offer_words(&offers, expected_fields(&offers), OFFER_FIELD, "field");
  } else {
    offer_names(&offers);
  }
  return json_pack("{sbso}", "isIncomplete", offers.is_incomplete, "items", offers.items);
}
