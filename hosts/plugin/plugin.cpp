// The plug-in's entry, and how it takes its place in LLVM's pipeline.
//
// LLVM builds the pipeline itself, for clang, llc and the linkers alike. The plug-in turns GlobalISel on, and filters
// the passes as they are added.
#include <dlfcn.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

#include <cstdio>

#include "hosts/plugin/pass.h"
#include "hosts/plugin/shared.h"

namespace weir {

using namespace llvm;

// A TargetPassConfig keeps its pass manager private, and offers no way to replace the passes that a target adds by
// itself. An explicit instantiation may name a private member.
using ManagerMember = legacy::PassManagerBase *TargetPassConfig::*;
ManagerMember manager_member();

template <ManagerMember member>
struct ManagerAccess {
  friend ManagerMember manager_member() { return member; }
};

template struct ManagerAccess<&TargetPassConfig::PM>;

namespace {

// Stands between a TargetPassConfig and its manager until the instruction selector has been added.
class Filter : public legacy::PassManagerBase {
 public:
  Filter(TargetPassConfig &given, const WeirTarget *described, bool refusal_is_error)
      : config(given), manager(*(given.*manager_member())), target(described), is_strict(refusal_is_error) {
    config.*manager_member() = this;
  }

  void add(Pass *pass) override {
    const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
    StringRef name = info ? info->getPassArgument() : "";
    if (name == "legalizer") manager.add(create_selection_pass(target, is_strict));
    is_dropping |= name == "legalizer";
    if (!is_dropping) return manager.add(pass);
    delete pass;
    if (name == "instruction-select") config.*manager_member() = &manager;
  }

 private:
  TargetPassConfig &config;
  legacy::PassManagerBase &manager;
  const WeirTarget *target;
  bool is_strict, is_dropping = false;
};

bool is_given(StringRef option) {
  const cl::Option *found = cl::getRegisteredOptions().lookup(option);
  return found && found->getNumOccurrences();
}

// LLVM would end the process at a strict refusal, so it is told to fall back, and the pass reports the error.
void take_over(TargetMachine &machine, legacy::PassManagerBase &, TargetPassConfig *config) {
  const WeirTarget *target = weir_plugin_target(machine.getTargetTriple().str().c_str());
  if (!target) return;
  GlobalISelAbortMode mode =
      is_given("global-isel-abort") ? machine.Options.GlobalISelAbort : GlobalISelAbortMode::Disable;
  bool is_strict = mode == GlobalISelAbortMode::Enable;
  machine.setGlobalISel(true);
  machine.setGlobalISelAbort(is_strict ? GlobalISelAbortMode::Disable : mode);
  thread_local std::optional<Filter> filter;  // A thread builds one pipeline at a time.
  filter.emplace(*config, target, is_strict);
}

// The references to LLVM are weak, so that any version can load the plug-in and come this far. 0 is one before 16.
unsigned running_version() {
  unsigned major = 0, minor = 0, patch = 0;
  auto *get = reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  if (get) get(&major, &minor, &patch);
  return major;
}

}  // namespace

}  // namespace weir

// An LLVM of another version reads only the first fields, and rejects the plug-in for the first.
extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  if (weir::running_version() != LLVM_VERSION_MAJOR) {
    (void)std::fprintf(stderr, "weir: error: this plug-in is for LLVM %d, and this program has another version\n",
                       LLVM_VERSION_MAJOR);
    return {0, "weir", WEIR_VERSION};
  }
  static const llvm::RegisterTargetPassConfigCallback registration(weir::take_over);
  return {LLVM_PLUGIN_API_VERSION, "weir", WEIR_VERSION, [](llvm::PassBuilder &) {}};
}
