// A function's subtarget, and the facts that its description asks for. A fact's key is one of
//   calling-convention, processor, triple     attribute.NAME, metadata.NAME, module-flag.NAME
//   variadic.saved.BANK, variadic.rest
// or else a path into the function's YAML.
#include "hosts/mir/internal.h"

typedef struct Facts {
  Reader *reader;
  const MirFile *file;
  Text definition, triple;
} Facts;

// The function's line in the module, where its name may be in quotes.
static Text find_definition(Reader *reader) {
  Buffer key = {.arena = reader->arena};
  weir_put_format(&key, "@%.*s", TEXT_ARGUMENTS(reader->function->name));
  Text line = weir_module_line(reader->result->file, buffer_text(&key));
  if (line.start) return line;
  key.length = 0;
  weir_put_format(&key, "@\"%.*s\"", TEXT_ARGUMENTS(reader->function->name));
  return weir_module_line(reader->result->file, buffer_text(&key));
}

static _Noreturn void reject_processor(Reader *reader, Text name) {
  const WeirTarget *target = reader->target;
  Buffer known = {.arena = reader->arena};
  for (uint32_t index = 0; index < target->count.processors; index++) {
    weir_put_format(&known, "%s%s", index ? ", " : "", target_string(target, target->processors[index].name));
  }
  reader->token = (Text){weir_yaml_find(reader->result->yaml, "name")->start, 0};
  weir_reject(reader, name, "unknown processor '%.*s'; there are %s", TEXT_ARGUMENTS(name), weir_buffer_string(&known));
}

// As in llc, the function's own processor comes before the command line's, and its features go under those.
static void open_subtarget(const Facts *facts, const MirTarget *target) {
  Reader *reader = facts->reader;
  Text processor = weir_function_attribute(facts->file, facts->definition, "target-cpu");
  Buffer features = {.arena = reader->arena};
  put_text(&features, weir_function_attribute(facts->file, facts->definition, "target-features"));
  put(&features, ",");
  put_text(&features, target->features);
  reader->result->processor = processor.length ? processor : target->processor;
  if (!weir_subtarget_open(&reader->result->subtarget, target->target, reader->result->processor,
                           buffer_text(&features))) {
    reject_processor(reader, reader->result->processor);
  }
}

// The start is NULL if the function has no such fact.
static Text fact_text(const Facts *facts, const char *key) {
  Text rest = weir_text(key), definition = facts->definition;
  if (weir_take(&rest, "attribute.")) return weir_function_attribute(facts->file, definition, rest.start);
  if (weir_take(&rest, "metadata.")) return weir_attached_metadata(facts->file, definition, rest.start);
  if (weir_take(&rest, "module-flag.")) return weir_module_flag(facts->file, rest.start);
  if (weir_text_is(rest, "calling-convention")) return weir_take_until(&definition, "@");
  if (weir_text_is(rest, "processor")) return facts->reader->result->processor;
  if (weir_text_is(rest, "triple")) return facts->triple;
  const YamlNode *node = weir_yaml_find(facts->reader->result->yaml, key);
  if (node) return node->value.start ? node->value : weir_text("");
  return (Text){NULL, 0};
}

static Text list_item(Text list, uint32_t index) {
  for (; index && list.length; index--) {
    weir_take_until(&list, ",");
    weir_take(&list, ",");
  }
  return weir_take_until(&list, ",");
}

static bool has_word_of(Text text, const char *words) {
  for (; text.length; text = text_after(text, text.length != 0)) {
    Text rest = text;
    if (weir_is_one_of(weir_take_until(&rest, " "), words) || weir_is_one_of(weir_take_until(&text, " -"), words))
      return true;
  }
  return false;
}

