//===- Canonicalize.cpp - What `--canonicalize` does to nir ---------------===//
//
// The built-in rules that need no permission, ops whose result is known, and
// branches on constants. These may run after any step of the pipeline.
//
// Loaded rules are left out, because MLIR's greedy driver would never return if
// two of them undid each other. So are those that wait for a certain run.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/Canonicalization.h"
#include "Dialect/NIR/Rules/Rewriter.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"

using namespace mlir;
using namespace nir;

namespace {

/// Builds just what it is asked for. The driver then visits that in turn.
struct PlainFactory final : rules::Factory {
  PlainFactory(PatternRewriter &rewriter, Operation *op) : b(rewriter, op) {
    b.flags = AluFlags::None;
  }
  Value getConstant(Type type, uint64_t bits) override {
    return b.constant(type, bits);
  }
  Value get(rules::Expression op) override {
    return b.alu(op.opcode, op.type, op.operands, op.flags);
  }

  nir::Builder b;
};

struct SimplifyAlu : OpTraitRewritePattern<trait::Alu> {
  using OpTraitRewritePattern::OpTraitRewritePattern;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override;
};

struct InlineConstantBranch : OpRewritePattern<IfOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(IfOp op,
                                PatternRewriter &rewriter) const override;
};

struct Canonicalizations : CanonicalizationInterface {
  using CanonicalizationInterface::CanonicalizationInterface;

  void populate(RewritePatternSet &patterns) const override {
    patterns.add<SimplifyAlu, InlineConstantBranch>(getContext());
  }
};

} // namespace

/// A simpler value for `op`; null if there is none.
static Value findSimpler(AluOp op, PlainFactory &factory) {
  if (op.getOpcode() == Opcode::Select)
    if (std::optional<uint64_t> condition = getConstantBits(op.getOperand(0)))
      return op.getOperand(*condition ? 1 : 2);
  if (!isScalar(op.getType()))
    return {};
  Ranges ranges(op);
  if (Range range = ranges.get(op.getResult()); range.isConstant())
    return factory.getConstant(op.getType(), range.min);

  MLIRContext *context = op.getContext();
  rules::Rewriter rewriter(context, factory, ranges, factory.b.floatControls);
  rules::Expression root{op.getOpcode(), op.getFlags(), op.getType(),
                         op->getOperands()};
  for (const rules::Candidate &candidate :
       rules::RuleSet::get(context).getCandidates(root.opcode))
    if (!candidate.isLoaded && candidate.rule->needs == Permission::None &&
        candidate.rule->time == rules::Rule::Always)
      if (Value value =
              rewriter.apply(op, root, candidate, rules::Phase::Lowered))
        return value;
  return {};
}

LogicalResult SimplifyAlu::matchAndRewrite(Operation *op,
                                           PatternRewriter &rewriter) const {
  PlainFactory factory(rewriter, op);
  Value simpler = findSimpler(AluOp(op), factory);
  if (!simpler)
    return rewriter.notifyMatchFailure(op, "no exact rule applies");
  rewriter.replaceOp(op, simpler);
  return success();
}

LogicalResult
InlineConstantBranch::matchAndRewrite(IfOp op,
                                      PatternRewriter &rewriter) const {
  std::optional<uint64_t> condition = getConstantBits(op.getCondition());
  if (!condition)
    return rewriter.notifyMatchFailure(op, "the condition is not a constant");
  Block *branch = getBranch(op, *condition);
  Operation *last = &branch->back();
  if (!isJump(last)) {
    rewriter.inlineBlockBefore(branch, op);
    rewriter.replaceOp(op, last->getOperands());
    rewriter.eraseOp(last);
    return success();
  }

  if (!isa<IfOp, LoopOp>(op->getParentOp()))
    return rewriter.notifyMatchFailure(op, "a jump cannot end this region");
  // The jump now ends the block, so nothing after it is reached.
  Block *block = op->getBlock();
  rewriter.inlineBlockBefore(branch, op);
  while (&block->back() != last)
    rewriter.eraseOp(&block->back());
  return success();
}

void nir::registerCanonicalizations(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, NirDialect *dialect) {
    dialect->addInterfaces<Canonicalizations>();
  });
}
