// The OpenCL built-ins that LLVM leaves as calls, or gets wrong. Their mangled names say what is meant, and the target
// has an intrinsic for each.
#include "hosts/spirv/import/internal.h"

enum { SIGNED_NUMBERS, UNSIGNED_NUMBERS, OTHER_NUMBERS };

// The name, and what the first parameter holds or points to.
typedef struct BuiltinName {
  Text name;
  int64_t numbers, bits, length;
} BuiltinName;

static void read_first_parameter(BuiltinName *builtin, Text parameters) {
  static const struct {
    const char *code;
    int64_t numbers, bits;
  } elements[] = {{"a", SIGNED_NUMBERS, 8},    {"c", SIGNED_NUMBERS, 8},    {"s", SIGNED_NUMBERS, 16},
                  {"i", SIGNED_NUMBERS, 32},   {"l", SIGNED_NUMBERS, 64},   {"h", UNSIGNED_NUMBERS, 8},
                  {"t", UNSIGNED_NUMBERS, 16}, {"j", UNSIGNED_NUMBERS, 32}, {"m", UNSIGNED_NUMBERS, 64},
                  {"Dh", OTHER_NUMBERS, 16},   {"f", OTHER_NUMBERS, 32},    {"d", OTHER_NUMBERS, 64}};
  int64_t length = 0;
  weir_take(&parameters, "P");
  for (;;) {
    if (weir_take(&parameters, "U") && weir_take_integer(&parameters, &length) &&
        (uint64_t)length <= parameters.length) {
      parameters = text_after(parameters, (size_t)length);
    } else if (weir_take(&parameters, "Dv")) {
      weir_take_integer(&parameters, &builtin->length);
      weir_take(&parameters, "_");
    } else if (!weir_take(&parameters, "V") && !weir_take(&parameters, "K")) {
      break;
    }
  }
  for (size_t index = 0; index < COUNT_OF(elements); index++) {
    if (!weir_starts_with(parameters, elements[index].code)) continue;
    builtin->numbers = elements[index].numbers;
    builtin->bits = elements[index].bits;
  }
}

// `_Z`, the name's length, the name and the parameters; or `__` and the name. The name is empty for anything else.
static BuiltinName demangle(Text symbol) {
  BuiltinName builtin = {{"", 0}, OTHER_NUMBERS, 0, 1};
  int64_t length = 0;
  if (weir_take(&symbol, "__")) {
    builtin.name = symbol;
  } else if (weir_take(&symbol, "_Z") && weir_take_integer(&symbol, &length) && (uint64_t)length <= symbol.length) {
    builtin.name = (Text){symbol.start, (size_t)length};
    read_first_parameter(&builtin, text_after(symbol, (size_t)length));
  }
  return builtin;
}

static BuiltinName callee_on(Text line) {
  weir_take_until(&line, "@");
  return demangle(bare_name(weir_take_name(&line)));
}

bool weir_spirv_replace_builtin(Function *function, Instruction *call, Text symbol, uint32_t first) {
  BuiltinName builtin = demangle(symbol);
  Buffer key = {.arena = function->arena};
  weir_put_format(&key, "@opencl.%.*s", TEXT_ARGUMENTS(builtin.name));
  int32_t opcode = weir_find_instruction(function->target, buffer_text(&key));
  if (opcode == NOT_FOUND || call->result_count != 1 || input_count(call) < first) return false;
  const WeirInstructionInfo *info = &function->target->instructions[opcode];
  uint32_t results = info->result_count, count = results + 1 + input_count(call) - first;
  if (info->properties & WEIR_IS_VARIADIC ? count + 1 < info->operand_count : count != info->operand_count)
    return false;
  Operand *operands = NEW_ARRAY(function->arena, Operand, count + 1);
  operands[0] = call->operands[0];
  operands[results] = small_immediate(builtin.numbers);
  for (uint32_t index = first; index < input_count(call); index++)
    operands[results + 1 + index - first] = inputs_of(call)[index];
  Builder builder = builder_before(function, call, call);
  weir_emit(&builder, (uint32_t)opcode, results, operands, count);
  weir_erase(function, call);
  return true;
}

// ---- Copies by a work-group

bool weir_spirv_is_group_copy(Text line) {
  return weir_is_one_of(callee_on(line).name, "async_work_group_copy async_work_group_strided_copy");
}

Operand weir_spirv_first_pointee(Importer *importer, Text line) {
  BuiltinName builtin = callee_on(line);
  if (!builtin.bits) return 0;
  Operand bits = small_immediate(builtin.bits);
  Operand element = builtin.numbers == OTHER_NUMBERS ? BUILD(importer, "OpTypeFloat", bits)
                                                     : BUILD(importer, "OpTypeInt", bits, small_immediate(0));
  return builtin.length == 1 ? element
                             : BUILD(importer, "OpTypeVector", element, small_immediate(builtin.length & 0xff));
}

// ---- Conversions between integers, where LLVM goes by the sign of the result alone

bool weir_spirv_is_conversion(Text line) {
  BuiltinName builtin = callee_on(line);
  if (builtin.numbers == OTHER_NUMBERS || !weir_take(&builtin.name, "convert_")) return false;
  weir_take(&builtin.name, "u");
  return weir_is_one_of(weir_take_until(&builtin.name, "_12348"), "char short int long");
}

void weir_spirv_replace_conversion(Function *function, Instruction *conversion, Text line) {
  BuiltinName builtin = callee_on(line);
  int32_t opcode = weir_find_instruction(function->target, weir_text("@opencl.convert_integers"));
  if (opcode == NOT_FOUND || conversion->result_count != 1 || conversion->operand_count != 3) return;
  Operand operands[] = {
      conversion->operands[0], small_immediate(builtin.numbers),
      small_immediate(weir_starts_with(builtin.name, "convert_u") ? UNSIGNED_NUMBERS : SIGNED_NUMBERS),
      small_immediate(weir_find_text(builtin.name, "_sat").start != NULL), conversion->operands[2]};
  Builder builder = builder_before(function, conversion, conversion);
  weir_emit(&builder, (uint32_t)opcode, 1, operands, COUNT_OF(operands));
  weir_erase(function, conversion);
}
