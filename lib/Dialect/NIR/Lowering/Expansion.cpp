//===- Expansion.cpp - Expansion patterns, and the walk that applies them -===//
//
// What a pattern builds stands just before where its root was, so the walk
// reaches it by stepping back to the op before. It needs no worklist.
//
// Cost: one table lookup for each op, old or new.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

namespace {
class Expansion : public mlir::RewritePattern {
public:
  Expansion(MLIRContext *context, StringRef opName,
            ExpansionCondition condition, Expander expander)
      : mlir::RewritePattern(opName, /*benefit=*/1, context),
        condition(std::move(condition)), expander(std::move(expander)) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!condition(op))
      return failure();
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

void nir::addExpansion(RewritePatternSet &patterns, StringRef opName,
                       ExpansionCondition condition, Expander expander) {
  patterns.add<Expansion>(patterns.getContext(), opName, std::move(condition),
                          std::move(expander));
}

void nir::addExpansion(RewritePatternSet &patterns, Opcode opcode,
                       ExpansionCondition condition, Expander expander) {
  auto *dialect = patterns.getContext()->getOrLoadDialect<NirDialect>();
  addExpansion(patterns, dialect->getOperationName(opcode).getStringRef(),
               std::move(condition), std::move(expander));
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

Lowering::Lowering(RewritePatternSet &&patterns)
    : owned(std::move(patterns.getNativePatterns())) {
  for (const auto &pattern : owned) {
    std::optional<mlir::OperationName> root = pattern->getRootKind();
    assert(root && "a lowering names the op that it matches");
    std::optional<Opcode> opcode = symbolizeOpcode(root->stripDialect());
    assert(opcode && "a lowering matches a nir op");
    byOpcode[static_cast<size_t>(*opcode)].push_back(pattern.get());
  }
}

static bool isUnusedValue(Operation &op) {
  if (op.getNumResults() != 1 || !op.getResult(0).use_empty())
    return false;
  Opcode opcode = getOpcode(&op);
  return isAlu(opcode) || opcode == Opcode::Constant ||
         opcode == Opcode::Undef || opcode == Opcode::Vec ||
         opcode == Opcode::Extract || opcode == Opcode::LoadInput ||
         opcode == Opcode::SystemValue;
}

bool Lowering::lowerBlock(Block &block, PatternRewriter &rewriter) const {
  bool changed = false;
  for (auto next = block.begin(); next != block.end();) {
    Operation *op = &*next;
    Operation *previous = op->getPrevNode();
    rewriter.setInsertionPoint(op);
    if (llvm::any_of(byOpcode[static_cast<size_t>(getOpcode(op))],
                     [&](const mlir::RewritePattern *pattern) {
                       return succeeded(pattern->matchAndRewrite(op, rewriter));
                     })) {
      changed = true;
      next = previous ? std::next(previous->getIterator()) : block.begin();
      continue;
    }
    for (mlir::Region &region : op->getRegions())
      for (Block &nested : region)
        changed |= lowerBlock(nested, rewriter);
    ++next;
  }

  if (changed)
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
      if (isUnusedValue(op))
        op.erase();
  return changed;
}

void Lowering::run(Operation *root) const {
  PatternRewriter rewriter(root->getContext());
  for (mlir::Region &region : root->getRegions())
    for (Block &block : region)
      lowerBlock(block, rewriter);
}
