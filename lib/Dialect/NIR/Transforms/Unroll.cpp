//===- Unroll.cpp - Unroll loops with a constant count --------------------===//
//
// The body stays as the first iteration, and copies are appended to it. The
// test that counts is dropped. Other breaks remain, in a loop that runs once.
//
// Inner loops go first. An outer loop waits for the next round, when its size
// after optimizing is known, unless it is sure to be unrolled anyway.
//
// Requires: the loop forms of nir-simplify-control-flow.
// Cost:     one nir-optimize for each round that unrolls something.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"
#include "mlir/IR/IRMapping.h"

namespace nir {
#define GEN_PASS_DEF_UNROLLPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// Limits that hold even against a hint.
constexpr unsigned maxHintedTrips = 256;
constexpr uint64_t maxHintedSize = 16384;
constexpr uint64_t maxGrowth = 1 << 17;
constexpr unsigned maxRounds = 8;

static void unroll(LoopOp loop, TripCount count) {
  Block *body = loop.getBody();
  Operation *next = &body->back();
  IfOp test = count.exit.op;
  SmallVector<Operation *> ops(
      llvm::make_pointer_range(body->without_terminator()));

  OpBuilder builder = OpBuilder::atBlockEnd(body);
  IRMapping mapping;
  for (unsigned trip = 1; trip <= count.trips; ++trip) {
    SmallVector<Value> carried;
    for (Value value : next->getOperands())
      carried.push_back(mapping.lookupOrDefault(value));
    mapping.clear();
    mapping.map(body->getArguments(), carried);
    for (Operation *op : ops) {
      if (op != test)
        builder.clone(*op, mapping);
      else if (trip == count.trips)
        break;
    }
  }
  next->erase();
  while (!count.trips && &body->back() != test)
    body->back().erase();
  for (Operation &op : *count.exit.getLeavingBlock())
    builder.clone(op, mapping);
  test.erase();

  for (auto [argument, init] : llvm::zip(body->getArguments(), loop.getInits()))
    argument.replaceAllUsesWith(init);
  eraseArguments(loop, llvm::BitVector(body->getNumArguments(), true));
}

/// Whether `index` follows from constants and the arguments of `loop`.
static bool isCounted(Value index, LoopOp loop, unsigned depth = 0) {
  if (auto argument = dyn_cast<BlockArgument>(index))
    return argument.getOwner() == loop.getBody();
  auto op = index.getDefiningOp<AluOp>();
  return op && depth < 4 &&
         llvm::any_of(
             op->getOperands(),
             [&](Value operand) {
               return isCounted(operand, loop, depth + 1);
             });
}

namespace {
struct UnrollPass : nir::impl::UnrollPassBase<UnrollPass> {
  using Base::Base;
  void runOnOperation() override;

  bool unrollIn(Block &block);
  bool isWorthwhile(LoopOp loop, unsigned trips, bool isFresh);

  uint64_t growth = 0;
};
} // namespace

bool UnrollPass::isWorthwhile(LoopOp loop, unsigned trips, bool isFresh) {
  if (trips <= 1)
    return true;
  uint64_t size = 0, numOps = 0;
  bool indexesVariable = false, holdsLoop = false;
  forEachOp(*loop.getBody(), [&](Operation *op) {
    size += getCost(op);
    ++numOps;
    if (auto inner = dyn_cast<LoopOp>(op))
      holdsLoop |= isa<ContinueOp>(inner.getBody()->back());
    auto deref = dyn_cast<DerefOp>(op);
    if (deref && deref.getIndex() &&
        (getSpace(deref) == Space::Function ||
         getSpace(deref) == Space::Private))
      indexesVariable |= isCounted(deref.getIndex(), loop);
  });

  // Copying a loop saves one branch in many, unless its count then shrinks.
  uint64_t limit = holdsLoop ? maxSize / 4 : maxSize.getValue();
  if (loop.getHint() == Hint::Flatten)
    limit = maxHintedSize;
  else if (isFresh || loop.getHint() == Hint::Keep)
    return false;
  else if (indexesVariable)
    limit = 4 * maxSize;
  else if (trips > maxTrips)
    return false;
  if (size * trips > limit || growth + numOps * trips > maxGrowth)
    return false;
  growth += numOps * trips;
  return true;
}

bool UnrollPass::unrollIn(Block &block) {
  bool changed = false;
  for (Operation &op : block) {
    bool isFresh = false;
    if (isa<IfOp, LoopOp>(op))
      for (Region &region : op.getRegions())
        isFresh |= unrollIn(region.front());
    changed |= isFresh;

    auto loop = dyn_cast<LoopOp>(op);
    if (!loop)
      continue;
    std::optional<TripCount> count = getTripCount(
        loop, loop.getHint() == Hint::Flatten ? maxHintedTrips : 2 * maxTrips);
    if (!count || count->exit.op.getNumResults() ||
        !isBare(getBranch(count->exit.op, !count->exit.leavesOn)) ||
        !isWorthwhile(loop, count->trips, isFresh))
      continue;
    unroll(loop, *count);
    changed = true;
  }
  return changed;
}

void UnrollPass::runOnOperation() {
  auto unrollAll = [&](Block &body) {
    growth = 0;
    for (unsigned round = 0; round < maxRounds; ++round) {
      // A count may be kept in a variable whose index was just folded.
      if (promoteVariables(body))
        optimize(body);
      if (!unrollIn(body))
        break;
      optimize(body);
    }
  };
  if (failed(forEachBody(getOperation(), unrollAll)))
    signalPassFailure();
}
