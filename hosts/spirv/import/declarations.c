// The embedded module's types, constants, globals and declared functions, as module-level instructions. They are built
// anew for each function that needs them, and merged later.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by descend().
#include <ctype.h>
#include <stdlib.h>

#include "hosts/spirv/import/internal.h"

enum { MAX_DEPTH = 64 };

typedef ARRAY(Operand) Operands;

#define NUMBER(number) small_immediate((int64_t)(number))
#define ADD(list, operand)                        \
  do {                                            \
    Operand added = (operand);                    \
    PUSH(importer->function->arena, list, added); \
  } while (0)

static _Noreturn void refuse(const Importer *importer, const char *what, Text text) {
  weir_skip_spaces(&text);
  text.length = text.length > 60 ? 60 : text.length;
  weir_fail(importer->function, importer->cause, "%s: '%.*s'", what, TEXT_ARGUMENTS(text));
}

static void descend(Importer *importer, Text text) {
  if (++importer->depth > MAX_DEPTH) refuse(importer, "this refers to itself, or is nested too deeply", text);
}

static void expect(const Importer *importer, Text *text, const char *token) {
  if (!weir_take(text, token)) refuse(importer, "the module has something that cannot be read", *text);
}

Operand weir_spirv_build(Importer *importer, Instruction *place, const char *name, const Operand *inputs,
                         uint32_t count) {
  Function *function = importer->function;
  int32_t opcode = weir_find_instruction(function->target, weir_text(name));
  if (opcode == NOT_FOUND) weir_fail(function, importer->cause, "the target does not declare %s", name);
  uint32_t results = smaller(1, function->target->instructions[opcode].result_count);
  Instruction *instruction = weir_instruction_new(function, (uint32_t)opcode, results, results + count);
  Operand result = results ? value_operand(weir_value_new(function, WEIR_NO_TYPE, 0)) : 0;
  if (results) instruction->operands[0] = result | OPERAND_DEFINES;
  for (uint32_t index = 0; index < count; index++) instruction->operands[results + index] = inputs[index];
  Builder builder = builder_before(function, place ? place : block_at(function, 0)->sentinel->next, importer->cause);
  weir_insert(&builder, instruction);
  return result;
}

static Operand build_list(Importer *importer, const char *name, Operands inputs) {
  return weir_spirv_build(importer, NULL, name, inputs.items, inputs.count);
}

static TextEntry *made(Importer *importer, Text key) {
  return weir_text_entry(importer->function->arena, &importer->made, key);
}

// ---- Types

static Operand integer_type(Importer *importer, int64_t bits) {
  return BUILD(importer, "OpTypeInt", NUMBER(bits), NUMBER(0));
}

Operand weir_spirv_array_type(Importer *importer, Operand element, int64_t length) {
  if (length < 0 || length > UINT32_MAX) weir_fail(importer->function, importer->cause, "an array is too long");
  Operand count = BUILD(importer, "OpConstantI", integer_type(importer, 32), NUMBER(length ? length : 1));
  return BUILD(importer, "OpTypeArray", element, count);
}

static SpvStorageClass storage_class(const Importer *importer, int64_t space) {
  static const SpvStorageClass classes[] = {SpvStorageClassFunction, SpvStorageClassCrossWorkgroup,
                                            SpvStorageClassUniformConstant, SpvStorageClassWorkgroup,
                                            SpvStorageClassGeneric};
  if ((uint64_t)space >= COUNT_OF(classes))
    weir_fail(importer->function, importer->cause, "OpenCL has no address space %lld", (long long)space);
  return classes[space];
}

Operand weir_spirv_pointer_type(Importer *importer, int64_t space, Operand pointee) {
  return BUILD(importer, "OpTypePointer", NUMBER(storage_class(importer, space)), pointee);
}

static int64_t take_number(const Importer *importer, Text *text) {
  int64_t number = 0;
  if (!weir_take_integer(text, &number)) refuse(importer, "the module needs a number here", *text);
  return number;
}

static int64_t take_space(const Importer *importer, Text *text) {
  int64_t space = weir_take(text, "addrspace(") ? take_number(importer, text) : -1;
  if (space >= 0) expect(importer, text, ")");
  return space < 0 ? 0 : space;
}

