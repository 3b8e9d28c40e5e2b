// The binary module. An instruction is its encoding, its type, its result and then its other inputs, of which values
// and blocks are ids, immediates are words, and symbols are strings. Beyond that, this knows the layout of a function,
// and what lies between functions: calls, and an entry point's interface.
#include <spirv/unified1/spirv.h>

#include "hosts/spirv/write/module.h"
#include "runtime/engine/module.h"

enum {
  VERSION_1_0 = 0x10000,
  VERSION_1_1 = 0x10100,
  VERSION_1_3 = 0x10300,
  VERSION_WORD = 1,
  BOUND_WORD = 3,
  MAX_ID_BOUND = 0x3fffff
};

typedef struct Writer {
  SpirvModule *module;
  Function *linked;
  Numbers words;
  uint32_t *value_ids, *block_ids, id_count;
  Operand *types;        // of each value that has been written
  bool *is_entry_point;  // by value
  TextTable functions;   // the result of each one's OpFunction, by its name
  Operand returned;      // the type of the function in hand
} Writer;

bool weir_spirv_is_target(const WeirTarget *target) {
  return weir_starts_with(weir_text(target_string(target, target->architectures)), "spirv") && target->count.placements;
}

static uint32_t encoding_of(const Writer *writer, const Instruction *instruction) {
  return writer->linked->target->placements[instruction->opcode].encoding;
}

static const Instruction *definition_of(const Writer *writer, Operand operand) {
  return is_value(operand) ? value_of(writer->linked, resolve(writer->linked, operand))->definition : NULL;
}

static bool is_defined_by(const Writer *writer, Operand operand, SpvOp encoding) {
  return definition_of(writer, operand) && encoding_of(writer, definition_of(writer, operand)) == encoding;
}

// ---- Words

static void put_word(Writer *writer, uint32_t word) { PUSH(writer->linked->arena, writer->words, word); }

static uint32_t id_in(Writer *writer, uint32_t *ids, uint32_t index) {
  if (!ids[index]) ids[index] = ++writer->id_count;
  return ids[index];
}

static uint32_t id_of(Writer *writer, Operand value) {
  return id_in(writer, writer->value_ids, operand_index(resolve(writer->linked, value)));
}

static void put_words(Writer *writer, SpvOp encoding, const uint32_t *words, uint32_t count) {
  put_word(writer, (count + 1) << SpvWordCountShift | encoding);
  for (uint32_t index = 0; index < count; index++) put_word(writer, words[index]);
}

#define PUT(writer, encoding, ...) \
  put_words(writer, encoding, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void put_string(Writer *writer, Text text) {
  for (size_t start = 0; start <= text.length; start += 4) {
    uint32_t word = 0;
    for (size_t at = start; at < start + 4 && at < text.length; at++)
      word |= (uint32_t)(uint8_t)text.start[at] << at % 4 * 8;
    put_word(writer, word);
  }
}

static void put_operand(Writer *writer, const Instruction *instruction, Operand operand) {
  switch (operand_kind(operand)) {
    case OPERAND_VALUE: put_word(writer, id_of(writer, operand)); break;
    case OPERAND_BLOCK: put_word(writer, id_in(writer, writer->block_ids, operand_index(operand))); break;
    case OPERAND_IMMEDIATE: put_word(writer, (uint32_t)integer_of(writer->linked, operand)); break;
    case OPERAND_SYMBOL: put_string(writer, bare_name(symbol_of(writer->linked, operand)->name)); break;
    default: weir_fail(writer->linked, instruction, "an operand of this has no form in SPIR-V");
  }
}

// Puts the length into the word at `start`.
static void finish_instruction(Writer *writer, const Instruction *instruction, uint32_t start) {
  uint32_t length = writer->words.count - start;
  if (length > UINT16_MAX) weir_fail(writer->linked, instruction, "this is longer than SPIR-V's 65,535 words");
  writer->words.items[start] |= length << SpvWordCountShift;
}

// ---- Instructions

// A type's inputs may be types too, but its result has none.
static bool has_result_type(const Writer *writer, const Instruction *instruction) {
  return instruction->result_count && input_count(instruction) && is_value(inputs_of(instruction)[0]) &&
         bank_of(writer->linked, instruction->operands[0]) != bank_of(writer->linked, inputs_of(instruction)[0]);
}

static Operand *type_slot(const Writer *writer, Operand value) {
  return &writer->types[operand_index(resolve(writer->linked, value))];
}

// Before SPIR-V 1.4 the interface is the Input variables, and may hold more than the entry point uses.
static void put_interface(Writer *writer) {
  FOR_EACH_INSTRUCTION (instruction, block_at(writer->linked, 0)) {
    if (encoding_of(writer, instruction) == SpvOpVariable &&
        integer_of(writer->linked, instruction->operands[2]) == SpvStorageClassInput) {
      put_word(writer, id_of(writer, instruction->operands[0]));
    }
  }
}

static void put_plain(Writer *writer, const Instruction *instruction) {
  uint32_t start = writer->words.count, encoding = encoding_of(writer, instruction);
  if (encoding == WEIR_NO_ENCODING) weir_fail(writer->linked, instruction, "this instruction is not supported");
  bool is_typed = has_result_type(writer, instruction);
  put_word(writer, encoding);
  if (is_typed) put_operand(writer, instruction, inputs_of(instruction)[0]);
  if (is_typed) *type_slot(writer, instruction->operands[0]) = resolve(writer->linked, inputs_of(instruction)[0]);
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    if (!is_typed || index != instruction->result_count) put_operand(writer, instruction, instruction->operands[index]);
  }
  if (encoding == SpvOpEntryPoint) put_interface(writer);
  if (encoding == SpvOpEntryPoint) writer->is_entry_point[operand_index(instruction->operands[1])] = true;
  finish_instruction(writer, instruction, start);
}

