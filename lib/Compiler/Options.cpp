//===- Options.cpp - Options from text ------------------------------------===//

#include "Compiler/Options.h"

#include "Compiler/Backend.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;
using Kind = OptionInfo::Kind;

/// The shared ones, those of `gpu`'s back end, and then all the others.
static std::vector<OptionInfo> getAllOptions(StringRef gpu) {
  std::vector<OptionInfo> options = getSharedOptions();
  for (bool isOwn : {true, false})
    for (const Backend *backend : getBackends())
      if (is_contained(backend->getGPUs(), gpu) == isOwn)
        append_range(options, backend->getOptions());
  return options;
}

static Expected<int64_t> parseValue(const OptionInfo &option, StringRef text) {
  if (option.kind != Kind::Number) {
    bool isOn = is_contained<StringRef>({"", "true", "1"}, text);
    if (!isOn && text != "false" && text != "0")
      return createStringError(option.name + " must be true or false, not '" +
                               text + "'");
    return isOn;
  }
  int64_t number = 0;
  if (text.getAsInteger(0, number) || number < option.lowest ||
      number > option.highest)
    return createStringError(option.name + " must be from " +
                             Twine(option.lowest) + " to " +
                             Twine(option.highest) + ", not '" + text + "'");
  return number;
}

Error ir3::setTargetOption(TargetOptions &options, StringRef setting) {
  std::string key = setting.split('=').first.trim().str();
  StringRef text = setting.split('=').second.trim();
  llvm::replace(key, '-', '_');

  if (key == "gpu" || key == "features") {
    (key == "gpu" ? options.gpu : options.features) = text;
    return Error::success();
  }
  if (key == "chip_id") {
    uint64_t id = 0;
    if (text.getAsInteger(0, id))
      return createStringError("chip_id must be a number, not '" + text + "'");
    return findChip(id).moveInto(options.gpu);
  }
  if (key == "tess_domain")
    return parseTessDomain(text).moveInto(options.tessDomain);

  std::vector<OptionInfo> known = getAllOptions(options.gpu);
  const OptionInfo *option = findOption(known, key);
  if (!option)
    return createStringError("unknown target option '" + key +
                             "'; ir3-translate --list-options names them");
  Expected<int64_t> value = parseValue(*option, text);
  if (value)
    options.set(*option, *value);
  return value.takeError();
}

Error ir3::setDebugSwitches(CompilerOptions &options, StringRef names) {
  std::vector<OptionInfo> switches = getAllOptions(options.target.gpu);
  erase_if(switches,
           [](const OptionInfo &option) { return option.kind < Kind::Debug; });
  for (StringRef name : split(names, ',')) {
    name = name.trim();
    if (const OptionInfo *option = findOption(switches, name))
      options.target.set(*option, true);
    else if (name == "nocache")
      options.cacheDirectory.clear();
    else if (!name.empty())
      return createStringError(
          "unknown debug switch '" + name + "'; expected one of " +
          join(map_range(switches, std::mem_fn(&OptionInfo::name)), ", ") +
          ", nocache");
  }
  return Error::success();
}
