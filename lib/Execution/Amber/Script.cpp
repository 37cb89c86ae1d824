//===- Script.cpp - A parsed Amber script ---------------------------------===//

#include "Parser.h"

#include "llvm/ADT/STLExtras.h"

using namespace ir3::exec;
using namespace ir3::exec::amber;

const Buffer *Script::findBuffer(StringRef name) const {
  for (const Buffer &buffer : buffers)
    if (!name.empty() && buffer.name == name)
      return &buffer;
  return nullptr;
}

uint32_t DescriptorBinding::getCount() const {
  return type == DescriptorKind::InlineUniformBlock ? elements[0].getSize()
                                                    : elements.size();
}

StringRef Script::getDefaultTargetEnv() const {
  auto declares = [&](StringRef prefix) {
    return llvm::any_of(requirements, [&](const Requirement &requirement) {
      return StringRef(requirement.name).starts_with(prefix);
    });
  };
  if (declares("VK_KHR_spirv_1_4"))
    return "spv1.4";
  return declares("Subgroup") ? "spv1.3" : "spv1.0";
}

llvm::Error Script::locate(llvm::Error error, unsigned line) const {
  return llvm::handleErrors(
      std::move(error), [&](const llvm::ErrorInfoBase &info) -> llvm::Error {
        std::string message = info.message();
        // A message about a shader already has a better line.
        if (!StringRef(message).starts_with(fileName + ":"))
          message = (fileName + ":" + Twine(line) + ": " + message).str();
        return info.isA<UnsupportedError>() ? unsupported(message)
                                            : llvm::createStringError(message);
      });
}

/// Buffers have their final sizes only at the end of the script.
static llvm::Error checkBinding(const DescriptorBinding &binding) {
  for (const DescriptorBinding::Element &element : binding.elements) {
    const Buffer *buffer = element.buffer;
    if (!buffer)
      continue;
    auto complain = [&](const Twine &problem) {
      return llvm::createStringError("buffer '" + buffer->name + "' " +
                                     problem);
    };
    if (element.offset + element.range.value_or(0) > buffer->getSize())
      return complain("has only " + Twine(buffer->getSize()) +
                      " bytes, too few for the offset and range");
    if (binding.type == ir3::DescriptorKind::InlineUniformBlock &&
        (element.getSize() == 0 || element.getSize() % 4 != 0))
      return complain("must have whole words to be an inline uniform block");
    if (binding.type == ir3::DescriptorKind::InputAttachment &&
        (buffer->width == 0 || buffer->dim != ImageDim::Dim2D))
      return complain("must be a 2D image to be an input attachment");
    if (isBuffer(binding.type))
      continue;
    if (!buffer->type.format)
      return complain("has a type that is not a texel format");
    if (buffer->elements == 0)
      return complain("has no texels");
    if (binding.baseMipLevel >= buffer->mipLevels)
      return complain("has no level " + Twine(binding.baseMipLevel));
  }
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<Script>> amber::parseScript(StringRef text,
                                                           StringRef fileName) {
  auto script = std::make_unique<Script>();
  script->fileName = fileName;
  if (llvm::Error error = text.ltrim().starts_with("#!amber")
                              ? parseAmberScript(text, *script)
                              : parseVkScript(text, *script))
    return error;
  for (const Pipeline &pipeline : script->pipelines)
    for (const DescriptorBinding &binding : pipeline.bindings)
      if (llvm::Error error = checkBinding(binding))
        return script->locate(std::move(error), binding.line);
  return script;
}

llvm::Expected<std::string>
amber::compileToSPIRV(const AttachedShader &attached, FrontEndOptions options) {
  if (!attached.shader->targetEnv.empty())
    options.targetEnv = attached.shader->targetEnv;
  options.entry = attached.entry;
  options.optimizerFlags.insert(options.optimizerFlags.begin(),
                                attached.optimizerFlags.begin(),
                                attached.optimizerFlags.end());
  llvm::Expected<std::string> spirv =
      ir3::compileToSPIRV(attached.shader->source, options);
  if (spirv)
    return spirv;
  std::string message = llvm::toString(spirv.takeError());
  if (StringRef(message).contains("extension not supported"))
    return unsupported(message + "\nThis needs a newer glslangValidator.");
  return llvm::createStringError(message);
}
