// Mends the form of what LLVM prints, so that the verifier can accept it and consumers can read the module.
#include "hosts/spirv/import/internal.h"
#include "runtime/ir/cfg.h"

// LLVM merges equal constants, and may keep one that comes after a use of the other.
static void raise_constants(Function *function) {
  Instructions constants = weir_spirv_find_all(function, "G_CONSTANT G_FCONSTANT");
  Instruction *entry = block_at(function, 0)->sentinel;
  for (uint32_t index = constants.count; index--;) {
    if (constants.items[index] != entry->next) weir_move_before(constants.items[index], entry->next);
  }
}

// LLVM gives a null event its type twice.
static void shorten_nulls(Function *function) {
  Instructions nulls = weir_spirv_find_all(function, "OpConstantNull");
  for (uint32_t index = 0; index < nulls.count; index++) {
    Instruction *null = nulls.items[index];
    if (null->result_count != 1 || null->operand_count != 3 || null->operands[1] != null->operands[2]) continue;
    Builder builder = builder_before(function, null, null);
    weir_emit(&builder, null->opcode, 1, null->operands, 2);
    weir_erase(function, null);
  }
}

// llc frees each function once it is printed, and may go on to use its registers for the types and constants of a later
// one. Nothing in that function can be trusted then. The sign of it is a header for which no type was made.
static void refuse_stale_registers(Function *function) {
  Instructions headers = weir_spirv_find_all(function, "OpFunction");
  if (!headers.count || headers.items[0]->operand_count != 4 || !is_value(headers.items[0]->operands[3])) return;
  if (is_named(function, value_of(function, headers.items[0]->operands[3])->definition, "OpTypeFunction")) return;
  Instructions signatures = weir_spirv_find_all(function, "OpTypeFunction");
  for (uint32_t index = 0; index < signatures.count; index++) {
    Operand result = signatures.items[index]->result_count ? signatures.items[index]->operands[0] : 0;
    if (is_value(result) && !value_of(function, result)->uses) return;
  }
  weir_fail(function, headers.items[0], "the function has no type; if llc wrote it, add -debugify-and-strip-all-safe");
}

void weir_spirv_mend_form(Function *function) {
  refuse_stale_registers(function);
  raise_constants(function);
  shorten_nulls(function);
}

// ---- Switches. A phi has one input for each block before it, but consumers built on LLVM want one for each case.

static void route_through_new_block(Function *function, Instruction *branch, Operand target) {
  uint32_t from = branch->block, to = operand_index(target), middle = weir_block_new(function, from);
  Operand label = make_operand(OPERAND_BLOCK, middle);
  weir_emit(&(Builder){function, block_at(function, middle)->sentinel, branch->origin, 0}, G_BR, 0, &target, 1);
  for (uint32_t index = 0; index < branch->operand_count; index++) {
    if (branch->operands[index] == target) branch->operands[index] = label;
  }
  for (uint32_t index = 0; index < block_at(function, from)->successors.count; index++) {
    Edge *edge = &block_at(function, from)->successors.items[index];
    if (edge->block != to) continue;
    edge->block = middle;
    if (!block_at(function, middle)->successors.count) weir_add_successor(function, middle, to, edge->probability);
  }
  for (Instruction *phi = block_at(function, to)->sentinel->next; is_phi(phi); phi = phi->next) {
    for (uint32_t index = 2; index < phi->operand_count; index += 2) {
      if (operand_index(phi->operands[index]) == from) phi->operands[index] = label;
    }
  }
}

void weir_spirv_separate_cases(Function *function) {
  Instructions switches = weir_spirv_find_all(function, "@llvm.spv.switch");
  uint32_t block_count = function->blocks.count;
  const Instruction **last_reached_by = NEW_ARRAY(function->arena, const Instruction *, block_count);
  for (uint32_t at = 0; at < switches.count; at++) {
    Instruction *branch = switches.items[at];
    for (uint32_t index = 0; index < branch->operand_count; index++) {
      Operand target = branch->operands[index];
      uint32_t block = operand_index(target);
      if (operand_kind(target) != OPERAND_BLOCK || block >= block_count) continue;
      if (last_reached_by[block] == branch && is_phi(block_at(function, block)->sentinel->next))
        route_through_new_block(function, branch, target);
      last_reached_by[block] = branch;
    }
  }
  if (function->blocks.count > block_count) weir_order_blocks(function);
}