static void put_phi(Writer *writer, const Instruction *phi) {
  uint32_t start = writer->words.count;
  Operand type = phi->operand_count > 1 ? *type_slot(writer, phi->operands[1]) : 0;
  if (!type) weir_fail(writer->linked, phi, "the first input of a phi must come from an earlier block");
  *type_slot(writer, phi->operands[0]) = type;
  put_word(writer, SpvOpPhi);
  put_word(writer, id_of(writer, type));
  for (uint32_t index = 0; index < phi->operand_count; index++) put_operand(writer, phi, phi->operands[index]);
  finish_instruction(writer, phi, start);
}

// ---- Calls. Each function was selected by itself, so the two sides may differ in what a pointer points to.

// What a cast keeps: a number's bits, or a pointer's storage class. It is 0 for a type that cannot be cast.
static int64_t cast_class(const Writer *writer, Operand type) {
  const Instruction *definition = definition_of(writer, type);
  if (is_defined_by(writer, type, SpvOpTypePointer)) return -1 - integer_of(writer->linked, definition->operands[1]);
  int64_t length = 1;
  if (is_defined_by(writer, type, SpvOpTypeVector)) {
    length = integer_of(writer->linked, definition->operands[2]);
    type = definition->operands[1];
  }
  bool is_number = is_defined_by(writer, type, SpvOpTypeInt) || is_defined_by(writer, type, SpvOpTypeFloat);
  return is_number ? (uint8_t)length * (uint8_t)integer_of(writer->linked, definition_of(writer, type)->operands[1])
                   : 0;
}

static bool needs_cast(Writer *writer, const Instruction *instruction, Operand from, Operand to) {
  if (from && id_of(writer, from) == id_of(writer, to)) return false;
  if (!from || !cast_class(writer, from) || cast_class(writer, from) != cast_class(writer, to))
    weir_fail(writer->linked, instruction, "a value here does not have the type that the function's signature says");
  return true;
}

static uint32_t cast_id(Writer *writer, const Instruction *instruction, Operand value, Operand type) {
  if (!needs_cast(writer, instruction, is_value(value) ? *type_slot(writer, value) : 0, type))
    return id_of(writer, value);
  uint32_t type_id = id_of(writer, type), source = id_of(writer, value), cast = ++writer->id_count;
  PUT(writer, SpvOpBitcast, type_id, cast, source);
  return cast;
}

static const Instruction *signature_of(const Writer *writer, const Instruction *header) {
  if (!is_defined_by(writer, header->operands[3], SpvOpTypeFunction))
    weir_fail(writer->linked, header, "a function needs a function type");
  return definition_of(writer, header->operands[3]);
}

