// Between LLVM's numbers and weir's ids. The two meet by name, and each name is looked up once, when it is first
// needed.
#ifndef WEIR_HOSTS_PLUGIN_NAMES_H
#define WEIR_HOSTS_PLUGIN_NAMES_H

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include <optional>
#include <vector>

#include "weir/host.h"

namespace weir {

// One of LLVM's instructions.
struct Opcode {
  const llvm::MCInstrDesc *description = nullptr;  // null if LLVM has none of that name
  bool has_constraints = false;                    // an operand is tied or early-clobber
};

// Where a name has no counterpart, the answer is 0 or null.
class Names {
 public:
  Names(const WeirTarget *target, const llvm::TargetSubtargetInfo &subtarget);

  WeirOpcode opcode_in(unsigned opcode) { return opcodes_in[opcode] ? opcodes_in[opcode] - 1 : find_opcode_in(opcode); }
  WeirOpcode intrinsic_in(llvm::Intrinsic::ID intrinsic);
  WeirTuple register_in(llvm::MCRegister physical);
  WeirId class_in(const llvm::TargetRegisterClass &register_class);
  WeirId subregister_in(unsigned subregister) const;
  std::optional<WeirId> modifier_in(unsigned flags) const;

  Opcode opcode_out(const WeirContext *context, const WeirInstruction *instruction, WeirOpcode opcode) {
    return opcodes_out[opcode].description ? opcodes_out[opcode] : find_opcode_out(context, instruction, opcode);
  }
  llvm::MCRegister register_out(WeirTuple registers);
  const llvm::TargetRegisterClass *class_out(WeirId id) {
    return classes_out[id] ? classes_out[id] : find_class_out(id);
  }
  unsigned subregister_out(WeirId id);
  std::optional<unsigned> modifier_out(WeirId id) const { return modifiers[id]; }
  const uint32_t *mask_out(llvm::StringRef name) const;

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes): neither changes after construction.
  const WeirTarget *const target;
  llvm::MachineMemOperand::Flags unclobbered = llvm::MachineMemOperand::MONone;
  // NOLINTEND(misc-non-private-member-variables-in-classes)

 private:
  WeirOpcode find_opcode_in(unsigned opcode);
  Opcode find_opcode_out(const WeirContext *context, const WeirInstruction *instruction, WeirOpcode opcode);
  Opcode find_opcode(llvm::StringRef name) const;
  const llvm::TargetRegisterClass *find_class_out(WeirId id);
  std::optional<unsigned> target_flags(llvm::StringRef names) const;

  const llvm::TargetInstrInfo &instructions;
  const llvm::TargetRegisterInfo &registers;
  std::vector<uint16_t> opcodes_in;  // 1 + the answer, once it is known
  std::vector<Opcode> opcodes_out;
  llvm::StringMap<Opcode> members;
  llvm::DenseMap<unsigned, WeirOpcode> intrinsics;
  llvm::DenseMap<unsigned, WeirTuple> registers_in;
  llvm::DenseMap<std::pair<WeirId, uint32_t>, llvm::MCRegister> registers_out;
  llvm::DenseMap<unsigned, WeirId> classes_in;
  std::vector<const llvm::TargetRegisterClass *> classes_out;
  std::vector<unsigned> subregisters_out;
  std::vector<std::optional<unsigned>> modifiers;
};

// An instruction's flags are in LLVM's order, but for the two bits that LLVM has for bundles.
inline uint32_t flags_in(uint32_t flags) { return ((flags & 3) | (flags >> 4 << 2)) & ((1U << WEIR_FLAG_COUNT) - 1); }
inline uint32_t flags_out(uint32_t flags) { return (flags & 3) | (flags >> 2 << 4); }
static_assert(WEIR_FLAG_NNAN << 2 == llvm::MachineInstr::FmNoNans &&
              WEIR_FLAG_NUW << 2 == llvm::MachineInstr::NoUWrap &&
              WEIR_FLAG_INBOUNDS << 2 == llvm::MachineInstr::InBounds);

// So are the flags of an access, up to WEIR_MEMORY_INVARIANT.
constexpr uint32_t common_access_flags = 2 * WEIR_MEMORY_INVARIANT - 1;
static_assert(+WEIR_MEMORY_VOLATILE == +llvm::MachineMemOperand::MOVolatile &&
              +WEIR_MEMORY_INVARIANT == +llvm::MachineMemOperand::MOInvariant);

// WEIR_NO_TYPE where weir has no such type.
WeirType type_in(llvm::LLT type);
WeirType accessed_type(const llvm::MachineMemOperand &access);
llvm::LLT type_out(WeirType type);

}  // namespace weir

#endif
