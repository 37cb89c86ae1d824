//===- Capture.cpp - Name a pipeline, and write it out for the tools ------===//

#include "Pipeline.h"

#include "Compiler/PipelineFiles.h"
#include "Support/Files.h"
#include "Support/Hash.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

#include <spirv/unified1/spirv.hpp11>

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;

static std::string printSpecFile(const Shader &shader) {
  std::string text;
  for (const Specialization &constant : shader.specializations)
    text += std::to_string(constant.id) + "=" + constant.value + "\n";
  return text;
}

std::string layer::getName(const Pipeline &pipeline) {
  std::vector<std::string> parts = {printLayoutFile(pipeline.layout),
                                    printOptionsFile(pipeline.state)};
  for (const Shader &shader : pipeline.shaders)
    append_values(parts, getShaderHash(*shader.spirv), shader.entry,
                  getName(shader.stage).str(), printSpecFile(shader));
  StringRef first = pipeline.shaders.empty()
                        ? StringRef()
                        : StringRef(*pipeline.shaders.front().spirv);
  return getShaderHash(first) + "-" +
         StringRef(getCacheKey(to_vector_of<StringRef>(parts)))
             .take_front(8)
             .lower();
}

/// The module without its other entry points, so that the tools need not be
/// told which is meant.
static std::string keepOneEntryPoint(const Shader &shader) {
  using enum spv::Op;
  constexpr size_t headerBytes = 20;
  StringRef rest = *shader.spirv;
  std::string kept = rest.take_front(headerBytes).str();
  std::optional<uint32_t> function;
  for (rest = rest.substr(headerBytes); rest.size() >= 4;) {
    auto word = [&](size_t index) {
      return support::endian::read32le(rest.data() + 4 * index);
    };
    size_t length = word(0) >> spv::WordCountShift;
    if (!length || 4 * length > rest.size())
      return *shader.spirv;
    auto opcode = spv::Op(word(0) & spv::OpCodeMask);
    StringRef instruction = rest.take_front(4 * length);
    bool isOther = false;
    if (opcode == OpEntryPoint && length > 3) {
      isOther = word(1) != uint32_t(shader.stage) ||
                instruction.substr(12).split('\0').first != shader.entry;
      function = isOther ? function : word(2);
    } else if (opcode == OpExecutionMode || opcode == OpExecutionModeId) {
      isOther = length > 1 && word(1) != function;
    }
    kept += isOther ? "" : instruction;
    rest = rest.substr(4 * length);
  }
  return function ? kept : *shader.spirv;
}

Error layer::capture(const Pipeline &pipeline, StringRef folder) {
  if (std::error_code code = sys::fs::create_directories(folder))
    return createFileError(folder, code);
  std::string name = getName(pipeline);
  for (const Shader &shader : pipeline.shaders) {
    // The module comes last, so that it is never found without the others.
    const std::pair<StringRef, std::string> files[] = {
        {".spec", printSpecFile(shader)},
        {".options", printOptionsFile(pipeline.state)},
        {".layout.json",
         pipeline.layout.doubt.empty() ? printLayoutFile(pipeline.layout) : ""},
        {".spv", keepOneEntryPoint(shader)}};
    for (const auto &[suffix, bytes] : files)
      if (!bytes.empty())
        if (Error error = writeFile((folder + "/" + name + "." +
                                     getExtension(shader.stage) + suffix)
                                        .str(),
                                    bytes))
          return error;
  }
  return Error::success();
}