static Operand find_callee(Writer *writer, const Instruction *call) {
  Operand callee = call->operands[2];
  if (operand_kind(callee) == OPERAND_SYMBOL) {
    Text name = bare_name(symbol_of(writer->linked, callee)->name);
    callee = weir_text_entry(writer->linked->arena, &writer->functions, name)->value;
  }
  if (!is_defined_by(writer, callee, SpvOpFunction))
    weir_fail(writer->linked, call, "the file neither defines nor declares the function that this calls");
  if (writer->is_entry_point[operand_index(callee)]) weir_fail(writer->linked, call, "a kernel cannot be called");
  return callee;
}

static void put_call(Writer *writer, const Instruction *call) {
  Operand callee = find_callee(writer, call), result = call->operands[0], type = call->operands[1];
  const Instruction *signature = signature_of(writer, definition_of(writer, callee));
  if (input_count(call) - 1 != input_count(signature))
    weir_fail(writer->linked, call, "the function takes %u arguments", input_count(signature) - 1);
  bool is_cast = needs_cast(writer, call, signature->operands[1], type);
  uint32_t *words = NEW_ARRAY(writer->linked->arena, uint32_t, call->operand_count);
  words[0] = id_of(writer, signature->operands[1]);
  words[1] = is_cast ? ++writer->id_count : id_of(writer, result);
  words[2] = id_of(writer, callee);
  for (uint32_t index = 3; index < call->operand_count; index++)
    words[index] = cast_id(writer, call, call->operands[index], signature->operands[index - 1]);
  put_words(writer, SpvOpFunctionCall, words, call->operand_count);
  *type_slot(writer, result) = type;
  uint32_t type_id = id_of(writer, type);
  if (is_cast) PUT(writer, SpvOpBitcast, type_id, id_of(writer, result), words[1]);
}

// ---- Functions

static void put_imported(Writer *writer, const Instruction *header) {
  const Instruction *signature = signature_of(writer, header);
  for (uint32_t index = 2; index < signature->operand_count; index++) {
    uint32_t type = id_of(writer, signature->operands[index]), parameter = ++writer->id_count;
    PUT(writer, SpvOpFunctionParameter, type, parameter);
  }
  put_words(writer, SpvOpFunctionEnd, NULL, 0);
}

// Puts all of a function's instructions that have this encoding, and returns how many there are.
static uint32_t put_all(Writer *writer, const SpirvFunction *function, SpvOp encoding) {
  uint32_t count = 0;
  for (uint32_t block = function->first_block; block < function->end_block; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(writer->linked, block)) {
      count += encoding_of(writer, instruction) == encoding;
      if (encoding_of(writer, instruction) == encoding) put_plain(writer, instruction);
    }
  }
  return count;
}

static void put_in_block(Writer *writer, const Instruction *instruction) {
  uint32_t encoding = encoding_of(writer, instruction);
  if (encoding == SpvOpReturn && !is_defined_by(writer, writer->returned, SpvOpTypeVoid))
    weir_fail(writer->linked, instruction, "the function must return a value");
  if (instruction->opcode == PHI) {
    put_phi(writer, instruction);
  } else if (encoding == SpvOpFunctionCall) {
    put_call(writer, instruction);
  } else if (encoding == SpvOpReturnValue) {
    PUT(writer, SpvOpReturnValue, cast_id(writer, instruction, instruction->operands[0], writer->returned));
  } else if (encoding != SpvOpFunction && encoding != SpvOpFunctionParameter && encoding != SpvOpVariable) {
    put_plain(writer, instruction);
  }
}

// A block that has no terminator falls into its successor, if it has one.
static void put_block(Writer *writer, const SpirvFunction *function, uint32_t index) {
  const Block *block = block_at(writer->linked, index);
  bool has_ended = false;
  PUT(writer, SpvOpLabel, id_in(writer, writer->block_ids, index));
  if (index == function->first_block) put_all(writer, function, SpvOpVariable);
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (has_ended) weir_fail(writer->linked, instruction, "nothing can follow the end of a block");
    has_ended = has_property(writer->linked, instruction, WEIR_IS_TERMINATOR);
    put_in_block(writer, instruction);
  }
  const Instruction *last = block->sentinel->previous;
  for (uint32_t edge = 0; edge < block->successors.count; edge++) {
    if (block->successors.items[edge].block == function->first_block)
      weir_fail(writer->linked, last, "nothing can branch to a function's first block");
  }
  if (has_ended) return;
  if (block->successors.count > 1) weir_fail(writer->linked, last, "this block has several successors, and no branch");
  if (block->successors.count)
    PUT(writer, SpvOpBranch, id_in(writer, writer->block_ids, block->successors.items[0].block));
  if (!block->successors.count) put_words(writer, SpvOpUnreachable, NULL, 0);
}

