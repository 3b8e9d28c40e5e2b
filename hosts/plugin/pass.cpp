#include "hosts/plugin/pass.h"

#include <llvm/CodeGen/GlobalISel/Utils.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineOptimizationRemarkEmitter.h>
#include <llvm/IR/DiagnosticInfo.h>

#include <cstdlib>

#include "hosts/plugin/exporter.h"
#include "hosts/plugin/facts.h"

namespace weir {

using namespace llvm;

namespace {

const char *const remark_name = "weir";

// What lasts for one module.
struct Session {
  Session(const WeirTarget *target, const MachineFunction &first)
      : bridge{Names(target, first.getSubtarget()),
               Settings(target, first.getTarget(), *first.getFunction().getParent())} {}

  Bridge bridge;
  Importer importer{bridge};
  Exporter exporter{bridge};
  Facts facts{bridge};
  std::vector<uint64_t> counts;  // by rule, if coverage is wanted
};

void count_rule(void *session, uint32_t rule) { static_cast<Session *>(session)->counts[rule]++; }

void remark_at(const Bridge &bridge, uint32_t mark, const Twine &message) {
  const MachineInstr *instruction = bridge.instructions[mark];
  MachineOptimizationRemarkAnalysis remark(
      remark_name, "Waterfall", instruction ? instruction->getDebugLoc() : DebugLoc(), &bridge.function->front());
  MachineOptimizationRemarkEmitter(*bridge.function, nullptr).emit(remark << message.str());
}

void explain_loop(void *session, const WeirWaterfall *loop) {
  const Bridge &bridge = static_cast<Session *>(session)->bridge;
  remark_at(bridge, loop->mark,
            "waterfall loop, since lanes may disagree about " +
                (loop->operand ? "operand '" + std::string(loop->operand) + "'" : "an operand"));
  remark_at(bridge, loop->source, "lanes disagree " + Twine(loop->reason));
}

class Selection : public MachineFunctionPass {
 public:
  Selection(const WeirTarget *described, bool refusal_is_error)
      : MachineFunctionPass(identity), target(described), is_strict(refusal_is_error) {}

 private:
  StringRef getPassName() const override { return "weir instruction selection"; }
  MachineFunctionProperties getSetProperties() const override {
    return MachineFunctionProperties().setLegalized().setRegBankSelected().setSelected();
  }
  MachineFunctionProperties getClearedProperties() const override {
    return MachineFunctionProperties().setNoPHIs().setNoVRegs();
  }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    getSelectionDAGFallbackAnalysisUsage(usage);
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override;
  bool doFinalization(Module &module) override;
  Session &session_for(MachineFunction &function);
  void report(MachineFunction &function, const std::string &reason, const DebugLoc &location) const;

  static inline char identity = 0;  // LLVM knows a pass by such an address
  const WeirTarget *target;
  bool is_strict;
  const char *coverage = std::getenv("WEIR_COVERAGE");
  std::unique_ptr<Session> session;
};

Session &Selection::session_for(MachineFunction &function) {
  if (!session) {
    session = std::make_unique<Session>(target, function);
    while (coverage && *coverage && weir_view_rule(target, static_cast<uint32_t>(session->counts.size())).file)
      session->counts.push_back(0);
  }
  session->bridge.function = &function;
  session->bridge.refusal.clear();
  return *session;
}

void select(Session &session) {
  Bridge &bridge = session.bridge;
  const Profile &profile = bridge.settings.profile_of(bridge.function->getFunction());
  if (!profile.refusal.empty()) return bridge.refuse(profile.refusal);
  bridge.context = profile.context;
  bool explains = MachineOptimizationRemarkEmitter(*bridge.function, nullptr).allowExtraAnalysis(remark_name);
  weir_listen(bridge.context,
              {session.counts.empty() ? nullptr : count_rule, explains ? explain_loop : nullptr, &session});
  session.importer.import_function();
  session.facts.give(profile, session.importer);
  if (!bridge.refusal.empty()) return;
  if (weir_run(bridge.context, WEIR_SELECTED) != WEIR_OK) {
    WeirDiagnostic failure = weir_diagnostic(bridge.context);
    return bridge.refuse(StringRef(failure.message).split('\n').first, bridge.instructions[failure.mark]);
  }
  session.exporter.export_function();
  if (bridge.refusal.empty()) session.facts.take_back();
}

void Selection::report(MachineFunction &function, const std::string &reason, const DebugLoc &location) const {
  const Function &source = function.getFunction();
  DiagnosticLocation place = location ? DiagnosticLocation(location) : DiagnosticLocation(source.getSubprogram());
  if (is_strict)
    return source.getContext().diagnose(DiagnosticInfoUnsupported(source, "weir cannot select this: " + reason, place));
  MachineOptimizationRemarkMissed remark(remark_name, "Refused", place, &function.front());
  MachineOptimizationRemarkEmitter(function, nullptr)
      .emit(remark << "'" << source.getName() << "' is left to SelectionDAG: " << reason);
}

bool Selection::runOnMachineFunction(MachineFunction &function) {
  if (function.getProperties().hasFailedISel()) {
    if (function.empty()) function.push_back(function.CreateMachineBasicBlock());  // A remark needs one.
    report(function, "LLVM cannot translate it to generic instructions", DebugLoc());
    return true;
  }
  Session &current = session_for(function);
  select(current);
  if (current.bridge.refusal.empty()) return true;
  function.getProperties().setFailedISel();
  report(function, current.bridge.refusal, current.bridge.refused_at);
  return true;
}

bool Selection::doFinalization(Module &module) {
  if (session && !session->counts.empty()) {
    Traits memory(target);
    if (const char *problem = weir_record_coverage(memory.get(), coverage, session->counts.data()))
      module.getContext().emitError("weir cannot update '" + Twine(coverage) + "': " + problem);
  }
  session.reset();
  return false;
}

}  // namespace

Pass *create_selection_pass(const WeirTarget *target, bool is_strict) { return new Selection(target, is_strict); }

}  // namespace weir
