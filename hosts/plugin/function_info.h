// A target's own information about a function. LLVM does not install the headers of those classes, so this goes through
// what they offer for MIR's YAML, without making any YAML.
#ifndef WEIR_HOSTS_PLUGIN_FUNCTION_INFO_H
#define WEIR_HOSTS_PLUGIN_FUNCTION_INFO_H

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/MIRParser/MIParser.h>
#include <llvm/CodeGen/MachineFunction.h>

#include <string>

namespace weir {

// Gives each path of keys, such as "mode.dx10-clamp", with its scalar. A mapping comes first with an empty text.
void read_function_info(const llvm::MachineFunction &function,
                        llvm::function_ref<void(llvm::StringRef path, llvm::StringRef text)> visit);

// Sets numbers that lie directly under the top, and leaves the rest as it is. Returns false if it cannot.
bool write_function_info(llvm::MachineFunction &function, const llvm::StringMap<std::string> &numbers,
                         llvm::PerTargetMIParsingState &names);

}  // namespace weir

#endif
