//===- Lowering.cpp - The walk that applies lowerings ---------------------===//
//
// What a pattern builds stands just before where its root was, so the walk
// reaches it by stepping back to the op before. It needs no worklist.
//
// Cost: one table lookup for each op, old or new.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

static bool isUnusedValue(Operation &op) {
  if (op.getNumResults() != 1 || !op.getResult(0).use_empty())
    return false;
  Opcode opcode = getOpcode(&op);
  return isAlu(opcode) || opcode == Opcode::Constant ||
         opcode == Opcode::Undef || opcode == Opcode::Vec ||
         opcode == Opcode::Extract || opcode == Opcode::LoadInput ||
         opcode == Opcode::SystemValue;
}

namespace {
class Walk final : public mlir::RewriterBase::Listener {
public:
  Walk(MLIRContext *context, ir3::PatternTable &patterns)
      : patterns(patterns), rewriter(context), reporter(context) {
    rewriter.setListener(this);
  }

  LogicalResult lowerRegions(Operation *op, unsigned depth) {
    if (depth > maxDepth && lastApplied)
      return ir3::emitEndlessRewriting(op->getLoc(), *lastApplied);
    for (mlir::Region &region : op->getRegions())
      for (Block &block : region)
        if (failed(lowerBlock(block, depth)))
          return failure();
    return success();
  }

private:
  /// Far more than the lowering of one op can need.
  static constexpr unsigned maxRewrites = 100000, maxDepth = 2048;

  LogicalResult lowerBlock(Block &block, unsigned depth) {
    size_t atEntry = rewrites, atOriginal = rewrites;
    // The next op that was there before the walk came to the block.
    Operation *original = block.empty() ? nullptr : &block.front();
    for (auto next = block.begin(); next != block.end();) {
      Operation *op = &*next;
      if (op == original) {
        original = op->getNextNode();
        atOriginal = rewrites;
      }
      previous = op->getPrevNode();
      mlir::Location location = op->getLoc();
      if (const mlir::Pattern *applied =
              patterns.apply(op, rewriter, reporter)) {
        lastApplied = applied;
        if (++rewrites - atOriginal > maxRewrites)
          return ir3::emitEndlessRewriting(location, *applied);
        next = previous && previous->getBlock() == &block
                   ? std::next(previous->getIterator())
                   : block.begin();
        continue;
      }
      if (op->getNumRegions()) {
        size_t before = rewrites;
        if (failed(lowerRegions(op, depth + 1)))
          return failure();
        atOriginal += rewrites - before;
      }
      ++next;
    }

    if (rewrites != atEntry)
      for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
        if (isUnusedValue(op))
          op.erase();
    return success();
  }

  void notifyOperationErased(Operation *op) override {
    if (op == previous)
      previous = op->getPrevNode();
  }

  ir3::PatternTable &patterns;
  PatternRewriter rewriter;
  ir3::RewriteReporter reporter;
  /// The op before the root of the pattern that is running.
  Operation *previous = nullptr;
  const mlir::Pattern *lastApplied = nullptr;
  size_t rewrites = 0;
};
} // namespace

LogicalResult Lowering::run(Operation *root) {
  return Walk(root->getContext(), patterns).lowerRegions(root, 0);
}
