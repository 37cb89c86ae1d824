//===- Expansion.cpp - Patterns that replace an op by an expression -------===//

#include "Common.h"

using namespace nir;

namespace {
class Expansion : public mlir::RewritePattern {
public:
  Expansion(MLIRContext *context, ir3::PatternName name, StringRef opName,
            ExpansionCondition condition, Expander expander,
            mlir::PatternBenefit benefit)
      : mlir::RewritePattern(opName, benefit, context),
        condition(std::move(condition)), expander(std::move(expander)) {
    name.attachTo(*this);
  }

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!condition(op))
      return rewriter.notifyMatchFailure(op, "its condition does not hold");
    Builder b(rewriter, op);
    if (Value replacement = expander(b, op))
      rewriter.replaceOp(op, replacement);
    else
      rewriter.eraseOp(op);
    return success();
  }

private:
  ExpansionCondition condition;
  Expander expander;
};
} // namespace

void nir::addExpansion(RewritePatternSet &patterns, ir3::PatternName name,
                       StringRef opName, ExpansionCondition condition,
                       Expander expander, mlir::PatternBenefit benefit) {
  patterns.add(std::make_unique<Expansion>(patterns.getContext(), name, opName,
                                           std::move(condition),
                                           std::move(expander), benefit));
}

void nir::addExpansion(RewritePatternSet &patterns, ir3::PatternName name,
                       Opcode opcode, ExpansionCondition condition,
                       Expander expander, mlir::PatternBenefit benefit) {
  auto *dialect = patterns.getContext()->getOrLoadDialect<NirDialect>();
  addExpansion(patterns, name, dialect->getOperationName(opcode).getStringRef(),
               std::move(condition), std::move(expander), benefit);
}

Value nir::buildLoop(Builder &b, Type result, ValueRange inits,
                     function_ref<SmallVector<Value>(ValueRange)> body) {
  auto loop = LoopOp::create(b, TypeRange(ArrayRef(result)), inits);
  mlir::OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToEnd(loop.getBody());
  ContinueOp::create(b, body(loop.getBody()->getArguments()));
  return loop.getResult(0);
}

void nir::breakIf(Builder &b, Value condition, ValueRange results) {
  b.ifThen(condition, [&] { BreakOp::create(b, results); });
}
