// Printing blocks, instructions and operands.
#include "hosts/print/print.h"
#include "runtime/ir/families.h"
#include "text/scan.h"

// clang-format off
const char *const weir_predicate_names[PREDICATE_LIMIT] = {
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
    [FIRST_INTEGER_PREDICATE] = "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
// clang-format on

static void put_numbered(Buffer *out, const char *prefix, int64_t number) {
  put(out, prefix);
  weir_put_integer(out, number);
}

void weir_mir_print_type(WeirType type, Buffer *out) {
  if (weir_is_vector(type)) put_numbered(out, "<", weir_length(type));
  if (weir_is_vector(type)) put(out, " x ");
  put_numbered(out, weir_space(type) < 0 ? "s" : "p",
               weir_space(type) < 0 ? (int32_t)weir_element_bits(type) : weir_space(type));
  if (weir_is_vector(type)) put(out, ">");
}

void weir_print_offset(int64_t offset, Buffer *out) {
  if (offset)
    weir_put_format(out, " %c %llu", offset < 0 ? '-' : '+',
                    offset < 0 ? 0 - (unsigned long long)offset : (unsigned long long)offset);
}

// One that the host gave no text for is named by its identity.
static void print_foreign(const Function *function, uint32_t index, const char *prefix, Buffer *out) {
  const Foreign *foreign = &function->texts.items[index];
  put_text(out, foreign->text);
  if (!foreign->text.length && foreign->has_identity) put_numbered(out, prefix, foreign->identity);
}

void weir_print_class(const Function *function, const Value *value, Buffer *out) {
  const WeirTarget *target = function->target;
  if (value->foreign_class) {
    print_foreign(function, value->foreign_class, "foreign", out);
  } else if (value->register_class) {
    put(out, target_string(target, target->classes[value->register_class].name));
  } else {
    put(out, value->bank ? target_string(target, target->banks[value->bank].name) : "_");
  }
}

// ---- Operands

static void print_wide(const Function *function, Operand operand, Buffer *out) {
  enum { MAX_PIECES = 2 * (WEIR_MAX_SCALAR_BITS / 64 + 2) };
  uint32_t pieces[MAX_PIECES], count = smaller(MAX_PIECES, 2 * (uint32_t)function->words.items[operand_index(operand)]);
  bool is_negative = weir_immediate_bits(function, operand, 32 * count) & 1;
  for (uint32_t index = 0, carry = is_negative; index < count; index++) {
    pieces[index] =
        ((uint32_t)weir_immediate_bits(function, operand, 32 * index) ^ (is_negative ? UINT32_MAX : 0)) + carry;
    carry &= !pieces[index];
  }
  char digits[10 * MAX_PIECES + 1], *end = digits + sizeof digits, *first = end;
  do {
    uint64_t remainder = 0;
    for (uint32_t index = count; index--; remainder %= 10) {
      remainder = remainder << 32 | pieces[index];
      pieces[index] = (uint32_t)(remainder / 10);
    }
    *--first = (char)('0' + remainder);
    while (count && !pieces[count - 1]) count--;
  } while (count);
  put(out, is_negative ? "-" : "");
  put_text(out, text_between(first, end));
}

static void print_physical(const WeirTarget *target, Operand operand, Buffer *out) {
  uint32_t following = operand & OPERAND_TIED ? 0 : operand_detail(operand);
  put(out, operand_index(operand) ? "$" : "$noreg");
  for (uint32_t index = 0; index <= following; index++) {
    put(out, index ? "_" : "");
    put(out, target_string(target, target->registers[operand_index(operand) + index].name));
  }
}

// A debug use of a value that is gone names no register.
static void print_value(const Function *function, Operand operand, Buffer *out) {
  operand = resolve(function, operand);
  const Value *value = value_of(function, operand);
  if (operand & OPERAND_DEBUG && !value->definition) {
    put(out, "$noreg");
    return;
  }
  put_numbered(out, "%", operand_index(operand) - 1);
  if (operand_detail(operand) && !(operand & OPERAND_TIED)) {
    put(out, ".");
    put(out, target_string(function->target, function->target->subregisters[operand_detail(operand)].name));
  }
  if (!(operand & OPERAND_DEFINES) && value->definition) return;
  put(out, ":");
  weir_print_class(function, value, out);
  if (!value->type || function->stage == STAGE_SELECTED) return;
  put(out, "(");
  weir_mir_print_type(value->type, out);
  put(out, ")");
}

static void print_bare_name(const Symbol *symbol, Buffer *out) {
  if (!symbol->name.length) weir_put_format(out, "symbol.%u", symbol->identity);
  for (size_t index = 0; index < symbol->name.length; index++) {
    uint8_t character = (uint8_t)symbol->name.start[index];
    bool is_plain = character >= ' ' && character <= '~' && !strchr("\"'\\", character);
    weir_put_format(out, is_plain ? "%c" : "\\%02X", character);
  }
}

void weir_print_symbol(const Symbol *symbol, Buffer *out) {
  if (!symbol->is_bare) {
    put_text(out, symbol->name);
  } else if (symbol->flags & WEIR_SYMBOL_POOLED) {
    put_numbered(out, "%const.", symbol->number);
  } else if (symbol->flags & WEIR_SYMBOL_STACK) {
    put_numbered(out, symbol->flags & WEIR_SYMBOL_ABSOLUTE ? "%fixed-stack." : "%stack.", symbol->number);
  } else if (symbol->is_made) {
    weir_put_format(out, "&%.*s", TEXT_ARGUMENTS(symbol->name));
  } else {
    put(out, "@\"");
    print_bare_name(symbol, out);
    put(out, "\"");
  }
}

void weir_print_pooled(const Function *function, const Symbol *constant, Buffer *out) {
  long long low = (long long)weir_immediate_bits(function, constant->address, 0);
  long long high = (long long)weir_immediate_bits(function, constant->address, 64);
  if (constant->size == 16) {
    weir_put_format(out, "<2 x i64> <i64 %lld, i64 %lld>", low, high);
  } else {
    weir_put_format(out, "i%u %lld", 8 * (unsigned)constant->size,
                    (long long)sign_extend((uint64_t)low, 8 * constant->size));
  }
}

static void print_symbol(const Function *function, Operand operand, Buffer *out) {
  const Reference *reference = &function->references.items[operand_index(operand)];
  if (operand_detail(operand))
    weir_put_format(out, "target-flags(%s) ",
                    target_string(function->target, function->target->modifiers[operand_detail(operand)]));
  weir_print_symbol(symbol_of(function, operand), out);
  weir_print_offset(reference->offset, out);
}

static void print_shuffle(const Function *function, Operand operand, Buffer *out) {
  const uint64_t *words = &function->words.items[operand_index(operand)];
  for (uint64_t index = 0; index < words[0]; index++) {
    put(out, index ? ", " : "shufflemask(");
    if ((int64_t)words[1 + index] < 0) put(out, "undef");
    if ((int64_t)words[1 + index] >= 0) weir_put_integer(out, (int64_t)words[1 + index]);
  }
  put(out, ")");
}

void weir_mir_print_operand(const Function *function, Operand operand, Buffer *out) {
  const WeirTarget *target = function->target;
  uint32_t index = operand_index(operand);
  switch (operand_kind(operand)) {
    case OPERAND_REGISTER: print_physical(target, operand, out); break;
    case OPERAND_VALUE: print_value(function, operand, out); break;
    case OPERAND_IMMEDIATE: weir_put_integer(out, integer_of(function, operand)); break;
    case OPERAND_WIDE: print_wide(function, operand, out); break;
    case OPERAND_BLOCK: put_numbered(out, "%bb.", block_at(function, index)->number); break;
    case OPERAND_SYMBOL: print_symbol(function, operand, out); break;
    case OPERAND_SUBREGISTER:
      weir_put_format(out, "%%subreg.%s", target_string(target, target->subregisters[index].name));
      break;
    case OPERAND_OPCODE:
      weir_put_format(out, "intrinsic(%s)", target_string(target, target->instructions[index].name));
      break;
    case OPERAND_MASK: put(out, target_string(target, target->masks[index].name)); break;
    case OPERAND_SHUFFLE: print_shuffle(function, operand, out); break;
    default: print_foreign(function, index, operand_kind(operand) == OPERAND_FOREIGN ? "$foreign" : "foreign", out);
  }
}

static void print_register(const Function *function, Operand operand, bool is_result, Buffer *out) {
  static const char *const words[] = {"dead ", "killed ", "undef ", "early-clobber ", "internal ", "", "renamable "};
  if (operand & OPERAND_IMPLICIT) put(out, operand & OPERAND_DEFINES ? "implicit-def " : "implicit ");
  if ((operand & (OPERAND_IMPLICIT | OPERAND_DEFINES)) == OPERAND_DEFINES && !is_result) put(out, "def ");
  for (uint32_t index = 0; index < COUNT_OF(words); index++) {
    if (operand & (Operand)OPERAND_DEAD << index) put(out, words[index]);
  }
  weir_mir_print_operand(function, operand, out);
  if (operand & OPERAND_TIED) weir_put_format(out, "(tied-def %u)", operand_detail(operand));
}

static void print_constant(const Function *function, const Instruction *constant, Buffer *out) {
  uint32_t bits = weir_bits(type_of(function, constant->operands[0]));
  Operand number = constant->operands[1];
  unsigned long long low = weir_immediate_bits(function, number, 0);
  if (constant->opcode == G_CONSTANT) {
    put_numbered(out, "i", bits);
    put(out, bits > 1 ? " " : low & 1 ? " true" : " false");
    if (bits > 1) weir_mir_print_operand(function, number, out);
  } else if (bits == 128) {
    weir_put_format(out, "fp128 0xL%016llX%016llX", low, (unsigned long long)weir_immediate_bits(function, number, 64));
  } else if (bits == 16) {
    weir_put_format(out, "half 0xH%04llX", low & 0xffff);
  } else {
    weir_put_format(out, "%s 0x%016llX", bits == 32 ? "float" : "double",
                    bits == 32 ? weir_convert_float(low, 32, 64) : low);
  }
}

static bool is_predicate(const Function *function, const Instruction *instruction, uint32_t index) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  if (index >= info->operand_count ||
      function->target->operands[info->first_operand + index].role != WEIR_ROLE_PREDICATE)
    return false;
  uint64_t number = (uint64_t)integer_of(function, instruction->operands[index]);
  return number < PREDICATE_LIMIT && weir_predicate_names[number];
}

