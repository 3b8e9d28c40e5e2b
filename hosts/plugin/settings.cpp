#include "hosts/plugin/settings.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemAlloc.h>

namespace weir {

using namespace llvm;

Traits::Traits(const WeirTarget *target) : traits(weir_traits_new(target, safe_malloc), weir_traits_free) {}

void Traits::add(WeirTraitKind kind, StringRef name, StringRef value) const {
  weir_traits_add(get(), kind, name.str().c_str(), value.str().c_str());
}

std::string Traits::refusal() const {
  const char *reason = weir_traits_refusal(get());
  return reason ? reason : "";
}

// ---- What all functions have in common, spelt as llc's flags and LLVM's text spell it

static const char *code_model_name(CodeModel::Model model) {
  static const char *const names[] = {"tiny", "small", "kernel", "medium", "large"};
  return names[model];
}

static const char *relocation_model_name(Reloc::Model model) {
  static const char *const names[] = {"static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi"};
  return names[model];
}

// That of an option whose values are an enumeration cannot be had.
static std::string option_value(cl::Option *option) {
  if (auto *truth = dynamic_cast<cl::opt<bool> *>(option)) return *truth ? "true" : "false";
  if (auto *truth = dynamic_cast<cl::opt<bool, true> *>(option)) return *truth ? "true" : "false";
  if (auto *number = dynamic_cast<cl::opt<unsigned> *>(option)) return std::to_string(*number);
  if (auto *number = dynamic_cast<cl::opt<int> *>(option)) return std::to_string(*number);
  if (auto *text = dynamic_cast<cl::opt<std::string> *>(option)) return *text;
  return "true";
}

// clang gives the target machine its options directly, so these are read from there.
void Settings::list_options() {
  const TargetOptions &options = machine.Options;
  const std::map<StringRef, std::string> given = {
      {"O", std::to_string(static_cast<int>(machine.getOptLevel()))},
      {"code-model", code_model_name(machine.getCodeModel())},
      {"relocation-model", relocation_model_name(machine.getRelocationModel())},
      {"emulated-tls", machine.useEmulatedTLS() ? "1" : "0"},
      {"tls-size", std::to_string(options.TLSSize)},
      {"tailcallopt", options.GuaranteedTailCallOpt ? "true" : ""}};
  for (const auto &[name, value] : given) {
    if (!value.empty()) common.push_back({WEIR_TRAIT_OPTION, name.str(), value});
  }
  for (const auto &[name, option] : cl::getRegisteredOptions()) {
    if (option->getNumOccurrences() && !given.count(name) && weir_option_matters(target, name.str().c_str()))
      common.push_back({WEIR_TRAIT_OPTION, name.str(), option_value(option)});
  }
}

static std::string metadata_text(const Metadata *metadata) {
  if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(metadata))
    return toString(number->getValue(), 10, number->getBitWidth() > 1);
  const auto *text = dyn_cast_or_null<MDString>(metadata);
  return text ? text->getString().str() : "";
}

void Settings::list_module_flags(const Module &module) {
  SmallVector<Module::ModuleFlagEntry> flags;
  module.getModuleFlagsMetadata(flags);
  for (const Module::ModuleFlagEntry &flag : flags)
    common.push_back({WEIR_TRAIT_MODULE_FLAG, flag.Key->getString().str(), metadata_text(flag.Val)});
}

Settings::Settings(const WeirTarget *described, const TargetMachine &given, const Module &module)
    : target(described), machine(given) {
  common.push_back({WEIR_TRAIT_TRIPLE, machine.getTargetTriple().str(), ""});
  list_options();
  list_module_flags(module);
  for (WeirId fact : seq(weir_count(target, WEIR_FACTS))) {
    StringRef key = weir_fact_key(target, fact);
    if (key.consume_front("metadata.")) metadata_keys.insert(key);
  }
}

// ---- Functions

