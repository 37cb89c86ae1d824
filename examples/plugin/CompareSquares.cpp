//===- CompareSquares.cpp - Compare distances without their roots ---------===//
//
// `distance(p, a) < distance(p, b)` takes two square roots, each of which is a
// wait for the special function unit. The squares are in the same order.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

/// flt(fsqrt(a), fsqrt(b)) -> flt(a, b)
static LogicalResult compareSquares(nir::FLtOp less,
                                    PatternRewriter &rewriter) {
  auto lhs = less.getLhs().getDefiningOp<nir::FSqrtOp>();
  auto rhs = less.getRhs().getDefiningOp<nir::FSqrtOp>();
  if (!lhs || !rhs)
    return rewriter.notifyMatchFailure(less, "not two square roots");
  if (less.getExact() || lhs.getExact() || rhs.getExact())
    return rewriter.notifyMatchFailure(less, "the roots may round to equal");

  nir::Builder b(rewriter, less);
  rewriter.replaceOp(less, b.flt(lhs.getInput(), rhs.getInput()));
  return success();
}

namespace {

struct CompareSquaresPass : PassWrapper<CompareSquaresPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CompareSquaresPass)

  StringRef getArgument() const override { return "compare-squares"; }
  StringRef getDescription() const override {
    return "Compare square roots by their operands";
  }

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    set.add(compareSquares);
    patterns = std::move(set);
    return success();
  }

  void runOnOperation() override {
    walkAndApplyPatterns(getOperation(), patterns);
  }

  FrozenRewritePatternSet patterns;
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "ExamplePlugin", "1",
          [] { PassRegistration<CompareSquaresPass>(); }};
}
