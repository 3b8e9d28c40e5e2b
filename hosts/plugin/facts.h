// The facts that are not read from traits: those of the target's function information, of the frame, and of variadic
// arguments.
#ifndef WEIR_HOSTS_PLUGIN_FACTS_H
#define WEIR_HOSTS_PLUGIN_FACTS_H

#include "hosts/plugin/function_info.h"
#include "hosts/plugin/importer.h"

namespace weir {

class Facts {
 public:
  explicit Facts(Bridge &shared);
  void give(const Profile &profile, Importer &importer);
  // Hands LLVM what rules have changed.
  void take_back();

 private:
  void set(WeirId fact, uint64_t number);
  void set_from_text(WeirId fact, llvm::StringRef text);
  void give_variadic(Importer &importer);

  Bridge &bridge;
  llvm::StringMap<llvm::SmallVector<WeirId, 1>> by_path;  // under machineFunctionInfo
  std::vector<std::pair<WeirId, size_t>> of_frame;        // with the index of the field
  std::vector<WeirId> variadic;
  std::vector<uint64_t> given;  // by fact
  std::optional<llvm::PerTargetMIParsingState> parser_names;
};

}  // namespace weir

#endif
