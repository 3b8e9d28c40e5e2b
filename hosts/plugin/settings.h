// Holds the traits of a module's functions and globals against the description. Functions mostly have the same few sets
// of traits, and each set is looked at once.
#ifndef WEIR_HOSTS_PLUGIN_SETTINGS_H
#define WEIR_HOSTS_PLUGIN_SETTINGS_H

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "hosts/plugin/shared.h"

namespace weir {

class Traits {
 public:
  explicit Traits(const WeirTarget *target);
  void add(WeirTraitKind kind, llvm::StringRef name, llvm::StringRef value = "") const;
  std::string refusal() const;  // empty if there is none
  WeirTraits *get() const { return traits.get(); }

 private:
  std::unique_ptr<WeirTraits, void (*)(WeirTraits *)> traits;
};

// What follows from a function's traits.
struct Profile {
  std::string refusal;  // if this is empty, there is a context
  WeirContext *context = nullptr;
  std::vector<std::pair<WeirId, uint64_t>> facts;
};

struct Global {
  std::string refusal;
  WeirSymbol symbol;
  uint64_t address;
};

class Settings {
 public:
  Settings(const WeirTarget *target, const llvm::TargetMachine &machine, const llvm::Module &module);
  const Profile &profile_of(const llvm::Function &function);
  const Global &describe(const llvm::GlobalValue &global);

 private:
  struct Trait {
    WeirTraitKind kind;
    std::string name, value;
  };
  struct Words {
    std::string refusal;
    uint32_t flags;
  };

  void list_options();
  void list_module_flags(const llvm::Module &module);
  bool is_read(unsigned metadata_kind) const;
  Profile make_profile(const llvm::Function &function);
  WeirContext *open(const std::string &processor, llvm::StringRef features);
  const Words &judge(const std::string &words);

  const WeirTarget *target;
  const llvm::TargetMachine &machine;
  llvm::SmallVector<llvm::StringRef> metadata_names;
  llvm::StringSet<> metadata_keys;  // the kinds that facts read
  std::vector<Trait> common;        // to all functions
  std::map<std::vector<uintptr_t>, Profile> profiles;
  std::map<std::string, std::unique_ptr<WeirContext, void (*)(WeirContext *)>> contexts;
  std::map<std::string, Words> linkages;
  llvm::DenseMap<const llvm::GlobalValue *, Global> globals;
};

}  // namespace weir

#endif
