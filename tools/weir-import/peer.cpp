#include "tools/weir-import/peer.h"

#include <llvm/CodeGen/RegisterBankInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "weir/flags.h"

using namespace llvm;

namespace {

class NameList {
 public:
  void add(const std::string &name) {
    names.push_back(numbers.try_emplace(name, static_cast<int32_t>(names.size())).first->getKeyData());
  }
  const char *at(uint32_t number) const { return number < names.size() ? names[number] : nullptr; }
  int32_t find(const char *name) const { return numbers.contains(name) ? numbers.lookup(name) : -1; }

 private:
  StringMap<int32_t> numbers;
  std::vector<const char *> names;
};

PeerRegisters listed(ArrayRef<MCPhysReg> registers) {
  return {registers.data(), static_cast<uint32_t>(registers.size())};
}

std::string bank_of(const TargetSubtargetInfo &subtarget, const TargetRegisterClass &wanted) {
  const RegisterBankInfo *banks = subtarget.getRegBankInfo();
  for (unsigned id = 0; banks && id < banks->getNumRegBanks(); id++) {
    if (banks->getRegBank(id).covers(wanted)) return StringRef(banks->getRegBank(id).getName()).lower();
  }
  return "";
}

}  // namespace

struct Peer {
  LLVMContext context;
  Module module{"", context};
  std::unique_ptr<TargetMachine> machine;
  const TargetInstrInfo *instructions = nullptr;
  const TargetRegisterInfo *registers = nullptr;
  NameList register_names, class_names, class_banks, instruction_names;
};

Peer *peer_open(const char *triple, const char *processor, const char *features) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  std::string problem;
  Triple parsed(Triple::normalize(triple));
  const Target *target = TargetRegistry::lookupTarget(parsed, problem);
  if (!target) return nullptr;
  std::unique_ptr<MCSubtargetInfo> plain(target->createMCSubtargetInfo(parsed, "", ""));
  if (*processor && !plain->isCPUStringValid(processor)) return nullptr;

  auto peer = std::make_unique<Peer>();
  peer->machine.reset(target->createTargetMachine(parsed, processor, features, {}, std::nullopt));
  FunctionType *type = FunctionType::get(Type::getVoidTy(peer->context), false);
  FunctionCallee function = peer->module.getOrInsertFunction("f", type);
  const TargetSubtargetInfo &subtarget = *peer->machine->getSubtargetImpl(*cast<Function>(function.getCallee()));
  peer->instructions = subtarget.getInstrInfo();
  peer->registers = subtarget.getRegisterInfo();
  for (unsigned number = 0; number < peer->registers->getNumRegs(); number++)
    peer->register_names.add(StringRef(peer->registers->getName(number)).lower());
  for (const TargetRegisterClass *found : peer->registers->regclasses()) {
    peer->class_names.add(StringRef(peer->registers->getRegClassName(found)).lower());
    peer->class_banks.add(bank_of(subtarget, *found));
  }
  for (unsigned opcode = 0; opcode < peer->instructions->getNumOpcodes(); opcode++)
    peer->instruction_names.add(peer->instructions->getName(opcode).str());
  return peer.release();
}

void peer_close(Peer *peer) { delete peer; }

PeerRegister peer_register(const Peer *peer, uint32_t number) {
  if (!peer->register_names.at(number)) return {};
  auto rank = [&](const TargetRegisterClass *of) {
    return std::pair(!*peer->class_banks.at(of->getID()), of->getNumRegs());
  };
  const TargetRegisterClass *smallest = nullptr;
  for (const TargetRegisterClass *found : peer->registers->regclasses()) {
    if (found->contains(number) && (!smallest || rank(found) < rank(smallest))) smallest = found;
  }
  return {peer->register_names.at(number), peer->registers->getEncodingValue(number),
          smallest ? static_cast<int32_t>(smallest->getID()) : -1};
}

PeerClass peer_class(const Peer *peer, uint32_t number) {
  if (!peer->class_names.at(number)) return {};
  const TargetRegisterClass &found = *peer->registers->getRegClass(number);
  return {peer->class_names.at(number), peer->class_banks.at(number),
          static_cast<uint32_t>(peer->registers->getRegSizeInBits(found).getKnownMinValue()),
          listed(found.getRegisters())};
}

PeerInstruction peer_instruction(const Peer *peer, uint32_t opcode) {
  if (!peer->instruction_names.at(opcode)) return {};
  const MCInstrDesc &found = peer->instructions->get(opcode);
  const std::pair<bool, uint32_t> flags[] = {{found.mayLoad(), WEIR_IS_LOADS},
                                             {found.mayStore(), WEIR_IS_STORES},
                                             {found.hasUnmodeledSideEffects(), WEIR_IS_SIDE_EFFECTS},
                                             {found.isConvergent(), WEIR_IS_CONVERGENT},
                                             {found.isTerminator(), WEIR_IS_TERMINATOR},
                                             {found.isBarrier(), WEIR_IS_BARRIER},
                                             {found.isCall(), WEIR_IS_CALL},
                                             {found.isReturn(), WEIR_IS_RETURN},
                                             {found.isVariadic(), WEIR_IS_VARIADIC}};
  uint32_t properties = 0;
  for (auto [holds, property] : flags) properties |= holds ? property : 0;
  return {peer->instruction_names.at(opcode),
          found.getNumDefs(),
          found.getNumOperands(),
          properties,
          found.usesCustomInsertionHook(),
          listed(found.implicit_uses()),
          listed(found.implicit_defs())};
}

PeerOperand peer_operand(const Peer *peer, uint32_t opcode, uint32_t index) {
  const MCInstrDesc &found = peer->instructions->get(opcode);
  const TargetRegisterClass *wanted = peer->instructions->getRegClass(found, index);
  uint8_t type = found.operands()[index].OperandType;
  bool is_number = type == MCOI::OPERAND_IMMEDIATE || type >= MCOI::OPERAND_FIRST_TARGET;
  bool is_register = type == MCOI::OPERAND_REGISTER || type == MCOI::OPERAND_MEMORY;
  PeerOperandKind kind = is_number ? PEER_IMMEDIATE : PEER_OTHER;
  if (wanted) kind = is_register ? PEER_REGISTER : PEER_REGISTER_OR_CONSTANT;
  return {kind, wanted ? static_cast<int32_t>(wanted->getID()) : -1, found.getOperandConstraint(index, MCOI::TIED_TO),
          found.getOperandConstraint(index, MCOI::EARLY_CLOBBER) >= 0};
}

int32_t peer_find_class(const Peer *peer, const char *name) { return peer->class_names.find(name); }
int32_t peer_find_instruction(const Peer *peer, const char *name) { return peer->instruction_names.find(name); }
int32_t peer_find_register(const Peer *peer, const char *name) { return peer->register_names.find(name); }

bool peer_is_subclass(const Peer *peer, uint32_t inner, uint32_t outer) {
  return peer->registers->getRegClass(outer)->hasSubClassEq(peer->registers->getRegClass(inner));
}

int32_t peer_part_offset(const Peer *peer, uint32_t part, uint32_t whole) {
  unsigned index = peer->registers->getSubRegIndex(whole, part);
  return index ? static_cast<int32_t>(peer->registers->getSubRegIdxOffset(index)) : -1;
}
