//===- Stages.cpp - A pipeline's shaders as the compiler takes them -------===//
//
// This is the part that a Vulkan driver plays: it tells the compiler of the
// pipeline layout, and of the subgroup size that a stage requires.
//
//===----------------------------------------------------------------------===//

#include "Engine.h"

#include "Compiler/Backend.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using namespace ir3::exec::amber;

static PipelineLayout getLayout(const Pipeline &pipeline) {
  PipelineLayout layout;
  for (const DescriptorBinding &binding : pipeline.bindings)
    layout.bindings.push_back(
        {binding.set, binding.binding, binding.type, binding.getCount()});
  if (pipeline.pushConstants)
    layout.pushConstantBytes = alignTo(pipeline.pushConstants->getSize(), 4);
  return layout;
}

static Error requireSubgroupSize(const AttachedShader &attached,
                                 TargetOptions &target) {
  using Size = AttachedShader::SubgroupSize;
  if (attached.subgroupSize == Size::Any)
    return Error::success();
  TargetFeatures gpu = cantFail(getFeatures(target));
  unsigned smallest = gpu.minSubgroupSize, largest = gpu.maxSubgroupSize;
  unsigned size = attached.subgroupSize == Size::Smallest ? smallest
                  : attached.subgroupSize == Size::Largest
                      ? largest
                      : attached.exactSubgroupSize;
  if (!isPowerOf2_32(size) || size < smallest || size > largest)
    return ir3::unsupported(gpu.name + " has no subgroups of " + Twine(size));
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
  if (job.stages && job.stages->contains(&pipeline))
    return job.stages->at(&pipeline);
  std::vector<StageInput> inputs;
  for (const AttachedShader &attached : pipeline.shaders) {
    auto &[spirv, options] = inputs.emplace_back();
    if (Error error = compileToSPIRV(attached, job.frontEnd).moveInto(spirv))
      return error;
    if (Error error = readSpecFile(job, *attached.shader)
                          .moveInto(options.specializations))
      return error;

    // MLIR's parser gives this name to the lines of its errors.
    const ShaderSource &source = attached.shader->source;
    options.name = source.language == SourceLanguage::MLIR
                       ? source.fileName
                       : attached.shader->name;
    options.entry = attached.entry;
    options.stage = attached.stage;
    options.debugInfo = job.frontEnd.lineInfo;
    for (auto [id, bits] : attached.specializations)
      options.specializations.push_back({id, "0x" + utohexstr(bits)});
    options.target = job.compiler.target;
    if (pipeline.state.viewMask)
      options.target->viewMask = pipeline.state.viewMask;
    if (!options.target->layout)
      options.target->layout = getLayout(pipeline);
    if (Error error = requireSubgroupSize(attached, *options.target))
      return error;
  }
  if (job.stages)
    job.stages->emplace(&pipeline, inputs);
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
             ? ir3::unsupported(message)
             : createStringError(message);
}
