// Completes a function from the IR that its file embeds. LLVM keeps the types of pointers in a table that it does not
// print, but it leaves them in the IR as calls of `llvm.spv.assign.ptr.type`. Its allocas, address computations and
// casts are calls too, with side effects, so the nth in the IR is the nth in the MIR.
#include "hosts/spirv/import/internal.h"
#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"

typedef enum CallKind {
  CALL_ALLOCA,
  CALL_GEP,
  CALL_BITCAST,
  CALL_FMA,
  CALL_FORMAT,
  CALL_GROUP_COPY,
  CALL_CONVERSION,
  CALL_KIND_COUNT
} CallKind;

// How a kind's calls start in the IR, if that is enough to tell them, and its opcodes in the MIR.
static const struct {
  const char *callee, *opcodes;
} call_kinds[] = {{"@llvm.spv.alloca.p", "@llvm.spv.alloca"},
                  {"@llvm.spv.gep.", "@llvm.spv.gep"},
                  {"@llvm.spv.bitcast.", "@llvm.spv.bitcast"},
                  {"@llvm.fm", "G_FMA"},
                  {"@_Z27get_image_channel_data_type", "OpImageQueryFormat"},
                  {"", "OpGroupAsyncCopy"},
                  {"", "OpUConvert OpSConvert OpSatConvertSToU OpSatConvertUToS"}};

typedef struct Completer {
  Importer importer;
  Function *function;
  Variables variables;
  Text body;                     // in the module
  Texts calls[CALL_KIND_COUNT];  // the lines of each kind
  TextTable pointees;            // by a pointer's name
  uint32_t input_values;         // how many came with the input
  bool *is_dropped;              // by value: its names and decorations are to go
} Completer;

static void drop_annotations_of(Completer *completer, const Instruction *instruction) {
  if (instruction->result_count && is_value(instruction->operands[0]))
    completer->is_dropped[operand_index(instruction->operands[0])] = true;
}

// ---- Reading the IR

Text weir_spirv_call_argument(Text line, uint32_t index) {
  Text rest = weir_find_text(line, "@llvm.");
  weir_take_until(&rest, "(");
  weir_take(&rest, "(");
  for (; index; index--) {
    weir_take_until(&rest, ",");
    weir_take(&rest, ",");
  }
  if (weir_take_word(&rest, "ptr") && weir_take(&rest, "addrspace(")) {
    weir_take_until(&rest, ")");
    weir_take(&rest, ")");
  }
  weir_skip_spaces(&rest);
  return weir_take_until(&rest, ",)");
}

static void note_line(Completer *completer, Text line) {
  Arena *arena = completer->function->arena;
  weir_spirv_note_variable_use(&completer->variables, line);
  Text callee = weir_find_text(line, "call ");
  if (!callee.start) return;
  weir_take_until(&callee, "@");
  if (weir_spirv_is_group_copy(line)) PUSH(arena, completer->calls[CALL_GROUP_COPY], line);
  if (weir_spirv_is_conversion(line)) PUSH(arena, completer->calls[CALL_CONVERSION], line);
  if (weir_starts_with(callee, "@llvm.spv.assign.ptr.type.")) {
    Text type = weir_find_text(line, ", metadata ");
    weir_text_entry(arena, &completer->pointees, weir_spirv_call_argument(line, 0))->text = type;
  }
  for (CallKind kind = 0; kind <= CALL_FORMAT; kind++) {
    if (weir_starts_with(callee, call_kinds[kind].callee)) PUSH(arena, completer->calls[kind], line);
  }
}

// The lines of the function's definition in the module, of which there may be none.
static Text find_body(const Completer *completer) {
  const MirFile *file = completer->importer.file;
  Buffer key = {.arena = completer->function->arena};
  Text first = {NULL, 0};
  for (int quotes = 0; quotes < 2 && !first.start; quotes++) {
    key.length = 0;
    weir_put_format(&key, "@%.*s%.*s%.*s", quotes, "\"", TEXT_ARGUMENTS(completer->function->name), quotes, "\"");
    first = weir_module_line(file, buffer_text(&key));
  }
  if (!first.start || !weir_take_word(&first, "define")) return weir_text("");
  Text rest = text_between(text_end(first), text_end(file->module)), line = {"", 0};
  while (rest.length && !weir_take(&line, "}")) line = weir_take_line(&rest);
  return text_between(text_end(first), rest.start);
}

// ---- What the calls say