static void print_input(const Function *function, const Instruction *instruction, uint32_t index, Buffer *out) {
  Operand operand = instruction->operands[index];
  bool is_number = operand_kind(operand) == OPERAND_IMMEDIATE || operand_kind(operand) == OPERAND_WIDE;
  if (is_any_register(operand)) {
    print_register(function, operand, false, out);
  } else if (is_number && index == 1 && (instruction->opcode == G_CONSTANT || instruction->opcode == G_FCONSTANT)) {
    print_constant(function, instruction, out);
  } else if (is_number && is_predicate(function, instruction, index)) {
    int64_t number = integer_of(function, operand);
    weir_put_format(out, "%spred(%s)", number < FIRST_INTEGER_PREDICATE ? "float" : "int",
                    weir_predicate_names[number]);
  } else {
    weir_mir_print_operand(function, operand, out);
  }
}

// ---- Instructions

static bool has_name_operand(const Instruction *instruction) {
  return instruction->operand_count &&
         operand_kind(instruction->operands[instruction->operand_count - 1]) == OPERAND_NAME;
}

// Returns whether it printed something that counts as the first operand.
static bool print_opcode(const Listing *listing, const Instruction *instruction, Buffer *out) {
  const WeirInstructionInfo *info = info_of(listing->function, instruction);
  const char *name = target_string(listing->function->target, info->name);
  if (has_name_operand(instruction)) {
    Text text =
        listing->function->texts.items[operand_index(instruction->operands[instruction->operand_count - 1])].text;
    put_text(out, text.length ? text : weir_text(name));
  } else if (is_foreign_opcode(instruction->opcode)) {
    Text rest = text_after(listing->source, instruction->origin);
    put_text(out, weir_take_name(&rest));
  } else if (info->properties & WEIR_IS_INTRINSIC) {
    bool is_spelled = instruction->flags & FLAG_SPELLED;
    bool is_convergent = is_spelled ? instruction->flags & FLAG_CONVERGENT : info->properties & WEIR_IS_CONVERGENT;
    bool has_effects = is_spelled ? instruction->flags & FLAG_SIDE_EFFECTS
                                  : info->properties & (WEIR_IS_SIDE_EFFECTS | WEIR_IS_LOADS | WEIR_IS_STORES);
    weir_put_format(out, "G_INTRINSIC%s%s intrinsic(%s)", is_convergent ? "_CONVERGENT" : "",
                    has_effects ? "_W_SIDE_EFFECTS" : "", name);
  } else {
    char member[MAX_NAME_SIZE];
    put(out,
        info->properties & WEIR_IS_FAMILY && weir_member_name(listing->function, instruction, member) ? member : name);
  }
  return info->properties & WEIR_IS_INTRINSIC;
}

