// One function on its way from LLVM to weir and back. The vectors keep their memory from one function to the next.
#ifndef WEIR_HOSTS_PLUGIN_BRIDGE_H
#define WEIR_HOSTS_PLUGIN_BRIDGE_H

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

#include "hosts/plugin/names.h"
#include "hosts/plugin/settings.h"

namespace weir {

struct Bridge {
  Names names;
  Settings settings;
  llvm::MachineFunction *function = nullptr;
  WeirContext *context = nullptr;

  // The first reason to leave the function to LLVM, or empty. LLVM then starts again from its IR, so a function may be
  // refused at any time, even when half of it has been rewritten.
  std::string refusal = {};
  llvm::DebugLoc refused_at = {};

  // LLVM's side of each of weir's numbers. Marks and the identities of accesses count from 1.
  std::vector<llvm::MachineInstr *> instructions = {};  // by mark
  std::vector<llvm::MachineBasicBlock *> blocks = {};
  std::vector<llvm::Register> values = {};
  std::vector<llvm::MachineOperand> operands = {};  // symbols and foreign operands, by identity
  std::vector<llvm::MachineMemOperand *> accesses = {};

  void refuse(const llvm::Twine &reason, const llvm::MachineInstr *instruction = nullptr) {
    if (!refusal.empty()) return;
    refusal = reason.str();
    refused_at = instruction ? instruction->getDebugLoc() : llvm::DebugLoc();
  }
};

}  // namespace weir

#endif
