// Writes the tables as C. Operations, opcodes and built-ins appear by name, and each piece of code under its source
// line.
#include "gen/output/writer.h"
#include "gen/compile/code.h"
#include "gen/compile/rules.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"

enum { WORDS_PER_LINE = 12 };

typedef struct Writer {
  const Model *model;
  Buffer *out;
} Writer;

static const char *string_at(const Writer *writer, uint32_t offset) { return writer->model->target.strings + offset; }

// Whatever a name holds, it stays text inside a literal or a comment.
static void put_escaped(Buffer *out, const char *text) {
  for (; *text; text++) {
    bool is_plain = *text >= ' ' && *text <= '~' && !strchr("\"\\?*", *text);
    if (is_plain) put_character(out, *text);
    if (!is_plain) weir_put_format(out, "\\%03o", (unsigned char)*text);
  }
}

static void put_comment(Buffer *out, const char *text) {
  put(out, " /* ");
  put_escaped(out, text);
  put(out, " */");
}

// As characters, since C does not promise string literals of this length.
static void write_strings(const Writer *writer) {
  const Buffer *strings = &writer->model->strings;
  weir_put_format(writer->out, "static const char strings[%zu + WEIR_STRING_PADDING] = {\n ", strings->length);
  for (size_t index = 0; index < strings->length; index++) {
    char character[] = {strings->start[index], '\0'};
    put(writer->out, *character == '\'' ? " '\\" : " '");
    put_escaped(writer->out, character);
    put(writer->out, *character ? "'," : "\\0',\n ");
  }
  put(writer->out, "};\n\n");
}

static uint32_t word_at(const void *table, size_t size, size_t index) {
  if (size == sizeof(uint8_t)) return ((const uint8_t *)table)[index];
  return size == sizeof(uint16_t) ? ((const uint16_t *)table)[index] : ((const uint32_t *)table)[index];
}

static void write_instruction(Buffer *out, const WeirInstructionInfo *info) {
  weir_put_format(out, "%u, %u, %u, %u, %u, %u, %u, %u, %u", info->name, info->properties, info->first_operand,
                  info->first_implicit, info->extras, info->result_count, info->implicit_count, info->operand_count,
                  info->is_pinned);
}

// A bit for each word of a record at which a WeirList starts, and with it a pair of braces.
static uint32_t list_starts(const char *type) {
#define AT(Record, field) (1U << offsetof(Record, field) / sizeof(uint32_t))
  if (!strcmp(type, "WeirAlternative")) return AT(WeirAlternative, limits);
  if (!strcmp(type, "WeirExtras")) return AT(WeirExtras, reserves) | AT(WeirExtras, needs) | AT(WeirExtras, ties);
  if (!strcmp(type, "WeirClassInfo")) return AT(WeirClassInfo, members);
  if (!strcmp(type, "WeirMaskInfo")) return AT(WeirMaskInfo, registers);
  return strcmp(type, "WeirFeatureSet") ? 0 : AT(WeirFeatureSet, features);
}

static void write_words(Buffer *out, const char *type, const void *record, size_t size) {
  uint32_t starts = list_starts(type), ends = starts << 1;
  for (size_t index = 0; index * sizeof(uint32_t) < size; index++) {
    weir_put_format(out, "%s%s%u%s", index ? ", " : "", starts >> index & 1 ? "{" : "", word_at(record, size, index),
                    ends >> index & 1 ? "}" : "");
  }
}

// Any record but these is made of 32-bit words.
static void write_fields(Buffer *out, const char *type, const void *record, size_t size) {
  if (!strcmp(type, "WeirInstructionInfo")) {
    write_instruction(out, record);
  } else if (!strcmp(type, "WeirOperandInfo")) {
    const WeirOperandInfo *info = record;
    weir_put_format(out, "%u, %u, %u", (unsigned)info->role, (unsigned)info->name, info->detail);
  } else if (!strcmp(type, "uint64_t")) {
    weir_put_format(out, "0x%llx", (unsigned long long)*(const uint64_t *)record);
  } else if (!strcmp(type, "WeirRule")) {
    const WeirRule *rule = record;
    weir_put_format(out, "%u, %u", (unsigned)rule->file, (unsigned)rule->line);
  } else {
    write_words(out, type, record, size);
  }
}

// C allows no empty array, so there is always one record.
static void write_table(const Writer *writer, const char *type, const char *name, const void *table, uint32_t count,
                        size_t size) {
  bool is_record = strncmp(type, "uint", 4) != 0;
  bool has_names =
      weir_is_one_of(weir_text(name), "instructions banks registers classes subregisters features processors facts");
  weir_put_format(writer->out, "static const %s %s[] = {%s", type, name, count ? "" : is_record ? "{0}" : "0");
  for (uint32_t index = 0; index < count; index++) {
    const void *record = (const char *)table + index * size;
    put(writer->out, is_record ? "\n  {" : index % WORDS_PER_LINE ? " " : "\n  ");
    write_fields(writer->out, type, record, size);
    put(writer->out, is_record ? "}," : ",");
    if (has_names) put_comment(writer->out, string_at(writer, word_at(record, size, 0)));
  }
  put(writer->out, "\n};\n\n");
}

