// Reading a file's documents, and a function's envelope, blocks and instructions.
#include <stdio.h>

#include "hosts/mir/internal.h"
#include "runtime/ir/edges.h"
#include "runtime/ir/families.h"

// A register's number may exceed the function's size in bytes only up to this.
enum { SMALL_REGISTER_NUMBER = 1 << 20 };
enum { MANY_REGISTERS = 1 << 14 };

_Noreturn void weir_reject(Reader *reader, Text place, const char *format, ...) {
  Text file = reader->result->file->source->text;
  bool is_in_file = (uintptr_t)place.start - (uintptr_t)file.start <= file.length;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(reader->error->message, sizeof reader->error->message, format, arguments);
  va_end(arguments);
  reader->error->offset = (size_t)((is_in_file ? place.start : reader->token.start) - file.start);
  longjmp(*reader->arena->escape, ESCAPE_FAILED);
}

static NamedEntry *entry_slot(const Reader *reader, Text name) {
  for (uint32_t hash = hash_text(name);; hash++) {
    NamedEntry *entry = &reader->names[hash & (reader->name_capacity - 1)];
    if (!entry->name.start || texts_equal(entry->name, name)) return entry;
  }
}

NamedEntry *weir_named_entry(Reader *reader, Text name) {
  if (2 * reader->name_count >= reader->name_capacity) {
    const NamedEntry *old = reader->names;
    uint32_t capacity = reader->name_capacity;
    reader->name_capacity = capacity ? 2 * capacity : 32;
    reader->names = NEW_ARRAY(reader->arena, NamedEntry, reader->name_capacity);
    for (uint32_t index = 0; index < capacity; index++) {
      if (old[index].name.start) *entry_slot(reader, old[index].name) = old[index];
    }
  }
  NamedEntry *entry = entry_slot(reader, name);
  reader->name_count += !entry->name.start;
  entry->name = name.start ? name : weir_text("");
  return entry;
}

// ---- Blocks and instructions

// "bb.N", and what follows it up to the colon.
static Text split_label(Text label, Text *suffix, int64_t *number) {
  Text rest = text_after(label, strlen("bb."));
  weir_take_integer(&rest, number);
  *suffix = (Text){rest.start, rest.length ? rest.length - 1 : 0};
  return text_between(label.start, rest.start);
}

// Blocks are made before the body is parsed, since branches name them ahead.
static void create_blocks(Reader *reader) {
  Function *function = reader->function;
  for (Text rest = reader->body, suffix; rest.length;) {
    Text line = weir_take_line(&rest);
    int64_t number = 0;
    if (line.length > reader->longest_line) reader->longest_line = line.length;
    weir_skip_spaces(&line);
    if (!weir_starts_with(line, "bb.")) continue;
    NamedEntry *entry = weir_named_entry(reader, split_label(line, &suffix, &number));
    if (entry->index) weir_reject(reader, line, "there is already a block with this number");
    if ((uint64_t)number > INT32_MAX) weir_reject(reader, line, "this block's number is too large");
    uint32_t next = larger(function->next_block_number, (uint32_t)number + 1);
    entry->index = 1 + weir_block_new(function, NO_BLOCK);
    block_at(function, entry->index - 1)->number = (uint32_t)number;
    function->next_block_number = next;
  }
}

static void finish_block(Reader *reader) {
  if (reader->block == NO_BLOCK || block_at(reader->function, reader->block)->lists_successors) return;
  block_at(reader->function, reader->block)->names_blocks = true;
  weir_infer_successors(reader->function, reader->block);
}

void weir_start_block(Reader *reader, Text label) {
  Text suffix;
  int64_t number = 0;
  finish_block(reader);
  reader->block = weir_named_entry(reader, split_label(label, &suffix, &number))->index - 1;
  if (reader->block == NO_BLOCK) weir_reject(reader, label, "a label must start its line");
  block_at(reader->function, reader->block)->suffix = suffix;
}

static Block *current_block(Reader *reader, Text place) {
  if (reader->block == NO_BLOCK) weir_reject(reader, place, "expected a label such as 'bb.0:' before this");
  return block_at(reader->function, reader->block);
}

