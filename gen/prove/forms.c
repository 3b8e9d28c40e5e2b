#include "gen/prove/forms.h"

#include "runtime/ir/crossing.h"
#include "sim/internal.h"

uint32_t opcode_named(const Function *function, const char *name) {
  return (uint32_t)weir_find_instruction(function->target, weir_text(name));
}

Operand emit_comparison(const Builder *builder, int64_t predicate, Operand a, Operand b) {
  Operand operands[] = {value_operand(weir_value_new(builder->function, weir_scalar(1), 0)), small_immediate(predicate),
                        a, b};
  weir_emit(builder, G_ICMP, 1, operands, 4);
  return operands[0];
}

bool is_unselected(const Function *function, const Instruction *instruction) {
  if (instruction->opcode != COPY) return has_property(function, instruction, WEIR_IS_GENERIC);
  return !(instruction->state & STATE_PLAIN_COPY) &&
         crossing_between(function->target, bank_of(function, instruction->operands[1]),
                          bank_of(function, instruction->operands[0]))
                 ->kind == WEIR_BY_REPAIR;
}

static bool takes_registers(const Function *function, const Instruction *instruction) {
  return instruction->opcode != FOREIGN_TARGET && !is_unselected(function, instruction);
}

static WeirHolds held_as(const Function *function, Operand value) {
  return function->target->banks[bank_of(function, value)].holds;
}

// A mask's bits for inactive lanes may be anything.
static Operand as_mask(const Builder *builder, Operand bit, WeirType type) {
  uint32_t ballot = opcode_named(builder->function, "G_BALLOT");
  Operand active = weir_emit_value(builder, ballot, type, 0, weir_emit_constant(builder, weir_scalar(1), 0, 1), 0);
  Operand inactive = weir_emit_value(builder, G_XOR, type, 0, active, weir_emit_constant(builder, type, 0, -1));
  Operand any =
      weir_emit_value(builder, G_FIRST_LANE, type, 0, weir_emit_value(builder, G_IMPLICIT_DEF, type, 0, 0, 0), 0);
  return weir_emit_value(builder, G_OR, type, 0, weir_emit_value(builder, ballot, type, 0, bit, 0),
                         weir_emit_value(builder, G_AND, type, 0, inactive, any));
}

static void put_in_register(const Builder *builder, Operand value, Operand whole) {
  WeirType type = type_of(builder->function, whole);
  WeirHolds holds = held_as(builder->function, value);
  if (holds == WEIR_HOLDS_LANE_MASK) value = as_mask(builder, value, type);
  if (holds == WEIR_HOLDS_ZERO_OR_ONE && weir_bits(type) > 1)
    value = weir_emit_value(builder, G_ZEXT, type, 0, value, 0);
  weir_emit(builder, G_SLICE, 1, (Operand[]){whole, value, small_immediate(0)}, 3);
}

// A register that should hold 0 or 1, and does not, holds no value at all.
static void take_from_register(const Builder *builder, Operand value, Operand whole) {
  Function *function = builder->function;
  WeirHolds holds = held_as(function, value);
  WeirType type = type_of(function, whole), bit = weir_scalar(1);
  if (holds == WEIR_HOLDS_LANE_MASK) {
    weir_emit(builder, opcode_named(function, "G_LANE_BIT"), 1, (Operand[]){value, whole}, 2);
  } else if (holds == WEIR_HOLDS_ZERO_OR_ONE) {
    Operand is_valid = emit_comparison(builder, PREDICATE_ULE, whole, weir_emit_constant(builder, type, 0, 1));
    Operand low = weir_emit_value(builder, G_SLICE, bit, 0, whole, small_immediate(0)),
            none = weir_emit_value(builder, G_IMPLICIT_DEF, bit, 0, 0, 0);
    weir_emit(builder, G_SELECT, 1, (Operand[]){value, is_valid, low, none}, 4);
  } else {
    weir_emit(builder, G_SLICE, 1, (Operand[]){value, whole, small_immediate(0)}, 3);
  }
}

// The register that holds the value, or 0 if the two forms are the same.
static uint32_t register_for(const Rewriter *rewriter, uint32_t index) {
  Function *function = rewriter->function;
  const Value value = function->values.items[index];
  uint32_t bits = function->target->classes[class_in_hand(rewriter, &value)].bits;
  if (!value.definition || !value.type || !bits ||
      (value.type == weir_scalar(bits) && !held_as(function, value_operand(index))))
    return 0;
  return weir_value_new(function, weir_scalar(bits), value.bank);
}

// A result that has come to share another value's register is still read as its own type and bank say.
static void restore_results(Function *function) {
  FOR_EACH_INSTRUCTION (user, block_at(function, 0)) {
    Value *result =
        user->opcode == FOREIGN_TARGET && !user->result_count ? value_of(function, user->operands[0]) : NULL;
    if (!result || !result->forward) continue;
    Operand operands[] = {user->operands[0], resolve(function, user->operands[0])};
    result->forward = 0;
    result->uses = 1;
    result->register_class = value_of(function, operands[1])->register_class;
    Builder builder = builder_before(function, user, user);
    weir_emit(&builder, COPY, 1, operands, 2)->state |= STATE_PLAIN_COPY;
  }
}

void separate_forms(const Rewriter *rewriter) {
  Function *function = rewriter->function;
  restore_results(function);
  uint32_t count = function->values.count, *registers = NEW_ARRAY(function->arena, uint32_t, count);
  bool *is_converted = NEW_ARRAY(function->arena, bool, count);
  for (uint32_t index = 1; index < count; index++) registers[index] = register_for(rewriter, index);
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    bool is_selected = takes_registers(function, instruction);
    resolve_operands(function, instruction);
    for (Operand *at = instruction->operands, *end = at + instruction->operand_count; at < end; at++) {
      uint32_t index = is_value(*at) ? operand_index(*at) : 0;
      if (!registers[index]) continue;
      Operand value = value_operand(index), whole = value_operand(registers[index]);
      if (*at & OPERAND_DEFINES) {
        if (is_selected) value_of(function, whole)->definition = instruction;
        if (is_selected) value_of(function, value)->definition = NULL;
        if (is_selected) *at = with_index(*at, registers[index]);
        continue;
      }
      bool wants_register = is_selected || operand_detail(*at);
      const Instruction *source = value_of(function, wants_register ? value : whole)->definition;
      if (!is_converted[index] && !value_of(function, wants_register ? whole : value)->definition && source) {
        Instruction *place =
            has_property(function, instruction, WEIR_IS_TERMINATOR) ? weir_first_terminator(function, 0) : instruction;
        Builder builder = builder_before(function, place, instruction);
        (wants_register ? put_in_register : take_from_register)(&builder, value, whole);
        is_converted[index] = true;
      }
      if (wants_register) weir_set_use(function, instruction, at, with_index(*at, registers[index]));
    }
  }
}