static int64_t power_of_two_from(int64_t least, int64_t number) {
  while (least < number && least < INT32_MAX) least *= 2;
  return least;
}

static Operand struct_type(Importer *importer, Text *text, bool is_packed) {
  Operands members = {0};
  while (!weir_take(text, "}")) {
    if (members.count) expect(importer, text, ",");
    ADD(members, weir_spirv_memory_type(importer, text));
  }
  Operand type = build_list(importer, "OpTypeStruct", members);
  if (is_packed) expect(importer, text, ">");
  if (is_packed) BUILD(importer, "OpDecorate", type, NUMBER(SpvDecorationCPacked));
  return type;
}

// A vector of a length that SPIR-V lacks becomes an array of its size.
static Operand sequence_type(Importer *importer, Text *text, bool is_vector) {
  int64_t length = take_number(importer, text);
  expect(importer, text, "x");
  weir_skip_spaces(text);
  if (is_vector && weir_starts_with(*text, "i1>")) refuse(importer, "memory cannot hold a vector of booleans", *text);
  bool holds_pointers = weir_starts_with(*text, "ptr");
  Operand element = weir_spirv_memory_type(importer, text);
  expect(importer, text, is_vector ? ">" : "]");
  if (!is_vector) return weir_spirv_array_type(importer, element, length);
  if (!holds_pointers && (length == 3 || (length > 1 && length <= 16 && power_of_two_from(1, length) == length)))
    return BUILD(importer, "OpTypeVector", element, NUMBER(length));
  return weir_spirv_array_type(importer, element, power_of_two_from(1, length));
}

// What follows the opening of `typedptr(TYPE, SPACE)`.
static Operand typed_pointer(Importer *importer, Text *text) {
  Operand pointee = weir_spirv_memory_type(importer, text);
  expect(importer, text, ",");
  int64_t space = take_number(importer, text);
  expect(importer, text, ")");
  return weir_spirv_pointer_type(importer, space, pointee);
}

static Operand target_type(Importer *importer, Text *text) {
  if (weir_take(text, "\"spirv.$TypedPointerType\",")) return typed_pointer(importer, text);
  if (weir_take(text, "\"spirv.Event\")")) return build_list(importer, "OpTypeEvent", (Operands){0});
  if (weir_take(text, "\"spirv.Sampler\")")) return build_list(importer, "OpTypeSampler", (Operands){0});
  if (!weir_take(text, "\"spirv.Image\",")) refuse(importer, "this type is not supported", *text);
  Operands inputs = {0};
  ADD(inputs, weir_spirv_memory_type(importer, text));
  while (weir_take(text, ",")) ADD(inputs, NUMBER((uint32_t)take_number(importer, text)));
  expect(importer, text, ")");
  return build_list(importer, "OpTypeImage", inputs);
}

static Operand named_type(Importer *importer, Text name) {
  Text rest = name, body = weir_find_text(weir_module_line(importer->file, name), "= type");
  int64_t bits = 0;
  if (body.start && !weir_take_word(&body, "opaque")) return weir_spirv_memory_type(importer, &body);
  if (weir_text_is(name, "void")) return build_list(importer, "OpTypeVoid", (Operands){0});
  if (weir_is_one_of(name, "half float double"))
    return BUILD(importer, "OpTypeFloat", NUMBER(*name.start == 'h' ? 16 : *name.start == 'f' ? 32 : 64));
  if (!weir_take(&rest, "i") || !weir_take_integer(&rest, &bits) || rest.length || bits < 1)
    refuse(importer, "this type is not known, or is not supported", name);
  return bits <= 64 ? integer_type(importer, power_of_two_from(8, bits))
                    : weir_spirv_array_type(importer, integer_type(importer, 64), (bits - 1) / 64 + 1);
}

