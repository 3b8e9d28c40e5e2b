#include "hosts/plugin/names.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Intrinsics.h>

#include "hosts/llvm/quirks.h"

namespace weir {

using namespace llvm;

static WeirId find_or_zero(const WeirTarget *target, WeirTable table, const std::string &name) {
  WeirId id = weir_find(target, table, name.c_str());
  return id == WEIR_NO_ID ? 0 : id;
}

Names::Names(const WeirTarget *described, const TargetSubtargetInfo &subtarget)
    : target(described),
      instructions(*subtarget.getInstrInfo()),
      registers(*subtarget.getRegisterInfo()),
      opcodes_in(instructions.getNumOpcodes()),
      opcodes_out(weir_count(target, WEIR_OPCODES)),
      classes_out(weir_count(target, WEIR_CLASSES)),
      subregisters_out(weir_count(target, WEIR_SUBREGISTERS)) {
  for (WeirId id : seq(weir_count(target, WEIR_MODIFIERS)))
    modifiers.push_back(target_flags(weir_name(target, WEIR_MODIFIERS, id)));
  for (auto [flag, name] : instructions.getSerializableMachineMemOperandTargetFlags()) {
    if (StringRef(name) == WEIR_LLVM_UNCLOBBERED) unclobbered = flag;
  }
}

// ---- Opcodes

// All that describe a variable's place pass through weir in the same way.
WeirOpcode Names::find_opcode_in(unsigned opcode) {
  StringRef name = instructions.getName(opcode);
  WeirOpcode found = find_or_zero(target, WEIR_OPCODES, name.starts_with("DBG_") ? "DBG_VALUE" : name.str());
  opcodes_in[opcode] = static_cast<uint16_t>(found + 1);
  return found;
}

WeirOpcode Names::intrinsic_in(Intrinsic::ID intrinsic) {
  auto [entry, is_new] = intrinsics.try_emplace(intrinsic);
  if (is_new) entry->second = find_or_zero(target, WEIR_OPCODES, ("@" + Intrinsic::getBaseName(intrinsic)).str());
  return entry->second;
}

// LLVM numbers the opcodes of every target first, then a target's pseudo-instructions by name, and then the rest by
// name.
Opcode Names::find_opcode(StringRef name) const {
  auto shared = seq<unsigned>(0, TargetOpcode::GENERIC_OP_END + 1);
  auto own = seq<unsigned>(TargetOpcode::GENERIC_OP_END + 1, instructions.getNumOpcodes());
  auto is_named = [&](unsigned opcode) { return instructions.getName(opcode) == name; };
  auto found = find_if(shared, is_named);
  for (bool is_real : {false, true}) {
    if (found != own.end() && is_named(*found)) break;
    found = partition_point(own, [&](unsigned opcode) {
      return std::pair(!instructions.get(opcode).isPseudo(), instructions.getName(opcode)) < std::pair(is_real, name);
    });
  }
  if (found == own.end() || !is_named(*found)) return {};
  const MCInstrDesc &description = instructions.get(*found);
  return {&description, any_of(description.operands(), [](const MCOperandInfo &info) { return info.Constraints; })};
}

Opcode Names::find_opcode_out(const WeirContext *context, const WeirInstruction *instruction, WeirOpcode opcode) {
  WeirInstructionView view = weir_view_instruction(context, instruction);
  if (!(weir_view_opcode(context, opcode).properties & WEIR_IS_FAMILY))
    return opcodes_out[opcode] = find_opcode(view.name);
  auto [entry, is_new] = members.try_emplace(view.name);
  if (is_new) entry->second = find_opcode(view.name);
  return entry->second;
}

// ---- Registers. MIR, and so a description, has their names in small letters.

WeirTuple Names::register_in(MCRegister physical) {
  auto [entry, is_new] = registers_in.try_emplace(physical.id());
  if (!is_new) return entry->second;
  WeirTuple found = entry->second = weir_find_tuple(target, StringRef(registers.getName(physical)).lower().c_str());
  if (found.count) registers_out[{found.first, found.count}] = physical;
  return found;
}

MCRegister Names::register_out(WeirTuple tuple) {
  auto [entry, is_new] = registers_out.try_emplace({tuple.first, tuple.count});
  if (!is_new) return entry->second;
  std::string name;
  for (uint32_t index : seq(tuple.count))
    name += (index ? "_" : "") + StringRef(weir_name(target, WEIR_REGISTERS, tuple.first + index)).upper();
  for (unsigned number = 1; number < registers.getNumRegs() && !entry->second; number++) {
    const char *candidate = registers.getName(number);
    if (toUpper(*candidate) == name[0] && StringRef(name).equals_insensitive(candidate)) entry->second = number;
  }
  return entry->second;
}

WeirId Names::class_in(const TargetRegisterClass &register_class) {
  auto [entry, is_new] = classes_in.try_emplace(register_class.getID());
  if (is_new)
    entry->second = find_or_zero(target, WEIR_CLASSES, StringRef(registers.getRegClassName(&register_class)).lower());
  return entry->second;
}

const TargetRegisterClass *Names::find_class_out(WeirId id) {
  StringRef name = weir_name(target, WEIR_CLASSES, id);
  for (const TargetRegisterClass *candidate : registers.regclasses()) {
    if (name.equals_insensitive(registers.getRegClassName(candidate))) return classes_out[id] = candidate;
  }
  return nullptr;
}

WeirId Names::subregister_in(unsigned subregister) const {
  return find_or_zero(target, WEIR_SUBREGISTERS, registers.getSubRegIndexName(subregister));
}

unsigned Names::subregister_out(WeirId id) {
  for (unsigned index = 1; !subregisters_out[id] && index < registers.getNumSubRegIndices(); index++) {
    if (StringRef(registers.getSubRegIndexName(index)) == weir_name(target, WEIR_SUBREGISTERS, id))
      subregisters_out[id] = index;
  }
  return subregisters_out[id];
}

const uint32_t *Names::mask_out(StringRef name) const {
  for (auto [mask, candidate] : zip(registers.getRegMasks(), registers.getRegMaskNames())) {
    if (name.equals_insensitive(candidate)) return mask;
  }
  return nullptr;
}

// ---- Modifiers

// For a list such as "aarch64-pageoff, aarch64-nc".
std::optional<unsigned> Names::target_flags(StringRef names) const {
  SmallVector<std::pair<unsigned, const char *>, 32> known(
      instructions.getSerializableDirectMachineOperandTargetFlags());
  append_range(known, instructions.getSerializableBitmaskMachineOperandTargetFlags());
  unsigned flags = 0;
  for (StringRef name : split(names, ',')) {
    auto *found = find_if(known, [&](auto flag) { return name.trim() == flag.second; });
    if (found == known.end() && !name.empty()) return std::nullopt;
    if (found != known.end()) flags |= found->first;
  }
  return flags;
}

std::optional<WeirId> Names::modifier_in(unsigned flags) const {
  auto found = find(modifiers, flags);
  if (!flags || found != modifiers.end()) return flags ? static_cast<WeirId>(found - modifiers.begin()) : 0;
  return std::nullopt;
}

// ---- Types

WeirType type_in(LLT type) {
  if (!type.isValid()) return WEIR_NO_TYPE;
  LLT element = type.getScalarType();
  auto bits = static_cast<uint32_t>(element.getSizeInBits().getFixedValue());
  if (bits > WEIR_MAX_SCALAR_BITS || (element.isPointer() && element.getAddressSpace() > WEIR_MAX_ADDRESS_SPACE))
    return WEIR_NO_TYPE;
  WeirType one = element.isPointer() ? weir_pointer(element.getAddressSpace(), bits) : weir_scalar(bits);
  if (!type.isVector()) return one;
  if (type.isScalable() || type.getNumElements() > WEIR_MAX_VECTOR_LENGTH) return WEIR_NO_TYPE;
  return weir_vector(type.getNumElements(), one);
}

// Each word of a pointer that is passed on the stack has an access of a pointer that is no larger than the word.
WeirType accessed_type(const MachineMemOperand &access) {
  WeirType type = type_in(access.getMemoryType());
  return access.getPseudoValue() && weir_is_pointer(type) ? weir_scalar(weir_bits(type)) : type;
}

LLT type_out(WeirType type) {
  if (!type) return LLT();
  uint32_t bits = weir_element_bits(type);
  LLT element = weir_space(type) < 0 ? LLT::scalar(bits) : LLT::pointer(static_cast<unsigned>(weir_space(type)), bits);
  return weir_is_vector(type) ? LLT::fixed_vector(weir_length(type), element) : element;
}

}  // namespace weir