// The type of the pointer with this name, or 0. The whole of a variable may be several of what its address points to.
static Operand pointer_type_of(Completer *completer, Text name, Operand pointer, bool is_whole_variable) {
  Text text = weir_text_entry(completer->function->arena, &completer->pointees, name)->text;
  WeirType type = type_of(completer->function, pointer);
  if (!text.start || !weir_is_pointer(type)) return 0;
  uint64_t length = is_whole_variable ? weir_spirv_variable_length(&completer->variables, name, text) : 1;
  Operand pointee = weir_spirv_memory_type(&completer->importer, &text);
  if (length > 1) pointee = weir_spirv_array_type(&completer->importer, pointee, (int64_t)length);
  return weir_spirv_pointer_type(&completer->importer, weir_space(type), pointee);
}

static Operand cast_before(Completer *completer, Instruction *place, Operand type, Operand value, WeirType shape) {
  Operand cast = weir_spirv_build(&completer->importer, place, "OpBitcast", (Operand[]){type, as_use(value)}, 2);
  weir_value_set_type(completer->function, operand_index(cast), shape);
  return cast;
}

static void complete_alloca(Completer *completer, Instruction *alloca, Text line) {
  Function *function = completer->function;
  Operand type = pointer_type_of(completer, weir_take_name(&line), alloca->operands[0], true);
  if (!type || input_count(alloca) != 1) return;
  Builder builder = builder_before(function, alloca, alloca);
  weir_emit(&builder, alloca->opcode, 1, (Operand[]){alloca->operands[0], alloca->operands[1], type}, 3);
  weir_erase(function, alloca);
}

// LLVM may overwrite what it said of a global with the type of a pointer in it, after it has been indexed as a whole.
static bool is_overwritten(Completer *completer, const Instruction *gep, Text name) {
  Text type = weir_text_entry(completer->function->arena, &completer->pointees, name)->text;
  return weir_starts_with(name, "@") && input_count(gep) > 3 &&
         weir_is_one_of(weir_take_name(&type), "ptr target typedptr");
}

// A global has its type already. Any other base must have been given one.
static void complete_gep(Completer *completer, Instruction *gep, Text line) {
  Function *function = completer->function;
  Text name = weir_spirv_call_argument(line, 1);
  Operand base = resolve(function, inputs_of(gep)[1]), type = pointer_type_of(completer, name, base, false);
  if (is_overwritten(completer, gep, name)) return;
  if (type) {
    weir_set_use(function, gep, &inputs_of(gep)[1], cast_before(completer, gep, type, base, type_of(function, base)));
  } else if (has_property(function, value_of(function, base)->definition, WEIR_IS_GENERIC) &&
             value_of(function, base)->definition->opcode != G_PTR_ADD && !weir_starts_with(name, "@") &&
             weir_is_pointer(type_of(function, base))) {
    weir_fail(function, gep, "the module does not say what type this pointer points to");
  }
}

// The MIR does not say whether a cast gives integers or floats.
static void complete_bitcast(Completer *completer, Instruction *cast, Text line) {
  Function *function = completer->function;
  Text result = weir_find_text(line, "call ");
  result = weir_take_until(&result, "@");
  WeirType to = type_of(function, cast->operands[0]), from = type_of(function, cast->operands[1]);
  if (!is_register_type(function->target, to) || !is_register_type(function->target, from) ||
      weir_bits(to) != weir_bits(from) || weir_element_bits(to) == 1 || weir_element_bits(from) == 1) {
    return;
  }
  bool is_float = weir_find_text(result, "half").start || weir_find_text(result, "float").start ||
                  weir_find_text(result, "double").start;
  if (weir_space(to) >= 0 || weir_space(from) >= 0) return;
  Importer *importer = &completer->importer;
  Operand bits = small_immediate(weir_element_bits(to));
  Operand type =
      is_float ? BUILD(importer, "OpTypeFloat", bits) : BUILD(importer, "OpTypeInt", bits, small_immediate(0));
  if (weir_is_vector(to)) type = BUILD(importer, "OpTypeVector", type, small_immediate(weir_length(to)));
  Operand typed = cast_before(completer, cast, type, resolve(function, cast->operands[1]), to);
  weir_value_forward(function, operand_index(cast->operands[0]), operand_index(typed));
  weir_erase(function, cast);
}

// LLVM makes a fused operation of one that only may be fused, and SPIR-V's is slow where the hardware has none.
static void complete_fma(Completer *completer, Instruction *fma, Text line) {
  int32_t unfused = weir_find_instruction(completer->function->target, weir_text("G_FMAD"));
  if (weir_find_text(line, "@llvm.fmuladd.").start && unfused != NOT_FOUND) fma->opcode = (uint16_t)unfused;
}

