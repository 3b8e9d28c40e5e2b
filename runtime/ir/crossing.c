#include "runtime/ir/crossing.h"

uint32_t weir_bank_holding(const WeirTarget *target, WeirHolds holds) {
  for (uint32_t bank = 1; bank < target->count.banks; bank++) {
    if (target->banks[bank].holds == holds) return bank;
  }
  return 0;
}

static Operand inherit_uniformity(const Function *function, Operand from, Operand to) {
  Value *value = value_of(function, to);
  bool is_divergent =
      !function->target->banks[value->bank].is_uniform && value_of(function, from)->flags & VALUE_DIVERGENT;
  value->flags = VALUE_ANALYSED | (is_divergent ? VALUE_DIVERGENT : 0);
  return to;
}

Operand weir_emit_crossing(const Builder *builder, uint32_t opcode, Operand value, uint32_t bank) {
  return inherit_uniformity(builder->function, value,
                            weir_emit_value(builder, opcode, type_of(builder->function, value), bank, value, 0));
}

Operand weir_cross(const Builder *builder, Operand operand, uint32_t bank) {
  Function *function = builder->function;
  const WeirTarget *target = function->target;
  const Value *value = value_of(function, operand);
  if (value->bank == bank || target->banks[value->bank].plain == bank) return operand;
  if (function->stage < STAGE_BANKED) bank = bank_for(target, value, bank);
  if (is_rematerializable(function, value))
    return inherit_uniformity(function, operand, weir_emit_again(builder, operand, bank));
  if (crossing_between(target, value->bank, bank)->kind == WEIR_IMPOSSIBLE) {
    weir_fail(function, builder->before->opcode == SENTINEL ? NULL : builder->before,
              "this needs a value in bank %s, and nothing can bring it there from bank %s", bank_name(target, bank),
              bank_name(target, value->bank));
  }
  return weir_emit_crossing(builder, COPY, operand, bank);
}
