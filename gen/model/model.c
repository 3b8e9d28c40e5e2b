// Builds the tables: the small ones here, and the rest by calling on the other parts in turn.
#include "gen/model/model.h"
#include "gen/expand/evaluate.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

#include <stdlib.h>

// ---- Helpers for all the builders

typedef struct Visit {
  Model *model;
  Record *record;
  void (*action)(Model *, Record *);
} Visit;

static void visit_record(void *argument) {
  const Visit *visit = argument;
  visit->model->generator->instantiation = visit->record->instantiation;
  visit->action(visit->model, visit->record);
}

void for_each_record(Model *model, RecordKind kind, void (*action)(Model *, Record *)) {
  FOR_EACH_ITEM (Record *, record, model->generator->records[kind]) {
    attempt(model->generator, visit_record, &(Visit){model, *record, action});
  }
}

uint32_t add_string(Model *model, const char *text) {
  Name *name = find_name(model->generator, weir_text(text));
  if (*text && !name->string_offset) {
    name->string_offset = (uint32_t)model->strings.length;
    put_text(&model->strings, (Text){text, strlen(text) + 1});
  }
  return name->string_offset;
}

WeirList finish_list(Model *model, uint32_t first) {
  WeirList list = {0, model->numbers.count - first};
  if (list.count) SHARE_TAIL(model->arena, &model->number_spans, model->numbers, first, list.first);
  return list;
}

uint32_t add_constant(Model *model, uint64_t number) {
  PUSH(model->arena, model->constants, number);
  return model->constants.count - 1;
}

uint32_t type_index(Model *model, const Node *type) {
  if (type->kind != NODE_TYPE)
    fail(model->generator, type->location, "%s is no type", node_text(model->generator, type));
  for (uint32_t index = 1; index < model->types.count; index++) {
    if (model->types.items[index] == type->number) return index;
  }
  if (model->types.count > WEIR_MAX_NAMED_TYPES)
    fail(model->generator, type->location, "rules can name at most %d types", WEIR_MAX_NAMED_TYPES);
  PUSH(model->arena, model->types, (uint32_t)type->number);
  return model->types.count - 1;
}

Node *required_field(Model *model, const Record *record, const char *name) {
  Node *value = field_of(record, name);
  if (value) return value;
  const char *keyword = record_keyword(record->kind);
  if (!strcmp(name, "value")) fail(model->generator, record->location, "this %s needs '= ...'", keyword);
  if (!strcmp(name, "parent")) fail(model->generator, record->location, "this %s needs ': bank'", keyword);
  fail(model->generator, record->location, "this %s needs '%s'", keyword, name);
}

uint32_t number_field(Model *model, const Record *record, const char *name, uint32_t otherwise, uint32_t largest) {
  const Node *value = field_of(record, name);
  if (value && (uint64_t)integer_from(model->generator, value) > largest) {
    fail(model->generator, value->location, "'%s' must be from 0 to %u", name, largest);
  }
  return value ? (uint32_t)value->number : otherwise;
}

WeirSetting read_setting(Model *model, const Node *node, uint32_t (*read)(Model *, const Node *)) {
  if (!is_named(node, NODE_OPERATOR, "if")) return (WeirSetting){0, read(model, node), read(model, node)};
  uint32_t feature = record_from(model->generator, if_condition(node), RECORD_FEATURE)->index;
  return (WeirSetting){feature, read(model, if_then(node)), read(model, if_else(node))};
}

static Span *span_slot(const SpanSet *set, const char *table, size_t size, Span wanted) {
  for (uint32_t slot = wanted.hash;; slot++) {
    Span *span = &set->spans[slot & (set->capacity - 1)];
    if (!span->length) return span;
    if (span->hash == wanted.hash && span->length == wanted.length &&
        !memcmp(table + span->start * size, table + wanted.start * size, wanted.length * size)) {
      return span;
    }
  }
}

static void grow_spans(Arena *arena, SpanSet *set, const char *table, size_t size) {
  SpanSet old = *set;
  set->capacity = old.capacity ? 2 * old.capacity : 256;
  set->spans = NEW_ARRAY(arena, Span, set->capacity);
  for (uint32_t index = 0; index < old.capacity; index++) {
    if (old.spans[index].length) *span_slot(set, table, size, old.spans[index]) = old.spans[index];
  }
}

uint32_t find_span(Arena *arena, SpanSet *set, const void *table, size_t size, uint32_t start, uint32_t length) {
  if (!length) return start;
  Span wanted = {start, length, hash_text((Text){(const char *)table + start * size, length * size})};
  if (2 * set->count >= set->capacity) grow_spans(arena, set, table, size);
  Span *span = span_slot(set, table, size, wanted);
  if (span->length) return span->start;
  set->count++;
  *span = wanted;
  return start;
}

// ---- Features, facts and the like