static Operand take_type(Importer *importer, Text *text) {
  if (weir_take(text, "<{")) return struct_type(importer, text, true);
  if (weir_take(text, "{")) return struct_type(importer, text, false);
  if (weir_take(text, "<")) return sequence_type(importer, text, true);
  if (weir_take(text, "[")) return sequence_type(importer, text, false);
  if (weir_take(text, "typedptr(")) return typed_pointer(importer, text);
  if (weir_take(text, "target(")) return target_type(importer, text);
  if (weir_take_word(text, "ptr"))
    return weir_spirv_pointer_type(importer, take_space(importer, text), integer_type(importer, 8));
  Text name = weir_take_name(text);
  Operand type = made(importer, name)->value;
  if (!type) type = named_type(importer, name);
  return made(importer, name)->value = type;
}

Operand weir_spirv_memory_type(Importer *importer, Text *text) {
  descend(importer, *text);
  Operand type = take_type(importer, text);
  importer->depth--;
  return type;
}

// ---- Constants

static Operand take_constant(Importer *importer, Text *text);

static const Instruction *definition_of(const Importer *importer, Operand value) {
  return value_of(importer->function, value)->definition;
}

static bool is_type(const Importer *importer, Operand type, const char *name) {
  const Function *function = importer->function;
  return !strcmp(target_string(function->target, info_of(function, definition_of(importer, type))->name), name);
}

// LLVM writes a float as the double of equal value.
static uint64_t take_float(const Importer *importer, Text *text, uint32_t bits) {
  Text word = weir_take_until(text, ",]}>)");
  weir_skip_spaces(&word);
  const char *digits = weir_arena_string(importer->function->arena, word.start, word.length);
  if (weir_starts_with(word, "0xH")) return strtoull(digits + strlen("0xH"), NULL, 16);
  char *end = NULL;
  uint64_t encoding = strtoull(digits, &end, 16);
  if (!weir_starts_with(word, "0x")) {
    double real = strtod(digits, &end);
    memcpy(&encoding, &real, sizeof real);
  }
  if (end == digits) refuse(importer, "this initial value is not supported", word);
  return bits == 64 ? encoding : weir_convert_float(encoding, 64, bits);
}

static Operand number_constant(Importer *importer, Operand type, uint64_t number) {
  uint32_t bits = (uint32_t)integer_of(importer->function, definition_of(importer, type)->operands[1]);
  Operand inputs[] = {type, NUMBER(number & low_mask(smaller(bits, 32))), NUMBER(number >> 32)};
  const char *name = is_type(importer, type, "OpTypeInt") ? "OpConstantI" : "OpConstantF";
  return weir_spirv_build(importer, NULL, name, inputs, bits > 32 ? 3 : 2);
}

static Operand take_number_constant(Importer *importer, Operand type, Text *text) {
  uint32_t bits = (uint32_t)integer_of(importer->function, definition_of(importer, type)->operands[1]);
  if (is_type(importer, type, "OpTypeFloat")) return number_constant(importer, type, take_float(importer, text, bits));
  if (weir_take_word(text, "true")) return number_constant(importer, type, 1);
  return number_constant(importer, type, weir_take_word(text, "false") ? 0 : (uint64_t)take_number(importer, text));
}

static void take_string(Importer *importer, Text *text, Operands *parts) {
  Operand byte = integer_type(importer, 8), bytes[256] = {0};
  while (text->length && *text->start != '"') {
    uint8_t character = (uint8_t)*text->start;
    size_t length = character == '\\' && text->length > 2 ? 2U + (isxdigit((uint8_t)text->start[1]) != 0) : 1;
    if (length == 3) character = (uint8_t)strtoul((char[]){text->start[1], text->start[2], '\0'}, NULL, 16);
    *text = text_after(*text, length);
    if (!bytes[character]) bytes[character] = number_constant(importer, byte, character);
    ADD(*parts, bytes[character]);
  }
  expect(importer, text, "\"");
}

static uint64_t part_count(const Importer *importer, Operand type) {
  const Instruction *definition = definition_of(importer, type);
  if (is_type(importer, type, "OpTypeStruct")) return input_count(definition);
  if (is_type(importer, type, "OpTypeVector")) return (uint64_t)integer_of(importer->function, definition->operands[2]);
  if (!is_type(importer, type, "OpTypeArray")) return UINT64_MAX;
  return (uint64_t)integer_of(importer->function, definition_of(importer, definition->operands[2])->operands[2]);
}