// With no block, this only notes that the successors are listed.
void weir_read_successor(Reader *reader, Text block, Text probability) {
  int64_t number = UNKNOWN_PROBABILITY;
  current_block(reader, block.start ? block : probability)->lists_successors = true;
  if (block.start && probability.start) weir_take_integer(&probability, &number);
  if (block.start) weir_link_blocks(reader->function, reader->block, weir_read_block(reader, block), (uint32_t)number);
}

void weir_record_live_in(Reader *reader, Text place, Operand live_in) {
  Block *block = current_block(reader, place);
  PUSH(reader->arena, block->live_ins, live_in);
}

static bool is_intrinsic_call(Text name) {
  return weir_starts_with(name, "G_INTRINSIC") &&
         weir_is_one_of(
             name,
             "G_INTRINSIC G_INTRINSIC_W_SIDE_EFFECTS G_INTRINSIC_CONVERGENT G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS");
}

// A member of a family gets its choices as its first inputs. One whose operands do not agree with its name is foreign.
static uint32_t find_member(Reader *reader, Text name) {
  Operand choices[MAX_CHOICES];
  int32_t family = weir_find_family(reader->target, name, choices);
  if (family == NOT_FOUND) return FOREIGN_TARGET;
  uint32_t results = reader->result_count, added = weir_choice_count(reader->target, (uint32_t)family);
  Instruction *member =
      weir_instruction_new(reader->function, (uint32_t)family, results, reader->operands.count + added);
  memcpy(member->operands, reader->operands.items, results * sizeof(Operand));
  memcpy(inputs_of(member), choices, added * sizeof(Operand));
  memcpy(inputs_of(member) + added, reader->operands.items + results,
         (reader->operands.count - results) * sizeof(Operand));
  char spelled[MAX_NAME_SIZE];
  if (!weir_member_name(reader->function, member, spelled) || !weir_text_is(name, spelled)) return FOREIGN_TARGET;
  reader->operands.count = 0;
  for (uint32_t index = 0; index < member->operand_count; index++)
    PUSH(reader->arena, reader->operands, member->operands[index]);
  return (uint32_t)family;
}

// An intrinsic that the target declares is an opcode of its own, and its name is no operand.
static uint32_t find_opcode(Reader *reader, Text name) {
  Operand *first = reader->operands.items + reader->result_count;
  if (is_intrinsic_call(name) && reader->operands.count > reader->result_count &&
      operand_kind(*first) == OPERAND_OPCODE) {
    uint32_t opcode = operand_index(*first);
    memmove(first, first + 1, (--reader->operands.count - reader->result_count) * sizeof *first);
    return opcode;
  }
  int32_t opcode = weir_find_instruction(reader->target, name);
  if (opcode != NOT_FOUND) return (uint32_t)opcode;
  return weir_starts_with(name, "G_") ? FOREIGN_GENERIC : find_member(reader, name);
}

// The name of a register to read or write is in the module's metadata, as in !0 = !{!"sp"}.
static Operand register_in_metadata(Reader *reader, Operand operand) {
  if (operand_kind(operand) != OPERAND_TEXT) return operand;
  Text reference = reader->function->texts.items[operand_index(operand)].text;
  Text name = weir_find_text(weir_module_line(reader->result->file, reference), "!{!\"");
  int32_t index = name.start ? weir_find_register(reader->target, weir_take_name(&name)) : NOT_FOUND;
  return index == NOT_FOUND ? operand : make_operand(OPERAND_REGISTER, (uint32_t)index);
}

static void copy_operands(Reader *reader, Instruction *instruction, Text name) {
  bool is_debug = weir_starts_with(name, "DBG_");
  bool names_register = weir_starts_with(name, "G_READ_REGISTER") || weir_starts_with(name, "G_WRITE_REGISTER");
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    Operand operand = reader->operands.items[index];
    if (names_register) operand = register_in_metadata(reader, operand);
    if (is_value(operand) && is_debug) operand |= OPERAND_DEBUG;
    if (is_value_definition(operand) && value_of(reader->function, operand)->definition) {
      weir_reject(reader, name, "%%%u is defined twice; weir needs SSA form", operand_index(operand) - 1);
    }
    instruction->operands[index] = operand;
  }
  for (uint32_t index = 0; index < reader->typed_numbers.count && (is_debug || instruction->opcode == FOREIGN_TARGET);
       index++) {
    const TypedNumber *number = &reader->typed_numbers.items[index];
    instruction->operands[number->operand] = weir_read_opaque(reader, number->text);
  }
}

