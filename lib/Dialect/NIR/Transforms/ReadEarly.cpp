//===- ReadEarly.cpp - Start a read before the ifs above it ---------------===//
//
// A scheduler orders one block, and each if ends a block. So a read after an if
// starts late and is waited for alone, even if it needs nothing of the if:
//
//   x = sample p                 x = sample p
//   r = if c { f(x) }     ->     y = sample q
//   y = sample q                 r = if c { f(x) }
//
// The read takes along the few ops that find its place. It never passes a jump
// or a discard, so it runs for the same lanes as before.
//
// Cost: one walk, if the function has control flow.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Reads.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_READEARLYPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

namespace {

/// Of some ops, with all that is inside them.
struct Summary {
  unsigned cost = 0;
  State written = State::None;

  void operator+=(Summary other) {
    cost += other.cost;
    written |= other.written;
  }
};

/// The if before which reads are being gathered.
struct Batch {
  Operation *place = nullptr;
  /// The ops from `place` on that are still there.
  SmallPtrSet<Operation *, 32> passed;
  Summary summary;
  unsigned numValues = 0;
};

struct ReadEarlyPass : WithCosts<nir::impl::ReadEarlyPassBase<ReadEarlyPass>> {
  using WithCosts::WithCosts;
  bool join(Operation *read, Batch &batch);
  Summary visit(Block &block);
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          if (hasControlFlow(body))
            visit(body);
        })))
      signalPassFailure();
  }
};

} // namespace

bool ReadEarlyPass::join(Operation *read, Batch &batch) {
  Effects effects = getEffects(read);
  unsigned numValues = batch.numValues + countUsedElements(read);
  if (numValues > maxValues || effects.writes != State::None ||
      has(effects.reads, State::Memory) ||
      !moveUp(read, batch.place, batch.passed))
    return false;
  batch.numValues = numValues;
  return true;
}

Summary ReadEarlyPass::visit(Block &block) {
  Summary all;
  Batch batch;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    Summary own{costs.of(&op)};
    if (isa<IfOp, LoopOp>(op)) {
      for (Region &region : op.getRegions())
        own += visit(region.front());
    } else if (!isa<AluOp>(op)) {
      own.written = getEffects(&op).writes;
    }
    all += own;

    if (batch.place && isSlowRead(&op)) {
      if (join(&op, batch))
        continue;
      // This read is waited for where it is, so later ones may as well be.
      batch = {};
    }
    if (!batch.place && isa<IfOp>(op))
      batch.place = &op;
    if (!batch.place)
      continue;
    batch.passed.insert(&op);
    batch.summary += own;
    if (isa<LoopOp>(op) || has(own.written, State::Lanes) ||
        batch.summary.cost > maxDistance)
      batch = {};
  }
  return all;
}