static Operand take_composite(Importer *importer, Operand type, Text *text) {
  Text start = *text;
  Operands parts = {0};
  ADD(parts, type);
  if (weir_take(text, "c\"")) {
    take_string(importer, text, &parts);
  } else if (is_type(importer, type, "OpTypeVector") && weir_take(text, "splat (")) {
    for (Operand element = take_constant(importer, text); parts.count <= part_count(importer, type);)
      ADD(parts, element);
    expect(importer, text, ")");
  } else {
    const char *close = weir_take(text, "<{") ? "}>" : weir_take(text, "{") ? "}" : weir_take(text, "<") ? ">" : "]";
    if (*close == ']' && !weir_take(text, "[")) refuse(importer, "this initial value is not supported", start);
    do ADD(parts, take_constant(importer, text));
    while (weir_take(text, ","));
    expect(importer, text, close);
  }
  if (parts.count - 1 != part_count(importer, type)) refuse(importer, "this initial value is not supported", start);
  if (parts.count + 2 > UINT16_MAX) refuse(importer, "SPIR-V has no room for so many elements in one constant", start);
  return build_list(importer, "OpConstantComposite", parts);
}

// A global, some bytes past one, or either in the generic space.
static Operand take_address(Importer *importer, Operand type, Text *text) {
  Text start = *text;
  Operand address = 0;
  if (weir_take_word(text, "addrspacecast")) {
    expect(importer, text, "(");
    Operand source = take_constant(importer, text);
    weir_take_until(text, ")");
    address = is_type(importer, source, "OpConstantNull")
                  ? BUILD(importer, "OpConstantNull", type)
                  : BUILD(importer, "OpSpecConstantOp", type, NUMBER(SpvOpPtrCastToGeneric), source);
  } else if (weir_take_word(text, "getelementptr")) {
    weir_take_until(text, "(");
    if (!weir_take(text, "(i8,")) refuse(importer, "this initial value is not supported", start);
    Operand base = take_constant(importer, text);
    expect(importer, text, ",");
    Operand offset = take_constant(importer, text);
    address = BUILD(importer, "OpSpecConstantOp", type, NUMBER(SpvOpPtrAccessChain), base, offset);
  } else {
    Operand global = weir_spirv_global(importer, weir_take_name(text));
    return BUILD(importer, "OpSpecConstantOp", type, NUMBER(SpvOpBitcast), global);
  }
  expect(importer, text, ")");
  return address;
}

// Undefined parts of an initial value become zeros.
static Operand take_value(Importer *importer, Operand type, Text *text) {
  bool is_number = is_type(importer, type, "OpTypeInt") || is_type(importer, type, "OpTypeFloat");
  if (weir_take_word(text, "zeroinitializer") || weir_take_word(text, "null") || weir_take_word(text, "undef") ||
      weir_take_word(text, "poison")) {
    return is_number ? number_constant(importer, type, 0) : BUILD(importer, "OpConstantNull", type);
  }
  if (is_number) return take_number_constant(importer, type, text);
  return is_type(importer, type, "OpTypePointer") ? take_address(importer, type, text)
                                                  : take_composite(importer, type, text);
}

static Operand take_constant(Importer *importer, Text *text) {
  descend(importer, *text);
  Operand constant = take_value(importer, weir_spirv_memory_type(importer, text), text);
  importer->depth--;
  return constant;
}

// ---- Globals and functions

static void give_name(Importer *importer, Operand value, Text name, int linkage) {
  Operand symbol = weir_reference(importer->function, weir_symbol_new(importer->function, name), 0);
  BUILD(importer, "OpName", value, symbol);
  if (linkage >= 0)
    BUILD(importer, "OpDecorate", value, NUMBER(SpvDecorationLinkageAttributes), symbol, NUMBER(linkage));
}

typedef struct GlobalHead {
  int64_t space;
  int linkage;  // negative for none
  bool is_constant;
} GlobalHead;