static Text trailer_of(const Listing *listing, const Instruction *instruction) {
  for (uint32_t low = 0, high = listing->trailer_count; low < high;) {
    const Trailer *trailer = &listing->trailers[(low + high) / 2];
    if (trailer->origin == instruction->origin) return trailer->text;
    *(trailer->origin < instruction->origin ? &low : &high) =
        (low + high) / 2 + (trailer->origin < instruction->origin);
  }
  return weir_text("");
}

// What replaces an instruction keeps its debug location and its `pcsections`. The rest names one instruction alone.
static void print_trailer(const Listing *listing, const Instruction *instruction, bool has_operand, Buffer *out) {
  for (Text rest = trailer_of(listing, instruction); weir_skip_spaces(&rest), rest.length; weir_take(&rest, ",")) {
    Text item = weir_take_until(&rest, ",");
    if (instruction->depth && !weir_starts_with(item, "debug-location") && !weir_starts_with(item, "pcsections"))
      continue;
    put(out, has_operand ? ", " : " ");
    put_text(out, item);
    has_operand = true;
  }
}

void weir_print_instruction(const Listing *listing, const Instruction *instruction, Buffer *out) {
  const Function *function = listing->function;
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    print_register(function, instruction->operands[index], true, out);
    put(out, index + 1 < instruction->result_count ? ", " : " = ");
  }
