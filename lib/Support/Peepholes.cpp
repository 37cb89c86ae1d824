//===- Peepholes.cpp - The walk that applies patterns to machine code -----===//
//
// Blocks are laid out with definitions before their uses, so one forward walk
// meets each instruction after its sources have their final form. MLIR's walk
// would neither retry a result nor erase what is dead, and its greedy driver
// costs five times as much.
//
//===----------------------------------------------------------------------===//

#include "Support/Cleanup.h"

using namespace ir3;
using namespace mlir;

/// The first op in `block` or in a block after it.
static Operation *findFirstOp(Block *block) {
  while (block && block->empty())
    block = block->getNextNode();
  return block ? &block->front() : nullptr;
}

static Operation *findOpAfter(Operation *op) {
  Operation *next = op->getNextNode();
  return next ? next : findFirstOp(op->getBlock()->getNextNode());
}

namespace {
class Walk final : public PatternRewriter, public RewriterBase::Listener {
public:
  Walk(MLIRContext *context, PatternTable &patterns, OpPredicate isRemovable)
      : PatternRewriter(context), patterns(patterns), isRemovable(isRemovable),
        reporter(context) {
    setListener(this);
  }

  LogicalResult run(Region &region) {
    next = findFirstOp(region.empty() ? nullptr : &region.front());
    while (next) {
      Operation *op = next;
      next = findOpAfter(op);
      if (failed(settle(op)))
        return failure();
    }
    return success();
  }

  LogicalResult settle(Operation *op) {
    Location location = op->getLoc();
    for (unsigned rewrites = 0;; op = pending.pop_back_val()) {
      root = op;
      if (const Pattern *applied = patterns.apply(op, *this, reporter)) {
        if (++rewrites > maxRewrites)
          return emitEndlessRewriting(location, *applied);
        retry(root);
        eraseDead();
      }
      if (pending.empty())
        return success();
    }
  }

private:
  /// Far more rewrites than one instruction can need.
  static constexpr unsigned maxRewrites = 10000;

  void retry(Operation *op) {
    if (op && !llvm::is_contained(pending, op))
      pending.push_back(op);
  }

  void suspectSources(Operation *op) {
    for (Value source : op->getOperands())
      if (source)
        if (Operation *producer = source.getDefiningOp())
          suspects.push_back(producer);
  }

  void eraseDead() {
    while (!suspects.empty())
      if (Operation *op = suspects.pop_back_val();
          op->use_empty() && isRemovable(op))
        eraseOp(op);
  }

  void startOpModification(Operation *op) override {
    if (op == root)
      suspectSources(op);
  }
  void notifyOperationInserted(Operation *op, InsertPoint) override {
    retry(op);
  }
  using Listener::notifyOperationReplaced;
  void notifyOperationReplaced(Operation *, ValueRange values) override {
    for (Value value : values)
      retry(value.getDefiningOp());
  }
  void notifyOperationErased(Operation *op) override {
    if (op == next)
      next = findOpAfter(op);
    if (op == root)
      root = nullptr;
    llvm::erase(pending, op);
    llvm::erase(suspects, op);
    suspectSources(op);
  }

  PatternTable &patterns;
  OpPredicate isRemovable;
  RewriteReporter reporter;
  Operation *root = nullptr, *next = nullptr;
  /// The ops to try again, and those that may have lost their last use.
  llvm::SmallVector<Operation *, 8> pending, suspects;
};
} // namespace

LogicalResult ir3::walkPeepholes(Region &region, PatternTable &patterns,
                                 OpPredicate isRemovable) {
  return Walk(region.getContext(), patterns, isRemovable).run(region);
}

LogicalResult ir3::settlePeepholes(Operation *op, PatternTable &patterns,
                                   OpPredicate isRemovable) {
  return Walk(op->getContext(), patterns, isRemovable).settle(op);
}
