// A function's subtarget, its traits, and the facts that its description asks for. A fact's key names a trait, or is
// variadic.saved.BANK or variadic.rest, or else is a path into the function's YAML.
#include "hosts/llvm/quirks.h"
#include "hosts/llvm/triples.h"
#include "hosts/mir/internal.h"

static Text find_definition(Reader *reader) {
  const MirFunction *mir = reader->result;
  Text line = weir_function_line(reader->arena, mir->file, reader->function->name);
  if (!mir->file->has_module || weir_take_word(&(Text){line.start, line.length}, "define")) return line;
  weir_reject(reader, (Text){weir_yaml_find(mir->yaml, "name")->start, 0}, "the module does not define function '%.*s'",
              TEXT_ARGUMENTS(reader->function->name));
}

// As in llc, the function's own processor comes before the command line's, and its features go under those. With a
// processor that the target lacks, the function is still read, and weir_mir_accept refuses it.
static void open_subtarget(Reader *reader, const MirTarget *target) {
  MirFunction *mir = reader->result;
  Text own = weir_llvm_trait_text(&mir->llvm, "attribute.target-cpu"), processor = own.length ? own : target->processor;
  Buffer features = {.arena = reader->arena};
  put_text(&features, weir_llvm_trait_text(&mir->llvm, "attribute.target-features"));
  put(&features, ",");
  put_text(&features, target->features);
  weir_llvm_add_trait(&mir->llvm, WEIR_TRAIT_PROCESSOR, processor, weir_text(""));
  weir_llvm_add_features(&mir->llvm, buffer_text(&features));
  if (!weir_subtarget_open(&mir->subtarget, target->target, processor, buffer_text(&features)))
    weir_subtarget_open(&mir->subtarget, target->target, weir_text(""), buffer_text(&features));
}

static void list_traits(Reader *reader, const MirTarget *target) {
  const MirFile *file = reader->result->file;
  LlvmFunction *llvm = &reader->result->llvm;
  Text definition = find_definition(reader), triple = target->triple.length ? target->triple : file->triple;
  Buffer normal = {.arena = reader->arena};
  *llvm = (LlvmFunction){.arena = reader->arena, .target = reader->target, .host = "mir"};
  if (triple.length) weir_normalize_triple(triple, &normal);
  if (triple.length) weir_llvm_add_trait(llvm, WEIR_TRAIT_TRIPLE, buffer_text(&normal), weir_text(""));
  if (definition.start)
    weir_llvm_add_trait(llvm, WEIR_TRAIT_CONVENTION, weir_calling_convention(definition), weir_text(""));
  weir_list_attributes(file, definition, llvm);
  weir_list_module_flags(file, llvm);
  for (uint32_t index = 0; index < target->options.count; index++)
    weir_llvm_add_option(llvm, target->options.items[index]);
}

// The start is NULL if the function has no such fact.
static Text fact_text(const MirFunction *mir, const char *key) {
  if (weir_llvm_is_trait_key(key)) return weir_llvm_trait_text(&mir->llvm, key);
  const YamlNode *node = weir_yaml_find(mir->yaml, key);
  if (node) return node->value.start ? node->value : weir_text("");
  return (Text){NULL, 0};
}

void weir_read_facts(Reader *reader, const MirTarget *target) {
  list_traits(reader, target);
  open_subtarget(reader, target);
  for (uint32_t index = 0; index < reader->target->count.facts; index++) {
    const WeirFactInfo *info = &reader->target->facts[index];
    Text text = fact_text(reader->result, target_string(reader->target, info->key));
    if (!text.start) continue;
    reader->function->facts[index].number = info->kind == WEIR_FACT_REGISTER
                                                ? weir_read_physical(reader, text)
                                                : weir_llvm_fact_number(reader->target, info, text);
  }
}

void weir_read_printed_facts(Reader *reader) {
  const YamlNode *facts = weir_yaml_find(reader->result->yaml, "weirFacts");
  for (const YamlNode *item = facts ? facts->first : NULL; item; item = item->next) {
    int32_t index = FIND_RECORD(reader->target, facts, item->key);
    Text text = item->value;
    int64_t number = 0;
    if (index == NOT_FOUND) weir_reject(reader, (Text){item->start, 0}, "the target has no such fact");
    uint32_t kind = reader->target->facts[index].kind;
    if (weir_starts_with(text, "%")) {
      number = (int64_t)weir_read_symbol(reader, (Text){NULL, 0}, text, (Text){NULL, 0});
    } else if (kind == WEIR_FACT_REGISTER) {
      number = (int64_t)weir_read_physical(reader, text);
    } else if (kind != WEIR_FACT_STACK_OBJECT) {
      weir_take_integer(&text, &number);
    }
    reader->function->facts[index] = (Fact){.number = (uint64_t)number};
  }
}

// ---- Where a variadic function's unnamed arguments are. LLVM knows, and does not write it down.

// The entry block stores the argument registers of each bank into one stack object, which no IR value stands for.
static Operand find_save_area(const Function *function, Text bank) {
  FOR_EACH_INSTRUCTION (store, block_at(function, 0)) {
    const Memory *memory = &function->memories.items[store->memory];
    if (!(memory->flags & WEIR_MEMORY_STORE) || !weir_text_is(function->texts.items[memory->base].text, "stack"))
      continue;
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
  for (uint32_t index = 0; index < target->count.facts && reader->starts_arguments; index++) {
    Text key = weir_text(target_string(target, target->facts[index].key));
    Fact *fact = &function->facts[index];
    if (weir_text_is(key, WEIR_LLVM_VARIADIC_REST)) fact->is_missing = !(fact->number = find_rest(reader));
    if (weir_take(&key, WEIR_LLVM_VARIADIC_SAVED)) fact->number = find_save_area(function, key);
  }
}
