//===- Passes.cpp - Merge, remove and combine instructions ----------------===//
//
// Selection gives each nir op instructions of its own. It repeats the parts
// that nir does not see, such as addresses, and leaves behind what a larger
// pattern has covered.
//
// Requires: the phase `selected`. Folding counts uses, and so wants no dead
// code. Cost:     a walk each.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Bifrost/Transforms/Passes.h"
#include "Common.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"
#include "Support/Cleanup.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_CSEPASS
#define GEN_PASS_DEF_DCEPASS
#define GEN_PASS_DEF_FOLDPASS
#include "Dialect/Bifrost/Transforms/Passes.h.inc"

void populateFoldPatterns(RewritePatternSet &patterns, const GPU &gpu) {
  populateSourcePatterns(patterns, gpu);
  populateResultPatterns(patterns, gpu);
  populateFusionPatterns(patterns, gpu);
}

namespace {
struct Expressions {
  static bool isMergeable(mlir::Operation *op) { return isMovable(op); }
  static bool mayLeaveBlock(mlir::Operation *) { return true; }
  static uint32_t getPayload(mlir::Operation *op) {
    return isFree(op) ? getSource(op->getResult(0)).value : 0;
  }
};

struct CSE : ShaderPass<impl::CSEPassBase<CSE>, Phase::Selected> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    for (mlir::Region *region : shader.getEntryPoints())
      mergeEqualOps<InstOp, Expressions>(*region);
    return success();
  }
};

struct DCE : ShaderPass<impl::DCEPassBase<DCE>, Phase::Selected> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    for (mlir::Region *region : shader.getEntryPoints())
      removeUnusedOps<isRemovable, getSuccessorArguments>(
          *region, [](mlir::Operation *) {});
    return success();
  }
};

struct Fold : ShaderPass<impl::FoldPassBase<Fold>, Phase::Selected> {
  LogicalResult initialize(mlir::MLIRContext *) override {
    table.reset();
    return success();
  }

  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    if (!table || *gpu != target.gpu) {
      gpu = std::make_shared<const GPU>(target.gpu);
      RewritePatternSet patterns(&getContext());
      foldExtensions.populate(&getContext(), patterns, *gpu);
      populateFoldPatterns(patterns, *gpu);
      table.emplace(std::move(patterns), /*areOptional=*/true);
    }
    for (mlir::Region *region : shader.getEntryPoints())
      if (failed(walkPeepholes(*region, *table, isRemovable)))
        return mlir::failure();
    return success();
  }

  /// The patterns, and the GPU that they refer to.
  std::optional<PatternTable> table;
  std::shared_ptr<const GPU> gpu;
};
} // namespace

} // namespace ir3::bifrost
