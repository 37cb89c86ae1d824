//===- Adreno.cpp - Adreno's GPUs, and its way from ir3 to a program ------===//

#include "Adreno.h"

#include "Compiler/Listing.h"
#include "Conversion/NIRToIR3/DescriptorLayout.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Support/Diagnostics.h"
#include "Target/Computerator/Computerator.h"
#include "Target/IR3/Analysis.h"
#include "Target/IR3/Emit.h"
#include "Target/Turnip/Turnip.h"

#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace ir3;

namespace ir3 {
std::unique_ptr<Backend> createAdrenoBackend();
} // namespace ir3

std::unique_ptr<Backend> ir3::createAdrenoBackend() {
  return std::make_unique<AdrenoBackend>();
}

ArrayRef<StringRef> AdrenoBackend::getGPUs() const {
  static const auto names =
      to_vector(map_range(adreno::allGPUs(), std::mem_fn(&adreno::GPU::name)));
  return names;
}

StringRef AdrenoBackend::findChip(uint64_t id) const {
  const adreno::GPU *gpu = adreno::findChip(id);
  return gpu ? gpu->name : "";
}

void AdrenoBackend::printGPUs(raw_ostream &os) const {
  adreno::printGPUTable(os);
}

ArrayRef<OptionInfo> AdrenoBackend::getOptions() const {
  return getAdrenoOptions();
}

ArrayRef<StringRef> AdrenoBackend::getABIs() const {
  static constexpr StringRef names[] = {"computerator", "turnip"};
  return names;
}

Expected<TargetFeatures>
AdrenoBackend::getFeatures(const TargetOptions &target) const {
  Expected<adreno::GPU> gpu = lookupGPU(target);
  if (!gpu)
    return gpu.takeError();
  // Without descriptors, nothing is known to bound an access.
  for (auto [isWanted, name] :
       {std::pair(target.robustBufferAccess2, "robust_buffer_access2"),
        std::pair(bool(target.get("computerator")), "computerator")})
    if (isWanted && !gpu->hasBindless)
      return unsupported("unsupported on " + target.gpu + ": " + name);
  TargetFeatures features{.name = target.gpu,
                          .storage8Bit = gpu->storage8Bit,
                          .storage16Bit = gpu->storage16Bit,
                          .subgroupQuad = gpu->hasGetFiberId,
                          .computeDerivatives = gpu->hasSubgroups,
                          .float64 = false,
                          .int64Atomics = gpu->has64BitSsboAtomics,
                          .preserveDenormals = false,
                          .roundTowardZero = false,
                          .geometryStages = gpu->hasGeometryStages,
                          .multiview = gpu->hasMultiview,
                          .narrowNumbers = gpu->hasHalfFloats,
                          .subgroups = gpu->hasSubgroups,
                          .demote = gpu->hasDemote,
                          .deviceAddresses =
                              hasOpcode(*gpu, adreno::Opcode::AtomicGAdd),
                          .descriptorIndexing = gpu->hasBindless,
                          .inputAttachments = gpu->hasBindless,
                          .sampleShading = gpu->hasSampleShading,
                          .clipDistances = gpu->hasClipDistances,
                          .cullDistances = gpu->hasClipCull,
                          .transformFeedback = gpu->hasStreamOutput,
                          .cubeArrays = gpu->hasGather,
                          .minSubgroupSize = waveSize(*gpu, false),
                          .maxSubgroupSize = deviceSubgroupSize(*gpu),
                          .unsizedArrayLength = reflectedArrayLength};
  adreno::GPU row = cantFail(adreno::lookupGPU(target.gpu));
  for (const adreno::Feature &feature : adreno::allFeatures())
    if (row.*feature.member != *gpu.*feature.member)
      features.changes += ("-" + feature.name).str();
  return features;
}

Reader ir3::getReader(const TargetOptions &options) {
  if (std::optional<TurnipInterface> turnip = getTurnipInterface(options))
    return turnip->takesConstlen ? Reader::TurnipWithConstlen : Reader::Turnip;
  return AdrenoOptions(options).computerator ? Reader::Computerator
                                             : Reader::Any;
}

static Error adapt(adreno::Program &program, const adreno::GPU &gpu,
                   const TargetOptions &options) {
  if (std::optional<TurnipInterface> turnip = getTurnipInterface(options))
    return adaptToTurnip(program, gpu, *turnip, options.subgroupSize);
  if (AdrenoOptions(options).computerator)
    return adaptToComputerator(program, gpu, options.subgroupSize);
  return Error::success();
}

CompiledPtr AdrenoBackend::emit(mlir::ModuleOp module,
                                const TargetOptions &options,
                                std::vector<mlir::Operation *> *origins) const {
  FailureOr<adreno::Program> program = emitProgram(module, origins);
  if (failed(program))
    return nullptr;
  adreno::GPU gpu = cantFail(lookupGPU(options));
  if (Error error = adapt(*program, gpu, options)) {
    emitFailure(module.getLoc(), std::move(error));
    return nullptr;
  }
  return wrapProgram(std::move(*program), gpu, getReader(options));
}

Error AdrenoBackend::describe(const CompiledShader &shader,
                              const TargetOptions &target,
                              report::Report &report) const {
  const adreno::Program &program = *shader.getProgram();
  report.origins.resize(report.origins.empty() ? 0 : program.code.size());
  report.machine.footer = getSummary(program, report.name);
  return report::describe(program, cantFail(lookupGPU(target)), report);
}

Expected<CompiledPtr> AdrenoBackend::load(const json::Value &json) const {
  Expected<adreno::Program> program = adreno::readProgram(json);
  if (!program)
    return program.takeError();
  if (unsigned words = program->stats.codeWords;
      program->code.empty() || (words && words != program->code.size()))
    return createStringError("program: words are missing from code");
  adreno::GPU gpu = cantFail(adreno::lookupGPU(program->gpu));
  const json::Object &object = *json.getAsObject();
  Reader reader = Reader::Any;
  if (object.getBoolean("computerator") == true)
    reader = Reader::Computerator;
  if (std::optional<bool> takes = object.getBoolean("turnipTakesConstlen"))
    reader = *takes ? Reader::TurnipWithConstlen : Reader::Turnip;
  return wrapProgram(std::move(*program), gpu, reader);
}