// LLVM leaves out the step from SPIR-V's numbers for formats to OpenCL's.
static void complete_format(Completer *completer, Instruction *query, Text line) {
  weir_take_until(&line, "@");
  weir_spirv_replace_builtin(completer->function, query, bare_name(weir_take_name(&line)), 1);
}

// The count is in elements, whose type only the built-in's name is sure of.
static void complete_group_copy(Completer *completer, Instruction *copy, Text line) {
  Function *function = completer->function;
  Operand element = weir_spirv_first_pointee(&completer->importer, line);
  for (uint32_t index = 2; element && index < smaller(4, input_count(copy)); index++) {
    Operand pointer = resolve(function, inputs_of(copy)[index]);
    WeirType shape = type_of(function, pointer);
    if (!weir_is_pointer(shape)) continue;
    Operand type = weir_spirv_pointer_type(&completer->importer, weir_space(shape), element);
    weir_set_use(function, copy, &inputs_of(copy)[index], cast_before(completer, copy, type, pointer, shape));
  }
}

// Its decorations are LLVM's reading of the name too.
static void complete_conversion(Completer *completer, Instruction *conversion, Text line) {
  drop_annotations_of(completer, conversion);
  weir_spirv_replace_conversion(completer->function, conversion, line);
}

Instructions weir_spirv_find_all(Function *function, const char *names) {
  bool *is_wanted = NEW_ARRAY(function->arena, bool, function->target->count.instructions);
  for (Text rest = weir_text(names); rest.length;) {
    int32_t opcode = weir_find_instruction(function->target, weir_take_name(&rest));
    if (opcode != NOT_FOUND) is_wanted[opcode] = true;
  }
  Instructions found = {0};
  for (uint32_t block = 0; block != NO_BLOCK; block = block_at(function, block)->next_in_layout) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      if (is_wanted[instruction->opcode]) PUSH(function->arena, found, instruction);
    }
  }
  return found;
}

static void complete_calls(Completer *completer, CallKind kind) {
  static void (*const completions[])(Completer *, Instruction *, Text) = {
      complete_alloca, complete_gep,        complete_bitcast,   complete_fma,
      complete_format, complete_group_copy, complete_conversion};
  Function *function = completer->function;
  Instructions found = weir_spirv_find_all(function, call_kinds[kind].opcodes);
  if (found.count != completer->calls[kind].count) {
    if (!found.count || !completer->calls[kind].count || kind == CALL_FMA) return;
    weir_fail(function, found.items[0], "the function has %u of these, and its definition in the module has %u",
              found.count, completer->calls[kind].count);
  }
  for (uint32_t index = 0; index < found.count; index++) {
    completer->importer.cause = found.items[index];
    completions[kind](completer, found.items[index], completer->calls[kind].items[index]);
  }
}

// ---- Globals, and other functions

static void replace_global(Completer *completer, Instruction *address) {
  Function *function = completer->function;
  Operand symbol = address->operands[1];
  if (operand_kind(symbol) != OPERAND_SYMBOL || function->references.items[operand_index(symbol)].offset) return;
  Operand variable = weir_spirv_global(&completer->importer, symbol_of(function, symbol)->name);
  if (type_of(function, variable) != type_of(function, address->operands[0]))
    weir_fail(function, address, "the module has this global in another address space");
  weir_value_forward(function, operand_index(address->operands[0]), operand_index(variable));
  weir_erase(function, address);
}

static void complete_callee(Completer *completer, Instruction *call) {
  Function *function = completer->function;
  Operand *callee = &inputs_of(call)[1];
  if (input_count(call) < 2 || operand_kind(*callee) != OPERAND_SYMBOL) return;
  Text name = symbol_of(function, *callee)->name, line = weir_module_line(completer->importer.file, name);
  if (!weir_take_word(&line, "declare") || weir_spirv_replace_builtin(function, call, bare_name(name), 2)) return;
  weir_set_use(function, call, callee, weir_spirv_imported_function(&completer->importer, name));
}

