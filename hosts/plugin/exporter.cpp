#include "hosts/plugin/exporter.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/IR/Constants.h>

namespace weir {

using namespace llvm;

// Returns something to go on with.
MachineOperand Exporter::lacks(const Twine &what) {
  bridge.refuse("LLVM has no counterpart of " + what);
  return MachineOperand::CreateImm(0);
}

// ---- Registers

void Exporter::export_values() {
  MachineRegisterInfo &info = bridge.function->getRegInfo();
  bridge.values.resize(weir_value_count(bridge.context));
  for (auto [id, number] : enumerate(bridge.values)) {
    WeirValueView view = weir_view_value(bridge.context, static_cast<WeirId>(id));
    if (!view.is_defined || (!view.register_class && number && info.getRegClassOrNull(number))) continue;
    const TargetRegisterClass *register_class =
        view.register_class ? bridge.names.class_out(view.register_class) : nullptr;
    if (!register_class) {
      lacks("the class '" + Twine(weir_name(bridge.names.target, WEIR_CLASSES, view.register_class)) + "'");
    } else if (number) {
      info.setRegClass(number, register_class);
    } else {
      number = info.createVirtualRegister(register_class);
    }
  }
}

Register Exporter::register_of(const WeirPlainOperand &operand) {
  if (operand.kind == WEIR_REGISTER && !operand.detail) return {};
  Register found = operand.kind == WEIR_VALUE ? bridge.values[operand.id]
                                              : Register(bridge.names.register_out({operand.id, operand.detail}));
  if (!found)
    lacks(operand.kind == WEIR_VALUE ? "a value" : weir_name(bridge.names.target, WEIR_REGISTERS, operand.id));
  return found;
}

unsigned Exporter::subregister_of(WeirId id) {
  unsigned found = id ? bridge.names.subregister_out(id) : 0;
  if (id && !found) lacks(weir_name(bridge.names.target, WEIR_SUBREGISTERS, id));
  return found;
}

// ---- Symbols

MachineOperand Exporter::make_symbol(const WeirSymbolView &view) const {
  MachineFunction &function = *bridge.function;
  const WeirSymbol &symbol = view.symbol;
  Align align(std::max(1U, symbol.align));
  if (!view.is_made) return bridge.operands[view.identity];
  if (symbol.flags & WEIR_SYMBOL_STACK)
    return MachineOperand::CreateFI(function.getFrameInfo().CreateStackObject(symbol.size, align, false));
  if (!(symbol.flags & WEIR_SYMBOL_POOLED))
    return MachineOperand::CreateES(function.createExternalSymbolName(symbol.name));
  LLVMContext &context = function.getFunction().getContext();
  Constant *constant =
      symbol.size > 8
          ? ConstantDataVector::get(context, view.contents)
          : ConstantInt::get(context, APInt(64, view.contents[0]).trunc(8 * static_cast<unsigned>(symbol.size)));
  return MachineOperand::CreateCPI(function.getConstantPool()->getConstantPoolIndex(constant, align), 0);
}

MachineOperand Exporter::export_symbol(const WeirPlainOperand &operand) {
  if (operand.id >= symbols.size()) symbols.resize(operand.id + 1);
  std::optional<MachineOperand> &known = symbols[operand.id];
  if (!known) known = make_symbol(weir_view_symbol(bridge.context, operand.id));
  MachineOperand symbol = *known;
  std::optional<unsigned> flags = operand.detail ? bridge.names.modifier_out(operand.detail) : 0;
  if (!flags) return lacks(weir_name(bridge.names.target, WEIR_MODIFIERS, operand.detail));
  symbol.setTargetFlags(*flags);
  if (symbol.isFI() || symbol.isJTI())
    return operand.number ? lacks("an offset from a stack object or a jump table") : symbol;
  symbol.setOffset(operand.number);
  return symbol;
}

// ---- Operands

static MachineOperand register_operand(Register number, uint32_t flags, unsigned subregister) {
  return MachineOperand::CreateReg(number, flags & WEIR_OPERAND_WRITTEN, flags & WEIR_OPERAND_IMPLICIT, false,
                                   flags & WEIR_OPERAND_DEAD, flags & WEIR_OPERAND_UNDEFINED, false, subregister);
}

MachineOperand Exporter::export_operand(const WeirInstruction *instruction, unsigned index) {
  const WeirPlainOperand &operand = operands[index];
  switch (operand.kind) {
    case WEIR_VALUE: return register_operand(register_of(operand), operand.flags, subregister_of(operand.detail));
    case WEIR_REGISTER: return register_operand(register_of(operand), operand.flags, 0);
    case WEIR_NUMBER: return MachineOperand::CreateImm(operand.number);
    case WEIR_LABEL: return MachineOperand::CreateMBB(bridge.blocks[operand.id]);
    case WEIR_SYMBOL: return export_symbol(operand);
    case WEIR_SUBREGISTER: return MachineOperand::CreateImm(subregister_of(operand.id));
    case WEIR_FOREIGN: {
      const MachineOperand &given = bridge.operands[operand.id];
      return given.isReg() ? register_operand(given.getReg(), operand.flags, 0) : given;
    }
    default: {
      const char *name = weir_view_operand(bridge.context, instruction, index).name;
      const uint32_t *mask = name ? bridge.names.mask_out(name) : nullptr;
      return mask ? MachineOperand::CreateRegMask(mask) : lacks(name ? name : "an operand");
    }
  }
}

// ---- Accesses

MachineMemOperand *Exporter::export_access(const WeirPlacedAccess &placed) const {
  const WeirAccess &access = placed.access;
  if (!placed.identity) {
    auto flags = static_cast<MachineMemOperand::Flags>(access.flags & common_access_flags);
    return bridge.function->getMachineMemOperand(MachinePointerInfo(access.space, placed.offset), flags,
                                                 type_out(access.type), Align(access.align));
  }
  MachineMemOperand *given = bridge.accesses[placed.identity - 1];
  if (placed.offset == given->getOffset() && access.type == accessed_type(*given)) return given;
  return bridge.function->getMachineMemOperand(
      given->getPointerInfo().getWithOffset(placed.offset - given->getOffset()), given->getFlags(),
      type_out(access.type), given->getBaseAlign(), AAMDNodes(), nullptr, given->getSyncScopeID(),
      given->getSuccessOrdering(), given->getFailureOrdering());
}

void Exporter::export_accesses(MachineInstr &added, const WeirInstruction *instruction, uint32_t count) {
  SmallVector<MachineMemOperand *, 2> accesses;
  for (uint32_t index : seq(count))
    accesses.push_back(export_access(weir_read_access(bridge.context, instruction, index)));
  if (!added.memoperands().equals(accesses)) added.setMemRefs(*bridge.function, accesses);
}

// ---- Instructions

WeirPlainInstruction Exporter::read(const WeirInstruction *instruction) {
  WeirPlainInstruction head = weir_read_instruction(bridge.context, instruction, operands.data(), operands.size());
  if (head.operand_count <= operands.size()) return head;
  operands.resize(head.operand_count);
  return weir_read_instruction(bridge.context, instruction, operands.data(), operands.size());
}

// One that came as a target's instruction keeps its operands in their places.
void Exporter::edit(MachineInstr &original, const WeirInstruction *instruction) {
  for (auto [index, operand] : enumerate(original.operands())) {
    if (!operand.isReg() && !operand.isMBB()) continue;
    MachineOperand wanted = export_operand(instruction, static_cast<unsigned>(index));
    if (wanted.isMBB()) operand.setMBB(wanted.getMBB());
    if (wanted.isImm() && operand.isReg()) operand.ChangeToImmediate(wanted.getImm());
    if (!wanted.isReg()) continue;
    operand.setReg(wanted.getReg());
    operand.setSubReg(wanted.getSubReg());
  }
}

// Changes the first operands in place for as long as that can be done, and returns how many those are.
unsigned Exporter::reuse_operands(MachineInstr &heir, unsigned count) {
  for (unsigned index = 0; index < count; index++) {
    MachineOperand &operand = heir.getOperand(index);
    const WeirPlainOperand &wanted = operands[index];
    bool is_register = operand.isReg() && !operand.isImplicit() && !operand.isTied();
    if (wanted.kind == WEIR_VALUE && is_register && wanted.flags == (operand.isDef() ? WEIR_OPERAND_WRITTEN : 0) &&
        !operand.isUndef()) {
      operand.setReg(register_of(wanted));
      operand.setSubReg(subregister_of(wanted.detail));
      operand.isDef() ? operand.setIsDead(false) : operand.setIsKill(false);
    } else if (wanted.kind == WEIR_NUMBER && (is_register || !operand.isReg())) {
      operand.ChangeToImmediate(wanted.number);
    } else if (wanted.kind == WEIR_LABEL && operand.isMBB()) {
      operand.setMBB(bridge.blocks[wanted.id]);
    } else {
      return index;
    }
  }
  return count;
}

// Returns the MachineInstr, which may be in any block or in none; or null.
MachineInstr *Exporter::export_instruction(const WeirInstruction *instruction) {
  MachineFunction &function = *bridge.function;
  WeirPlainInstruction head = read(instruction);
  MachineInstr *original = bridge.instructions[head.mark], *result = original;
  bool is_heir = original && heirs[head.mark].instruction == instruction;
  if (is_heir && head.is_original) {
    if (!head.is_unchanged) edit(*original, instruction);
    return original;
  }
  Opcode opcode = bridge.names.opcode_out(bridge.context, instruction, head.opcode);
  if (!opcode.description) return lacks(weir_view_instruction(bridge.context, instruction).name), nullptr;
  unsigned kept = 0;
  if (is_heir) {
    // LLVM ties operands, and marks them early-clobber, as they are added.
    if (!opcode.has_constraints) kept = reuse_operands(*result, std::min(head.operand_count, result->getNumOperands()));
    while (result->getNumOperands() > kept) result->removeOperand(result->getNumOperands() - 1);
    result->setDesc(*opcode.description);
  } else {
    result = function.CreateMachineInstr(*opcode.description, original ? original->getDebugLoc() : DebugLoc(), true);
    if (original) result->setPCSections(function, original->getPCSections());
    if (original) result->setMMRAMetadata(function, original->getMMRAMetadata());
  }
  for (unsigned index = kept; index < head.operand_count; index++)
    result->addOperand(function, export_operand(instruction, index));
  result->setFlags(flags_out(head.flags));
  if (head.access_count || !result->memoperands_empty()) export_accesses(*result, instruction, head.access_count);
  return result;
}

// Of the instructions with a mark, the last is the most likely to have the original's operands.
void Exporter::choose_heirs() {
  heirs.assign(bridge.instructions.size(), {nullptr, false});
  for (WeirBlock block : seq(static_cast<WeirBlock>(bridge.blocks.size()))) {
    for (const WeirInstruction *at = nullptr; (at = weir_next_instruction(bridge.context, block, at)) != nullptr;) {
      WeirPlainInstruction head = weir_read_instruction(bridge.context, at, nullptr, 0);
      if (!heirs[head.mark].is_original) heirs[head.mark] = {at, head.is_original};
    }
  }
  for (size_t mark = 1; mark < heirs.size(); mark++) {
    if (!heirs[mark].instruction) bridge.instructions[mark]->eraseFromParent();
  }
}

// All before the cursor is finished. What is left after it belongs to blocks that are yet to come.
void Exporter::export_body(WeirBlock index) {
  MachineBasicBlock &block = *bridge.blocks[index];
  MachineBasicBlock::instr_iterator cursor = block.instr_begin();
  for (const WeirInstruction *at = nullptr; (at = weir_next_instruction(bridge.context, index, at)) != nullptr;) {
    MachineInstr *next = export_instruction(at);
    if (!next) return;
    if (!next->getParent()) {
      block.insert(cursor, next);
    } else if (next->getIterator() == cursor) {
      ++cursor;
    } else {
      block.splice(cursor, next->getParent(), next);
    }
    if ((next->getDesc().isCall() && !next->getDesc().isReturn()) || next->isStackAligningInlineAsm())
      bridge.function->getFrameInfo().setHasCalls(true);
    if (next->isInlineAsm()) bridge.function->setHasInlineAsm(true);
  }
}

// ---- Blocks

void Exporter::export_successors(WeirBlock index) {
  MachineBasicBlock &block = *bridge.blocks[index];
  bool has_probabilities = bridge.function->getTarget().getOptLevel() != CodeGenOptLevel::None;
  while (!block.succ_empty()) block.removeSuccessor(block.succ_end() - 1);
  for (WeirEdge edge; (edge = weir_view_edge(bridge.context, index, block.succ_size())).block != WEIR_NO_BLOCK;) {
    if (has_probabilities) block.addSuccessor(bridge.blocks[edge.block], BranchProbability::getRaw(edge.probability));
    if (!has_probabilities) block.addSuccessorWithoutProb(bridge.blocks[edge.block]);
  }
  block.normalizeSuccProbs();
}

void Exporter::export_live_ins(WeirBlock index) {
  MachineRegisterInfo &info = bridge.function->getRegInfo();
  WeirTuple tuple;
  for (size_t at = 0; (tuple = weir_view_live_in(bridge.context, index, at)).count; at++) {
    MCRegister physical = register_of({WEIR_REGISTER, 0, tuple.first, tuple.count, 0}).asMCReg();
    if (!bridge.blocks[index]->isLiveIn(physical)) bridge.blocks[index]->addLiveIn(physical);
    if (!index && !info.isLiveIn(physical)) info.addLiveIn(physical);
  }
}

// Edges change only where blocks are added.
void Exporter::export_blocks() {
  size_t given = bridge.blocks.size();
  MachineBasicBlock *previous = nullptr;
  for (WeirBlock index = 0; index != WEIR_NO_BLOCK; index = weir_next_block(bridge.context, index)) {
    if (index >= bridge.blocks.size()) bridge.blocks.resize(index + 1);
    if (index >= given && previous) {
      bridge.blocks[index] = bridge.function->CreateMachineBasicBlock(previous->getBasicBlock());
      bridge.function->insert(std::next(previous->getIterator()), bridge.blocks[index]);
    }
    previous = bridge.blocks[index];
    export_live_ins(index);
  }
  for (WeirBlock index = 0; bridge.blocks.size() > given && index < bridge.blocks.size(); index++)
    export_successors(index);
}

void Exporter::export_function() {
  symbols.clear();
  export_values();
  export_blocks();
  choose_heirs();
  for (WeirBlock block = 0; block < bridge.blocks.size() && bridge.refusal.empty(); block++) export_body(block);
  if (!bridge.refusal.empty()) return;
  bridge.function->getRegInfo().clearVirtRegTypes();
  // A description writes what MIR has, and the subtarget adapts some of that, such as the size of a lane mask.
  bridge.function->getSubtarget().mirFileLoaded(*bridge.function);
}

}  // namespace weir
