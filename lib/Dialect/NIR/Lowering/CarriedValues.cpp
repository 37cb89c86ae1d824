//===- CarriedValues.cpp - Split the values that control flow carries -----===//
//
// Parts are joined where they arrive and split where they leave. The users of
// a joined value take it apart again, so the joins end up unused.
//
//===----------------------------------------------------------------------===//

#include "CarriedValues.h"

using namespace nir;

namespace {
template <typename OpT>
class SplitPattern : public mlir::OpRewritePattern<OpT> {
public:
  SplitPattern(MLIRContext *context, const Splitting &splitting)
      : mlir::OpRewritePattern<OpT>(context), splitting(splitting) {
    this->setDebugName("split-carried-values");
  }

protected:
  bool anySplits(TypeRange types) const {
    return llvm::any_of(types, splitting.applies);
  }

  SmallVector<Type> splitTypes(TypeRange types) const {
    SmallVector<Type> parts;
    for (Type type : types) {
      if (splitting.applies(type))
        llvm::append_range(parts, splitting.getPartTypes(type));
      else
        parts.push_back(type);
    }
    return parts;
  }

  SmallVector<Value> splitValues(Builder &b, ValueRange values) const {
    SmallVector<Value> parts;
    for (Value value : values) {
      if (splitting.applies(value.getType()))
        llvm::append_range(parts, splitting.split(b, value));
      else
        parts.push_back(value);
    }
    return parts;
  }

  SmallVector<Value> joinValues(Builder &b, TypeRange types,
                                ValueRange parts) const {
    SmallVector<Value> values;
    for (Type type : types) {
      bool isSplit = splitting.applies(type);
      size_t count = isSplit ? splitting.getPartTypes(type).size() : 1;
      values.push_back(isSplit ? splitting.join(b, parts.take_front(count))
                               : parts.front());
      parts = parts.drop_front(count);
    }
    return values;
  }

private:
  Splitting splitting;
};

struct SplitIf : SplitPattern<IfOp> {
  using SplitPattern::SplitPattern;

  LogicalResult matchAndRewrite(IfOp op,
                                PatternRewriter &rewriter) const override {
    if (!anySplits(op.getResultTypes()))
      return rewriter.notifyMatchFailure(op, "it carries nothing to split");
    Builder b(rewriter, op);
    auto split = IfOp::create(b, splitTypes(op.getResultTypes()),
                              op.getCondition(), op.getHint());
    rewriter.mergeBlocks(op.getThenBlock(), split.getThenBlock());
    rewriter.mergeBlocks(op.getElseBlock(), split.getElseBlock());
    rewriter.replaceOp(op,
                       joinValues(b, op.getResultTypes(), split.getResults()));
    return success();
  }
};

struct SplitLoop : SplitPattern<LoopOp> {
  using SplitPattern::SplitPattern;

  LogicalResult matchAndRewrite(LoopOp op,
                                PatternRewriter &rewriter) const override {
    if (!anySplits(op->getOperandTypes()) && !anySplits(op.getResultTypes()))
      return rewriter.notifyMatchFailure(op, "it carries nothing to split");
    Builder b(rewriter, op);
    auto split = LoopOp::create(b, splitTypes(op.getResultTypes()),
                                splitValues(b, op.getInits()), op.getHint());
    SmallVector<Value> results =
        joinValues(b, op.getResultTypes(), split.getResults());
    Block *body = split.getBody();
    b.setInsertionPointToEnd(body);
    rewriter.mergeBlocks(
        op.getBody(), body,
        joinValues(b, op->getOperandTypes(), body->getArguments()));
    rewriter.replaceOp(op, results);
    return success();
  }
};

template <typename OpT>
struct SplitTerminator : SplitPattern<OpT> {
  using SplitPattern<OpT>::SplitPattern;

  LogicalResult matchAndRewrite(OpT op,
                                PatternRewriter &rewriter) const override {
    if (!this->anySplits(op->getOperandTypes()))
      return rewriter.notifyMatchFailure(op, "it carries nothing to split");
    Builder b(rewriter, op);
    SmallVector<Value> parts = this->splitValues(b, op->getOperands());
    rewriter.modifyOpInPlace(op, [&] { op->setOperands(parts); });
    return success();
  }
};
} // namespace

void nir::populateCarriedValuePatterns(RewritePatternSet &patterns,
                                       const Splitting &splitting) {
  patterns.add<SplitIf, SplitLoop, SplitTerminator<YieldOp>,
               SplitTerminator<BreakOp>, SplitTerminator<ContinueOp>>(
      patterns.getContext(), splitting);
}
