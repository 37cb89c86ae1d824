//===- Lowering.cpp - What a Mali GPU lacks -------------------------------===//
//
// The one list of the nir that instruction selection does not take.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToBifrost/Passes.h"
#include "Dialect/Bifrost/Target/Attribute.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Lowering/Expansion.h"
#include "Dialect/NIR/Lowering/Patterns.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_LOWERMEMORYPASS
#define GEN_PASS_DEF_LOWERNIRPASS
#include "Conversion/NIRToBifrost/Passes.h.inc"

static nir::LoweringOptions chooseOptions(const GPU &gpu,
                                          const nir::ShaderInfo &info) {
  nir::LoweringOptions options{.splitInt64 = true,
                               .minIntWidth = 32,
                               .ballotSize = 32,
                               .subgroupSize = getSubgroupSize(gpu),
                               .hasScans = true,
                               .simplifyAccesses = true,
                               .simplifyTextures = true,
                               .shuffleDerivatives = true,
                               .hasShuffles = true,
                               .hasClusters = true,
                               .hasByteVectors = true,
                               .expandCubeGradients = true};
  using Op = nir::Opcode;
  for (Op opcode :
       {Op::UDiv, Op::UMod, Op::IDiv, Op::IRem, Op::IMod, Op::IMulHigh,
        Op::UBfe, Op::IBfe, Op::Bfi, Op::SDot2x16, Op::UDot2x16, Op::UAddCarry,
        Op::USubBorrow, Op::FDiv, Op::FPow, Op::FFract})
    options.expand(opcode);
  if (!gpu.inferredForms)
    for (Op opcode : {Op::SDot4x8, Op::UDot4x8, Op::SUDot4x8})
      options.expand(opcode);

  using enum nir::SystemValue;
  for (nir::SystemValue kind :
       {WorkgroupSize, LocalInvocationIndex, SubgroupId, NumSubgroups,
        DeviceIndex, SubgroupEqMask, SubgroupGeMask, SubgroupGtMask,
        SubgroupLeMask, SubgroupLtMask})
    options.derive(kind);
  // The hardware's own knows nothing of the tiles that selection arranges.
  if (info.getLaunchTile())
    options.derive(GlobalInvocationId);
  return options;
}

/// Accesses of different sizes then share their offsets too. A global offset is
/// scaled in 64 bits, and so keeps its shift.
template <typename OpT>
static void addByteOffsetPattern(mlir::RewritePatternSet &patterns) {
  auto countBytes = [](OpT op, mlir::PatternRewriter &rewriter) {
    if (!op.getShift() || op.getSpace() == nir::Space::Global)
      return rewriter.notifyMatchFailure(op, "it counts bytes, or is global");
    nir::Builder b(rewriter, op);
    mlir::Value offset = op.getOffset();
    if (nir::getConstantBits(offset) != 0)
      offset = b.ishl(offset, op.getShift());
    rewriter.modifyOpInPlace(op, [&] {
      op.getOffsetMutable().set(offset);
      op.setShift(0);
    });
    return mlir::success();
  };
  addPattern<OpT>(patterns, "count-bytes", countBytes, /*benefit=*/0);
}

static void populateOwnPatterns(mlir::RewritePatternSet &patterns) {
  addByteOffsetPattern<nir::LoadOp>(patterns);
  addByteOffsetPattern<nir::StoreOp>(patterns);
  addByteOffsetPattern<nir::AtomicOp>(patterns);
}

namespace {
struct LowerMemory : impl::LowerMemoryPassBase<LowerMemory> {
  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    mlir::FailureOr<Target> target = getTarget(module);
    if (failed(target) ||
        failed(nir::lowerMemory(module, /*useMul24=*/false, maxWorkgroupCount)))
      return signalPassFailure();
    if (target->options.layout)
      nir::markPartiallyBound(module, *target->options.layout);
    if (target->options.robustBufferAccess2)
      nir::boundBufferAccesses(module);
  }
};

struct LowerNIR : impl::LowerNIRPassBase<LowerNIR> {
  mlir::LogicalResult initialize(mlir::MLIRContext *) override {
    lowerings.clear();
    return mlir::success();
  }

  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    mlir::FailureOr<Target> target = getTarget(module);
    if (failed(target))
      return signalPassFailure();
    nir::LoweringOptions options =
        chooseOptions(target->gpu, nir::getShaderInfo(module));
    if (failed(lowerings.get(&getContext(), options, populateOwnPatterns)
                   .run(module)))
      signalPassFailure();
  }

  nir::LoweringCache lowerings;
};
} // namespace

} // namespace ir3::bifrost
