//===- Extra.cpp - An op of your own --------------------------------------===//
//
// The pass `form-average` finds averages that a shader takes in 64 bits, and
// makes each an `extra.average`. A lowering then gives that op to every back
// end in 32 bits.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Lowering/Expansion.h"
#include "Dialect/NIR/Lowering/Patterns.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

#include "ExtraDialect.h.inc"
#define GET_OP_CLASSES
#include "Extra.h.inc"

#include "ExtraDialect.cpp.inc"
#define GET_OP_CLASSES
#include "Extra.cpp.inc"

using namespace mlir;

void extra::ExtraDialect::initialize() { addOperations<AverageOp>(); }

/// The i32 that `value` is widened from, or null.
static Value getNarrow(Value value) {
  auto widening = value.getDefiningOp<nir::ZExtOp>();
  if (!widening || !widening.getInput().getType().isInteger(32))
    return {};
  return widening.getInput();
}

/// trunc(ushr(iadd(zext(a), zext(b)), 1)) -> average(a, b)
static LogicalResult formAverage(nir::TruncOp op, PatternRewriter &rewriter) {
  auto half = op.getInput().getDefiningOp<nir::UShrOp>();
  if (!op.getType().isInteger(32) || !half ||
      nir::getConstantBits(half.getOperand(1)) != 1u)
    return rewriter.notifyMatchFailure(op, "it is not half of something");
  auto sum = half.getOperand(0).getDefiningOp<nir::IAddOp>();
  if (!sum || !getNarrow(sum.getLhs()) || !getNarrow(sum.getRhs()))
    return rewriter.notifyMatchFailure(op, "it is no sum of widened numbers");

  rewriter.replaceOpWithNewOp<extra::AverageOp>(op, getNarrow(sum.getLhs()),
                                                getNarrow(sum.getRhs()));
  return success();
}

namespace {
struct FormAveragePass : PassWrapper<FormAveragePass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FormAveragePass)

  StringRef getArgument() const override { return "form-average"; }
  StringRef getDescription() const override { return "Make extra.average"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<extra::ExtraDialect>();
  }

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    ir3::addPattern(set, "form-average", formAverage);
    patterns = std::move(set);
    return success();
  }

  void runOnOperation() override {
    ir3::RefusalListener reasons;
    walkAndApplyPatterns(getOperation(), patterns, &reasons);
  }

  FrozenRewritePatternSet patterns;
};
} // namespace

/// The bits that both have count whole, and the others by half.
static Value expandAverage(nir::Builder &b, extra::AverageOp op) {
  Value x = op.getLhs(), y = op.getRhs();
  return b.iadd(b.iand(x, y), b.ushr(b.ixor(x, y), 1));
}

static void populate(RewritePatternSet &patterns) {
  nir::addExpansion<extra::AverageOp>(patterns, "expand-average", nir::always,
                                      expandAverage);
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Extra", "1",
          [] { PassRegistration<FormAveragePass>(); }};
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Extra", "1", [](DialectRegistry *registry) {
            registry->insert<extra::ExtraDialect>();
            nir::loweringExtensions.add(*registry, populate);
          }};
}
