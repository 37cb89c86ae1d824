//===- PatternPlugin.cpp - Patterns of each kind, good and bad ------------===//
//
// TEST_PATTERNS in the environment chooses those that join the compiler's own.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/Selector.h"
#include "Dialect/IR3/Transforms/Patterns.h"
#include "Dialect/NIR/Lowering/Expansion.h"
#include "Dialect/NIR/Lowering/Patterns.h"

#include "mlir/Analysis/DataFlow/LivenessAnalysis.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using adreno::Opcode;

static bool wants(StringRef kind) {
  const char *chosen = std::getenv("TEST_PATTERNS");
  return chosen && kind == chosen;
}

namespace {
/// Says in the location that it came first.
template <typename OpT>
struct Mark : OpRewritePattern<OpT> {
  Mark(MLIRContext *context, StringRef text, PatternBenefit benefit)
      : OpRewritePattern<OpT>(context, benefit), text(text) {}

  LogicalResult matchAndRewrite(OpT op,
                                PatternRewriter &rewriter) const override {
    if (isa<NameLoc>(op->getLoc()))
      return failure();
    rewriter.modifyOpInPlace(
        op, [&] { op->setLoc(NameLoc::get(rewriter.getStringAttr(text))); });
    return success();
  }

  StringRef text;
};
} // namespace

static void populateMarks(RewritePatternSet &patterns) {
  MLIRContext *context = patterns.getContext();
  context->loadDialect<ir3::IR3Dialect, nir::NirDialect>();
  patterns.add<Mark<nir::FMulOp>>(context, "below", 1);
  patterns.add<Mark<ir3::Inst<Opcode::MulF>>>(context, "below", 1);
  patterns.add<Mark<nir::AluOp>, Mark<ir3::InstOp>>(context, "any", 2);
  patterns.add<Mark<nir::FAddOp>>(context, "above", 3);
  patterns.add<Mark<ir3::Inst<Opcode::AddF>>>(context, "above", 3);
}

namespace {
struct MarkPass : PassWrapper<MarkPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MarkPass)

  MarkPass() = default;
  MarkPass(const MarkPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "test-mark"; }

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    populateMarks(set);
    patterns = std::move(set);
    return success();
  }

  void runOnOperation() override {
    if (!greedy)
      walkAndApplyPatterns(getOperation(), patterns);
    else if (failed(applyPatternsGreedily(getOperation(), patterns)))
      signalPassFailure();
  }

  Option<bool> greedy{*this, "greedy"};
  FrozenRewritePatternSet patterns;
};

struct LivenessPass : PassWrapper<LivenessPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LivenessPass)

  StringRef getArgument() const override { return "test-liveness"; }

  void runOnOperation() override {
    dataflow::RunLivenessAnalysis analysis(getOperation());
    getOperation().walk([&](nir::FFmaOp op) {
      if (const auto *state = analysis.getLiveness(op); state && state->isLive)
        emitWarning(op.getLoc(), "dataflow finds this live");
    });
  }
};
} // namespace

/// fneg(fneg(x)) -> x, erasing the op at which the walk would go on.
static LogicalResult dropNegations(nir::FNegOp op, PatternRewriter &rewriter) {
  auto inner = op.getInput().getDefiningOp<nir::FNegOp>();
  if (!inner || !inner->hasOneUse())
    return failure();
  rewriter.replaceOp(op, inner.getInput());
  rewriter.eraseOp(inner);
  return success();
}

static void populateLowerings(RewritePatternSet &patterns) {
  auto again = [](nir::Builder &b, nir::FMulOp op) {
    return b.clone(*op)->getResult(0);
  };
  auto nested = [=](nir::Builder &b, nir::FMulOp op) {
    auto branch = [&] { return SmallVector<Value>{again(b, op)}; };
    return b.ifElse(b.flt(op.getLhs(), op.getRhs()), branch, branch)[0];
  };
  if (wants("marks"))
    populateMarks(patterns);
  if (wants("erase"))
    patterns.add(dropNegations);
  if (wants("endless"))
    nir::addExpansion<nir::FMulOp>(patterns, "again", nir::always, again);
  if (wants("nested"))
    nir::addExpansion<nir::FMulOp>(patterns, "nested", nir::always, nested);
}

static void populateFolds(RewritePatternSet &patterns, const adreno::GPU &) {
  if (wants("marks"))
    populateMarks(patterns);
  if (wants("endless"))
    ir3::addPattern<ir3::InstOp>(
        patterns, "again",
        [](ir3::InstOp, PatternRewriter &) { return success(); });
}

static void populateSelections(ir3::SelectionPatterns &patterns) {
  auto as = [](Opcode opcode) {
    return [=](Operation *op, ir3::Selector &s) {
      return s.define(op, s.alu(opcode, {s.get(op->getOperand(0))}));
    };
  };
  if (wants("select")) {
    patterns.addFor<nir::FAddOp>("above", as(Opcode::Sin), 3);
    patterns.addFor<nir::AluOp>("any", as(Opcode::Cos), 2);
    patterns.addFor<nir::FMulOp>("below", as(Opcode::Rcp));
  }
  // Wrong only where a product is subtracted.
  if (wants("swapped"))
    patterns.addFor<nir::ISubOp>(
        "swapped",
        [](Operation *op, ir3::Selector &s) {
          bool swaps = bool(op->getOperand(1).getDefiningOp<nir::IMulOp>());
          return s.define(op,
                          s.alu(Opcode::SubU, {s.get(op->getOperand(swaps)),
                                               s.get(op->getOperand(!swaps))}));
        },
        2);
  if (wants("forgetful"))
    patterns.addFor<nir::AluOp>(
        "forgetful", [](Operation *, ir3::Selector &) { return success(); });
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "PatternPlugin", "1", [] {
            PassRegistration<MarkPass>();
            PassRegistration<LivenessPass>();
          }};
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "PatternPlugin", "1",
          [](DialectRegistry *registry) {
            nir::loweringExtensions.add(*registry, populateLowerings);
            ir3::foldExtensions.add(*registry, populateFolds);
            ir3::selectionExtensions.add(*registry, populateSelections);
          }};
}
