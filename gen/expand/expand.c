// Expansion: runs includes, loops, classes and multiclasses, and leaves records and clauses.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by enter().
#include <stdlib.h>
#include <sys/stat.h>

#include "gen/expand/evaluate.h"
#include "gen/expand/expand.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/headers.h"
#include "gen/syntax/nodes.h"
#include "gen/syntax/parse.h"
#include "gen/syntax/warnings.h"

enum { MAX_INCLUDE_DEPTH = 64 };

typedef struct File {
  dev_t device;
  ino_t node;
  bool is_open;
} File;

typedef struct Expander {
  Generator *generator;
  ARRAY(File) files;
  uint32_t include_depth, group_count;
} Expander;

// An item, and what the items around it hand down.
typedef struct Place {
  Expander *expander;
  Node *item;
  const Scope *scope;
  const char *prefix;  // NAME, in a multiclass
  bool is_global;
  bool is_in_library;  // the file in hand, whichever file holds the multiclass that it uses
  bool is_private;     // in a file that is read after the description, and whose names must not clash with it
  Clause clause;
} Place;

static void expand_item(void *argument);

static void push_instantiation(Generator *generator, Location location, const char *what) {
  Instantiation *step = NEW(&generator->arena, Instantiation);
  *step = (Instantiation){location, what, generator->instantiation};
  generator->instantiation = step;
}

static void expand_nested(Place place, Node *item) {
  place.item = item;
  if (item) attempt(place.expander->generator, expand_item, &place);
}

// An error in one item does not stop the next, which sees the names that the earlier ones bound.
static void expand_items(Place place, const Node *block) {
  FOR_EACH_CHILD (item, block) {
    place.item = item;
    attempt(place.expander->generator, expand_item, &place);
  }
}

// ---- Includes

static const char *existing_path(Generator *generator, Text directory, const char *name, struct stat *status) {
  const char *separator = directory.length && directory.start[directory.length - 1] != '/' ? "/" : "";
  const char *path = format_text(generator, "%.*s%s%s", TEXT_ARGUMENTS(directory), separator, name);
  return stat(path, status) == 0 && S_ISREG(status->st_mode) ? path : NULL;
}

static bool is_c_header(const char *path) { return strrchr(path, '.') && !strcmp(strrchr(path, '.'), ".h"); }

static const char *find_include(Generator *generator, const Node *item, struct stat *status) {
  const char *includer = item->location.source->path, *slash = strrchr(includer, '/');
  Text beside = {includer, slash && item->text[0] != '/' ? (size_t)(slash + 1 - includer) : 0};
  const char *path = existing_path(generator, beside, item->text, status);
  FOR_EACH_ITEM (const char *, directory, generator->include_directories) {
    if (!path) path = existing_path(generator, weir_text(*directory), item->text, status);
  }
  if (!path && is_c_header(item->text)) path = existing_path(generator, weir_text("/usr/include"), item->text, status);
  if (!path) fail(generator, item->location, "cannot find '%s' beside this file or in a -I directory", item->text);
  return path;
}

// The library is the folder `generic` that holds opcodes.wtd, wherever it is installed.
static bool is_library_file(Generator *generator, const char *path) {
  const char *slash = strrchr(path, '/');
  Text folder = {path, slash ? (size_t)(slash - path) : 0};
  size_t length = strlen("generic");
  struct stat status;
  return folder.length >= length && !strncmp(slash - length, "generic", length) &&
         existing_path(generator, folder, "opcodes.wtd", &status);
}