// Only LLVM's printer knows these names.
static std::string convention_name(const Function &function) {
  if (function.getCallingConv() == CallingConv::C) return "ccc";
  Module scratch("", function.getContext());
  FunctionType *type = FunctionType::get(Type::getVoidTy(function.getContext()), false);
  Function *declared = Function::Create(type, GlobalValue::ExternalLinkage, "f", scratch);
  declared->setCallingConv(function.getCallingConv());
  std::string line;
  raw_string_ostream(line) << *declared;
  return StringRef(line).split("declare ").second.split(' ').first.str();
}

static void add_attributes(const Traits &traits, const Function &function) {
  for (Attribute attribute : function.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute()) {
      traits.add(WEIR_TRAIT_ATTRIBUTE, attribute.getKindAsString(), attribute.getValueAsString());
    } else {
      traits.add(WEIR_TRAIT_ATTRIBUTE, Attribute::getNameFromAttrKind(attribute.getKindAsEnum()),
                 StringRef(attribute.getAsString()).split('(').second.rsplit(')').first);
    }
  }
  if (function.hasGC()) traits.add(WEIR_TRAIT_ATTRIBUTE, "gc", function.getGC());
}

static SmallVector<std::pair<unsigned, MDNode *>> attachments_of(const Function &function) {
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
  function.getAllMetadata(attachments);
  return attachments;
}

// weir_open is given only what the description declares. The rest has been found to make no difference.
WeirContext *Settings::open(const std::string &processor, StringRef features) {
  std::string name = weir_find(target, WEIR_PROCESSORS, processor.c_str()) == WEIR_NO_ID ? "" : processor, declared;
  for (StringRef feature : split(features, ',')) {
    bool has_sign = feature.starts_with("+") || feature.starts_with("-");
    if (has_sign && weir_find(target, WEIR_FEATURES, feature.drop_front().str().c_str()) != WEIR_NO_ID)
      declared += (feature + ",").str();
  }
  auto [entry, is_new] = contexts.try_emplace(name + "," + declared, nullptr, weir_close);
  WeirContext *context = entry->second.get();
  if (is_new && weir_open(&context, target, name.c_str(), declared.c_str(), nullptr) == WEIR_OK)
    entry->second.reset(context);
  return context;
}

static std::string attribute_or(const Function &function, StringRef name, StringRef otherwise) {
  Attribute attribute = function.getFnAttribute(name);
  return (attribute.isValid() ? attribute.getValueAsString() : otherwise).str();
}

Profile Settings::make_profile(const Function &function) {
  Traits traits(target);
  std::string processor = attribute_or(function, "target-cpu", machine.getTargetCPU());
  std::string features = attribute_or(function, "target-features", machine.getTargetFeatureString());
  for (const Trait &trait : common) traits.add(trait.kind, trait.name, trait.value);
  traits.add(WEIR_TRAIT_PROCESSOR, processor);
  traits.add(WEIR_TRAIT_FEATURE, features);
  traits.add(WEIR_TRAIT_CONVENTION, convention_name(function));
  add_attributes(traits, function);
  for (auto [kind, node] : attachments_of(function))
    traits.add(WEIR_TRAIT_METADATA, metadata_names[kind],
               is_read(kind) ? join(map_range(node->operands(), metadata_text), ", ") : "");
  Profile profile = {traits.refusal(), nullptr, {}};
  if (profile.refusal.empty() && !(profile.context = open(processor, features)))
    profile.refusal = "the subtarget cannot be opened";
  for (WeirId fact : seq(weir_count(target, WEIR_FACTS))) {
    uint64_t number = 0;
    if (weir_traits_fact(traits.get(), fact, &number)) profile.facts.emplace_back(fact, number);
  }
  return profile;
}

// Whether a fact reads this kind of metadata. Of any other, only its presence counts.
bool Settings::is_read(unsigned kind) const { return metadata_keys.contains(metadata_names[kind]); }

