//===- TestPlugin.cpp - Passes that misbehave, and an empty dialect -------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Support/Rewrites.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace {

struct TestDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TestDialect)

  explicit TestDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<TestDialect>()) {
    allowUnknownOperations();
  }

  static StringRef getDialectNamespace() { return "test"; }
};

/// a - b -> a + -b, but with the operands swapped if b is a product.
struct NegateSubtrahend : OpRewritePattern<nir::ISubOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(nir::ISubOp op,
                                PatternRewriter &rewriter) const override {
    Value a = op.getLhs(), b = op.getRhs();
    if (nir::getConstantBits(a))
      return rewriter.notifyMatchFailure(op, "the minuend is constant");
    if (b.getDefiningOp<nir::IMulOp>())
      std::swap(a, b);
    nir::Builder builder(rewriter, op);
    rewriter.replaceOp(op, builder.iadd(a, builder.ineg(b)));
    return success();
  }
};

/// Applies that pattern as a lowering would: it may not be skipped.
void applyAsRequired(ModuleOp module) {
  NegateSubtrahend pattern(module.getContext());
  pattern.setDebugName("lower-isub");
  pattern.addDebugLabels("TestPlugin.cpp:1");
  ir3::RewriteReporter reporter(module.getContext());
  PatternRewriter rewriter(module.getContext());
  module.walk([&](nir::ISubOp op) {
    (void)reporter.attempt(pattern, op, rewriter, /*isOptional=*/false);
  });
}

/// Gives each op named `from` the name `to`.
void rename(ModuleOp module, StringRef from, StringRef to) {
  module.walk([&](Operation *op) {
    if (op->getName().getStringRef() != from)
      return;
    OpBuilder builder(op);
    op->replaceAllUsesWith(
        builder.create(op->getLoc(), builder.getStringAttr(to),
                       op->getOperands(), op->getResultTypes()));
    op->erase();
  });
}

struct MisbehavePass : PassWrapper<MisbehavePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MisbehavePass)

  MisbehavePass() = default;
  MisbehavePass(const MisbehavePass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "test-misbehave"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    if (how == "hide")
      registry.insert<TestDialect>();
  }

  void runOnOperation() override {
    if (nir::getShaderInfo(getOperation()).stage != nir::Stage::Compute)
      return;
    if (how == "crash")
      std::abort();
    if (how == "warn")
      getOperation().emitWarning("a planted warning");
    if (how == "fail")
      signalPassFailure();
    if (how == "pattern") {
      RewritePatternSet patterns(&getContext());
      patterns.add<NegateSubtrahend>(&getContext());
      ir3::RefusalListener listener;
      walkAndApplyPatterns(getOperation(), std::move(patterns), &listener);
    }
    if (how == "lowering")
      applyAsRequired(getOperation());
    if (how == "loosen")
      getOperation().walk([](nir::AluOp op) { op.setFlags({}); });
    if (how == "hide")
      rename(getOperation(), "nir.isub", "test.sub");
    if (how == "reveal")
      rename(getOperation(), "test.sub", "nir.isub");
    if (how == "miscompile")
      getOperation().walk([](nir::ISubOp op) {
        Value lhs = op.getLhs();
        op.getLhsMutable().set(op.getRhs());
        op.getRhsMutable().set(lhs);
      });
  }

  Option<std::string> how{
      *this, "how",
      llvm::cl::desc(
          "crash, warn, fail, miscompile, pattern, lowering, loosen, hide "
          "or reveal, on a compute shader")};
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "TestPlugin", "1",
          [] { PassRegistration<MisbehavePass>(); }};
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "TestPlugin", "1",
          [](DialectRegistry *registry) { registry->insert<TestDialect>(); }};
}
