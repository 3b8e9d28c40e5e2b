// Turns LLVM's generic function into the one that weir has selected.
//
// Making a MachineInstr costs more than selecting it. So one that weir has left alone is not touched, and each of the
// others becomes one of the instructions that replace it, with only the operands changed that differ.
#ifndef WEIR_HOSTS_PLUGIN_EXPORTER_H
#define WEIR_HOSTS_PLUGIN_EXPORTER_H

#include "hosts/plugin/bridge.h"

namespace weir {

class Exporter {
 public:
  explicit Exporter(Bridge &shared) : bridge(shared) {}
  void export_function();

 private:
  // The instruction that takes over the MachineInstr with a mark.
  struct Heir {
    const WeirInstruction *instruction;
    bool is_original;
  };

  void export_values();
  void export_blocks();
  void export_successors(WeirBlock block);
  void export_live_ins(WeirBlock block);
  void choose_heirs();
  void export_body(WeirBlock block);
  WeirPlainInstruction read(const WeirInstruction *instruction);
  llvm::MachineInstr *export_instruction(const WeirInstruction *instruction);
  void edit(llvm::MachineInstr &original, const WeirInstruction *instruction);
  unsigned reuse_operands(llvm::MachineInstr &heir, unsigned count);
  void export_accesses(llvm::MachineInstr &added, const WeirInstruction *instruction, uint32_t count);
  llvm::MachineMemOperand *export_access(const WeirPlacedAccess &placed) const;
  llvm::MachineOperand export_operand(const WeirInstruction *instruction, unsigned index);
  llvm::MachineOperand export_symbol(const WeirPlainOperand &operand);
  llvm::MachineOperand make_symbol(const WeirSymbolView &view) const;
  llvm::Register register_of(const WeirPlainOperand &operand);
  unsigned subregister_of(WeirId id);
  llvm::MachineOperand lacks(const llvm::Twine &what);

  Bridge &bridge;
  std::vector<Heir> heirs;                     // by mark
  std::vector<WeirPlainOperand> operands{16};  // of the instruction in hand
  std::vector<std::optional<llvm::MachineOperand>> symbols;
};

}  // namespace weir

#endif
