//===- NIRToIR3.cpp - Select Adreno instructions --------------------------===//
//
// One walk builds an `ir3.shader` beside the entry point, which is then erased
// whole. Nothing is rewritten in place, so no cast ever stands between the two
// dialects.
//
// Requires: one function, explicit memory accesses and scalar ALU ops.
// Ensures:  an `ir3.shader` in the phase `selected`, with its ABI record.
// Cost:     a table look-up and a call for each op.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/Passes.h"
#include "Conversion/NIRToIR3/SubgroupSize.h"
#include "ISA/Availability.h"
#include "StageIO.h"
#include "Support/Diagnostics.h"

namespace ir3 {
#define GEN_PASS_DEF_CONVERTNIRTOIR3
#include "Conversion/NIRToIR3/Passes.h.inc"
} // namespace ir3

using namespace ir3;

void ir3::populateNIRToIR3Patterns(SelectionPatterns &patterns) {
  populateValuePatterns(patterns);
  populateAluPatterns(patterns);
  populateCastPatterns(patterns);
  patterns.addControlFlow();
  populateDescriptorPatterns(patterns);
  populateSlotAccessPatterns(patterns);
  populateMemoryPatterns(patterns);
  populateUniformPatterns(patterns);
  populateUniformPromotionPatterns(patterns);
  populateImagePatterns(patterns);
  populateSystemValuePatterns(patterns);
  populateRegisterIOPatterns(patterns);
  populateFragmentPatterns(patterns);
  populateSubgroupPatterns(patterns);
  populatePrimitivePatterns(patterns);
  patterns.requireAllBut({"select-negated-sum", "select-pixel",
                          "select-read-only-image", "select-read-only-storage",
                          "select-short-product", "select-vertex-id"});
}

adreno::ProgramInfo ir3::describeShader(const nir::ShaderInfo &shader,
                                        const Target &target) {
  adreno::ProgramInfo info;
  info.stage = shader.stage;
  info.privateBytes = shader.privateSize;
  if (info.stage == Stage::Compute) {
    info.compute.variableWorkgroupSize = shader.workgroupSize[0] == 0;
    if (!info.compute.variableWorkgroupSize)
      info.compute.workgroupSize = shader.workgroupSize;
    info.compute.sharedBytes = shader.workgroupMemorySize;
    // Subgroup ids are derived from the order of launch.
    info.compute.linearDispatch =
        !shader.getLaunchTile() || !target.gpu.hasComputeQuads;
    return info;
  }
  info.viewMask = target.options.viewMask;
  info.clipMask = llvm::maskTrailingOnes<unsigned>(shader.clipDistances);
  info.cullMask = llvm::maskTrailingOnes<unsigned>(shader.cullDistances)
                  << shader.clipDistances;
  for (const nir::CapturedOutput &run : shader.capturedOutputs)
    for (uint32_t index = 0; index < std::min(run.numComponents, 4U); ++index)
      if (std::optional<IOSlot> slot = getIOSlot(
              shader, run.builtin, run.location, run.component + index))
        info.captures.push_back({slot->semantic, slot->location,
                                 slot->component, run.stream, run.buffer,
                                 run.offset + 4 * index, run.stride});
  return info;
}

/// Refuses a record that asks for a stage or a state which the GPU lacks.
static LogicalResult checkFeatures(mlir::Location loc, const adreno::GPU &gpu,
                                   const adreno::ProgramInfo &info) {
  if (std::optional<std::string> lack = findMissingFeature(gpu, info))
    return emitRefusal(loc) << "unsupported shader: " << *lack;
  if (gpu.generation >= 6)
    return success();
  // Mesa's driver has these only from a6xx on.
  auto writes = [&](adreno::Semantic semantic) {
    return llvm::any_of(info.outputs, [&](const adreno::RegisterOutput &out) {
      return out.semantic == semantic;
    });
  };
  for (auto [isUsed, name] :
       {std::pair(writes(adreno::Semantic::StencilRef), "stencil export"),
        std::pair(writes(adreno::Semantic::SampleMask),
                  "the sample mask as an output"),
        std::pair(info.fragment.postDepthCoverage, "post-depth coverage")})
    if (isUsed)
      return emitRefusal(loc) << "unsupported on " << gpu.name << ": " << name;
  return success();
}

