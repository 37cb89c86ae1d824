//===- Specializations.cpp - Values for specialization constants ----------===//

#include "Specializations.h"

#include "Support/Files.h"
#include "Target/SPIRV/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;
using namespace ir3;

Expected<Specialization> ir3::parseSpecialization(StringRef text) {
  auto [id, value] = text.split('=');
  Specialization specialization{.value = value.trim().str()};
  if (id.trim().getAsInteger(10, specialization.id) || value.trim().empty())
    return createStringError("expected ID=VALUE, not '" + text + "'");
  return specialization;
}

/// Spaces may also stand around an equals sign.
static SmallVector<std::string> splitPairs(StringRef text) {
  SmallVector<StringRef> words;
  SplitString(text, words, ", \t\n");
  SmallVector<std::string> pairs;
  for (StringRef word : words)
    if (!pairs.empty() && (word.front() == '=' || pairs.back().back() == '='))
      pairs.back() += word;
    else
      pairs.push_back(word.str());
  return pairs;
}

Expected<std::vector<Specialization>> ir3::readSpecFile(StringRef shader) {
  std::vector<Specialization> constants;
  SmallString<128> path({shader, ".spec"});
  if (!sys::fs::exists(path))
    sys::path::replace_extension(path = shader, "spec");
  if (shader == "-" || path == shader || !sys::fs::exists(path))
    return constants;
  Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  for (StringRef pair : splitPairs(*text)) {
    if (Error error =
            parseSpecialization(pair).moveInto(constants.emplace_back()))
      return createFileError(path, std::move(error));
    constants.back().file = path.str();
  }
  return constants;
}

std::vector<std::vector<Diagnostic>>
ir3::dropUnknownSpecializations(MutableArrayRef<PipelineStage> stages) {
  std::vector<std::set<uint32_t>> unknown(stages.size());
  std::set<uint32_t> taken;
  for (auto [index, stage] : enumerate(stages)) {
    if (stage.options.specializations.empty())
      continue;
    spirv::Summary summary = spirv::summarize(stage.spirv);
    std::set<uint32_t> known(summary.specIds.begin(), summary.specIds.end());
    std::erase_if(stage.options.specializations, [&](const auto &constant) {
      bool isKnown = known.contains(constant.id);
      (isKnown ? taken : unknown[index]).insert(constant.id);
      return !isKnown;
    });
  }

  std::vector<std::vector<Diagnostic>> warnings(stages.size());
  for (auto [index, ids] : enumerate(unknown))
    for (uint32_t id : ids)
      if (!taken.contains(id))
        warnings[index].push_back(
            {Diagnostic::Severity::Warning,
             "the module has no specialization constant " + utostr(id),
             stages[index].options.name});
  return warnings;
}

void ir3::blameSpecializations(
    Diagnostic &error, std::vector<PipelineStage> stages,
    function_ref<bool(ArrayRef<PipelineStage>)> fails) {
  auto isPlain = [](const PipelineStage &stage) {
    return stage.options.specializations.empty();
  };
  if (all_of(stages, isPlain) ||
      StringRef(error.message).contains("specialization constant"))
    return;
  std::vector<PipelineStage> plain = stages;
  for (PipelineStage &stage : plain)
    stage.options.specializations.clear();
  if (fails(plain))
    return;

  // Each trial is a compile, so past this many the rest are all named.
  int trials = 32;
  SmallVector<std::string> needed;
  for (PipelineStage &stage : stages) {
    std::vector<Specialization> &given = stage.options.specializations;
    for (auto at = given.begin(); at != given.end();) {
      Specialization constant = *at;
      at = given.erase(at);
      if (--trials >= 0 && fails(stages))
        continue;
      needed.push_back(utostr(constant.id) + "=" + constant.value);
      at = given.insert(at, constant) + 1;
    }
  }
  error.message +=
      (needed.size() == 1 ? "; this depends on specialization constant "
                          : "; this depends on specialization constants ") +
      join(needed, ", ");
}