static void expand_file(Place place, const Source *source, const struct stat *status) {
  Expander *expander = place.expander;
  Generator *generator = expander->generator;
  uint32_t index = expander->files.count;
  PUSH(&generator->arena, expander->files, (File){status->st_dev, status->st_ino, true});
  PUSH(&generator->arena, generator->sources, source);
  bool is_header = expander->include_depth && is_c_header(source->path);
  Node *items = is_header ? parse_enumerators(generator, source) : parse_source(generator, source);
  if (items && !is_header) inspect_syntax(generator, items);
  place.is_in_library = source->is_library;
  expander->include_depth++;
  if (items) expand_items(place, items);
  generator->has_given_up |= !items;  // Every use of what the file declares would be another error.
  expander->include_depth--;
  expander->files.items[index].is_open = false;
}

// A file is read once, however often it is included.
static void expand_include(const Place *place) {
  Generator *generator = place->expander->generator;
  const Node *item = place->item;
  struct stat status;
  const char *path = find_include(generator, item, &status);
  mention(generator, (Mention){item->location, path, .kind = "a file"});
  FOR_EACH_ITEM (const File, file, place->expander->files) {
    if (file->device != status.st_dev || file->node != status.st_ino) continue;
    if (file->is_open) fail(generator, item->location, "'%s' includes itself", item->text);
    return;
  }
  if (!place->is_global && !place->is_private) fail(generator, item->location, "an include must be outside all blocks");
  if (place->expander->include_depth > MAX_INCLUDE_DEPTH)
    fail(generator, item->location, "includes nest deeper than %d", MAX_INCLUDE_DEPTH);
  Source *source = NEW(&generator->arena, Source);
  const Listener *listener = generator->listener;
  const char *problem =
      listener ? listener->read(listener->user, path, source) : weir_read_source(&generator->arena, path, source);
  if (problem) fail(generator, item->location, "cannot read '%s': %s", path, problem);
  source->is_library = is_library_file(generator, path);
  expand_file(*place, source, &status);
}

// ---- Records

// The passes know these by number, so a description cannot have its own.
static bool is_known_opcode(const char *name) {
#define LIST_OPCODE_WORD(name) #name " "
  return weir_is_one_of(weir_text(name), WEIR_KNOWN_OPCODES(LIST_OPCODE_WORD));
}

// A description may take a name that the library has, so that the library can grow without breaking any.
static void define_global(const Place *place, const char *text, Node *value, Location location) {
  Generator *generator = place->expander->generator;
  Name name = *find_name(generator, weir_text(text));
  bool is_reserved = name.library_value && (name.library_value->kind == NODE_WORD || is_known_opcode(text));
  const Node *earlier = place->is_in_library || is_reserved ? name.library_value : name.value;
  bool is_type = !name.value && !name.library_value && lookup(generator, NULL, text, location);
  if (earlier || is_type) {
    uint32_t errors = generator->errors.count;
    report(generator, location, "'%s' is already defined", text);
    if (earlier && earlier->location.source && generator->errors.count > errors)
      add_note(generator, earlier->location, "it is defined here");
    longjmp(*generator->recovery, ESCAPE_FAILED);
  }
  Name *entry = find_name(generator, weir_text(text));
  *(place->is_in_library ? &entry->library_value : &entry->value) = value;
  mention(generator, (Mention){location, text, value->location, value, .is_definition = true});
}

static Record *new_record(const Place *place, RecordKind kind, const char *name, Location location) {
  Generator *generator = place->expander->generator;
  if (place->clause.conditions) fail(generator, location, "only rules can depend on a feature; this is a declaration");
  Record *record = NEW(&generator->arena, Record);
  *record = (Record){.kind = kind, .name = name, .location = location, .instantiation = generator->instantiation};
  record->definition = place->item;
  record->scope = place->scope;
  return record;
}

static void publish(const Place *place, Record *record, Node *value) {
  Generator *generator = place->expander->generator;
  define_global(place, record->name, value, record->location);
  PUSH(&generator->arena, generator->records[record->kind], record);
}

static void define_template(const Place *place, RecordKind kind) {
  Generator *generator = place->expander->generator;
  Record *record = new_record(place, kind, place->item->text, place->item->location);
  publish(place, record, new_record_node(generator, record->location, record));
}

