#include "hosts/plugin/facts.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/CodeGen/GlobalISel/GenericMachineInstrs.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>

#include "hosts/llvm/quirks.h"

namespace weir {

using namespace llvm;

namespace {

struct FrameField {
  const char *key;
  bool (MachineFrameInfo::*get)() const;
  void (MachineFrameInfo::*set)(bool);
};

const FrameField frame_fields[] = {
    {"frameInfo.isFrameAddressTaken", &MachineFrameInfo::isFrameAddressTaken,
     &MachineFrameInfo::setFrameAddressIsTaken},
    {"frameInfo.isReturnAddressTaken", &MachineFrameInfo::isReturnAddressTaken,
     &MachineFrameInfo::setReturnAddressIsTaken},
    {"frameInfo.hasCalls", &MachineFrameInfo::hasCalls, &MachineFrameInfo::setHasCalls},
    {"frameInfo.adjustsStack", &MachineFrameInfo::adjustsStack, &MachineFrameInfo::setAdjustsStack},
    {"frameInfo.hasOpaqueSPAdjustment", &MachineFrameInfo::hasOpaqueSPAdjustment,
     &MachineFrameInfo::setHasOpaqueSPAdjustment},
    {"frameInfo.hasVAStart", &MachineFrameInfo::hasVAStart, &MachineFrameInfo::setHasVAStart},
    {"frameInfo.hasTailCall", &MachineFrameInfo::hasTailCall, &MachineFrameInfo::setHasTailCall}};

const FrameField *find_frame_field(StringRef key) {
  const FrameField *found = find_if(frame_fields, [&](const FrameField &field) { return key == field.key; });
  return found == std::end(frame_fields) ? nullptr : found;
}

constexpr StringLiteral info_prefix = "machineFunctionInfo.";

}  // namespace

Facts::Facts(Bridge &shared) : bridge(shared), given(weir_count(shared.names.target, WEIR_FACTS)) {
  for (WeirId fact : seq(static_cast<WeirId>(given.size()))) {
    StringRef key = weir_fact_key(bridge.names.target, fact);
    if (const FrameField *field = find_frame_field(key)) of_frame.emplace_back(fact, field - frame_fields);
    if (key == WEIR_LLVM_VARIADIC_REST || key.starts_with(WEIR_LLVM_VARIADIC_SAVED)) variadic.push_back(fact);
    if (key.consume_front(info_prefix)) by_path[key].push_back(fact);
  }
}

void Facts::set(WeirId fact, uint64_t number) { weir_set_fact_by_id(bridge.context, fact, given[fact] = number); }

void Facts::set_from_text(WeirId fact, StringRef text) {
  if (weir_view_fact(bridge.context, fact).form == WEIR_HOLDS_NUMBER) {
    set(fact, weir_fact_from_text(bridge.names.target, fact, text.str().c_str()));
  } else {
    set(fact, weir_tuple(weir_find_tuple(bridge.names.target, text.ltrim('$').str().c_str())).opaque);
  }
}

// ---- Where a variadic function's unnamed arguments are. Only the target's own class knows, and does not tell.

// Those that came on the stack start at the fixed object with the highest offset.
static std::optional<int> find_rest(const MachineFrameInfo &frame) {
  std::optional<int> last;
  for (int index = frame.getObjectIndexBegin(); index < 0; index++) {
    if (!last || frame.getObjectOffset(index) > frame.getObjectOffset(*last)) last = index;
  }
  return last;
}

// The entry block stores the argument registers of each bank into one stack object, which no IR value stands for.
static std::optional<int> find_save_area(Bridge &bridge, StringRef bank) {
  const MachineRegisterInfo &info = bridge.function->getRegInfo();
  for (const MachineInstr &instruction : bridge.function->front()) {
    const auto *store = dyn_cast<GStore>(&instruction);
    const PseudoSourceValue *place = store ? store->getMMO().getPseudoValue() : nullptr;
    if (!place) continue;
    const MachineInstr *copy = info.getVRegDef(store->getValueReg()),
                       *address = info.getVRegDef(store->getPointerReg());
    if (!copy->isCopy() || !copy->getOperand(1).getReg().isPhysical() ||
        address->getOpcode() != TargetOpcode::G_FRAME_INDEX)
      continue;
    int index = address->getOperand(1).getIndex();
    WeirId home =
        weir_view_register(bridge.context, bridge.names.register_in(copy->getOperand(1).getReg().asMCReg()).first).bank;
    if ((place->isStack() || index < 0) && bank == weir_name(bridge.names.target, WEIR_BANKS, home)) return index;
  }
  return std::nullopt;
}

void Facts::give_variadic(Importer &importer) {
  for (WeirId fact : variadic) {
    StringRef key = weir_fact_key(bridge.names.target, fact);
    std::optional<int> index = key.consume_front(WEIR_LLVM_VARIADIC_SAVED) ? find_save_area(bridge, key)
                                                                           : find_rest(bridge.function->getFrameInfo());
    if (index) set(fact, importer.stack_object(*index).opaque);
  }
}

// ---- In and out

// A fact that LLVM does not mention has its default, as it has in MIR, even if it is required.
void Facts::give(const Profile &profile, Importer &importer) {
  for (WeirId fact : seq(static_cast<WeirId>(given.size()))) set(fact, weir_view_fact(bridge.context, fact).number);
  for (auto [fact, number] : profile.facts) set(fact, number);
  for (auto [fact, field] : of_frame) set(fact, (bridge.function->getFrameInfo().*frame_fields[field].get)());
  if (bridge.function->getFunction().isVarArg()) give_variadic(importer);
  if (by_path.empty()) return;
  read_function_info(*bridge.function, [&](StringRef path, StringRef text) {
    auto found = by_path.find(path);
    for (WeirId fact : found == by_path.end() ? ArrayRef<WeirId>() : found->second) set_from_text(fact, text);
  });
}

void Facts::take_back() {
  StringMap<std::string> numbers;
  for (WeirId fact : seq(static_cast<WeirId>(given.size()))) {
    WeirFactView view = weir_view_fact(bridge.context, fact);
    StringRef key = view.key;
    if (!view.is_changed || view.number == given[fact]) continue;
    if (const FrameField *field = find_frame_field(key)) {
      (bridge.function->getFrameInfo().*field->set)(view.number);
    } else if (key.consume_front(info_prefix)) {
      numbers[key] = weir_is_boolean_key(view.key) ? toStringRef(view.number != 0).str() : std::to_string(view.number);
    } else if (key.starts_with("frameInfo.")) {
      bridge.refuse("the plug-in cannot set " + key);
    }
  }
  if (numbers.empty()) return;
  if (!parser_names) parser_names.emplace(bridge.function->getSubtarget());
  if (!write_function_info(*bridge.function, numbers, *parser_names))
    bridge.refuse("LLVM does not take back the function information that rules have changed");
}

}  // namespace weir