// llc's stack colouring crashes on the lifetime of an object whose alloca it does not know.
static bool marks_unnamed_object(const Reader *reader, Text name) {
  const Function *function = reader->function;
  if (!weir_starts_with(name, "LIFETIME_") || reader->operands.count != 1) return false;
  Operand object = reader->operands.items[0];
  return operand_kind(object) == OPERAND_SYMBOL &&
         function->symbols.items[function->references.items[operand_index(object)].symbol].flags & WEIR_SYMBOL_DECLARED;
}

// A pinned instruction is taken into no other, so what replaces it has its origin, and with that its `pcsections`.
static void keep_attachments(Reader *reader, Instruction *instruction) {
  if (!has_property(reader->function, instruction, WEIR_IS_GENERIC)) return;
  if (instruction->memory) instruction->state |= STATE_PINNED;
  for (Text rest = reader->trailer; rest.length; weir_take(&rest, ",")) {
    Text item = weir_take_until(&rest, ",");
    if (!weir_is_one_of(weir_take_name(&item), "pcsections debug-location debug-instr-number"))
      reader->result->loss = "a generic instruction has a symbol or a marker attached, which selection would lose";
  }
}

static void add_instruction(Reader *reader, Text name, Text memories) {
  Function *function = reader->function;
  Builder builder = {function, current_block(reader, name)->sentinel,
                     (uint32_t)(name.start - reader->result->file->source->text.start), 0};
  if (reader->operands.count > MAX_OPERANDS)
    weir_reject(reader, name, "an instruction has at most %d operands", MAX_OPERANDS);
  RESERVE(reader->arena, reader->operands, 1);
  uint32_t opcode = find_opcode(reader, name);
  Instruction *instruction = weir_instruction_new(function, opcode, reader->result_count, reader->operands.count);
  copy_operands(reader, instruction, name);
  instruction->flags = reader->flags;
  reader->starts_arguments |= weir_starts_with(name, "G_VASTART");
  if (has_property(function, instruction, WEIR_IS_INTRINSIC)) {
    instruction->flags |= FLAG_SPELLED;
    if (weir_find_text(name, "SIDE_EFFECTS").start) instruction->flags |= FLAG_SIDE_EFFECTS;
    if (weir_find_text(name, "CONVERGENT").start) instruction->flags |= FLAG_CONVERGENT;
  }
  if (memories.start) weir_set_memory(function, instruction, weir_read_memories(reader, memories));
  if (reader->is_marked) keep_attachments(reader, instruction);
  weir_insert(&builder, instruction);
  if (reader->trailer.length) PUSH(reader->arena, reader->result->trailers, (Trailer){builder.origin, reader->trailer});
}

void weir_finish_instruction(Reader *reader, Text name, Text memories) {
  if (!marks_unnamed_object(reader, name)) add_instruction(reader, name, memories);
  reader->operands.count = reader->result_count = reader->flags = reader->typed_numbers.count = 0;
  reader->is_marked = false;
  reader->trailer = weir_text("");
}

// LLVM leaves out the type of a result that has the same as the one before it.
static void complete_types(Function *function) {
  for (uint32_t index = 1; index < function->values.count; index++) {
    const Instruction *definition = function->values.items[index].definition;
    if (function->values.items[index].type || !definition || !has_property(function, definition, WEIR_IS_GENERIC))
      continue;
    if (definition->result_count > 1) weir_value_set_type(function, index, type_of(function, definition->operands[0]));
  }
}

// ---- The envelope

static const YamlNode *first_item(const Reader *reader, const char *key) {
  const YamlNode *list = weir_yaml_find(reader->result->yaml, key);
  return list ? list->first : NULL;
}

static Text without_comment(Text line) {
  if (weir_take(&line, "#")) return text_after(line, line.length);
  return line.length && memchr(line.start, ';', line.length) ? weir_take_until(&line, ";") : line;
}