#define PRINT_FLAG(name, spelling) \
  if (instruction->flags & WEIR_FLAG_##name) put(out, spelling " ");
  WEIR_FLAGS(PRINT_FLAG)
  bool has_operand = print_opcode(listing, instruction, out);
  uint32_t first = instruction->result_count + weir_choice_count(function->target, instruction->opcode);
  for (uint32_t index = first; index + has_name_operand(instruction) < instruction->operand_count;
       index++, has_operand = true) {
    put(out, has_operand ? ", " : " ");
    print_input(function, instruction, index, out);
  }
  print_trailer(listing, instruction, has_operand, out);
  if (instruction->memory) weir_print_memories(function, instruction->memory, out);
}

static void print_block_head(const Function *function, const Block *block, Buffer *out) {
  put_numbered(out, "  bb.", block->number);
  put_text(out, block->suffix);
  put(out, ":\n");
  bool lists_successors = block->successors.count || block->next_in_layout != NO_BLOCK;
  if (lists_successors) put(out, "    successors:");
  for (uint32_t index = 0; index < block->successors.count; index++) {
    const Edge *edge = &block->successors.items[index];
    put_numbered(out, index ? ", %bb." : " %bb.", block_at(function, edge->block)->number);
    if (edge->probability != UNKNOWN_PROBABILITY) weir_put_format(out, "(0x%08x)", edge->probability);
  }
  if (lists_successors) put(out, "\n");
  for (uint32_t index = 0; index < block->live_ins.count; index++) {
    put(out, index ? ", " : "    liveins: ");
    weir_mir_print_operand(function, block->live_ins.items[index], out);
  }
  if (block->live_ins.count) put(out, "\n");
}

void weir_print_body(const Listing *listing, Buffer *out) {
  const Function *function = listing->function;
  put(out, "body:             |\n");
  for (uint32_t index = function->blocks.count ? 0 : NO_BLOCK; index != NO_BLOCK;
       index = block_at(function, index)->next_in_layout) {
    put(out, index ? "\n" : "");
    print_block_head(function, block_at(function, index), out);
    FOR_EACH_INSTRUCTION (instruction, block_at(function, index)) {
      put(out, "    ");
      weir_print_instruction(listing, instruction, out);
      put(out, "\n");
    }
  }
}