static LogicalResult checkLimits(mlir::Location loc,
                                 const nir::ShaderInfo &shader,
                                 const Target &target) {
  const adreno::GPU &gpu = target.gpu;
  // A missing stage is refused as such, and not for its limits.
  if (Stage(shader.stage) == Stage::Compute && !gpu.hasCompute)
    return success();
  if (target.options.viewMask && !gpu.hasMultiview)
    return emitRefusal(loc) << "unsupported on " << gpu.name << ": multiview";
  if (shader.privateSize && !gpu.hasPvtMem)
    return emitRefusal(loc)
           << "unsupported shader: " << shader.privateSize
           << " bytes of its arrays cannot be kept in registers, and "
           << gpu.name << " has no private memory";
  auto check = [&](uint64_t needed, uint64_t limit, llvm::StringRef what) {
    return checkLimit(loc, gpu.name, needed, limit, what);
  };
  if (failed(checkLaunchTile(loc, shader)))
    return failure();
  auto [x, y, z] = shader.workgroupSize;
  uint64_t invocations = llvm::SaturatingMultiply<uint64_t>(uint64_t(x) * y, z);
  for (const nir::CapturedOutput &run : shader.capturedOutputs)
    if (!check(run.buffer + 1ULL, 4, "transform feedback buffers") ||
        !check(run.stream + 1ULL, 4, "vertex streams"))
      return failure();
  return success(check(shader.workgroupMemorySize, gpu.localMemSize,
                       "bytes of workgroup memory") &&
                 check(shader.privateSize, gpu.maxPrivateBytes,
                       "bytes of private memory for each invocation") &&
                 check(invocations, gpu.maxWaves * deviceSubgroupSize(gpu),
                       "invocations in a workgroup") &&
                 check(uint64_t(shader.clipDistances) + shader.cullDistances, 8,
                       "clip and cull distances"));
}

LogicalResult ir3::applySelectionPatterns(mlir::ModuleOp module,
                                          const SelectionPatterns &patterns) {
  mlir::func::FuncOp function = getSelectableEntry(module);
  if (!function)
    return failure();
  const nir::ShaderInfo &shader = nir::getShaderInfo(module);
  mlir::FailureOr<Target> target = getTarget(module);
  if (failed(target) || failed(checkLimits(function.getLoc(), shader, *target)))
    return failure();
  adreno::ProgramInfo info = describeShader(shader, *target);
  if (failed(checkFeatures(function.getLoc(), target->gpu, info)) ||
      failed(lowerStageIO(function, target->options)))
    return failure();
  // The back end, which chooses the wave size, sees only the target.
  if (int32_t lanes = getRequiredWaveSize(shader, *target);
      lanes != target->options.subgroupSize) {
    target->options.subgroupSize = lanes;
    setTarget(module, target->options);
  }

  if (!target->gpu.hasComputeQuads)
    arrangeInTiles(function);

  mlir::OpBuilder builder(function);
  auto result =
      ShaderOp::create(builder, function.getLoc(), Phase::Selected, info);
  if (failed(Selector(builder, *target, function, result, patterns).run()) ||
      failed(checkFeatures(function.getLoc(), target->gpu, result.getInfo()))) {
    result.erase();
    return failure();
  }
  eraseSelectedFunctions(module);
  return success();
}

namespace {
struct ConvertNIRToIR3Pass : impl::ConvertNIRToIR3Base<ConvertNIRToIR3Pass> {
  LogicalResult initialize(mlir::MLIRContext *context) override {
    auto all = std::make_shared<SelectionPatterns>();
    populateNIRToIR3Patterns(*all);
    selectionExtensions.populate(context, *all);
    patterns = std::move(all);
    return success();
  }

  void runOnOperation() override {
    if (failed(applySelectionPatterns(getOperation(), *patterns)))
      signalPassFailure();
  }

  std::shared_ptr<const SelectionPatterns> patterns;
};
} // namespace
