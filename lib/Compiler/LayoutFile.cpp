//===- LayoutFile.cpp - The pipeline layout beside a shader ---------------===//

#include "Compiler/LayoutFile.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace ir3;

Error ir3::readLayoutFile(StringRef shader, TargetOptions &target) {
  SmallString<128> path({shader, ".layout.json"});
  if (!sys::fs::exists(path))
    sys::path::replace_extension(path = shader, "layout.json");
  if (target.layout || shader == "-" || !sys::fs::exists(path))
    return Error::success();
  Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  return parsePipelineLayout(*text, path).moveInto(target.layout);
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