static void check_field_name(Generator *generator, const Record *record, const char *name, Location location) {
#define LIST_FIELDS(name, keyword, fields) fields,
  static const char *const allowed[] = {RECORD_KINDS(LIST_FIELDS)};  // NOLINT(bugprone-suspicious-missing-comma)
  const char *words = allowed[record->kind];
  if (!words || weir_is_one_of(weir_text(name), words)) return;
  Suggestion suggestion = {.wrong = weir_text(name)};
  while (*words) {
    size_t length = strcspn(words, " ");
    weir_consider(&suggestion, weir_arena_string(&generator->arena, words, length));
    words += length + (words[length] == ' ');
  }
  fail_unknown(generator, location, format_text(generator, "%s field", record_keyword(record->kind)), &suggestion);
}

static void set_field(Generator *generator, Record *record, const char *name, Node *value, Location location) {
  check_field_name(generator, record, name, location);
  FOR_EACH_ITEM (Field, field, record->fields) {
    if (field->name != name) continue;
    *field = (Field){name, value, location};
    return;
  }
  PUSH(&generator->arena, record->fields, (Field){name, value, location});
}

static const Scope *bind_arguments(Generator *generator, const Record *template, const Scope *caller, const Node *use) {
  const Node *parameters = definition_parameters(template->definition);
  const Scope *scope = template->scope;
  if (use->children.count > parameters->children.count)
    fail(generator, use->location, "too many arguments for '%s'", template->name);
  for (uint32_t index = 0; index < parameters->children.count; index++) {
    const Node *parameter = child_at(parameters, index);
    Node *value = child_at(use, index) ? evaluate(generator, caller, child_at(use, index))
                                       : evaluate(generator, scope, parameter_default(parameter));
    if (!value) fail(generator, use->location, "'%s' needs an argument for '%s'", template->name, parameter->text);
    scope = bind_written(generator, scope, parameter, value);
  }
  return scope;
}

static Node *lookup_parent(Generator *generator, const Scope *scope, const Node *use) {
  Node *parent = lookup(generator, scope, use->text, use->location);
  if (!parent) fail_unknown_name(generator, scope, use->text, use->location);
  return parent;
}

static void fill_record(Generator *generator, Record *record, const Scope *scope, const Node *definition);

// A class gives its fields. A bank after the colon is the record's `parent`.
static void inherit(Generator *generator, Record *record, const Scope *scope, const Node *use) {
  Node *parent = lookup_parent(generator, scope, use);
  if (is_record(parent, RECORD_BANK)) {
    set_field(generator, record, intern(generator, "parent"), parent, use->location);
    return;
  }
  const Record *template = record_from(generator, parent, RECORD_TEMPLATE);
  scope = bind_arguments(generator, template, scope, use);
  push_instantiation(generator, use->location, "in the class used here");
  enter(generator, use->location);
  fill_record(generator, record, scope, template->definition);
  leave(generator);
  generator->instantiation = generator->instantiation->outer;
}

// The fields of a `def` are names in the rest of its body.
static void fill_record(Generator *generator, Record *record, const Scope *scope, const Node *definition) {
  spend(generator, definition->location, 1);
  FOR_EACH_CHILD (use, declaration_parents(definition)) inherit(generator, record, scope, use);
  FOR_EACH_ITEM (const Field, field, record->fields) {
    if (record->kind == RECORD_DEF) scope = bind(generator, scope, field->name, field->value);
  }
  FOR_EACH_CHILD (member, declaration_members(definition)) {
    Node *value = evaluate(generator, scope, member_value(member));
    if (member->kind == NODE_MEMBER) set_field(generator, record, member->text, value, member->location);
    if (member->kind == NODE_DEFVAR || record->kind == RECORD_DEF)
      scope = bind_written(generator, scope, member, value);
  }
}