// ---- Programs

static void write_slot(const Writer *writer, uint32_t slot) {
  static const char *const special[] = {"ROOT", "OPCODE", "ARGUMENT", "PARAMETER"};
  if (slot < WEIR_SLOT_OPERANDS) {
    weir_put_format(writer->out, " WEIR_SLOT_%s,", special[slot]);
  } else if (slot < WEIR_PURE_SLOTS) {
    weir_put_format(writer->out, " OPERAND(%u),", slot - WEIR_SLOT_OPERANDS);
  } else if (slot < WEIR_CONSTANT_SLOTS) {
    weir_put_format(writer->out, " %u,", slot);
  } else {
    weir_put_format(writer->out, " CONSTANT(%u),", slot - WEIR_CONSTANT_SLOTS);
  }
}

static const char *opcode_name(const Writer *writer, uint64_t opcode) {
  return string_at(writer, writer->model->instructions.items[opcode].name);
}

// Returns the next operation.
static const uint16_t *write_operation(const Writer *writer, const ProgramBuilder *program, const uint16_t *at) {
#define LIST_NAME(name, ...) #name,
  static const char *const names[] = {WEIR_OPERATIONS(LIST_NAME) WEIR_BUILTINS(LIST_NAME) WEIR_RUNS(LIST_NAME)};
  const uint16_t *start = at++;
  uint32_t operation = first_operation(*start);
  weir_put_format(writer->out, "  WEIR_OP_%s,", names[*start]);
  for (const char *letter = operation_format(operation); *letter; letter++, at++) {
    if (*letter == 's') write_slot(writer, *at);
    if (*letter != 's') weir_put_format(writer->out, " %u,", *at);
    if (*letter == 'w') weir_put_format(writer->out, " %u,", *++at);
    if (*letter == 'o') put_comment(writer->out, opcode_name(writer, *at));
    for (uint32_t count = *letter == '*' ? *at : 0; count; count--) write_slot(writer, *++at);
  }
  if (operation >= WEIR_OP_EMIT && operation <= WEIR_OP_REPLACE_ROOT && start[1] >= WEIR_CONSTANT_SLOTS)
    put_comment(writer->out, opcode_name(writer, program->constants.items[start[1] - WEIR_CONSTANT_SLOTS]));
  put(writer->out, "\n");
  return at;
}

static void write_code(const Writer *writer, const ProgramBuilder *program, const char *prefix) {
  weir_put_format(writer->out, "static const uint16_t %scode[] = {\n", prefix);
  FOR_EACH_ITEM (const Piece, piece, program->pieces) {
    bool is_last = piece + 1 == program->pieces.items + program->pieces.count;
    const uint16_t *at = program->code.items + piece->location.offset,
                   *end = program->code.items + (is_last ? program->code.count : piece[1].location.offset);
    weir_put_format(writer->out, "  /* %u: ", piece->location.offset);
    put_escaped(writer->out, short_path(piece->location.source));
    weir_put_format(writer->out, ":%u */\n", piece->location.line);
    if (piece->is_function) weir_put_format(writer->out, "  %u,\n", *at++);
    while (at < end) at = write_operation(writer, program, at);
  }
  put(writer->out, "  0,\n};\n\n");
}

static void write_tree(const Writer *writer, const ProgramBuilder *program, const char *prefix) {
#define LIST_NODE(name) #name,
  static const char *const kinds[] = {WEIR_NODES(LIST_NODE)};
  weir_put_format(writer->out, "static const uint32_t %stree[] = {\n  0,\n", prefix);
  for (uint32_t offset = 1; offset < program->tree.count; offset += weir_node_length(&program->tree.items[offset])) {
    const uint32_t *node = &program->tree.items[offset];
    uint32_t kind = weir_node_kind(node), place = weir_node_place(node);
    weir_put_format(writer->out, "  /* %u */ WEIR_NODE_%s | %u << 8", offset, kinds[kind], place);
    if (weir_node_operand(node)) weir_put_format(writer->out, " | %u << 24", weir_node_operand(node));
    for (uint32_t index = 1; index < weir_node_length(node); index++) weir_put_format(writer->out, ", %u", node[index]);
    put(writer->out, ",");
    if (kind == WEIR_NODE_TRY && place) put_comment(writer->out, opcode_name(writer, place));
    put(writer->out, "\n");
  }
  put(writer->out, "};\n\n");
}