const Profile &Settings::profile_of(const Function &function) {
  std::vector<uintptr_t> key = {std::hash<std::string>()(function.hasGC() ? function.getGC() : ""),
                                function.getCallingConv()};
  for (Attribute attribute : function.getAttributes().getFnAttrs())
    key.push_back(reinterpret_cast<uintptr_t>(attribute.getRawPointer()));
  for (auto [kind, node] : attachments_of(function)) {
    if (kind >= metadata_names.size()) function.getContext().getMDKindNames(metadata_names);
    key.insert(key.end(), {kind, is_read(kind) ? reinterpret_cast<uintptr_t>(node) : 0});
  }
  auto [entry, is_new] = profiles.try_emplace(std::move(key));
  if (is_new) entry->second = make_profile(function);
  return entry->second;
}

// ---- Globals

static const char *linkage_word(const GlobalValue &global) {
  static const char *const words[] = {
      "",        "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal",
      "private", "extern_weak",          "common"};
  if (global.hasExternalLinkage() && global.isDeclaration()) return isa<Function>(global) ? "declare" : "external";
  return words[global.getLinkage()];
}

// Those of its line in LLVM's text, with spaces between them.
static std::string words_of(const GlobalValue &global) {
  static const char *const thread_models[] = {"", " thread_local", " thread_local localdynamic",
                                              " thread_local initialexec", " thread_local localexec"};
  static const char *const visibilities[] = {"", " hidden", " protected"}, *const storages[] = {"", " dllimport",
                                                                                                " dllexport"};
  std::string words = std::string(linkage_word(global)) + visibilities[global.getVisibility()] +
                      storages[global.getDLLStorageClass()] + thread_models[global.getThreadLocalMode()];
  const auto *variable = dyn_cast<GlobalVariable>(&global);
  if (global.isDSOLocal()) words += " dso_local";
  if (global.isTagged()) words += " sanitize_memtag";
  if (isa<GlobalAlias>(global)) words += " alias";
  if (isa<GlobalIFunc>(global)) words += " ifunc";
  if (isa<Function>(global) && cast<Function>(global).hasFnAttribute(Attribute::NonLazyBind)) words += " nonlazybind";
  if (variable && variable->isExternallyInitialized()) words += " externally_initialized";
  if (auto model = variable ? variable->getCodeModel() : std::nullopt)
    words += std::string(" code_model=") + code_model_name(*model);
  return words;
}

const Settings::Words &Settings::judge(const std::string &words) {
  auto [entry, is_new] = linkages.try_emplace(words);
  if (!is_new) return entry->second;
  Traits traits(target);
  for (StringRef word : split(words, ' ')) {
    if (!word.empty()) traits.add(WEIR_TRAIT_SYMBOL, word.split('=').first, word.split('=').second);
  }
  return entry->second = {traits.refusal(), weir_traits_symbol_flags(traits.get())};
}

// An alias may point anywhere, so nothing is known of its alignment.
const Global &Settings::describe(const GlobalValue &global) {
  auto [entry, is_new] = globals.try_emplace(&global);
  if (!is_new) return entry->second;
  const Words &words = judge(words_of(global));
  Global described = {words.refusal, {nullptr, 0, 1, words.flags, 0}, 0};
  const DataLayout &layout = global.getDataLayout();
  Type *type = global.getValueType();
  const auto *variable = dyn_cast<GlobalVariable>(&global);
  if (isa<Function>(global)) described.symbol.flags |= WEIR_SYMBOL_FUNCTION;
  if (type->isSized()) described.symbol.size = layout.getTypeAllocSize(type).getKnownMinValue();
  if (variable) {
    Align natural = type->isSized() ? layout.getABITypeAlign(type) : Align();
    described.symbol.align =
        static_cast<uint32_t>(std::min<uint64_t>(variable->getAlign().value_or(natural).value(), 1U << 31));
  }
  if (std::optional<ConstantRange> range = global.getAbsoluteSymbolRange()) {
    described.symbol.flags |= WEIR_SYMBOL_ABSOLUTE;
    described.address = range->getLower().getZExtValue();
  }
  return entry->second = std::move(described);
}

}  // namespace weir