static RecordKind declared_kind(Generator *generator, const Node *item) {
  Suggestion suggestion = {.wrong = weir_text(item->text)};
  for (RecordKind kind = 0; kind < RECORD_TEMPLATE; kind++) {
    if (!strcmp(record_keyword(kind), item->text)) return kind;
    weir_consider(&suggestion, record_keyword(kind));
  }
  fail_unknown(generator, item->location, "kind of declaration", &suggestion);
}

static bool mentions_prefix(const Node *name) {
  FOR_EACH_CHILD (part, name) {
    if (mentions_prefix(part)) return true;
  }
  return is_named(name, NODE_NAME, "NAME");
}

// As in TableGen, a name within a multiclass starts with NAME unless it says where NAME goes.
static const char *declared_name(const Place *place, Node *name) {
  Generator *generator = place->expander->generator;
  const char *text = name ? evaluate_name(generator, place->scope, name) : "";
  return intern(generator, name && mentions_prefix(name) ? text : format_text(generator, "%s%s", place->prefix, text));
}

static Node *pointer_type(Generator *generator, const Record *record) {
  const Node *space = field_of(record, "space"), *bits = field_of(record, "bits");
  if (!space || !bits) fail(generator, record->location, "a pointer needs 'space' and 'bits'");
  if ((uint64_t)integer_from(generator, space) > WEIR_MAX_ADDRESS_SPACE)
    fail(generator, space->location, "address spaces go up to %d", WEIR_MAX_ADDRESS_SPACE);
  if ((uint64_t)integer_from(generator, bits) - 1 >= WEIR_MAX_SCALAR_BITS)
    fail(generator, bits->location, "a pointer has 1 to %d bits", WEIR_MAX_SCALAR_BITS);
  return new_number(generator, NODE_TYPE, record->location,
                    weir_pointer((uint32_t)space->number, (uint32_t)bits->number));
}

// The name is defined even if the body has an error, so that its uses add no more.
static void expand_declaration(const Place *place) {
  Generator *generator = place->expander->generator;
  Node *name = declaration_name(place->item);
  RecordKind kind = declared_kind(generator, place->item);
  Record *record = new_record(place, kind, declared_name(place, name), name->location);
  if (kind == RECORD_REGISTER && record->name[0] != '%')
    fail(generator, name->location, "a register's name starts with %%");
  if ((kind == RECORD_INTRINSIC || kind == RECORD_LAYOUT) != (record->name[0] == '@'))
    fail(generator, name->location, "the name of an intrinsic or a layout, and no other, starts with @");
  if (kind != RECORD_POINTER) publish(place, record, new_record_node(generator, record->location, record));
  fill_record(generator, record, place->scope, place->item);
  if (kind == RECORD_POINTER) publish(place, record, pointer_type(generator, record));
}

static void expand_defm(const Place *place) {
  Generator *generator = place->expander->generator;
  Place inner = *place;
  inner.is_global = false;
  inner.prefix = declared_name(place, declaration_name(place->item));
  FOR_EACH_CHILD (use, declaration_parents(place->item)) {
    const Record *multiclass = record_from(generator, lookup_parent(generator, place->scope, use), RECORD_MULTICLASS);
    inner.scope = bind_arguments(generator, multiclass, place->scope, use);
    inner.scope = bind(generator, inner.scope, intern(generator, "NAME"),
                       new_node(generator, NODE_STRING, use->location, inner.prefix));
    push_instantiation(generator, use->location, "in the multiclass used here");
    expand_items(inner, declaration_members(multiclass->definition));
    generator->instantiation = generator->instantiation->outer;
  }
}

// ---- Control

static void expand_defvar(Place *place) {
  Generator *generator = place->expander->generator;
  Node *value = NEW(&generator->arena, Node);
  *value = *evaluate(generator, place->scope, member_value(place->item));
  value->location = place->item->location;
  if (place->is_global) {
    define_global(place, place->item->text, value, place->item->location);
  } else {
    place->scope = bind_written(generator, place->scope, place->item, value);
  }
}

