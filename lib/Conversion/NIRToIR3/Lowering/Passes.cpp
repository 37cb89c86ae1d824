//===- Passes.cpp - What an Adreno lacks ----------------------------------===//
//
// The one list of the nir that instruction selection does not take.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/Lowering/Passes.h"
#include "Conversion/NIRToIR3/Limits.h"
#include "Conversion/NIRToIR3/SubgroupSize.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Lowering/Patterns.h"

namespace ir3 {
#define GEN_PASS_DEF_LOWERMEMORYFORTARGETPASS
#define GEN_PASS_DEF_LOWERFORTARGETPASS
#include "Conversion/NIRToIR3/Lowering/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

static void chooseExpansions(nir::LoweringOptions &options,
                             const adreno::GPU &gpu) {
  using enum nir::Opcode;
  for (nir::Opcode opcode :
       {UDiv,  UMod,     IDiv,       IRem,     IMod,     IMulHigh,  UMulHigh,
        UBfe,  IBfe,     Bfi,        SDot2x16, UDot2x16, UAddCarry, USubBorrow,
        Pack,  FDiv,     UnpackHigh, FPow,     FFract,   FSin,      FCos,
        Ldexp, FrexpSig, FrexpExp,   FFmaFused})
    options.expand(opcode);
  if (!gpu.hasDp2Acc && !gpu.hasDp4Acc) {
    options.expand(UDot4x8);
    options.expand(SUDot4x8);
  }
  if (!gpu.hasDp4Acc || !gpu.hasCompliantDp4Acc)
    options.expand(SDot4x8);
}

static void chooseSubgroups(nir::LoweringOptions &options, const Target &target,
                            const nir::ShaderInfo &info) {
  const adreno::GPU &gpu = target.gpu;
  bool isCompute = info.stage == nir::Stage::Compute;
  bool mayDouble = gpu.supportsDoubleThreadSize &&
                   (isCompute || info.stage == nir::Stage::Fragment);
  // Without getfiberid, only a compute shader can tell its lanes apart.
  options.subgroupSize =
      !isCompute && !gpu.hasGetFiberId ? 1 : getSubgroupSize(info, target);
  options.ballotSize = options.subgroupSize > 1
                           ? std::max(options.subgroupSize, gpu.threadSizeBase)
                           : adreno::waveSize(gpu, mayDouble);
  options.hasRelativeShuffles = gpu.hasShfl;
  options.hasQuadShuffles = gpu.hasGetFiberId;
  options.hasScans = true;
}

static nir::LoweringOptions chooseOptions(const Target &target,
                                          const nir::ShaderInfo &info) {
  nir::LoweringOptions options{.splitInt64 = true,
                               .minIntWidth = 16,
                               .simplifyAccesses = true,
                               .simplifyTextures = true,
                               .shuffleDerivatives =
                                   !target.gpu.hasComputeQuads,
                               .hasProjection = target.gpu.hasProjection};
  chooseExpansions(options, target.gpu);
  chooseSubgroups(options, target, info);

  using enum nir::SystemValue;
  for (nir::SystemValue kind :
       {WorkgroupSize, LocalInvocationIndex, GlobalInvocationId, SubgroupId,
        NumSubgroups, InstanceIndex, DeviceIndex, SubgroupEqMask,
        SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask})
    options.derive(kind);
  if (!target.gpu.hasGetFiberId)
    options.derive(SubgroupInvocation);
  return options;
}

/// Without descriptors nothing bounds a uniform load, and a buffer may be
/// shorter than its block. So a load that may reach memory must stay under its
/// guard, which `partially_bound` asks of nir's passes.
static void keepUniformLoadsGuarded(ModuleOp module) {
  // The const file always has room for a copy of this much.
  constexpr uint64_t alwaysCopied = 2048;
  nir::ShaderInfo info = nir::getShaderInfo(module);
  auto buffers =
      llvm::make_filter_range(info.bindings, [](const nir::Binding &binding) {
        return binding.kind == nir::ResourceKind::UniformBuffer;
      });
  uint64_t bytes = 0;
  for (const nir::Binding &buffer : buffers)
    bytes += uint64_t(buffer.size) * buffer.count;
  llvm::SmallDenseSet<std::pair<uint32_t, uint32_t>> indexed;
  module.walk([&](nir::LoadOp load) {
    if (load.getSpace() != nir::Space::Uniform ||
        nir::getConstantBits(load.getOffset()))
      return;
    if (auto resource = load.getHandle().getDefiningOp<nir::ResourceOp>())
      indexed.insert({resource.getSet(), resource.getBinding()});
  });
  for (nir::Binding &buffer : buffers)
    buffer.partiallyBound |=
        bytes > alwaysCopied || indexed.contains({buffer.set, buffer.binding});
  if (info != nir::getShaderInfo(module))
    nir::setShaderInfo(module, info);
}

namespace {
struct LowerMemoryForTargetPass
    : ir3::impl::LowerMemoryForTargetPassBase<LowerMemoryForTargetPass> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target) ||
        failed(nir::lowerMemory(getOperation(),
                                !target->options.robustBufferAccess2,
                                maxWorkgroups)))
      return signalPassFailure();
    if (target->options.layout)
      nir::markPartiallyBound(getOperation(), *target->options.layout);
    if (!target->gpu.hasBindless)
      keepUniformLoadsGuarded(getOperation());
  }
};

struct LowerForTargetPass
    : ir3::impl::LowerForTargetPassBase<LowerForTargetPass> {
  LogicalResult initialize(MLIRContext *) override {
    lowerings.clear();
    return success();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<Target> target = getTarget(module);
    if (failed(target) ||
        failed(lowerings
                   .get(&getContext(),
                        chooseOptions(*target, nir::getShaderInfo(module)))
                   .run(module)))
      signalPassFailure();
  }

  nir::LoweringCache lowerings;
};
} // namespace
