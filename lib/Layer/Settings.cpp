//===- Settings.cpp - What the user asks of the layer ---------------------===//

#include "Settings.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;

static SmallVector<StringRef> splitList(StringRef text) {
  SmallVector<StringRef> items;
  SplitString(text, items, ", \t\r\n");
  return items;
}

Expected<NameSet> NameSet::parse(StringRef text) {
  auto isName = [](StringRef name) {
    return !name.empty() &&
           all_of(name, [](char c) { return isHexDigit(c) || c == '-'; });
  };
  NameSet set;
  for (StringRef item : splitList(text)) {
    auto [first, last] =
        item.contains("..") ? item.split("..") : std::pair(item, item);
    if (!isName(first) || !isName(last))
      return createStringError("expected the start of a name, or FIRST..LAST, "
                               "not '" +
                               item + "'");
    set.ranges.emplace_back(first.lower(), last.lower());
  }
  return set;
}

bool NameSet::contains(StringRef name) const {
  return any_of(ranges, [&](const auto &range) {
    return name >= range.first &&
           name.take_front(range.second.size()) <= range.second;
  });
}

std::optional<std::string> layer::getVariable(const char *name) {
  const char *value = secure_getenv(name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

static std::string getCacheFolder() {
  if (std::optional<std::string> given = getVariable("IR3_LAYER_CACHE"))
    return *given;
  if (auto all = getVariable("XDG_CACHE_HOME"); all && !all->empty())
    return *all + "/ir3";
  std::string home = getVariable("HOME").value_or("");
  return home.empty() ? "" : home + "/.cache/ir3";
}

Expected<Settings> layer::readSettings() {
  Settings settings;
  auto blame = [](StringRef variable, Error error) {
    return createStringError(variable + ": " + toString(std::move(error)));
  };
  for (auto [name, set] : {std::pair("IR3_LAYER_ONLY", &settings.only),
                           std::pair("IR3_LAYER_SKIP", &settings.skip)})
    if (Error error =
            NameSet::parse(getVariable(name).value_or("")).moveInto(*set))
      return blame(name, std::move(error));

  std::string options = getVariable("IR3_LAYER_OPTIONS").value_or("");
  for (StringRef option : splitList(options))
    if (Error error = setTargetOption(settings.compiler.target, option))
      return blame("IR3_LAYER_OPTIONS", std::move(error));
  settings.compiler.cacheDirectory = getCacheFolder();
  return settings;
}
