//===- Unroll.cpp - Unroll loops with a known or bounded count ------------===//
//
// The body stays as the first iteration, and copies are appended to it. The
// breaks that do not fold remain, in a loop that runs once.
//
// Inner loops go first. An outer loop waits for the next round, when its size
// after optimizing is known, unless it is sure to be unrolled anyway.
//
// A loop with only a bound on its count is unrolled if that bound is small. One
// that stays, counts in integers, and is so short that counting is much of its
// work, gets a few copies of its body for each test.
//
// Requires: the loop forms of nir-simplify-control-flow.
// Cost:     one nir-optimize for each round that unrolls something.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Remarks.h"
#include "TripBound.h"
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
/// The most iterations that are sought a bound for, and that are unrolled on
/// the chance that they run.
constexpr unsigned maxBoundedTrips = 8, maxDoubtfulTrips = 4;
/// The longest loop that is unrolled in part, and the most copies of its body.
constexpr unsigned maxCountedTrips = 1024, maxCopies = 8;
/// A body that indexes a variable may give this many times `max-size`.
constexpr unsigned indexingFactor = 6;
/// A loop inside this many ifs with results is taken to be seldom run.
constexpr unsigned seldomDepth = 4;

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

/// Starts the body with an exit that only `unroll` takes. It runs the
/// iterations that are left without `overruns`, after which most have nothing
/// to do.
static Exit addRemainder(LoopOp loop, ArrayRef<PtrStoreOp> overruns) {
  IRMapping mapping;
  auto rest = cast<LoopOp>(loop->clone(mapping));
  for (PtrStoreOp store : overruns)
    mapping.lookup(store.getOperation())->erase();
  rest.getInitsMutable().assign(loop.getBody()->getArguments());

  nir::Builder b(&loop.getBody()->front());
  auto test = IfOp::create(b, TypeRange(), b.boolean(false));
  b.setInsertionPointToEnd(test.getThenBlock());
  b.OpBuilder::insert(rest);
  BreakOp::create(b, rest.getResults());
  b.setInsertionPointToEnd(test.getElseBlock());
  YieldOp::create(b, ValueRange());
  return {test, true};
}

