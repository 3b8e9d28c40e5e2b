// Builds LLVM's generic function in weir.
#ifndef WEIR_HOSTS_PLUGIN_IMPORTER_H
#define WEIR_HOSTS_PLUGIN_IMPORTER_H

#include "hosts/plugin/bridge.h"

namespace weir {

class Importer {
 public:
  explicit Importer(Bridge &shared) : bridge(shared) {}
  void import_function();
  // Only after import_function.
  WeirOperand stack_object(int index);

 private:
  void import_blocks();
  void import_instruction(WeirBlock block, llvm::MachineInstr &instruction);
  void import_accesses(const llvm::MachineInstr &instruction, WeirInstruction *added);
  WeirOperand import_operand(const llvm::MachineOperand &operand, bool is_generic);
  WeirOperand import_register(const llvm::MachineOperand &operand);
  WeirOperand import_number(const llvm::APInt &number) const;
  WeirOperand import_symbol(const llvm::MachineOperand &operand);
  WeirOperand named_register(const llvm::MachineOperand &operand);
  WeirOperand new_value(const llvm::MachineOperand &operand);
  WeirOperand new_symbol(const llvm::MachineOperand &operand);
  WeirOperand foreign(const llvm::MachineOperand &operand);
  uint32_t identity_for(const llvm::MachineOperand &operand);

  Bridge &bridge;
  std::vector<WeirOperand> values;  // by the index of a virtual register; 0 until it is met
  std::vector<WeirBlock> blocks;    // by LLVM's number
  llvm::DenseMap<const llvm::GlobalValue *, WeirOperand> globals;
  std::vector<WeirOperand> stack_objects;
  llvm::SmallVector<WeirOperand, 16> operands;
};

}  // namespace weir

#endif