static WeirFeatureSet feature_set(Model *model, const char *name, Node *list, Features set) {
  const Node *features = flattened(model->generator, list);
  FOR_EACH_CHILD (feature, features) {
    uint32_t index = record_from(model->generator, feature, RECORD_FEATURE)->index;
    if (index < model->features.count)
      add_listed_features(&set, model->numbers.items, model->features.items[index].features);
  }
  uint32_t first = model->numbers.count;
  for (uint32_t index = 0; index < WEIR_MAX_FEATURES; index++) {
    if (has_feature(&set, index)) PUSH(model->arena, model->numbers, index);
  }
  return (WeirFeatureSet){add_string(model, name), finish_list(model, first)};
}

static void declare_feature(Model *model, Record *record) {
  if (model->features.count >= WEIR_MAX_FEATURES)
    fail(model->generator, record->location, "a target has at most %d features", WEIR_MAX_FEATURES);
  const Node *spelling = field_of(record, "spelling");
  record->index = model->features.count;
  Features itself = {0};
  add_feature(&itself, record->index);
  WeirFeatureSet set = feature_set(model, spelling ? string_from(model->generator, spelling) : record->name,
                                   field_of(record, "implies"), itself);
  PUSH(model->arena, model->features, set);
}

static void add_processor(Model *model, Record *record) {
  PUSH(model->arena, model->processors, feature_set(model, record->name, field_of(record, "value"), (Features){0}));
}

static uint32_t read_small_number(Model *model, const Node *node) {
  if ((uint64_t)integer_from(model->generator, node) > 64)
    fail(model->generator, node->location, "this must be from 0 to 64");
  return (uint32_t)node->number;
}

static void add_limit(Model *model, Record *record) {
  if (model->limits.count >= WEIR_MAX_LIMITS)
    fail(model->generator, record->location, "a target has at most %d limits", WEIR_MAX_LIMITS);
  record->index = model->limits.count;
  PUSH(model->arena, model->limits, read_setting(model, required_field(model, record, "value"), read_small_number));
}

static void add_fact(Model *model, Record *record) {
  Generator *generator = model->generator;
  const Node *choices = field_of(record, "one_of"), *initial = field_of(record, "default");
  WeirFactInfo fact = {.name = add_string(model, record->name), .item = number_field(model, record, "item", 0, 255)};
  fact.key = add_string(model, string_from(generator, required_field(model, record, "key")));
  fact.initial = add_constant(model, initial ? (uint64_t)integer_from(generator, initial) : 0);
  fact.choices = choices ? add_string(model, string_from(generator, choices)) : 0;
  if (choices) fact.kind = WEIR_FACT_ONE_OF;
  if (field_of(record, "register")) fact.kind = WEIR_FACT_REGISTER;
  if (field_of(record, "present")) fact.kind = WEIR_FACT_PRESENT;
  if (!strncmp(field_of(record, "key")->text, "variadic.", strlen("variadic."))) fact.kind = WEIR_FACT_STACK_OBJECT;
  fact.is_required = number_field(model, record, "required", fact.kind == WEIR_FACT_STACK_OBJECT, 1);
  record->index = model->facts.count;
  PUSH(model->arena, model->facts, fact);
}

static void add_modifier(Model *model, Record *record) {
  record->index = model->modifiers.count;
  PUSH(model->arena, model->modifiers,
       add_string(model, string_from(model->generator, required_field(model, record, "value"))));
}

static void add_pointer(Model *model, Record *record) {
  WeirSharing sharing = field_of(record, "per_group") ? WEIR_SHARED_BY_GROUP : WEIR_SHARED_BY_ALL;
  if (field_of(record, "per_lane")) sharing = WEIR_SHARED_BY_NONE;
  WeirSpaceInfo space = {number_field(model, record, "space", 0, UINT32_MAX), sharing,
                         number_field(model, record, "window", 0, UINT32_MAX)};
  PUSH(model->arena, model->spaces, space);
  type_index(model, lookup(model->generator, NULL, record->name, record->location));
}

// ---- The target

// Wide values are taken apart into words, so a word must be a register type, and every wider one whole words.
static void add_register_types(Model *model, const Record *record) {
  const Node *types = flattened(model->generator, required_field(model, record, "types"));
  uint32_t word = model->target.word_bits;
  bool has_word = false;
  FOR_EACH_CHILD (type, types) {
    type_index(model, type);
    uint32_t bits = weir_bits((WeirType)type->number);
    has_word |= type->number == weir_scalar(word);
    if (bits > word && bits % word && !model->target.is_typed)
      fail(model->generator, type->location, "a register type that is wider than a word must be whole words");
  }
  if (!has_word) fail(model->generator, types->location, "the word, s%u, must be among the register types", word);
  model->target.register_type_count = model->types.count - 1;
}

// A string, or a list of them with spaces between.
static const char *joined_words(Model *model, Node *words) {
  Buffer text = {.arena = model->arena};
  const Node *list = flattened(model->generator, words);
  FOR_EACH_CHILD (word, list)
    weir_put_format(&text, "%s%s", text.length ? " " : "", string_from(model->generator, word));
  return weir_buffer_string(&text);
}