static const Instruction *find_header(const Writer *writer, const SpirvFunction *function) {
  const Block *entry = block_at(writer->linked, function->first_block);
  FOR_EACH_INSTRUCTION (instruction, entry) {
    if (encoding_of(writer, instruction) == SpvOpFunction) return instruction;
  }
  weir_fail(writer->linked, entry->sentinel->next, "function '%.*s' has no OpFunction in its first block",
            TEXT_ARGUMENTS(function->name));
}

static void put_function(Writer *writer, const SpirvFunction *function) {
  const Instruction *header = find_header(writer, function), *signature = signature_of(writer, header);
  writer->returned = header->operands[1];
  bool is_sound = put_all(writer, function, SpvOpFunction) == 1 &&
                  id_of(writer, writer->returned) == id_of(writer, signature->operands[1]);
  uint32_t start = writer->words.count;
  is_sound &= put_all(writer, function, SpvOpFunctionParameter) + 1 == input_count(signature);
  for (uint32_t index = 2; is_sound && index < signature->operand_count; index++, start += 3)
    is_sound = writer->words.items[start + 1] == id_of(writer, signature->operands[index]);
  if (!is_sound) weir_fail(writer->linked, header, "the function's result and parameters do not agree with its type");
  for (uint32_t block = function->first_block; block < function->end_block; block++) put_block(writer, function, block);
  put_words(writer, SpvOpFunctionEnd, NULL, 0);
}

// ---- The module

static void index_functions(Writer *writer) {
  for (uint32_t index = 0; index < writer->module->functions.count; index++) {
    const SpirvFunction *function = &writer->module->functions.items[index];
    const Instruction *header = find_header(writer, function);
    TextEntry *entry = weir_text_entry(writer->linked->arena, &writer->functions, function->name);
    if (entry->value) weir_fail(writer->linked, header, "another function has this one's name");
    entry->value = as_use(header->operands[0]);
  }
}

static uint32_t version_needed(const Writer *writer, const Instruction *instruction) {
  if (encoding_of(writer, instruction) != SpvOpCapability) return VERSION_1_0;
  int64_t capability = integer_of(writer->linked, instruction->operands[0]);
  if (capability >= SpvCapabilityGroupNonUniform && capability <= SpvCapabilityGroupNonUniformQuad) return VERSION_1_3;
  return capability == SpvCapabilitySubgroupDispatch ? VERSION_1_1 : VERSION_1_0;
}

static void write_module(void *argument) {
  Writer *writer = argument;
  Function *linked = writer->linked;
  weir_hoist(linked);
  writer->value_ids = NEW_ARRAY(linked->arena, uint32_t, linked->values.count);
  writer->block_ids = NEW_ARRAY(linked->arena, uint32_t, linked->blocks.count);
  writer->types = NEW_ARRAY(linked->arena, Operand, linked->values.count);
  writer->is_entry_point = NEW_ARRAY(linked->arena, bool, linked->values.count);
  index_functions(writer);
  const uint32_t header[] = {SpvMagicNumber, VERSION_1_0, 0, 0, 0};
  for (size_t index = 0; index < COUNT_OF(header); index++) put_word(writer, header[index]);
  FOR_EACH_INSTRUCTION (instruction, block_at(linked, 0)) {
    put_plain(writer, instruction);
    writer->words.items[VERSION_WORD] = larger(writer->words.items[VERSION_WORD], version_needed(writer, instruction));
    if (encoding_of(writer, instruction) == SpvOpFunction) put_imported(writer, instruction);
  }
  for (uint32_t index = 0; index < writer->module->functions.count; index++)
    put_function(writer, &writer->module->functions.items[index]);
  if (writer->id_count >= MAX_ID_BOUND) weir_fail(linked, NULL, "the module has more values than SPIR-V allows");
  writer->words.items[BOUND_WORD] = writer->id_count + 1;
}

bool weir_spirv_write(SpirvModule *module, Buffer *out) {
  Writer writer = {.module = module, .linked = module->linked};
  if (!module->linked) {
    module->context.failure = (Failure){.message = "a SPIR-V module needs a function", .rule_set = NOT_FOUND};
    return false;
  }
  if (!weir_guard(&module->context, write_module, &writer)) return false;
  put_text(out, (Text){(const char *)writer.words.items, writer.words.count * sizeof *writer.words.items});
  return true;
}
