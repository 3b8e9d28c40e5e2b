#include "hosts/plugin/function_info.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/CodeGen/MIRYamlMapping.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#include "hosts/llvm/quirks.h"

namespace weir {

using namespace llvm;

namespace {

// Walks mappings and scalars, and passes over all else.
class Walker : public yaml::IO {
  unsigned beginSequence() override { return 0; }
  bool preflightElement(unsigned, void *&) override { return false; }
  void postflightElement(void *) override {}
  void endSequence() override {}
  bool canElideEmptySequence() override { return false; }
  unsigned beginFlowSequence() override { return 0; }
  bool preflightFlowElement(unsigned, void *&) override { return false; }
  void postflightFlowElement(void *) override {}
  void endFlowSequence() override {}
  bool mapTag(StringRef, bool) override { return false; }
  void beginMapping() override {}
  void endMapping() override {}
  void postflightKey(void *) override {}
  std::vector<StringRef> keys() override { return {}; }
  void beginFlowMapping() override {}
  void endFlowMapping() override {}
  void beginEnumScalar() override {}
  bool matchEnumScalar(StringRef, bool) override { return false; }
  bool matchEnumFallback() override { return false; }
  void endEnumScalar() override {}
  bool beginBitSetScalar(bool &) override { return false; }
  bool bitSetMatch(StringRef, bool) override { return false; }
  void endBitSetScalar() override {}
  void blockScalarString(StringRef &) override {}
  void scalarTag(std::string &) override {}
  yaml::NodeKind getNodeKind() override { return yaml::NodeKind::Scalar; }
  void setError(const Twine &) override { is_broken = true; }
  std::error_code error() override { return {}; }

 public:
  bool has_failed() const { return is_broken; }

 private:
  bool is_broken = false;
};

class InfoReader : public Walker {
 public:
  explicit InfoReader(function_ref<void(StringRef, StringRef)> visitor) : visit(visitor) {}

 private:
  bool outputting() const override { return true; }
  void beginMapping() override { visit(path, ""); }
  void beginFlowMapping() override { visit(path, ""); }
  void scalarString(StringRef &text, yaml::QuotingType) override { visit(path, text); }
  void postflightKey(void *) override { path.resize(lengths.pop_back_val()); }

  bool preflightKey(StringRef key, bool, bool, bool &, void *&) override {
    lengths.push_back(path.size());
    path.append({path.empty() ? "" : ".", key});
    return true;
  }

  function_ref<void(StringRef, StringRef)> visit;
  SmallString<64> path;
  SmallVector<size_t> lengths;
};

// Asking about an optional key makes it present, so one that was absent gets its default again.
class InfoWriter : public Walker {
 public:
  InfoWriter(const StringMap<std::string> &changes, const StringSet<> &kept) : numbers(changes), present(kept) {}
  unsigned written_count() const { return written; }

 private:
  unsigned written = 0;
  bool outputting() const override { return false; }
  void scalarString(StringRef &text, yaml::QuotingType) override { text = next; }

  bool preflightKey(StringRef key, bool, bool, bool &uses_default, void *&) override {
    auto found = numbers.find(key);
    uses_default = !present.contains(key);
    if (found == numbers.end() || uses_default) return false;
    next = found->second;
    written++;
    return true;
  }

  const StringMap<std::string> &numbers;
  const StringSet<> &present;
  StringRef next;
};

}  // namespace

void read_function_info(const MachineFunction &function, function_ref<void(StringRef, StringRef)> visit) {
  std::unique_ptr<yaml::MachineFunctionInfo> info(function.getTarget().convertFuncInfoToYAML(function));
  InfoReader reader(visit);
  if (info) info->mappingImpl(reader);
}

bool write_function_info(MachineFunction &function, const StringMap<std::string> &numbers,
                         PerTargetMIParsingState &names) {
  std::unique_ptr<yaml::MachineFunctionInfo> info(function.getTarget().convertFuncInfoToYAML(function));
  if (!info) return false;
  StringSet<> present;
  auto note = [&](StringRef path, StringRef) { present.insert(path); };
  InfoReader reader(note);
  info->mappingImpl(reader);
  present.erase(WEIR_LLVM_COUNTED_INFO);
  InfoWriter writer(numbers, present);
  info->mappingImpl(writer);
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(""), SMLoc());
  SlotMapping slots;
  PerFunctionMIParsingState state(function, sources, slots, names);
  SMDiagnostic error;
  SMRange place;
  return !writer.has_failed() && writer.written_count() == numbers.size() &&
         !function.getTarget().parseMachineFunctionInfo(*info, state, error, place);
}

}  // namespace weir