static void write_program(const Writer *writer, const ProgramBuilder *program, const char *prefix) {
  Generator *generator = writer->model->generator;
#define WRITE_PROGRAM_TABLE(Record, name)                                                                            \
  write_table(writer, #Record, format_text(generator, "%s" #name, prefix), program->name.items, program->name.count, \
              sizeof(Record))
  WRITE_PROGRAM_TABLE(WeirRuleSet, sets);
  WRITE_PROGRAM_TABLE(uint32_t, pages);
  WRITE_PROGRAM_TABLE(uint32_t, roots);
  WRITE_PROGRAM_TABLE(WeirRule, rules);
  WRITE_PROGRAM_TABLE(uint32_t, functions);
  write_tree(writer, program, prefix);
  write_code(writer, program, prefix);
  WRITE_PROGRAM_TABLE(uint64_t, constants);
}

static void write_program_field(const Writer *writer, const WeirProgram *program, const char *prefix) {
  static const char *const tables[] = {"sets", "pages", "roots", "tree", "rules", "functions", "code", "constants"};
  put(writer->out, "  .program = {");
  for (size_t index = 0; index < COUNT_OF(tables); index++)
    weir_put_format(writer->out, "%s%s, ", prefix, tables[index]);
  weir_put_format(writer->out, "%u, %u, %u, %u},\n};\n", program->set_count, program->rule_count,
                  program->constant_count, program->tree_size);
}

// ---- The whole file

static void write_target(const Writer *writer) {
  const WeirTarget *target = &writer->model->target;
  weir_put_format(writer->out,
                  "const WeirTarget weir_target_%s = {\n  .format = %u,\n  .name = %u,\n  .architectures = %u,\n",
                  string_at(writer, target->name), target->format, target->name, target->architectures);
  weir_put_format(
      writer->out,
      "  .word_bits = %u,\n  .register_type_count = %u,\n  .lanes = {%u, %u, %u},\n  .check_function = %u,\n",
      target->word_bits, target->register_type_count, target->lanes.feature, target->lanes.with_feature,
      target->lanes.without_feature, target->check_function);
  weir_put_format(writer->out, "  .localizes = %u,\n  .has_sections = %u,\n", target->localizes, target->has_sections);
  weir_put_format(writer->out, "  .is_typed = %u,\n  .checked_traits = %u,\n", target->is_typed,
                  target->checked_traits);
  weir_put_format(writer->out, "  .execution_mask = %u,\n", target->execution_mask);
  put(writer->out, "  .strings = strings,\n");
#define WRITE_FIELD(Record, name) \
  weir_put_format(writer->out, "  ." #name " = " #name ",\n  .count." #name " = %u,\n", target->count.name);
  WEIR_TABLES(WRITE_FIELD)
  write_program_field(writer, &target->program, "rule_");
}

static void write_meanings(const Writer *writer) {
  const WeirMeanings *meanings = &writer->model->meanings;
  const char *name = string_at(writer, meanings->target->name);
  write_table(writer, "WeirSpaceInfo", "spaces", meanings->spaces, meanings->space_count, sizeof(WeirSpaceInfo));
  write_program(writer, &writer->model->meaning_program, "meaning_");
  weir_put_format(writer->out, "const WeirMeanings weir_meanings_%s = {\n  .target = &weir_target_%s,\n", name, name);
  weir_put_format(writer->out,
                  "  .stack_pointer = %u,\n  .start_function = %u,\n  .space_count = %u,\n  "
                  ".spaces = spaces,\n",
                  meanings->stack_pointer, meanings->start_function, meanings->space_count);
  weir_put_format(writer->out, "  .declares_orderings = %u,\n", meanings->declares_orderings);
  write_program_field(writer, &meanings->program, "meaning_");
}

void write_tables(const Model *model, Buffer *out) {
  const Writer *writer = &(Writer){model, out};
  put(out,
      "/* Written by weir-gen. Change the target's description, not this file. */\n#include \"weir/tables.h\"\n\n");
  weir_put_format(out,
                  "_Static_assert(WEIR_TABLE_FORMAT == %d, \"these tables are from another version of weir-gen; "
                  "generate them again\");\n\n",
                  WEIR_TABLE_FORMAT);
  put(out, "#define CONSTANT(index) (WEIR_CONSTANT_SLOTS + (index))\n");
  put(out, "#define OPERAND(index) (WEIR_SLOT_OPERANDS + (index))\n\n");
  write_strings(writer);
#define WRITE_TABLE(Record, name) \
  write_table(writer, #Record, #name, model->name.items, model->name.count, sizeof(Record));
  WEIR_TABLES(WRITE_TABLE)
  write_program(writer, &model->program, "rule_");
  write_target(writer);
  put(out, "\n");
  write_meanings(writer);
}
