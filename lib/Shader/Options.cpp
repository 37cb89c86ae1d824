//===- Options.cpp - What a shader is compiled for ------------------------===//

#include "Shader/Options.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3;
using Kind = OptionInfo::Kind;

ArrayRef<OptionInfo> ir3::getSharedOptions() {
  static constexpr OptionInfo options[] = {
#define IR3_FLAG(member, initial, name, summary)                               \
  {name, summary, Kind::Flag, initial},
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  {name, summary, Kind::Number, initial, lowest, highest},
#define IR3_DEBUG(member, name, summary) {name, summary, Kind::Debug},
#include "Shader/Options.def"
  };
  return options;
}

const OptionInfo *ir3::findOption(ArrayRef<OptionInfo> options,
                                  StringRef name) {
  const OptionInfo *found = find_if(
      options, [&](const OptionInfo &option) { return option.name == name; });
  return found == options.end() ? nullptr : found;
}

std::optional<StringRef> ir3::findInvalidSetting(const TargetOptions &target,
                                                 ArrayRef<OptionInfo> options) {
  for (const auto &[name, setting] : target.settings) {
    const OptionInfo *option = findOption(options, name);
    if (!option || setting.isFlag == (option->kind == Kind::Number) ||
        setting.value < option->lowest || setting.value > option->highest)
      return name;
  }
  return std::nullopt;
}

int64_t TargetOptions::get(StringRef key, int64_t initial) const {
#define IR3_FLAG(member, initial, name, summary)                               \
  if (key == name)                                                             \
    return member;
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  IR3_FLAG(member, initial, name, summary)
#include "Shader/Options.def"
  auto found = settings.find(std::string_view(key));
  return found == settings.end() ? initial : found->second.value;
}

void TargetOptions::set(const OptionInfo &option, int64_t value) {
#define IR3_FLAG(member, initial, key, summary)                                \
  if (option.name == key)                                                      \
    return void(member = value);
#define IR3_NUMBER(member, initial, lowest, highest, key, summary)             \
  IR3_FLAG(member, initial, key, summary)
#include "Shader/Options.def"
  if (value == option.initial)
    settings.erase(option.name.str());
  else
    settings[option.name.str()] = {value, option.kind != Kind::Number};
}

bool TargetOptions::wantsListing(Stage stage) const {
  const bool byStage[] = {disasmVertex,   disasmTessControl, disasmTessEval,
                          disasmGeometry, disasmFragment,    disasmCompute};
  return disasm || byStage[unsigned(stage)];
}