static void add_target(Model *model, Record *record) {
  if (model->record) fail(model->generator, record->location, "a description has one target");
  model->record = record;
  if (record->name[strspn(record->name, NAME_CHARACTERS)] || !*record->name) {
    fail(model->generator, record->location,
         "a target's name becomes part of C names, so it has only letters, digits and _");
  }
  Node *lanes = field_of(record, "lanes"), *architectures = field_of(record, "architectures");
  model->target.name = add_string(model, record->name);
  model->target.architectures = add_string(model, architectures ? joined_words(model, architectures) : record->name);
  model->target.word_bits = larger(1, read_small_number(model, required_field(model, record, "word")));
  model->target.lanes = lanes ? read_setting(model, lanes, read_small_number) : (WeirSetting){0, 1, 1};
  model->target.localizes = number_field(model, record, "localize", 0, 1);
  model->target.is_typed = number_field(model, record, "typed", 0, 1);
  add_register_types(model, record);
}

static uint32_t register_field(Model *model, const Record *record, const char *name) {
  const Node *value = field_of(record, name);
  return value ? record_from(model->generator, value, RECORD_REGISTER)->index : 0;
}

static void add_target_registers(Model *model, Record *record) {
  model->target.execution_mask = register_field(model, record, "execution_mask");
  model->meanings.stack_pointer = register_field(model, record, "stack_pointer");
}

// ---- Finishing

static void fill_type_slots(Model *model) {
  for (uint32_t slot = 0; slot < WEIR_TYPE_SLOTS; slot++) PUSH(model->arena, model->type_slots, (WeirTypeSlot){0, 0});
  for (uint32_t index = 1; index < model->types.count; index++) {
    uint32_t slot = weir_type_slot(model->types.items[index]);
    while (model->type_slots.items[slot].type) slot = (slot + 1) % WEIR_TYPE_SLOTS;
    model->type_slots.items[slot] = (WeirTypeSlot){model->types.items[index], index};
  }
}

typedef struct SortedName {
  const char *text;
  uint32_t index;
} SortedName;

static int compare_names(const void *a, const void *b) {
  return strcmp(((const SortedName *)a)->text, ((const SortedName *)b)->text);
}

// The records start with their names.
static Numbers sort_by_name(Model *model, const void *table, size_t size, uint32_t first, uint32_t count) {
  SortedName *names = NEW_ARRAY(model->arena, SortedName, count);
  for (uint32_t index = first; index < count; index++) {
    names[index] = (SortedName){model->strings.start + *(const uint32_t *)((const char *)table + index * size), index};
  }
  qsort(names + first, count - first, sizeof *names, compare_names);
  Numbers sorted = {0};
  for (uint32_t index = first; index < count; index++) PUSH(model->arena, sorted, names[index].index);
  return sorted;
}

static WeirProgram finished_program(const ProgramBuilder *program) {
  return (WeirProgram){program->sets.items,  program->pages.items,     program->roots.items,
                       program->tree.items,  program->rules.items,     program->functions.items,
                       program->code.items,  program->constants.items, program->sets.count,
                       program->rules.count, program->constants.count, program->tree.count};
}

void finish_model(Model *model) {
  for_each_record(model, RECORD_TARGET, add_target_registers);
  if (model->generator->errors.count) return;
  fill_type_slots(model);
  Numbers instructions =
      sort_by_name(model, model->instructions.items, sizeof(WeirInstructionInfo), COPY, model->instructions.count);
  Numbers registers = sort_by_name(model, model->registers.items, sizeof(WeirRegisterInfo), 1, model->registers.count);
  FOR_EACH_ITEM (uint32_t, index, instructions) {
    const Record *record = model->signatures.items[*index].record;
    const Node *own = find_name(model->generator, weir_text(record->name))->value;
    bool is_hidden = is_instruction(own) && own->record != record;  // the library's, by the description's
    if (!is_hidden) PUSH(model->arena, model->instructions_by_name, (uint16_t)*index);
  }
  FOR_EACH_ITEM (uint32_t, index, registers) PUSH(model->arena, model->registers_by_name, (uint16_t)*index);
#define FINISH_TABLE(Record, name)        \
  model->target.name = model->name.items; \
  model->target.count.name = model->name.count;
  WEIR_TABLES(FINISH_TABLE)
  model->target.format = WEIR_TABLE_FORMAT;
  model->target.strings = model->strings.start;
  model->target.program = finished_program(&model->program);
  model->meanings.target = &model->target;
  model->meanings.spaces = model->spaces.items;
  model->meanings.space_count = model->spaces.count;
  model->meanings.program = finished_program(&model->meaning_program);
}

void build_settings(Model *model) {
  put_character(&model->strings, '\0');
  PUSH(model->arena, model->types, WEIR_NO_TYPE);
  PUSH(model->arena, model->modifiers, 0);
  for_each_record(model, RECORD_FEATURE, declare_feature);
  for_each_record(model, RECORD_PROCESSOR, add_processor);
  if (!model->processors.count)
    PUSH(model->arena, model->processors, (WeirFeatureSet){add_string(model, "generic"), {0, 0}});
  for_each_record(model, RECORD_TARGET, add_target);
  for_each_record(model, RECORD_POINTER, add_pointer);
  for_each_record(model, RECORD_LIMIT, add_limit);
  for_each_record(model, RECORD_FACT, add_fact);
  for_each_record(model, RECORD_MODIFIER, add_modifier);
}