// true, false, a number, or a type and a number as in metadata.
static void read_integer_fact(Text text, uint64_t *fact) {
  int64_t number = 0;
  if (weir_is_one_of(text, "true false")) *fact = *text.start == 't';
  if (weir_take_integer(&text, &number) || (weir_take_name(&text).length && weir_take_integer(&text, &number)))
    *fact = (uint64_t)number;
}

static void read_fact(const Facts *facts, const WeirFactInfo *info, uint64_t *fact) {
  const WeirTarget *target = facts->reader->target;
  Text text = fact_text(facts, target_string(target, info->key));
  if (!text.start) return;
  switch (info->kind) {
    case WEIR_FACT_PRESENT: *fact = 1; break;
    case WEIR_FACT_REGISTER: *fact = weir_read_physical(facts->reader, text); break;
    case WEIR_FACT_ONE_OF:
      *fact = has_word_of(list_item(text, info->item), target_string(target, info->choices));
      break;
    default: read_integer_fact(list_item(text, info->item), fact);
  }
}

void weir_read_facts(Reader *reader, const MirTarget *target) {
  const MirFile *file = reader->result->file;
  Facts facts = {reader, file, find_definition(reader), target->triple.length ? target->triple : file->triple};
  open_subtarget(&facts, target);
  for (uint32_t index = 0; index < reader->target->count.facts; index++) {
    read_fact(&facts, &reader->target->facts[index], &reader->function->facts[index].number);
  }
}

// ---- Where a variadic function's unnamed arguments are. LLVM knows, and does not write it down.

// The entry block stores the argument registers of each bank into one stack object, which no IR value stands for.
static Operand find_save_area(const Function *function, Text bank) {
  FOR_EACH_INSTRUCTION (store, block_at(function, 0)) {
    const Memory *memory = &function->memories.items[store->memory];
    if (!(memory->flags & WEIR_MEMORY_STORE) || !weir_text_is(function->texts.items[memory->base], "stack")) continue;
    if (store->operand_count != 2 || !is_value(store->operands[0]) || !is_value(store->operands[1])) continue;
    const Instruction *copy = value_of(function, store->operands[0])->definition;
    const Instruction *address = value_of(function, store->operands[1])->definition;
    if (!copy || copy->opcode != COPY || copy->operand_count != 2 || !is_physical(copy->operands[1])) continue;
    if (!address || address->opcode != G_FRAME_INDEX || address->operand_count != 2) continue;
    const WeirBankInfo *home = &function->target->banks[bank_of(function, copy->operands[1])];
    if (weir_text_is(bank, target_string(function->target, home->name))) return address->operands[1];
  }
  return 0;
}

// Those that came on the stack start at the fixed object with the highest offset.
static Operand find_rest(Reader *reader) {
  const YamlNode *objects = weir_yaml_find(reader->result->yaml, "fixedStack"), *last = NULL;
  int64_t highest = INT64_MIN;
  for (const YamlNode *object = objects ? objects->first : NULL; object; object = object->next) {
    Text text = weir_yaml_text(object, "offset");
    int64_t offset = 0;
    weir_take_integer(&text, &offset);
    if (offset <= highest) continue;
    highest = offset;
    last = object;
  }
  if (!last) return 0;
  Buffer name = {.arena = reader->arena};
  weir_put_format(&name, "%%fixed-stack.%.*s", TEXT_ARGUMENTS(weir_yaml_text(last, "id")));
  return weir_read_symbol(reader, (Text){NULL, 0}, buffer_text(&name), (Text){NULL, 0});
}

void weir_read_frame_facts(Reader *reader) {
  const WeirTarget *target = reader->target;
  Function *function = reader->function;
  if (!reader->starts_arguments) return;
  for (uint32_t index = 0; index < target->count.facts; index++) {
    Text key = weir_text(target_string(target, target->facts[index].key));
    if (weir_text_is(key, "variadic.rest")) function->facts[index].number = find_rest(reader);
    if (weir_take(&key, "variadic.saved.")) function->facts[index].number = find_save_area(function, key);
  }
}
