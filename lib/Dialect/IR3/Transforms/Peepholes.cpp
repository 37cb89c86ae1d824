//===- Peepholes.cpp - The walk that applies patterns to ir3 --------------===//
//
// Blocks are laid out with definitions before their uses, so one forward walk
// meets each instruction after its sources have their final form. MLIR's walk
// would neither retry a result nor erase what is dead, and its greedy driver
// costs five times as much.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;
using mlir::Operation;

bool ir3::isPlainAlu(InstOp inst) {
  unsigned category = inst.getInfo().category;
  return category >= 1 && category <= 4 && inst->getNumResults() == 1 &&
         inst->getNumOperands() && !inst.desc().numTied &&
         !inst.fields().repeat && !inst.desc().isRelative() && isMovable(inst);
}

InstOp ir3::getPlainProducer(Value value) {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && isPlainAlu(inst) ? inst : nullptr;
}

/// The first op in `block` or in a block after it.
static Operation *findFirstOp(mlir::Block *block) {
  while (block && block->empty())
    block = block->getNextNode();
  return block ? &block->front() : nullptr;
}

static Operation *findOpAfter(Operation *op) {
  Operation *next = op->getNextNode();
  return next ? next : findFirstOp(op->getBlock()->getNextNode());
}

namespace {
class Walk final : public PatternRewriter, public mlir::RewriterBase::Listener {
public:
  Walk(mlir::MLIRContext *context, PatternTable &patterns)
      : PatternRewriter(context), patterns(patterns), reporter(context) {
    setListener(this);
  }

  LogicalResult run(mlir::Region &region) {
    next = findFirstOp(region.empty() ? nullptr : &region.front());
    while (next) {
      Operation *op = next;
      next = findOpAfter(op);
      if (failed(settle(op)))
        return mlir::failure();
    }
    return success();
  }

  LogicalResult settle(Operation *op) {
    mlir::Location location = op->getLoc();
    for (unsigned rewrites = 0;; op = pending.pop_back_val()) {
      root = op;
      if (const mlir::Pattern *applied = patterns.apply(op, *this, reporter)) {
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
        if (auto inst = source.getDefiningOp<InstOp>())
          suspects.push_back(inst);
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
  void notifyOperationReplaced(Operation *, mlir::ValueRange values) override {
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
  RewriteReporter reporter;
  Operation *root = nullptr, *next = nullptr;
  /// The ops to try again, and those that may have lost their last use.
  llvm::SmallVector<Operation *, 8> pending, suspects;
};
} // namespace

LogicalResult ir3::applyPeepholes(mlir::Region &region,
                                  PatternTable &patterns) {
  return Walk(region.getContext(), patterns).run(region);
}

LogicalResult ir3::applyPeepholes(Operation *op, PatternTable &patterns) {
  return Walk(op->getContext(), patterns).settle(op);
}
