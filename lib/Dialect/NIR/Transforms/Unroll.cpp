//===- Unroll.cpp - Unroll loops with a constant count --------------------===//
//
// The body stays as the first iteration, and copies are appended to it. The
// breaks that do not fold remain, in a loop that runs once.
//
// Inner loops go first. An outer loop waits for the next round, when its size
// after optimizing is known, unless it is sure to be unrolled anyway.
//
// Requires: the loop forms of nir-simplify-control-flow.
// Cost:     one nir-optimize for each round that unrolls something.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Remarks.h"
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
      if (op == test && trip == count.trips)
        break;
      builder.clone(*op, mapping);
    }
  }
  next->erase();
  while (!count.trips && &body->back() != test)
    body->back().erase();
  for (Operation &op : *count.exit.getLeavingBlock())
    builder.clone(op, mapping);
  if (!count.trips)
    test.erase();

  for (auto [argument, init] : llvm::zip(body->getArguments(), loop.getInits()))
    argument.replaceAllUsesWith(init);
  eraseArguments(loop, llvm::BitVector(body->getNumArguments(), true));
}

/// Whether `value` is carried by a loop, with a constant start and step.
static bool isCounter(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto loop = argument ? dyn_cast<LoopOp>(argument.getOwner()->getParentOp())
                       : LoopOp();
  auto next = loop ? dyn_cast<ContinueOp>(loop.getBody()->back()) : nullptr;
  Value step = next ? getStep(argument, next) : Value();
  return step && getConstantBits(step) &&
         getConstantBits(loop.getInits()[argument.getArgNumber()]);
}

/// Whether `index` would be constant if a nest of loops were unrolled. Adds the
/// bodies of those loops to `nest`.
static bool followsCounters(Value index, SmallPtrSetImpl<Block *> &nest,
                            unsigned depth = 0) {
  constexpr unsigned maxDepth = 8;
  if (isCounter(index)) {
    nest.insert(index.getParentBlock());
    return true;
  }
  auto op = index.getDefiningOp<AluOp>();
  return getConstantBits(index) ||
         (op && depth < maxDepth &&
          llvm::all_of(
              op->getOperands(),
              [&](Value operand) {
                return followsCounters(operand, nest, depth + 1);
              }));
}

namespace {
/// What one copy of a loop's body would be like, with its counters constant.
class Iteration {
public:
  Iteration(LoopOp loop, const Costs &costs);

  uint64_t numOps = 0;
  /// The cost of the ops that would remain, and of those that would fold.
  uint64_t size = 0, saved = 0;
  /// A variable's index would become constant, at the latest when the loops
  /// around this one are unrolled too.
  bool indexesVariable = false;
  /// An op that remains would get a constant operand.
  bool usesCounter = false;
  /// A barrier or a branch that no select can replace would remain, so that
  /// copies could not overlap.
  bool isSplit = false;
  bool holdsLoop = false;

private:
  bool isCounted(Value value) const {
    return counted.contains(value) || getConstantBits(value);
  }
  void visit(Block &block, bool isGuarded);

  const Costs &costs;
  Block *body;
  DenseSet<Value> counted;
};
} // namespace

Iteration::Iteration(LoopOp loop, const Costs &costs)
    : costs(costs), body(loop.getBody()) {
  for (auto [argument, init] :
       llvm::zip(body->getArguments(), loop.getInits())) {
    auto next =
        body->back().getOperand(argument.getArgNumber()).getDefiningOp<AluOp>();
    if (getConstantBits(init) && next &&
        llvm::all_of(next->getOperands(), [&](Value operand) {
          return operand == argument || isCounted(operand);
        }))
      counted.insert(argument);
  }
  visit(*body, /*isGuarded=*/false);
}

void Iteration::visit(Block &block, bool isGuarded) {
  for (Operation &op : block) {
    ++numOps;
    bool isKnown = llvm::all_of(op.getOperands(),
                                [&](Value value) { return isCounted(value); });
    if (isa<AluOp>(op) && isKnown) {
      counted.insert(op.getResult(0));
      saved += costs.of(&op);
      continue;
    }
    if (auto deref = dyn_cast<DerefOp>(op);
        deref && counted.contains(deref.getIndex())) {
      indexesVariable |= getState(getSpace(deref)) == State::Private;
      continue;
    }
    if (auto deref = dyn_cast<DerefOp>(op);
        deref && deref.getIndex() &&
        getState(getSpace(deref)) == State::Private) {
      SmallPtrSet<Block *, 4> nest;
      indexesVariable |=
          followsCounters(deref.getIndex(), nest) && nest.contains(body);
    }
    bool isDecided = isa<IfOp>(op) && isKnown;
    (isDecided || isJump(&op) ? saved : size) += costs.of(&op);
    usesCounter |= !isDecided && !isJump(&op) &&
                   llvm::any_of(op.getOperands(), [&](Value value) {
                     return counted.contains(value);
                   });
    if (auto inner = dyn_cast<LoopOp>(op))
      holdsLoop |= isa<ContinueOp>(inner.getBody()->back());
    isSplit |= isa<BarrierOp>(op) || (isGuarded && !isa<YieldOp, IfOp>(op) &&
                                      !nir::isSpeculatable(&op));
    if (isa<IfOp, LoopOp>(op))
      for (Region &region : op.getRegions())
        visit(region.front(), isGuarded || !isDecided);
  }
}

namespace {
struct UnrollPass : WithCosts<nir::impl::UnrollPassBase<UnrollPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override;

  bool unrollIn(Block &block);
  bool isWorthwhile(LoopOp loop, unsigned trips, bool isFresh);

  uint64_t growth = 0;
};
} // namespace

static bool refuse(LoopOp loop, const Twine &reason) {
  ir3::noteDecision(loop,
                    reason + (loop.getHint() == Hint::Flatten
                                  ? ""
                                  : "; asking to unroll raises the limit"));
  return false;
}

bool UnrollPass::isWorthwhile(LoopOp loop, unsigned trips, bool isFresh) {
  if (trips <= 1)
    return true;
  bool isAsked = loop.getHint() == Hint::Flatten;
  if (loop.getHint() == Hint::Keep || (isFresh && !isAsked))
    return false;
  Iteration copy(loop, costs);
  uint64_t limit = isAsked ? maxHintedSize : maxSize.getValue();
  if (copy.indexesVariable)
    limit = std::max<uint64_t>(limit, 4 * maxSize);
  else if (trips > maxTrips && !isAsked)
    return refuse(loop, "it has more than " + Twine(maxTrips.getValue()) +
                            " iterations");
  else if (copy.holdsLoop || (copy.isSplit && !copy.usesCounter))
    limit = maxSplitSize / 8;
  else if (copy.isSplit)
    limit = copy.saved >= copy.size ? maxSize : maxSplitSize;
  if (copy.size * trips > limit || growth + copy.numOps * trips > maxGrowth)
    return refuse(loop, "its copies would be too large");
  growth += copy.numOps * trips;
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
    if (!count && ir3::wantsRemarks(loop) && loop.getHint() != Hint::Keep &&
        getTripCount(loop, maxHintedTrips))
      refuse(loop,
             "it has more than " + Twine(maxTrips.getValue()) + " iterations");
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
      if (promoteVariables(body) && failed(optimize(body)))
        return signalPassFailure();
      if (!unrollIn(body))
        break;
      if (failed(optimize(body)))
        return signalPassFailure();
    }
  };
  if (failed(forEachBody(getOperation(), unrollAll)))
    signalPassFailure();
}
