//===- PipelineFiles.cpp - The pipeline around a shader -------------------===//

#include "Compiler/PipelineFiles.h"

#include "Compiler/Options.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace ir3;

/// The path of the file beside `shader`, if there is one.
static std::optional<std::string> findBeside(StringRef shader,
                                             StringRef extension) {
  SmallString<128> path({shader, ".", extension});
  if (!sys::fs::exists(path))
    sys::path::replace_extension(path = shader, extension);
  if (shader == "-" || path == shader || !sys::fs::exists(path))
    return std::nullopt;
  return std::string(path);
}

static Error readOptionsFile(StringRef path, TargetOptions &target) {
  Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  SmallVector<StringRef> words;
  SplitString(*text, words, ", \t\n");
  TargetOptions given;
  for (StringRef word : words) {
    StringRef key = word.split('=').first;
    if (key != "tess_domain" && !findOption(getSharedOptions(), key))
      return createStringError(path + ": '" + key +
                               "' is no option that all GPUs share");
    if (Error error = setTargetOption(given, word))
      return createStringError(path + ": " + toString(std::move(error)));
  }
  for (const OptionInfo &option : getSharedOptions())
    if (target.get(option.name) == option.initial)
      target.set(option, given.get(option.name));
  if (target.tessDomain == TessDomain::None)
    target.tessDomain = given.tessDomain;
  return Error::success();
}

Error ir3::readPipelineFiles(StringRef shader, TargetOptions &target) {
  if (auto path = findBeside(shader, "options"))
    if (Error error = readOptionsFile(*path, target))
      return error;
  std::optional<std::string> path = findBeside(shader, "layout.json");
  if (target.layout || !path)
    return Error::success();
  Expected<std::string> text = readFile(*path);
  if (!text)
    return text.takeError();
  return parsePipelineLayout(*text, *path).moveInto(target.layout);
}

std::string ir3::printOptionsFile(const TargetOptions &target) {
  std::string text;
  for (const OptionInfo &option : getSharedOptions())
    if (int64_t value = target.get(option.name); value != option.initial)
      text += formatv("{0}={1}\n", option.name, value);
  if (target.tessDomain != TessDomain::None)
    text += formatv("tess_domain={0}\n", getName(target.tessDomain));
  return text;
}

std::string ir3::printLayoutFile(const PipelineLayout &layout) {
  json::Array bindings;
  for (const LayoutBinding &binding : layout.bindings)
    bindings.push_back(
        json::Object{{"set", binding.set},
                     {"binding", binding.binding},
                     {"kind", getName(binding.kind)},
                     {"count", binding.count},
                     {"partiallyBound", binding.partiallyBound}});
  return formatv("{0:2}\n", json::Value(json::Object{
                                {"pushConstantBytes", layout.pushConstantBytes},
                                {"bindings", std::move(bindings)}}));
}