/// Gives the body `copies` iterations, of which only the first has `test`.
static void unrollInPart(LoopOp loop, IfOp test, unsigned copies) {
  Block *body = loop.getBody();
  Operation *next = &body->back();
  SmallVector<Operation *> ops(
      llvm::make_pointer_range(body->without_terminator()));
  SmallVector<Value> carried(next->getOperands());
  OpBuilder builder(next);
  for (unsigned copy = 1; copy < copies; ++copy) {
    IRMapping mapping;
    mapping.map(body->getArguments(), carried);
    for (Operation *op : ops)
      if (op != test)
        builder.clone(*op, mapping);
    for (auto [value, own] : llvm::zip(carried, next->getOperands()))
      value = mapping.lookupOrDefault(own);
  }
  next->setOperands(carried);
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

/// Whether `value` follows from the counters of `loop` by integer ops alone, so
/// that it is known in every iteration and no rounding can change it.
static bool isExactlyCounted(Value value, LoopOp loop, unsigned depth = 0) {
  constexpr unsigned maxDepth = 4;
  auto op = value.getDefiningOp<AluOp>();
  if (!op)
    return getConstantBits(value) ||
           (isCounter(value) && value.getParentBlock() == loop.getBody());
  return depth < maxDepth && llvm::all_of(
                                 op->getOperands(),
                                 [&](Value x) {
                                   return isa<IntegerType>(x.getType()) &&
                                          isExactlyCounted(x, loop, depth + 1);
                                 });
}

static Value getRoot(Value pointer) {
  while (auto deref = pointer.getDefiningOp<DerefOp>())
    pointer = deref.getBase();
  return pointer;
}

/// Whether nothing but constants is stored through `pointer`.
static bool holdsConstants(Value pointer) {
  return llvm::all_of(pointer.getUsers(), [](Operation *user) {
    auto store = dyn_cast<PtrStoreOp>(user);
    if (!store)
      return isa<PtrLoadOp>(user) ||
             (isa<DerefOp>(user) && holdsConstants(user->getResult(0)));
    auto joined = store.getValue().getDefiningOp<VecOp>();
    return joined ? llvm::all_of(joined.getElements(), getConstantBits)
                  : getConstantBits(store.getValue()).has_value();
  });
}

/// Whether so many conditions choose `loop` that most draws will not run it.
static bool isSeldomRun(LoopOp loop) {
  unsigned depth = 0;
  for (Operation *op = loop; op; op = op->getParentOp())
    depth += isa<IfOp>(op) && op->getNumResults();
  return depth >= seldomDepth;
}

namespace {
/// What one copy of a loop's body would be like, with its counters constant.
class Iteration {
public:
  Iteration(LoopOp loop, unsigned trips, const Costs &costs);

  uint64_t numOps = 0;
  /// The cost of the ops that would remain, and of those that would fold.
  uint64_t size = 0, saved = 0;
  /// A variable's index would become constant, at the latest when the loops
  /// around this one are unrolled too.
  bool indexesVariable = false;
  /// A shuffle would get a constant distance or lane, for which a GPU may have
  /// an instruction where it otherwise needs a loop.
  bool steersShuffle = false;
  /// The variables that are indexed.
  llvm::SmallDenseSet<Value> variables{};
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
  bool findCounters(LoopOp loop);
  void visit(Block &block, bool isGuarded);

  const Costs &costs;
  unsigned trips;
  Block *body;
  DenseSet<Value> counted;
  /// Pointers into variables that would be promoted.
  DenseSet<Value> promoted;
};
} // namespace

Iteration::Iteration(LoopOp loop, unsigned trips, const Costs &costs)
    : costs(costs), trips(trips), body(loop.getBody()) {
  findCounters(loop);
  visit(*body, /*isGuarded=*/false);
}

/// Those of an inner loop count only if they start from one of ours.
bool Iteration::findCounters(LoopOp loop) {
  Block *own = loop.getBody();
  bool found = false;
  for (auto [argument, init] :
       llvm::zip(own->getArguments(), loop.getInits())) {
    auto next =
        own->back().getOperand(argument.getArgNumber()).getDefiningOp<AluOp>();
    if ((own == body ? getConstantBits(init).has_value()
                     : counted.contains(init)) &&
        next && llvm::all_of(next->getOperands(), [&](Value operand) {
          return operand == argument || isCounted(operand);
        }))
      found |= counted.insert(argument).second;
  }
  return found;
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
      if (getState(getSpace(deref)) == State::Private) {
        indexesVariable = true;
        promoted.insert(deref);
        variables.insert(getRoot(deref));
      }
      usesCounter = true;
      continue;
    }
    if (isa<PtrLoadOp, PtrStoreOp>(op) && promoted.contains(op.getOperand(0))) {
      saved += costs.load;
      continue;
    }
    if (auto deref = dyn_cast<DerefOp>(op);
        deref && deref.getIndex() &&
        getState(getSpace(deref)) == State::Private) {
      SmallPtrSet<Block *, 4> nest;
      if (followsCounters(deref.getIndex(), nest) && nest.contains(body)) {
        indexesVariable = true;
        variables.insert(getRoot(deref));
      }
    }
    steersShuffle |= isa<ShuffleOp>(op) && op.getNumOperands() > 1 &&
                     counted.contains(op.getOperand(1));
    bool isDecided = isa<IfOp>(op) && isKnown;
    (isDecided || isJump(&op) ? saved : size) += costs.of(&op);
    usesCounter |= !isDecided && !isJump(&op) &&
                   llvm::any_of(op.getOperands(), [&](Value value) {
                     return counted.contains(value);
                   });
    auto inner = dyn_cast<LoopOp>(op);
    bool repeats = inner && isa<ContinueOp>(inner.getBody()->back());
    holdsLoop |= repeats;
    // In a triangular nest, the inner loop would be unrolled next.
    bool isTriangular = repeats && findCounters(inner);
    uint64_t before = size;
    isSplit |= isa<BarrierOp>(op) || (isGuarded && !isa<YieldOp, IfOp>(op) &&
                                      !nir::isSpeculatable(&op));
    if (isa<IfOp, LoopOp>(op))
      for (Region &region : op.getRegions())
        visit(region.front(), isGuarded || !(isDecided || (inner && !repeats)));
    if (isTriangular)
      size = std::min(size + (size - before) * (trips / 2), maxGrowth);
  }
}

