// What a name stands for, and what an item expands to.
#include "gen/syntax/nodes.h"
#include "tools/weir-lsp/manual.h"
#include "tools/weir-lsp/queries.h"
#include "tools/weir-lsp/show.h"

#define GENERATOR (&cursor->analysis->generator)

enum { MOST_ITEMS = 12, MOST_NAMES = 4, LONGEST_VALUE = 400 };

// A list of declarations and rules, of which only the first few are shown.
typedef struct Listing {
  Buffer text;
  uint32_t count;
} Listing;

static void put_listing(Buffer *out, const Listing *listing) {
  if (listing->count) weir_put_format(out, "```wtd\n%.*s```\n", TEXT_ARGUMENTS(buffer_text(&listing->text)));
  if (listing->count > MOST_ITEMS) weir_put_format(out, "and %u more\n", listing->count - MOST_ITEMS);
}

// ---- Expansions

// All that the item at a place has become, or that a loop, or the use of a multiclass, has made there.
static void put_expansion(Buffer *out, const Cursor *cursor, Location place) {
  Listing listing = {{.arena = cursor->arena}, 0};
  for (RecordKind kind = 0; kind < RECORD_TEMPLATE; kind++) {
    FOR_EACH_ITEM (Record *, record, GENERATOR->records[kind]) {
      bool is_here = (*record)->definition && is_same_place((*record)->definition->location, place);
      if ((is_here || is_made_at((*record)->instantiation, place)) && listing.count++ < MOST_ITEMS)
        put_declaration(&listing.text, *record);
    }
  }
  FOR_EACH_ITEM (const Clause, clause, GENERATOR->clauses) {
    bool is_here = is_same_place(clause->node->location, place) || is_made_at(clause->instantiation, place);
    if (is_here && !clause->is_derived && listing.count++ < MOST_ITEMS) put_clause(&listing.text, clause);
  }
  if (listing.count) weir_put_format(out, "\nLine %u expands to:\n", place.line);
  put_listing(out, &listing);
}

// At its own definition a multiclass shows its first use.
static void put_use_of_multiclass(Buffer *out, const Cursor *cursor, const Mention *named) {
  FOR_EACH_ITEM (const Mention, mention, cursor->analysis->mentions) {
    if (named->is_definition && !mention->is_definition && mention->value == named->value) named = mention;
  }
  put_expansion(out, cursor, named->location);
}

// ---- Names

static bool has_opcode(const Node *opcodes, const Record *record) {  // NOLINT(misc-no-recursion)
  if (opcodes->kind != NODE_LIST) return opcodes->kind == NODE_RECORD && opcodes->record == record;
  FOR_EACH_CHILD (opcode, opcodes) {
    if (has_opcode(opcode, record)) return true;
  }
  return false;
}

static void put_record(Buffer *out, const Cursor *cursor, const Record *record) {
  Listing listing = {{.arena = cursor->arena}, 1};
  const char *written = record->location.source->text.start + record->location.offset;
  if (record->kind < RECORD_TEMPLATE) put_declaration(&listing.text, record);
  if (record->kind >= RECORD_TEMPLATE)
    weir_put_format(&listing.text, "%s %.*s\n", record_keyword(record->kind),
                    (int)strcspn(written, record->kind == RECORD_FUNCTION ? "{;" : "{"), written);
  FOR_EACH_ITEM (const Clause, clause, GENERATOR->clauses) {
    const Node *pattern = is_named(clause->node, NODE_RULE, "means") ? rule_pattern(clause->node) : NULL;
    if (pattern && pattern->kind == NODE_DAG && has_opcode(unqualified(dag_operator(pattern)), record) &&
        listing.count++ < MOST_ITEMS)
      put_clause(&listing.text, clause);
  }
  put_listing(out, &listing);
  put_comment_above(out, record->location);
}

static void put_short_value(Buffer *out, const Cursor *cursor, const Node *value) {
  Buffer text = {.arena = cursor->arena};
  put_node(&text, value, NULL);
  weir_put_format(out, "%.*s%s", LONGEST_VALUE, weir_buffer_string(&text), text.length > LONGEST_VALUE ? "..." : "");
}

static void put_global(Buffer *out, const Cursor *cursor, const Mention *mention) {
  const Node *value = mention->value;
  if (value->kind == NODE_RECORD && value->record->name == mention->name) {
    put_record(out, cursor, value->record);
    if (value->record->kind == RECORD_MULTICLASS) put_use_of_multiclass(out, cursor, mention);
  } else if (value->kind != NODE_WORD) {
    weir_put_format(out, "```wtd\n%s = ", mention->name);
    put_short_value(out, cursor, value);
    put(out, "\n```\n");
    if (mention->definition.source) put_comment_above(out, mention->definition);
  }
}

static void put_mentions(Buffer *out, const Cursor *cursor, const Mentions *found) {
  uint32_t locals = 0, globals = 0;
  FOR_EACH_ITEM (const Mention *, at, *found) {
    if (!(*at)->is_local) continue;
    if (!locals) weir_put_format(out, "`%s`", (*at)->name);
    weir_put_format(out, "%s%s", locals++ ? " or " : " is ", (*at)->value ? "`" : (*at)->kind);
    if ((*at)->value) put_short_value(out, cursor, (*at)->value);
    if ((*at)->value) put(out, "`");
  }
  if (locals) put(out, ".\n\n");
  FOR_EACH_ITEM (const Mention *, at, *found) {
    if (!(*at)->is_local && (*at)->value && globals++ < MOST_NAMES) put_global(out, cursor, *at);
  }
  if (globals > MOST_NAMES) weir_put_format(out, "and %u more\n", globals - MOST_NAMES);
}

// ---- The whole

// The word that starts a defm stands for its first multiclass.
static Location expanded_place(const Source *source, Text token) {
  const char *at = token.start;
  if (weir_text_is(token, "defm") && strchr(at, ':')) at = strchr(at, ':') + 1 + strspn(strchr(at, ':') + 1, " \n");
  return location_at(source, (uint32_t)(at - source->text.start));
}

json_t *find_hover(const Cursor *cursor, const json_t *parameters) {
  const Source *source = cursor->file->source;
  Text token = token_at(source, cursor->offset);
  Buffer out = {.arena = cursor->arena};
  ManualEntry entry;
  (void)parameters;
  if (!token.length) return json_null();
  put_expansion(&out, cursor, expanded_place(source, token));
  Mentions found = mentions_at(cursor);
  if (found.count && found.items[0]->value && is_record(found.items[0]->value, RECORD_MULTICLASS)) out.length = 0;
  bool is_builtin = *token.start == '!' || (*token.start == '.' && !found.count);
  for (const char *rest = builtin_manual; is_builtin && next_entry(&rest, &entry);) {
    if (entry.name.length == token.length - 1 && !memcmp(entry.name.start, token.start + 1, entry.name.length))
      put_entry(&out, &entry);
  }
  if (!out.length || is_builtin) put_mentions(&out, cursor, &found);
  if (!out.length && weir_text_is(token, "$root")) put(&out, "`$root` is the instruction that the rule is tried on.");
  if (!out.length && weir_text_is(token, "$to"))
    put(&out, "`$to` is a type: the argument of the step that applies this action.");
  if (!out.length) return json_null();
  return json_pack("{s{ssso}so}", "contents", "kind", "markdown", "value", text_to_json(buffer_text(&out)), "range",
                   range_to_json(location_at(source, offset_in(source, token)), (uint32_t)token.length));
}