static uint64_t count_registers(Text document) {
  uint64_t count = 0;
  while (document.length) {
    for (Text text = without_comment(weir_take_line(&document)); (text = weir_find_text(text, "%")).start;) {
      int64_t number = 0;
      if (text.length && is_digit(*text.start) && weir_take_integer(&text, &number) && (uint64_t)number >= count)
        count = (uint64_t)number + (number != -1);
    }
  }
  return count;
}

static void create_values(Reader *reader) {
  Text document = reader->result->document;
  uint64_t count = count_registers(document);
  if (count > document.length && count > SMALL_REGISTER_NUMBER) count = SMALL_REGISTER_NUMBER;
  // Outgrowing the array leaves a copy behind, while the pages that a large one never reaches cost nothing.
  bool is_large = count > MANY_REGISTERS && count < document.length / 8;
  RESERVE(reader->arena, reader->function->values, (is_large ? 6 : 2) * (uint32_t)count + 512);
  memset(reader->function->values.items + 1, 0, count * sizeof(Value));
  reader->function->values.count += (uint32_t)count;
}

// A register that nothing names has no value, and is left out.
static void read_register(Reader *reader, const char *place, Text id, Text class_name) {
  int64_t number = 0;
  reader->token = (Text){place, 0};
  if (!weir_take_integer(&id, &number)) weir_reject(reader, reader->token, "a register needs an 'id'");
  if ((uint64_t)number < reader->function->values.count - 1)
    weir_set_class(reader, value_operand((uint32_t)number + 1), class_name);
}

static void read_registers(Reader *reader) {
  Text lines = weir_yaml_text(reader->result->yaml, "registers"), number, class_name;
  while (weir_take_plain_register(&lines, &number, &class_name))
    read_register(reader, number.start, number, class_name);
  for (const YamlNode *item = first_item(reader, "registers"); item; item = item->next)
    read_register(reader, item->start, weir_yaml_text(item, "id"), weir_yaml_text(item, "class"));
}

static void read_lists(Reader *reader) {
  read_registers(reader);
  for (const YamlNode *item = first_item(reader, "liveins"); item; item = item->next) {
    Text name = weir_yaml_text(item, "virtual-reg");
    reader->token = (Text){item->start, 0};
    LiveIn live_in = {weir_read_physical(reader, weir_yaml_text(item, "reg")),
                      name.length ? operand_index(weir_read_virtual(reader, name)) : 0, 0};
    PUSH(reader->arena, reader->function->live_ins, live_in);
  }
  for (const YamlNode *item = first_item(reader, "stack"); item; item = item->next) {
    Text id = weir_yaml_text(item, "id");
    int64_t number = 0;
    weir_take_integer(&id, &number);
    PUSH(reader->arena, reader->stack_objects, item);
    reader->function->stack_object_count = larger(reader->function->stack_object_count, (uint32_t)number + 1);
  }
  for (const YamlNode *item = first_item(reader, "constants"); item; item = item->next)
    reader->function->pooled_count++;
  reader->result->pooled_in_text = reader->function->pooled_count;
}

static Stage read_stage(const YamlNode *yaml) {
  if (weir_text_is(weir_yaml_text(yaml, "selected"), "true")) return STAGE_SELECTED;
  if (weir_text_is(weir_yaml_text(yaml, "regBankSelected"), "true")) return STAGE_BANKED;
  return weir_text_is(weir_yaml_text(yaml, "legalized"), "true") ? STAGE_LEGALIZED : STAGE_INPUT;
}

static void read_body(Reader *reader) {
  const YamlNode *body = weir_yaml_find(reader->result->yaml, "body");
  if (!body || (body->start == body->end && !body->first)) return;
  reader->body = text_between(body->start, body->end);
  if (!weir_take(&reader->body, "|"))
    weir_reject(reader, reader->body, "the body must be a block that starts with '|'");
  weir_take_line(&reader->body);
  create_blocks(reader);
  weir_parse_body(reader);
  finish_block(reader);
  complete_types(reader->function);
}

// What llc knows of a function before it prints it, and cannot learn from the text again.
static void find_losses(MirFunction *mir) {
  if (weir_yaml_text(mir->yaml, "frameInfo.stackProtector").length)
    mir->loss = "MIR text loses the layout of a frame that has a stack protector; use the plug-in";
  for (uint32_t block = 0; block < mir->function->blocks.count; block++) {
    if (weir_find_text(weir_find_text(block_at(mir->function, block)->suffix, "("), "landing-pad").start)
      mir->loss = "MIR text loses the tables that handle exceptions; use the plug-in";
  }
}

