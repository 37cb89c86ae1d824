//===- Unswitch.cpp - Test a uniform condition before its loop ------------===//
//
// An if in a loop costs its branch in every iteration, and keeps the scheduler
// and nir-overlap-iterations from seeing the body whole. If its condition is
// the same for the whole draw, each outcome can have a loop of its own. All
// lanes then take the same one, so no op runs with other lanes than before.
//
// Cost: one walk of each innermost loop, and a copy of those that change.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"
#include "mlir/IR/IRMapping.h"

namespace nir {
#define GEN_PASS_DEF_UNSWITCHPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// The longest chain of ops in a loop that its condition may hang on.
constexpr unsigned maxDepth = 5;

static bool canLeave(Value value, LoopOp loop, unsigned depth = 0) {
  Operation *op = value.getDefiningOp();
  return !isDefinedInside(value, loop) ||
         (op && depth < maxDepth && nir::isSpeculatable(op) &&
          llvm::all_of(
              op->getOperands(),
              [&](Value operand) {
                return canLeave(operand, loop, depth + 1);
              }));
}

static void moveOut(Value value, LoopOp loop) {
  if (!isDefinedInside(value, loop))
    return;
  for (Value operand : value.getDefiningOp()->getOperands())
    moveOut(operand, loop);
  value.getDefiningOp()->moveBefore(loop);
}

static bool onlyYields(IfOp op) {
  return !isJump(&op.getThenBlock()->back()) &&
         !isJump(&op.getElseBlock()->back());
}

/// Replaces each if on `condition` by its branch `side`.
static void decide(Block &block, Value condition, bool side,
                   DrawUniformity &uniform) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    for (Region &region : op.getRegions())
      decide(region.front(), condition, side, uniform);
    auto branch = dyn_cast<IfOp>(op);
    if (!branch || branch.getCondition() != condition || !onlyYields(branch))
      continue;
    Block *taken = getBranch(branch, side);
    branch.replaceAllUsesWith(taken->back().getOperands());
    moveOps(&taken->front(), taken->back().getIterator(), branch);
    uniform.forget(branch);
    branch.erase();
  }
}

static void unswitch(LoopOp loop, Value condition, DrawUniformity &uniform) {
  moveOut(condition, loop);
  OpBuilder builder(loop);
  auto choice =
      IfOp::create(builder, loop.getLoc(), loop.getResultTypes(), condition);
  loop.replaceAllUsesWith(choice.getResults());
  for (bool side : {true, false}) {
    builder.setInsertionPointToEnd(getBranch(choice, side));
    Operation *copy = builder.clone(*loop);
    YieldOp::create(builder, loop.getLoc(), copy->getResults());
    decide(copy->getRegion(0).front(), condition, side, uniform);
  }
  uniform.forget(loop);
  loop.erase();
}

namespace {
struct UnswitchPass : WithCosts<nir::impl::UnswitchPassBase<UnswitchPass>> {
  using WithCosts::WithCosts;

  /// The condition that `loop` is best split on; null if none is worth it.
  Value choose(LoopOp loop, DrawUniformity &uniform) {
    unsigned size = 0;
    SmallVector<IfOp> branches;
    forEachOp(*loop.getBody(), [&](Operation *op) {
      size += costs.of(op);
      if (auto branch = dyn_cast<IfOp>(op);
          branch && onlyYields(branch) && branch.getHint() != Hint::Keep)
        branches.push_back(branch);
    });
    if (loop.getHint() == Hint::Keep || size > maxSize)
      return {};
    Value best;
    unsigned most = 0;
    llvm::SmallDenseMap<Value, unsigned> counts;
    for (IfOp branch : branches)
      if (Value condition = branch.getCondition();
          canLeave(condition, loop) && uniform.contains(condition) &&
          ++counts[condition] > most)
        most = counts[best = condition];
    return best;
  }

  void runOnOperation() override {
    auto unswitchAll = [&](Block &body) {
      DrawUniformity uniform(body);
      for (LoopOp loop : findInnermostLoops(body))
        if (Value condition = choose(loop, uniform))
          unswitch(loop, condition, uniform);
    };
    if (failed(forEachBody(getOperation(), unswitchAll)))
      signalPassFailure();
  }
};
} // namespace
