// The OpenCL built-ins that LLVM leaves as calls, or gets wrong. Their mangled names say what is meant, and the target
// has an intrinsic for each.
#include "spirv/internal.h"

enum { SIGNED_NUMBERS, UNSIGNED_NUMBERS, OTHER_NUMBERS };

typedef struct BuiltinName {
  Text name;
  int64_t numbers;  // what its first parameter holds or points to
} BuiltinName;

static int64_t number_kind(Text parameters) {
  int64_t length = 0;
  weir_take(&parameters, "P");
  for (;;) {
    if (weir_take(&parameters, "U") && weir_take_integer(&parameters, &length) &&
        (uint64_t)length <= parameters.length) {
      parameters = text_after(parameters, (size_t)length);
    } else if (weir_take(&parameters, "Dv")) {
      weir_take_integer(&parameters, &length);
      weir_take(&parameters, "_");
    } else if (!weir_take(&parameters, "V") && !weir_take(&parameters, "K")) {
      break;
    }
  }
  Text letter = {parameters.start, parameters.length != 0};
  if (weir_is_one_of(letter, "a c s i l")) return SIGNED_NUMBERS;
  return weir_is_one_of(letter, "h t j m") ? UNSIGNED_NUMBERS : OTHER_NUMBERS;
}

// `_Z`, the name's length, the name and the parameters; or `__` and the name. The name is empty for anything else.
static BuiltinName demangle(Text symbol) {
  int64_t length = 0;
  if (weir_take(&symbol, "__")) return (BuiltinName){symbol, OTHER_NUMBERS};
  if (!weir_take(&symbol, "_Z") || !weir_take_integer(&symbol, &length) || (uint64_t)length > symbol.length)
    return (BuiltinName){{"", 0}, OTHER_NUMBERS};
  return (BuiltinName){{symbol.start, (size_t)length}, number_kind(text_after(symbol, (size_t)length))};
}

bool weir_spirv_replace_builtin(Function *function, Instruction *call, Text symbol) {
  BuiltinName builtin = demangle(symbol);
  Buffer key = {.arena = function->arena};
  weir_put_format(&key, "@opencl.%.*s", TEXT_ARGUMENTS(builtin.name));
  int32_t opcode = weir_find_instruction(function->target, buffer_text(&key));
  if (opcode == NOT_FOUND || call->result_count != 1) return false;
  const WeirInstructionInfo *info = &function->target->instructions[opcode];
  uint32_t results = info->result_count, count = results + input_count(call) - 1;
  if (info->properties & WEIR_IS_VARIADIC ? count + 1 < info->operand_count : count != info->operand_count)
    return false;
  Operand *operands = NEW_ARRAY(function->arena, Operand, call->operand_count);
  operands[0] = call->operands[0];
  operands[results] = small_immediate(builtin.numbers);
  for (uint32_t index = 2; index < input_count(call); index++) operands[results + index - 1] = inputs_of(call)[index];
  Builder builder = builder_before(function, call, call);
  weir_emit(&builder, (uint32_t)opcode, results, operands, count);
  weir_erase(function, call);
  return true;
}

// ---- Conversions between integers, where LLVM goes by the sign of the result alone

static BuiltinName callee_on(Text line) {
  weir_take_until(&line, "@");
  return demangle(bare_name(weir_take_name(&line)));
}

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
