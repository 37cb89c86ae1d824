//===- Mali.cpp - Bifrost's GPUs, and its way from IR to a program --------===//

#include "Mali.h"

#include "Conversion/NIRToBifrost/Passes.h"
#include "ISA/Bifrost/GPU.h"
#include "Target/Bifrost/Emit.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::bifrost;

namespace ir3 {
std::unique_ptr<Backend> createMaliBackend();
} // namespace ir3

std::unique_ptr<Backend> ir3::createMaliBackend() {
  return std::make_unique<MaliBackend>();
}

ArrayRef<StringRef> MaliBackend::getGPUs() const {
  static const auto names =
      to_vector(map_range(allGPUs(), std::mem_fn(&GPU::name)));
  return names;
}

StringRef MaliBackend::findChip(uint64_t id) const {
  const GPU *gpu = isUInt<16>(id) ? findProduct(id) : nullptr;
  return gpu ? gpu->name : "";
}

void MaliBackend::printGPUs(raw_ostream &os) const { printGPUTable(os); }

ArrayRef<OptionInfo> MaliBackend::getOptions() const {
  static constexpr OptionInfo options[] = {
      {"no_perspective",
       "A bit for each output of a vertex shader that is NoPerspective in the "
       "fragment shader",
       OptionInfo::Kind::Number, 0, 0, UINT32_MAX},
      {"clip_mask",
       "A bit for each clip distance that a fragment shader must clip by",
       OptionInfo::Kind::Number, 0, 0, UINT8_MAX},
      {"spillall", "Spill as much as possible", OptionInfo::Kind::Debug}};
  return options;
}

Expected<TargetFeatures>
MaliBackend::getFeatures(const TargetOptions &target) const {
  Expected<GPU> gpu = bifrost::lookupGPU(target.gpu, target.features);
  if (!gpu)
    return gpu.takeError();
  TargetFeatures features{.name = target.gpu,
                          .float64 = false,
                          .int64Atomics = false,
                          .geometryStages = false,
                          .multisampledStorage = true,
                          .sparseResidency = true,
                          .minSubgroupSize = getSubgroupSize(*gpu),
                          .maxSubgroupSize = getSubgroupSize(*gpu)};
  const GPU &row = *findGPU(target.gpu);
  for (const Feature &feature : allFeatures())
    if (bool has = *gpu.*feature.member; has != row.*feature.member)
      features.changes += ((has ? "+" : "-") + feature.name).str();
  return features;
}

CompiledPtr MaliBackend::emit(mlir::ModuleOp module, const TargetOptions &,
                              std::vector<mlir::Operation *> *origins) const {
  FailureOr<Program> program = emitProgram(module, origins);
  if (failed(program))
    return nullptr;
  return std::make_shared<CompiledProgram>(std::move(*program));
}

Expected<CompiledPtr> MaliBackend::load(const json::Value &json) const {
  Expected<Program> program = readProgram(json);
  if (!program)
    return program.takeError();
  return std::make_shared<CompiledProgram>(std::move(*program));
}