static void expand_foreach(Place place) {
  Generator *generator = place.expander->generator;
  const Node *loop = place.item, *list = evaluate(generator, place.scope, loop_range(loop));
  const Scope *outer = place.scope;
  if (list->kind != NODE_LIST) fail(generator, list->location, "expected a list, found %s", node_text(generator, list));
  FOR_EACH_CHILD (value, list) {
    place.scope = bind_written(generator, outer, loop, value);
    const char *shown = value->kind < NODE_LIST ? node_text(generator, value) : "...";
    push_instantiation(generator, loop->location, format_text(generator, "where %s = %.80s", loop->text, shown));
    expand_nested(place, loop_body(loop));
    generator->instantiation = generator->instantiation->outer;
  }
}

// A condition that features or facts decide becomes a guard of every rule within.
static void expand_if(Place place) {
  Generator *generator = place.expander->generator;
  const Node *item = place.item;
  Node *condition = evaluate(generator, place.scope, if_condition(item));
  if (is_known(condition)) {
    expand_nested(place, child_at(item, integer_from(generator, condition) ? 1 : 2));
    return;
  }
  const Scope *outer = place.clause.conditions;
  place.clause.conditions = bind(generator, outer, NULL, condition);
  expand_nested(place, if_then(item));
  place.clause.conditions =
      bind(generator, outer, NULL, new_operator(generator, condition->location, "not", condition, NULL));
  expand_nested(place, if_else(item));
}

static void expand_clause(const Place *place) {
  Generator *generator = place->expander->generator;
  Clause clause = place->clause;
  clause.node = evaluate(generator, place->scope, place->item);
  clause.instantiation = generator->instantiation;
  PUSH(&generator->arena, generator->clauses, clause);
}

static void expand_scoped(Place place) {
  Generator *generator = place.expander->generator;
  Node *item = place.item;
  place.is_global = false;
  switch (item->kind) {
    case NODE_FOREACH: expand_foreach(place); break;
    case NODE_IF: expand_if(place); break;
    case NODE_ORDERED:
      if (!place.clause.group) place.clause.group = ++place.expander->group_count;
      expand_nested(place, child_at(item, 0));
      break;
    case NODE_PRIORITY:
      place.clause.priority = integer_from(generator, evaluate(generator, place.scope, child_at(item, 0)));
      expand_nested(place, child_at(item, 1));
      break;
    default: expand_items(place, item);
  }
}

static void expand_item(void *argument) {
  Place *place = argument;
  Generator *generator = place->expander->generator;
  spend(generator, place->item->location, 2);
  enter(generator, place->item->location);
  switch (place->item->kind) {
    case NODE_INCLUDE: expand_include(place); break;
    case NODE_DEFVAR: expand_defvar(place); break;
    case NODE_TEMPLATE: define_template(place, place->item->number ? RECORD_MULTICLASS : RECORD_TEMPLATE); break;
    case NODE_FUNCTION: define_template(place, RECORD_FUNCTION); break;
    case NODE_DECLARATION: expand_declaration(place); break;
    case NODE_DEFM: expand_defm(place); break;
    case NODE_RULE:
    case NODE_LEGALIZE:
    case NODE_CROSSING: expand_clause(place); break;
    default: expand_scoped(*place);
  }
  leave(generator);
}

void expand_library_file(Generator *generator, Node *include, const Scope *scope) {
  Expander expander = {.generator = generator};
  expand_nested((Place){.expander = &expander, .scope = scope, .prefix = "", .is_private = true}, include);
}

void expand_source(Generator *generator, const Source *source) {
  Expander expander = {.generator = generator};
  struct stat status = {0};
  (void)stat(source->path, &status);
  define_predefined_names(generator);
  expand_file((Place){.expander = &expander, .prefix = "", .is_global = true}, source, &status);
}
// NOLINTEND(misc-no-recursion)
