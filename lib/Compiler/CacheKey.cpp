//===- CacheKey.cpp - All that a program depends on -----------------------===//
//
// Each list is preceded by its length, so that no two inputs give the same
// parts.
//
//===----------------------------------------------------------------------===//

#include "CacheKey.h"

#include "Compiler/Compiler.h"
#include "Support/Files.h"
#include "Support/Hash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace ir3;

using Parts = std::vector<std::string>;

static std::string hashParts(const Parts &parts, StringRef last = "") {
  SmallVector<StringRef, 64> all(parts.begin(), parts.end());
  all.push_back(last);
  return getCacheKey(all);
}

Expected<std::string> ir3::getCompilerKey(const CompilerOptions &options) {
  Parts parts = {getBuildId(), utostr(options.check)};
  for (const auto *plugins : {&options.passPlugins, &options.dialectPlugins}) {
    parts.push_back(utostr(plugins->size()));
    for (StringRef path : *plugins)
      if (Error error = readFile(path).moveInto(parts.emplace_back()))
        return error;
  }
  parts.push_back(utostr(options.rules.size()));
  for (const RuleFile &file : options.rules)
    parts.push_back(file.text);
  parts.push_back(utostr(options.insertions.size()));
  for (const auto &[side, anchor, passes] : options.insertions) {
    if (StringRef(passes).contains("apply-pdll"))
      return "";
    append_values(parts, utostr(unsigned(side)), anchor, passes);
  }
  append_range(parts, options.disabledPasses);
  return hashParts(parts);
}

static void addChoice(Parts &parts, const ShaderOptions &shader) {
  parts.push_back(shader.entry);
  parts.push_back(utostr(shader.specializations.size()));
  for (const Specialization &constant : shader.specializations)
    parts.push_back(utostr(constant.id) + "=" + constant.value);
}

static void addTarget(Parts &parts, const TargetOptions &target) {
  append_values(parts, target.gpu, target.features,
                utostr(unsigned(target.tessDomain)));
#define IR3_FLAG(member, ...) parts.push_back(itostr(target.member));
#define IR3_NUMBER IR3_FLAG
#include "Shader/Options.def"
  parts.push_back(utostr(target.settings.size()));
  for (const auto &[name, setting] : target.settings)
    append_values(parts, name, itostr(setting.value));
  if (!target.layout)
    return;
  parts.push_back(utostr(target.layout->pushConstantBytes));
  for (auto [set, binding, kind, count, partiallyBound] :
       target.layout->bindings)
    append_values(parts, utostr(set), utostr(binding), utostr(unsigned(kind)),
                  utostr(count), utostr(partiallyBound));
}

std::string ir3::getProgramKey(StringRef compilerKey, StringRef spirv,
                               const ShaderOptions &shader,
                               const TargetOptions &target) {
  Parts parts = {compilerKey.str(),
                 shader.stage ? getExtension(*shader.stage).str() : ""};
  addChoice(parts, shader);
  for (const Specialization &constant : shader.specializations)
    parts.push_back(utostr(constant.file.empty()));
  addTarget(parts, target);
  return hashParts(parts, spirv);
}

/// An OpString holds a path as it was typed, which says nothing of the shader.
static std::string dropStrings(StringRef spirv) {
  constexpr size_t headerBytes = 20;
  constexpr uint16_t opString = 7;
  std::string kept = spirv.take_front(headerBytes).str();
  for (StringRef rest = spirv.substr(headerBytes); !rest.empty();) {
    uint32_t word =
        rest.size() < 4 ? 0 : support::endian::read32le(rest.data());
    StringRef instruction = rest.take_front(4 * std::max(word >> 16, 1U));
    if (uint16_t(word) != opString)
      kept += instruction;
    rest = rest.substr(instruction.size());
  }
  return kept;
}

std::string ir3::getOverrideName(StringRef spirv, const ShaderOptions &shader,
                                 const CompiledShader &compiled,
                                 ArrayRef<PipelineStage> linked) {
  std::string name =
      getShaderHash(dropStrings(spirv)) + "-" + compiled.getGPU().str();
  if (!shader.specializations.empty() ||
      (!shader.entry.empty() && shader.entry != "main")) {
    Parts parts;
    addChoice(parts, shader);
    name += "-" + hashParts(parts).substr(0, 8);
  }
  if (linked.size() > 1) {
    Parts stages;
    for (const PipelineStage &stage : linked) {
      Parts parts;
      addChoice(parts, stage.options);
      stages.push_back(hashParts(parts, dropStrings(stage.spirv)));
    }
    sort(stages);
    name += "-linked-" + hashParts(stages).substr(0, 8);
  }
  return name + "." + getExtension(compiled.getStage()).str();
}
