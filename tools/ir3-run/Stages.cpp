//===- Stages.cpp - A pipeline's shaders as the compiler takes them -------===//
//
// This is the part that a Vulkan driver plays: it tells the compiler of the
// pipeline layout, and of the subgroup size that a stage requires.
//
//===----------------------------------------------------------------------===//

#include "Engine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using namespace ir3::exec::amber;
using adreno::DescriptorKind;

static DescriptorKind getKind(exec::DescriptorType type) {
  using Type = exec::DescriptorType;
  switch (type) {
  case Type::Sampler:
    return DescriptorKind::Sampler;
  case Type::CombinedImageSampler:
    return DescriptorKind::CombinedImageSampler;
  case Type::SampledImage:
    return DescriptorKind::SampledImage;
  case Type::StorageImage:
    return DescriptorKind::StorageImage;
  case Type::UniformTexelBuffer:
    return DescriptorKind::UniformTexelBuffer;
  case Type::StorageTexelBuffer:
    return DescriptorKind::StorageTexelBuffer;
  case Type::UniformBuffer:
    return DescriptorKind::UniformBuffer;
  case Type::StorageBuffer:
    return DescriptorKind::StorageBuffer;
  case Type::UniformBufferDynamic:
    return DescriptorKind::DynamicUniformBuffer;
  case Type::StorageBufferDynamic:
    return DescriptorKind::DynamicStorageBuffer;
  case Type::InputAttachment:
    return DescriptorKind::InputAttachment;
  }
  llvm_unreachable("unknown descriptor type");
}

static PipelineLayout getLayout(const Pipeline &pipeline) {
  PipelineLayout layout;
  for (const DescriptorBinding &binding : pipeline.bindings)
    layout.bindings.push_back({binding.set, binding.binding,
                               getKind(binding.type),
                               uint32_t(binding.elements.size())});
  if (pipeline.pushConstants)
    layout.pushConstantBytes = alignTo(pipeline.pushConstants->getSize(), 4);
  return layout;
}

static Error requireSubgroupSize(const AttachedShader &attached,
                                 TargetOptions &target) {
  using Size = AttachedShader::SubgroupSize;
  if (attached.subgroupSize == Size::Any)
    return Error::success();
  adreno::GPU gpu = cantFail(lookupGPU(target));
  unsigned smallest = adreno::waveSize(gpu, false);
  unsigned largest = adreno::waveSize(gpu, gpu.supportsDoubleThreadSize);
  unsigned size = attached.subgroupSize == Size::Smallest ? smallest
                  : attached.subgroupSize == Size::Largest
                      ? largest
                      : attached.exactSubgroupSize;
  if (size != smallest && size != largest)
    return exec::unsupported(gpu.name + " has no subgroups of " + Twine(size));
  target.subgroupSize = size;
  return Error::success();
}

Expected<std::vector<Specialization>> run::readSpecFile(const Job &job,
                                                        const Shader &shader) {
  if (shader.source.fileName == job.script.fileName)
    return std::vector<Specialization>();
  return ir3::readSpecFile(shader.source.fileName);
}

Expected<std::vector<StageInput>> run::prepareStages(const Job &job,
                                                     const Pipeline &pipeline) {
  std::vector<StageInput> inputs;
  for (const AttachedShader &attached : pipeline.shaders) {
    auto &[spirv, options] = inputs.emplace_back();
    if (Error error = compileToSPIRV(attached, job.frontEnd).moveInto(spirv))
      return error;
    if (Error error = readSpecFile(job, *attached.shader)
                          .moveInto(options.specializations))
      return error;

    options.name = attached.shader->name;
    options.entry = attached.entry;
    options.stage = attached.stage;
    options.debugInfo = job.frontEnd.lineInfo;
    for (auto [id, bits] : attached.specializations)
      options.specializations.push_back({id, "0x" + utohexstr(bits)});
    options.target = job.compiler.target;
    if (!options.target->layout)
      options.target->layout = getLayout(pipeline);
    if (Error error = requireSubgroupSize(attached, *options.target))
      return error;
  }
  return inputs;
}

Error run::reportDiagnostics(ArrayRef<Diagnostic> diagnostics) {
  auto isError = [](const Diagnostic &diagnostic) {
    return diagnostic.severity == Diagnostic::Severity::Error;
  };
  std::string text = toString(diagnostics);
  if (none_of(diagnostics, isError)) {
    errs() << text;
    return Error::success();
  }
  StringRef message = StringRef(text).rtrim();
  return any_of(diagnostics, std::mem_fn(&Diagnostic::isUnsupported))
             ? exec::unsupported(message)
             : createStringError(message);
}
