#include "hosts/plugin/importer.h"

#include <llvm/CodeGen/GlobalISel/GenericMachineInstrs.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/RegisterBank.h>
#include <llvm/IR/Constants.h>

namespace weir {

using namespace llvm;

uint32_t Importer::identity_for(const MachineOperand &operand) {
  bridge.operands.push_back(operand);
  return static_cast<uint32_t>(bridge.operands.size() - 1);
}

WeirOperand Importer::foreign(const MachineOperand &operand) {
  return weir_foreign_operand(bridge.context, {nullptr, identity_for(operand)}, operand.isReg());
}

// ---- Registers

WeirOperand Importer::new_value(const MachineOperand &operand) {
  const MachineRegisterInfo &info = bridge.function->getRegInfo();
  Register number = operand.getReg();
  LLT given = info.getType(number);
  WeirType type = type_in(given);
  if (!type && given.isValid()) bridge.refuse("a type is scalable, or too large for weir", operand.getParent());
  bridge.values.push_back(number);
  if (const TargetRegisterClass *register_class = info.getRegClassOrNull(number)) {
    WeirId id = bridge.names.class_in(*register_class);
    return id ? weir_placed_value(bridge.context, type, 0, id) : weir_foreign_value(bridge.context, type, {nullptr, 0});
  }
  const RegisterBank *bank = info.getRegBankOrNull(number);
  if (!bank) return weir_value(bridge.context, type);
  return weir_placed_value(bridge.context, type,
                           weir_find(bridge.names.target, WEIR_BANKS, StringRef(bank->getName()).lower().c_str()), 0);
}

// The others are left out, since only the register of such an operand can change.
static uint32_t register_flags(const MachineOperand &operand) {
  return (operand.isDef() ? WEIR_OPERAND_WRITTEN : 0) | (operand.isImplicit() ? WEIR_OPERAND_IMPLICIT : 0) |
         (operand.isDead() ? WEIR_OPERAND_DEAD : 0) | (operand.isUndef() ? WEIR_OPERAND_UNDEFINED : 0) |
         (operand.isDebug() ? WEIR_OPERAND_DEBUG : 0);
}

WeirOperand Importer::import_register(const MachineOperand &operand) {
  Register number = operand.getReg();
  uint32_t flags = register_flags(operand);
  if (!number.isVirtual()) {
    WeirTuple tuple = number ? bridge.names.register_in(number.asMCReg()) : WeirTuple{0, 0};
    return weir_with_flags(tuple.count || !number ? weir_tuple(tuple) : foreign(operand), flags, 0);
  }
  WeirOperand &value = values[number.virtRegIndex()];
  if (!value.opaque) value = new_value(operand);
  if (operand.isTied() && operand.isUse() && !operand.getSubReg())
    return weir_with_flags(value, flags | WEIR_OPERAND_TIED,
                           operand.getParent()->findTiedOperandIdx(operand.getOperandNo()));
  if (!operand.getSubReg()) return flags ? weir_with_flags(value, flags, 0) : value;
  WeirId part = bridge.names.subregister_in(operand.getSubReg());
  if (!part) bridge.refuse("the description lacks a sub-register that this names", operand.getParent());
  return weir_with_flags(value, flags, part);
}

// The register to read or write has its name in metadata.
WeirOperand Importer::named_register(const MachineOperand &operand) {
  const MDNode *node = operand.getMetadata();
  const auto *name = node->getNumOperands() ? dyn_cast_or_null<MDString>(node->getOperand(0)) : nullptr;
  WeirId id = name ? weir_find(bridge.names.target, WEIR_REGISTERS, name->getString().str().c_str()) : WEIR_NO_ID;
  return id == WEIR_NO_ID ? foreign(operand) : weir_tuple({id, 1});
}

// ---- Symbols

WeirOperand Importer::stack_object(int index) {
  const MachineFrameInfo &frame = bridge.function->getFrameInfo();
  WeirOperand &known = stack_objects[static_cast<size_t>(index - frame.getObjectIndexBegin())];
  if (known.opaque) return known;
  bool is_fixed = frame.isFixedObjectIndex(index);
  WeirSymbol symbol = {nullptr, static_cast<uint64_t>(frame.getObjectSize(index)),
                       static_cast<uint32_t>(std::min<uint64_t>(frame.getObjectAlign(index).value(), 1U << 31)),
                       WEIR_SYMBOL_STACK | (is_fixed ? uint32_t{WEIR_SYMBOL_ABSOLUTE} : 0U), 0};
  return known = weir_new_symbol(bridge.context, &symbol, static_cast<uint64_t>(frame.getObjectOffset(index)),
                                 identity_for(MachineOperand::CreateFI(index)));
}

// At offset 0, and with no modifier.
WeirOperand Importer::new_symbol(const MachineOperand &operand) {
  const WeirSymbol unknown = {nullptr, 0, 1, 0, 0};
  if (operand.isFI()) return stack_object(operand.getIndex());
  if (!operand.isGlobal()) return weir_new_symbol(bridge.context, &unknown, 0, identity_for(operand));
  WeirOperand &known = globals[operand.getGlobal()];
  if (known.opaque) return known;
  const Global &global = bridge.settings.describe(*operand.getGlobal());
  if (!global.refusal.empty()) bridge.refuse(global.refusal, operand.getParent());
  return known = weir_new_symbol(bridge.context, &global.symbol, global.address, identity_for(operand));
}

WeirOperand Importer::import_symbol(const MachineOperand &operand) {
  int64_t offset = operand.isFI() || operand.isJTI() ? 0 : operand.getOffset();
  WeirOperand symbol = new_symbol(operand);
  if (!offset && !operand.getTargetFlags()) return symbol;
  std::optional<WeirId> modifier = bridge.names.modifier_in(operand.getTargetFlags());
  return modifier ? weir_relocate(bridge.context, symbol, offset, *modifier) : foreign(operand);
}

// ---- Instructions

WeirOperand Importer::import_number(const APInt &number) const {
  if (number.getBitWidth() <= 64) return weir_number(bridge.context, number.getSExtValue());
  return weir_long_number(bridge.context, number.getRawData(), number.getNumWords());
}

WeirOperand Importer::import_operand(const MachineOperand &operand, bool is_generic) {
  switch (operand.getType()) {
    case MachineOperand::MO_Register: return import_register(operand);
    case MachineOperand::MO_Immediate: return weir_number(bridge.context, operand.getImm());
    case MachineOperand::MO_Predicate: return weir_number(bridge.context, operand.getPredicate());
    case MachineOperand::MO_MachineBasicBlock:
      return weir_label(blocks[static_cast<size_t>(operand.getMBB()->getNumber())]);
    case MachineOperand::MO_CImmediate:
      return is_generic ? import_number(operand.getCImm()->getValue()) : foreign(operand);
    case MachineOperand::MO_FPImmediate:
      return is_generic ? import_number(operand.getFPImm()->getValueAPF().bitcastToAPInt()) : foreign(operand);
    case MachineOperand::MO_ShuffleMask:
      return weir_shuffle_mask(bridge.context, operand.getShuffleMask().data(), operand.getShuffleMask().size());
    case MachineOperand::MO_FrameIndex:
    case MachineOperand::MO_ConstantPoolIndex:
    case MachineOperand::MO_JumpTableIndex:
    case MachineOperand::MO_ExternalSymbol:
    case MachineOperand::MO_GlobalAddress:
    case MachineOperand::MO_BlockAddress: return import_symbol(operand);
    case MachineOperand::MO_Metadata: {
      unsigned opcode = operand.getParent()->getOpcode();
      return opcode == TargetOpcode::G_READ_REGISTER || opcode == TargetOpcode::G_WRITE_REGISTER
                 ? named_register(operand)
                 : foreign(operand);
    }
    default: return foreign(operand);
  }
}

void Importer::import_accesses(const MachineInstr &instruction, WeirInstruction *added) {
  SmallVector<WeirPlacedAccess, 2> accesses;
  for (MachineMemOperand *given : instruction.memoperands()) {
    bridge.accesses.push_back(given);
    uint32_t flags = (given->getFlags() & common_access_flags) |
                     (given->getFlags() & bridge.names.unclobbered ? uint32_t{WEIR_MEMORY_UNCLOBBERED} : 0U);
    WeirAccess access = {accessed_type(*given), given->getAddrSpace(),
                         static_cast<uint32_t>(std::min<uint64_t>(given->getBaseAlign().value(), 1U << 31)), flags,
                         static_cast<uint32_t>(given->getMergedOrdering())};
    accesses.push_back(
        {access, given->getSyncScopeID(), static_cast<uint32_t>(bridge.accesses.size()), given->getOffset()});
  }
  weir_set_placed_accesses(bridge.context, added, accesses.data(), accesses.size());
  if (instruction.getPCSections()) weir_pin(added);
}

// An intrinsic is an opcode of its own in weir, and no operand.
void Importer::import_instruction(WeirBlock block, MachineInstr &instruction) {
  const auto *intrinsic = dyn_cast<GIntrinsic>(&instruction);
  WeirOpcode opcode = intrinsic ? bridge.names.intrinsic_in(intrinsic->getIntrinsicID())
                                : bridge.names.opcode_in(instruction.getOpcode());
  bool is_generic = instruction.getDesc().isPreISelOpcode();
  if (!opcode && is_generic) {
    StringRef name = intrinsic ? Intrinsic::getBaseName(intrinsic->getIntrinsicID())
                               : bridge.function->getSubtarget().getInstrInfo()->getName(instruction.getOpcode());
    bridge.refuse("the description does not declare " + name, &instruction);
    return;
  }
  size_t results = 0;
  operands.clear();
  for (const MachineOperand &operand : instruction.operands()) {
    results += results == operands.size() && operand.isReg() && operand.isDef() && !operand.isImplicit();
    if (!intrinsic || !operand.isIntrinsicID()) operands.push_back(import_operand(operand, is_generic));
  }
  bridge.instructions.push_back(&instruction);
  weir_set_mark(bridge.context, static_cast<uint32_t>(bridge.instructions.size() - 1));
  WeirInstruction *added =
      opcode ? weir_append_exactly(bridge.context, block, opcode, results, operands.data(), operands.size())
             : weir_append_foreign(bridge.context, block, {nullptr, 0}, instruction.isTerminator(), results,
                                   operands.data(), operands.size());
  if (instruction.getFlags()) weir_set_flags(added, flags_in(instruction.getFlags()));
  if (!instruction.memoperands_empty()) import_accesses(instruction, added);
}

// ---- The function

void Importer::import_blocks() {
  blocks.resize(bridge.function->getNumBlockIDs());
  for (MachineBasicBlock &block : *bridge.function) {
    blocks[static_cast<size_t>(block.getNumber())] = bridge.blocks.empty() ? 0 : weir_add_block(bridge.context);
    bridge.blocks.push_back(&block);
  }
  SmallVector<WeirEdge> edges;
  for (auto [index, block] : enumerate(bridge.blocks)) {
    edges.clear();
    for (auto successor = block->succ_begin(); successor != block->succ_end(); ++successor) {
      uint32_t probability = block->hasSuccessorProbabilities() ? block->getSuccProbability(successor).getNumerator()
                                                                : WEIR_UNKNOWN_PROBABILITY;
      edges.push_back({blocks[static_cast<size_t>((*successor)->getNumber())], probability});
    }
    weir_set_successors(bridge.context, static_cast<WeirBlock>(index), edges.data(), edges.size());
    if (block->isEHPad()) weir_mark_landing_pad(bridge.context, static_cast<WeirBlock>(index));
  }
}

void Importer::import_function() {
  bridge.instructions.assign(1, nullptr);
  bridge.blocks.clear();
  bridge.values.clear();
  bridge.operands.clear();
  bridge.accesses.clear();
  globals.clear();
  values.assign(bridge.function->getRegInfo().getNumVirtRegs(), {0});
  stack_objects.assign(bridge.function->getFrameInfo().getNumObjects(), {0});
  weir_begin(bridge.context);
  import_blocks();
  for (auto [index, block] : enumerate(bridge.blocks)) {
    for (MachineInstr &instruction : block->instrs()) {
      if (instruction.isBundled()) bridge.refuse("instructions are bundled", &instruction);
      import_instruction(static_cast<WeirBlock>(index), instruction);
    }
  }
}

}  // namespace weir
