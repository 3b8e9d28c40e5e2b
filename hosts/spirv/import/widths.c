// Gives integers of odd widths their widths back. LLVM rounds their types up to a power of two, and changes nothing
// else: an i24 that overflows keeps its carry, and a negative one is positive. The embedded IR has the true types on
// its casts, of which the nth is the nth in the MIR, and from there they spread to what must have the same type.
//
// This runs before the verifier, which would reject a truncation that no longer truncates.
#include "hosts/spirv/import/internal.h"

typedef struct Restorer {
  Function *function;
  bool has_changed;
} Restorer;

static bool is_odd(WeirType type) {
  uint32_t bits = weir_bits(type);
  return weir_is_scalar(type) && bits > 1 && (bits < 8 || bits & (bits - 1));
}

// The type at the front of the text, if it is an integer's.
static WeirType integer_type_at(Text text) {
  int64_t bits = 0;
  bool is_integer = weir_take(&text, "i") && text.length && is_digit(*text.start) && weir_take_integer(&text, &bits);
  return is_integer && (uint64_t)bits <= WEIR_MAX_SCALAR_BITS ? weir_scalar((uint32_t)bits) : WEIR_NO_TYPE;
}

// A constant may have other users, so it is made anew.
static void narrow_operand(Restorer *restorer, Instruction *user, uint32_t index, WeirType type) {
  Function *function = restorer->function;
  Operand operand = user->operands[index];
  WeirType old = type_of(function, operand);
  if (!is_odd(type) || !old || !weir_is_scalar(old) || weir_bits(old) <= weir_bits(type)) return;
  Instruction *definition = value_of(function, operand)->definition;
  if (!definition) return;
  restorer->has_changed = true;
  if (definition != user && (definition->opcode == G_CONSTANT || definition->opcode == G_IMPLICIT_DEF)) {
    Builder builder = builder_before(function, definition, definition);
    Operand number = input_count(definition) ? inputs_of(definition)[0] : 0;
    if (number && weir_bits(type) <= 64)
      number = weir_immediate(function, sign_extend((uint64_t)integer_of(function, number), weir_bits(type)));
    weir_set_use(function, user, &user->operands[index],
                 weir_emit_value(&builder, definition->opcode, type, 0, number, 0));
  } else if (has_property(function, definition, WEIR_IS_GENERIC)) {
    weir_value_set_type(function, operand_index(operand), type);
  } else {
    weir_fail(function, user, "an integer of %u bits cannot be passed to or from a function", weir_bits(type));
  }
}

// ---- Where widths are known

typedef struct CastKind {
  const char *words, *opcode;
} CastKind;

static void restore_cast(Restorer *restorer, Instruction *cast, Text rest, bool is_call) {
  if (cast->result_count != 1 || cast->operand_count != 2) return;
  while (weir_take_word(&rest, "nuw") || weir_take_word(&rest, "nsw") || weir_take_word(&rest, "nneg")) continue;
  Text second = weir_find_text(rest, is_call ? "(" : " to ");
  narrow_operand(restorer, cast, is_call ? 0 : 1, integer_type_at(rest));
  narrow_operand(restorer, cast, is_call ? 1 : 0, integer_type_at(second));
}

static void restore_casts(Restorer *restorer, Text body, CastKind kind) {
  Function *function = restorer->function;
  Instructions casts = weir_spirv_find_all(function, kind.opcode);
  bool is_call = *kind.opcode == '@';
  uint32_t count = 0;
  while (body.length) {
    Text line = weir_take_line(&body), rest = weir_find_text(line, kind.words);
    if (!rest.start) continue;
    if (count < casts.count)
      restore_cast(restorer, casts.items[count], is_call ? weir_find_text(line, "call ") : rest, is_call);
    count++;
  }
  if (count != casts.count) {
    weir_fail(function, casts.count ? casts.items[0] : NULL,
              "the function has integers of odd widths, and its casts are not those of its definition in the module");
  }
}

// ---- Where they spread

// Operands of one group have one type. In the IR a shift's amount and a count of bits have that of the value.
static int32_t group_of(const Function *function, const Instruction *instruction, uint32_t index) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  Text name = weir_text(target_string(function->target, info->name));
  if (is_phi(instruction) || weir_starts_with(name, "G_CT") ||
      weir_is_one_of(name, "G_SHL G_LSHR G_ASHR G_FSHL G_FSHR G_ROTL G_ROTR")) {
    return 0;
  }
  if (index >= info->operand_count) return NOT_FOUND;
  const WeirOperandInfo *declared = &function->target->operands[info->first_operand + index];
  return declared->role == WEIR_ROLE_TYPE_INDEX ? (int32_t)declared->detail : NOT_FOUND;
}

static void spread_within(Restorer *restorer, Instruction *instruction) {
  const Function *function = restorer->function;
  if (instruction->memory && instruction->operand_count == 2 && !is_phi(instruction))
    narrow_operand(restorer, instruction, 0, function->memories.items[instruction->memory].type);
  for (uint32_t from = 0; from < instruction->operand_count; from++) {
    WeirType type = type_of(function, instruction->operands[from]);
    int32_t group = is_odd(type) ? group_of(function, instruction, from) : NOT_FOUND;
    for (uint32_t to = 0; group != NOT_FOUND && to < instruction->operand_count; to++) {
      if (group_of(function, instruction, to) == group) narrow_operand(restorer, instruction, to, type);
    }
  }
}

static bool has_odd_integer(Text body) {
  while ((body = weir_find_text(body, " i")).start) {
    if (is_odd(integer_type_at(text_between(body.start - 1, text_end(body))))) return true;
  }
  return false;
}

void weir_spirv_restore_widths(Function *function, Text body) {
  static const CastKind kinds[] = {{" = trunc ", "G_TRUNC"},
                                   {" = zext ", "G_ZEXT"},
                                   {" = sext ", "G_SEXT"},
                                   {"@llvm.spv.bitcast.", "@llvm.spv.bitcast"}};
  if (!has_odd_integer(body)) return;
  Restorer restorer = {function, true};
  for (size_t index = 0; index < COUNT_OF(kinds); index++) restore_casts(&restorer, body, kinds[index]);
  while (restorer.has_changed) {
    restorer.has_changed = false;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
      FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
        if (has_property(function, instruction, WEIR_IS_GENERIC)) spread_within(&restorer, instruction);
      }
    }
  }
}