static void add_source(Completer *completer) {
  const MirFile *file = completer->importer.file;
  Text list = weir_find_text(weir_module_line(file, weir_text("!opencl.ocl.version")), "!{");
  Text version = weir_find_text(weir_module_line(file, weir_take_name(&list)), "!{");
  int64_t major = 0, minor = 0;
  if (!weir_take(&version, "i32") || !weir_take_integer(&version, &major) || !weir_take(&version, ", i32") ||
      !weir_take_integer(&version, &minor)) {
    return;
  }
  BUILD(&completer->importer, "OpSource", small_immediate(SpvSourceLanguageOpenCL_C),
        small_immediate((major % 100 * 100 + minor % 100) * 1000));
}

static void complete_symbols(Completer *completer) {
  Function *function = completer->function;
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      completer->importer.cause = instruction;
      if (is_named(function, instruction, "G_GLOBAL_VALUE")) replace_global(completer, instruction);
      if (is_named(function, instruction, "OpFunctionCall")) complete_callee(completer, instruction);
      if (is_named(function, instruction, "OpFunction")) add_source(completer);
    }
  }
}

// ---- What is left out

// Initial values and other modules' functions are taken from the module, where they are the same for every function.
// A function that LLVM made of an intrinsic is not exported, and loses the name that consumers take for the intrinsic.
static void drop_declarations(Completer *completer) {
  Function *function = completer->function;
  uint32_t headers = 0;
  bool is_helper = weir_starts_with(function->name, "spirv.llvm_");
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      bool is_header = is_named(function, instruction, "OpFunction");
      headers += is_header;
      bool is_foreign = headers > 1 && (is_header || is_named(function, instruction, "OpFunctionParameter"));
      bool does_nothing = is_named(function, instruction, "OpFConvert") && instruction->operand_count == 3 &&
                          type_of(function, instruction->operands[0]) == type_of(function, instruction->operands[2]);
      if (is_foreign || does_nothing || (is_header && is_helper) || is_named(function, instruction, "G_GLOBAL_VALUE"))
        drop_annotations_of(completer, instruction);
      if (is_foreign || is_named(function, instruction, "@llvm.spv.init.global") ||
          is_named(function, instruction, "@llvm.spv.unref.global") || instruction->opcode == DBG_VALUE) {
        weir_erase(function, instruction);
      }
    }
  }
}

// Only functions and variables keep their names: a name would set a type or a constant apart from its equals.
static void drop_annotations(Completer *completer) {
  Function *function = completer->function;
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      bool is_name = is_named(function, instruction, "OpName");
      if ((!is_name && !is_named(function, instruction, "OpDecorate")) || !instruction->operand_count ||
          !is_value(instruction->operands[0]) || operand_index(instruction->operands[0]) >= completer->input_values) {
        continue;
      }
      const Instruction *target = value_of(function, instruction->operands[0])->definition;
      bool keeps_name = is_named(function, target, "OpFunction") || is_named(function, target, "OpVariable") ||
                        is_named(function, target, "OpFunctionParameter");
      if (completer->is_dropped[operand_index(instruction->operands[0])] || (is_name && !keeps_name))
        weir_erase(function, instruction);
    }
  }
}

static void import(void *argument) {
  Completer *completer = argument;
  Function *function = completer->function;
  for (uint32_t index = 1; index < function->values.count; index++) {
    Value *value = &function->values.items[index];
    value->foreign_class = value->register_class = value->bank = 0;
  }
  if (weir_module_line(completer->importer.file, weir_text("!spirv.ExecutionMode")).start)
    weir_fail(function, NULL, "the module's metadata 'spirv.ExecutionMode' is not supported");
  completer->input_values = function->values.count;
  completer->is_dropped = NEW_ARRAY(function->arena, bool, function->values.count);
  drop_declarations(completer);
  complete_symbols(completer);
  for (Text rest = completer->body; rest.length;) note_line(completer, weir_take_line(&rest));
  for (CallKind kind = 0; kind < CALL_KIND_COUNT; kind++) complete_calls(completer, kind);
  drop_annotations(completer);
  weir_spirv_separate_cases(function);
}

// What must be mended before the verifier can accept the function.
static void mend_form(void *argument) {
  Completer *completer = argument;
  completer->body = find_body(completer);
  weir_spirv_mend_form(completer->function);
  weir_spirv_restore_widths(completer->function, completer->body);
}

bool weir_spirv_import(MirFunction *function) {
  Completer completer = {.importer = {.function = function->function, .file = function->file},
                         .variables = {.function = function->function, .file = function->file},
                         .function = function->function};
  if (!function->function->blocks.count) return true;
  Context *context = function->function->context;
  return weir_guard(context, mend_form, &completer) && weir_verify_form(function->function) &&
         weir_guard(context, import, &completer) && weir_verify_form(function->function);
}