// The words before the type.
static GlobalHead take_global_head(const Importer *importer, Text *line) {
  GlobalHead head = {.linkage = SpvLinkageTypeExport};
  Text whole = *line, word = weir_take_name(line);
  expect(importer, line, "=");
  while (!weir_is_one_of(word, "global constant")) {
    weir_skip_spaces(line);
    if (weir_starts_with(*line, "addrspace(")) head.space = take_space(importer, line);
    word = weir_take_name(line);
    if (!word.length) refuse(importer, "this kind of global is not supported", whole);
    if (weir_is_one_of(word, "internal private")) head.linkage = -1;
    if (weir_is_one_of(word, "external extern_weak")) head.linkage = SpvLinkageTypeImport;
  }
  if (head.space < 1 || head.space > 3) refuse(importer, "a global must be in global, constant or local memory", whole);
  head.is_constant = weir_text_is(word, "constant");
  return head;
}

static Operand define_global(Importer *importer, Text name, Text line) {
  GlobalHead head = take_global_head(importer, &line);
  Operand type = weir_spirv_memory_type(importer, &line);
  SpvStorageClass storage = storage_class(importer, head.space);
  Operand inputs[] = {weir_spirv_pointer_type(importer, head.space, type), NUMBER(storage), 0};
  if (head.linkage != SpvLinkageTypeImport && !weir_take_word(&line, "undef") && !weir_take_word(&line, "poison"))
    inputs[2] = take_value(importer, type, &line);
  Operand variable = weir_spirv_build(importer, NULL, "OpVariable", inputs, inputs[2] ? 3 : 2);
  weir_value_set_type(importer->function, operand_index(variable),
                      weir_pointer_type(importer->function->target, (uint32_t)head.space));
  give_name(importer, variable, name, head.linkage);
  if (head.is_constant) BUILD(importer, "OpDecorate", variable, NUMBER(SpvDecorationConstant));
  Text align = weir_find_text(line, ", align ");
  if (align.start)
    BUILD(importer, "OpDecorate", variable, NUMBER(SpvDecorationAlignment), NUMBER(take_number(importer, &align)));
  return variable;
}

Operand weir_spirv_global(Importer *importer, Text name) {
  Text line = weir_module_line(importer->file, name), rest = line;
  if (!line.start || !weir_starts_with(name, "@"))
    refuse(importer, "the module does not say what type this pointer points to", name);
  if (!weir_take(&rest, "@")) refuse(importer, "OpenCL has no pointers to functions", name);
  Operand variable = made(importer, name)->value;
  if (!variable) variable = define_global(importer, name, line);
  return made(importer, name)->value = variable;
}

// A type, after any words that are none. Only a whole parameter or result is a boolean.
static Operand signature_type(Importer *importer, Text text) {
  if (weir_find_text(text, "byval(").start || weir_find_text(text, "...").start)
    refuse(importer, "another module's function cannot take a struct by value, or any number of arguments", text);
  for (Text rest = text, word; (word = weir_take_name(&rest)).length; text = rest) {
    bool is_integer = word.length > 1 && *word.start == 'i' && is_digit(word.start[1]);
    if (weir_text_is(word, "i1")) return build_list(importer, "OpTypeBool", (Operands){0});
    if (is_integer || *word.start == '%' || weir_is_one_of(word, "void half float double ptr target")) break;
    if (!weir_starts_with(rest, "(")) continue;
    weir_take(&rest, "(");
    weir_take_until(&rest, ")");
    weir_take(&rest, ")");
  }
  return weir_spirv_memory_type(importer, &text);
}

Operand weir_spirv_imported_function(Importer *importer, Text name) {
  if (made(importer, name)->value) return made(importer, name)->value;
  Text line = weir_module_line(importer->file, name);
  Operands types = {0};
  ADD(types, signature_type(importer, weir_take_until(&line, "@")));
  weir_take_name(&line);
  expect(importer, &line, "(");
  while (!weir_take(&line, ")")) {
    if (types.count > 1) expect(importer, &line, ",");
    ADD(types, signature_type(importer, weir_take_until(&line, ",)")));
  }
  Operand signature = build_list(importer, "OpTypeFunction", types);
  Operand function = BUILD(importer, "OpImportedFunction", types.items[0], NUMBER(0), signature);
  give_name(importer, function, name, SpvLinkageTypeImport);
  return made(importer, name)->value = function;
}
// NOLINTEND(misc-no-recursion)