namespace {
struct UnrollPass : WithCosts<nir::impl::UnrollPassBase<UnrollPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override;

  bool unrollIn(Block &block);
  bool isWorthwhile(LoopOp loop, unsigned trips, bool isExact, bool isFresh);
  void unrollShortLoop(LoopOp loop);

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

bool UnrollPass::isWorthwhile(LoopOp loop, unsigned trips, bool isExact,
                              bool isFresh) {
  if (trips <= 1)
    return true;
  bool isAsked = loop.getHint() == Hint::Flatten;
  if (loop.getHint() == Hint::Keep || (isFresh && !isAsked))
    return false;
  Iteration copy(loop, trips, costs);
  uint64_t limit = isAsked ? maxHintedSize : maxSize.getValue();
  if (!isAsked && copy.size * trips > maxSplitSize && copy.saved < copy.size &&
      isSeldomRun(loop) && llvm::all_of(copy.variables, holdsConstants))
    return refuse(loop, "it is long, and under many conditions");
  if (!isExact)
    limit = copy.holdsLoop                               ? 0
            : copy.indexesVariable || copy.steersShuffle ? 2 * maxSplitSize
            : trips > maxDoubtfulTrips                   ? 0
                                                         : maxSplitSize / 2;
  else if (copy.indexesVariable)
    limit = std::max<uint64_t>(limit, indexingFactor * maxSize);
  else if (trips > maxTrips && !isAsked)
    return refuse(loop, "it has more than " + Twine(maxTrips.getValue()) +
                            " iterations");
  else if (copy.holdsLoop || (copy.isSplit && !copy.usesCounter))
    limit = maxSplitSize / 8;
  else if (copy.isSplit)
    limit = copy.saved >= copy.size       ? maxSize.getValue()
            : 8 * copy.saved >= copy.size ? 3 * maxSplitSize
                                          : maxSplitSize.getValue();
  if (copy.size * trips > limit || growth + copy.numOps * trips > maxGrowth)
    return isExact && refuse(loop, "its copies would be too large");
  growth += copy.numOps * trips;
  return true;
}

/// Whether all that `exit` does in an iteration that goes on is to test.
static bool isPlain(Exit exit) {
  return !exit.op.getNumResults() && isBare(getBranch(exit.op, !exit.leavesOn));
}

void UnrollPass::unrollShortLoop(LoopOp loop) {
  if (loop.getHint() == Hint::Keep || !getOnlyContinue(loop))
    return;
  Iteration copy(loop, /*trips=*/0, costs);
  uint64_t size = copy.size + copy.saved;
  if (copy.isSplit || copy.holdsLoop || 2 * size > maxPartSize)
    return;
  std::optional<TripCount> count = getTripCount(loop, maxCountedTrips);
  if (!count || !isPlain(count->exit) ||
      !isExactlyCounted(count->exit.op.getCondition(), loop))
    return;
  unsigned copies = maxCopies;
  while (count->trips % copies || copies * size > maxPartSize)
    copies /= 2;
  if (copies == 1)
    return;
  unrollInPart(loop, count->exit.op, copies);
  ir3::noteDecision(loop, "");
  ir3::noteCopies(loop, copies);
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
    std::optional<TripBound> bound = count
                                         ? TripBound{*count, /*isExact=*/true}
                                         : getTripBound(loop, maxBoundedTrips);
    if (!bound || !isPlain(bound->count.exit) ||
        !isWorthwhile(loop, bound->count.trips, bound->isExact, isFresh))
      continue;
    if (!bound->overruns.empty())
      bound->count.exit = addRemainder(loop, bound->overruns);
    unroll(loop, bound->count);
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
    if (maxPartSize)
      for (LoopOp loop : findInnermostLoops(body))
        unrollShortLoop(loop);
  };
  if (failed(forEachBody(getOperation(), unrollAll)))
    signalPassFailure();
}