static void read_function(Reader *reader, Context *context, const MirTarget *target) {
  MirFunction *result = reader->result;
  reader->function = result->function = weir_function_new(context, &result->subtarget);
  result->yaml = weir_yaml_read(reader->arena, result->file->source, result->document, reader->error);
  if (!result->yaml) longjmp(*reader->arena->escape, ESCAPE_FAILED);
  reader->function->name = weir_yaml_text(result->yaml, "name");
  if (!reader->function->name.length) weir_reject(reader, (Text){result->yaml->start, 0}, "a function needs a 'name'");
  reader->function->stage = read_stage(result->yaml);
  result->has_failed = weir_text_is(weir_yaml_text(result->yaml, "failedISel"), "true");
  if (result->has_failed) return;
  weir_read_facts(reader, target);
  create_values(reader);
  read_lists(reader);
  read_body(reader);
  weir_read_frame_facts(reader);
  weir_read_printed_facts(reader);
  find_losses(result);
}

bool weir_mir_read(Context *context, const MirFile *file, uint32_t index, const MirTarget *target,
                   MirFunction *function, MirError *error) {
  jmp_buf escape, *outer = context->arena.escape;
  *function = (MirFunction){.file = file, .document = file->documents.items[index], .subtarget.target = target->target};
  *error = (MirError){(size_t)(function->document.start - file->source->text.start), "out of memory"};
  Reader reader = {
      .result = function, .target = target->target, .arena = &context->arena, .error = error, .block = NO_BLOCK};
  reader.token = function->document;
  reader.trailer = weir_text("");
  volatile bool is_read = false;
  context->arena.escape = &escape;
  if (!setjmp(escape)) {
    read_function(&reader, context, target);
    is_read = true;
  }
  context->arena.escape = outer;
  return is_read;
}

size_t weir_mir_offset(const MirFunction *function, const Instruction *instruction) {
  if (instruction && instruction->origin) return instruction->origin;
  return (size_t)(weir_yaml_find(function->yaml, "name")->start - function->file->source->text.start);
}

// ---- The file

static bool is_blank(Text text) {
  for (Text line; text.length;) {
    line = weir_take_line(&text);
    if (!weir_take(&line, "---")) weir_take(&line, "...");
    weir_skip_spaces(&line);
    if (line.length && *line.start != '#') return false;
  }
  return true;
}

static bool is_module(Text document) { return weir_take(&document, "---") && weir_take(&document, "|"); }

static bool looks_like_ir(Text text) {
  for (Text line; text.length;) {
    line = weir_take_line(&text);
    if (weir_starts_with(line, "define ") || weir_starts_with(line, "; ModuleID") ||
        weir_starts_with(line, "target triple"))
      return true;
  }
  return false;
}

// It ends before the next line that starts with three dashes. Those are far rarer than line ends, so they are sought.
static Text first_document(Text text) {
  for (Text rest = text_after(text, 1); (rest = weir_find_text(rest, "---")).start;) {
    const char *dashes = rest.start - strlen("---");
    if (dashes[-1] == '\n') return text_between(text.start, dashes);
  }
  return text;
}

// Comments and empty documents go with the document before them.
bool weir_mir_open(Arena *arena, const Source *source, MirFile *file, MirError *error) {
  *file = (MirFile){.source = source, .module = {source->text.start, 0}, .triple = {"", 0}};
  for (Text rest = source->text; rest.length;) {
    Text document = first_document(rest);
    rest = text_after(rest, document.length);
    file->has_module |= is_module(document) && !file->documents.count;
    if (is_blank(document) || (is_module(document) && !file->documents.count)) {
      (file->documents.count ? &file->documents.items[file->documents.count - 1] : &file->module)->length +=
          document.length;
    } else if (!file->documents.count && looks_like_ir(document)) {
      *error = (MirError){0, "this is LLVM IR, not MIR; run 'llc -global-isel -stop-before=legalizer' on it first"};
      return false;
    } else {
      PUSH(arena, file->documents, document);
    }
  }
  weir_index_module(arena, file);
  return true;
}
