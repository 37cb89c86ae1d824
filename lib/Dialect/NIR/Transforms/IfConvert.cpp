//===- IfConvert.cpp - Replace short branches by selects ------------------===//
//
// A branch costs a compare, a wait for it and often a jump, and it splits the
// scheduler's blocks. Lanes that disagree run both sides anyway.
//
// Inner ifs go first, so a nest collapses for as long as it stays cheap. An if
// that holds only another is joined with it.
//
// A read under a check of its bounds is nearly always wanted. If it cannot
// fault it may leave its branch too, and then shares its wait with others.
//
// Cost: linear, times the depth of the nests that collapse.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Reads.h"
#include "Support/Remarks.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_IFCONVERTPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

static bool isKill(Operation &op) { return isa<DemoteOp, TerminateOp>(op); }

/// The cost of the ops before `end`, if they may run unguarded.
static std::optional<unsigned> getSpeculationCost(Block *block, Operation *end,
                                                  const Costs &costs) {
  unsigned cost = 0;
  for (Operation &op : llvm::make_range(block->begin(), end->getIterator())) {
    if (!isKill(op) && !nir::isSpeculatable(&op))
      return std::nullopt;
    cost += costs.of(&op);
  }
  return cost;
}

/// Moves the ops before `end` out of the branch `side`.
static void speculate(nir::Builder &b, IfOp op, bool side, Operation *end) {
  Block *block = getBranch(op, side);
  while (&block->front() != end) {
    Operation &inner = block->front();
    if (isKill(inner)) {
      Value taken = side ? op.getCondition() : b.inot(op.getCondition());
      inner.setOperand(0, b.iand(taken, inner.getOperand(0)));
    } else if (isSlowRead(&inner)) {
      markSpeculated(&inner);
    }
    inner.moveBefore(op);
  }
}

/// Whether `condition` asks only which of two integers is less.
static bool checksBounds(Value condition, unsigned depth = 0) {
  constexpr unsigned maxDepth = 6;
  Operation *op = condition.getDefiningOp();
  if (!isa_and_present<IAndOp, IOrOp, INotOp>(op))
    return isa_and_present<ILtOp, IGeOp, ULtOp, UGeOp>(op);
  return depth < maxDepth &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) { return checksBounds(operand, depth + 1); });
}

/// Whether the reads of `op` would have others to share their wait with.
static bool hasCompany(IfOp op) {
  constexpr unsigned maxDistance = 128;
  Operation *parent = op->getParentOp();
  if (isa<LoopOp>(parent) || (isa<IfOp>(parent) && parent->getNumResults()))
    return true;
  auto reads = [](Operation &other) {
    auto branch = dyn_cast<IfOp>(other);
    auto holdsRead = [](Block *block) {
      return llvm::any_of(*block, [](Operation &x) { return isSlowRead(&x); });
    };
    return branch ? holdsRead(branch.getThenBlock()) ||
                        holdsRead(branch.getElseBlock())
                  : isSlowRead(&other);
  };
  Operation *before = op, *after = op;
  for (unsigned step = 0; step < maxDistance && (before || after); ++step) {
    before = before ? before->getPrevNode() : nullptr;
    after = after ? after->getNextNode() : nullptr;
    if ((before && reads(*before)) || (after && reads(*after)))
      return true;
  }
  return false;
}

namespace {
struct IfConvertPass : WithCosts<nir::impl::IfConvertPassBase<IfConvertPass>> {
  using WithCosts::WithCosts;
  bool shouldFlatten(IfOp op, DrawUniformity &uniform);
  void convertIn(Block &block, DrawUniformity &uniform);
  void runOnOperation() override;
};
} // namespace

bool IfConvertPass::shouldFlatten(IfOp op, DrawUniformity &uniform) {
  // Only a branch can choose between resources, or cheaply between arrays.
  if (op.getHint() == Hint::Keep ||
      !llvm::all_of(op.getResultTypes(), isScalar))
    return false;
  unsigned total = 0, numReads[2] = {0, 0};
  for (bool side : {true, false}) {
    Block *block = getBranch(op, side);
    if (isJump(&block->back()))
      return false;
    for (Operation &inner : block->without_terminator()) {
      if (maxReads && isSlowRead(&inner) &&
          isHarmlessRead(&inner, {boundedBuffers, boundedImages}))
        ++numReads[side];
      else if (!isKill(inner) && !nir::isSpeculatable(&inner))
        return false;
      total += costs.of(&inner);
    }
  }
  unsigned reads = numReads[0] + numReads[1];
  if (op.getHint() == Hint::Flatten)
    return true;
  // A uniform condition is a switch, which may be off for good.
  return reads ? reads <= maxReads && !(numReads[0] && numReads[1]) &&
                     total <= maxReadCost && checksBounds(op.getCondition()) &&
                     hasCompany(op) && !uniform.contains(op.getCondition())
               : total <= maxCost;
}

/// Whether `value` comes from an if on `condition`, as `other` for its `side`.
static bool isAlready(Value value, Value condition, bool side, Value other) {
  auto op = value.getDefiningOp<IfOp>();
  if (!op || op.getCondition() != condition)
    return false;
  Operation *last = &getBranch(op, side)->back();
  return !isJump(last) &&
         last->getOperand(cast<OpResult>(value).getResultNumber()) == other;
}

static void flatten(IfOp op) {
  Value condition = op.getCondition();
  nir::Builder b(op);
  Operation *onTrue = &op.getThenBlock()->back();
  Operation *onFalse = &op.getElseBlock()->back();
  speculate(b, op, true, onTrue);
  speculate(b, op, false, onFalse);
  for (auto [result, x, y] : llvm::zip(op.getResults(), onTrue->getOperands(),
                                       onFalse->getOperands()))
    result.replaceAllUsesWith(isAlready(x, condition, false, y) ? x
                              : isAlready(y, condition, true, x)
                                  ? y
                                  : b.select(condition, x, y));
  op.erase();
}

/// The side of `op` that does something, if the other only yields.
static std::optional<bool> getBusySide(IfOp op) {
  for (bool side : {true, false})
    if (Block *idle = getBranch(op, !side);
        isBare(idle) && !isJump(&idle->back()))
      return side;
  return std::nullopt;
}

/// if c { A; if d { B } }  ->  A; if c && d { B }
static bool joinNested(IfOp op, unsigned maxCost, const Costs &costs) {
  std::optional<bool> side = getBusySide(op);
  if (!side || op.getHint() == Hint::Keep)
    return false;
  Block *block = getBranch(op, *side);
  Operation *yield = &block->back();
  auto inner = dyn_cast_if_present<IfOp>(yield->getPrevNode());
  std::optional<bool> innerSide = inner ? getBusySide(inner) : std::nullopt;
  if (!innerSide || isJump(yield) ||
      !llvm::equal(yield->getOperands(), inner.getResults()) ||
      !llvm::equal(getBranch(op, !*side)->back().getOperands(),
                   getBranch(inner, !*innerSide)->back().getOperands()) ||
      getSpeculationCost(block, inner, costs).value_or(~0u) > maxCost)
    return false;

  nir::Builder b(op);
  speculate(b, op, *side, inner);
  Value taken = *side ? op.getCondition() : b.inot(op.getCondition());
  inner->setOperand(0, *innerSide ? b.iand(taken, inner.getCondition())
                                  : b.ior(b.inot(taken), inner.getCondition()));
  inner->moveBefore(op);
  op.replaceAllUsesWith(inner.getResults());
  op.erase();
  return true;
}

void IfConvertPass::convertIn(Block &block, DrawUniformity &uniform) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (!isa<IfOp, LoopOp>(op))
      continue;
    for (Region &region : op.getRegions())
      convertIn(region.front(), uniform);
    auto branch = dyn_cast<IfOp>(op);
    if (branch && shouldFlatten(branch, uniform))
      flatten(branch);
    else if (branch)
      joinNested(branch, maxCost / 2, costs);
  }
}

/// Lanes that part at a branch cost time only if both sides have work to do.
static void noteTwoSided(IfOp op, const Costs &costs) {
  auto hasWork = [&](Region &side) {
    unsigned cost = 0;
    side.walk([&](Operation *inner) { cost += costs.of(inner); });
    return cost > 2 * costs.branch;
  };
  if (llvm::all_of(op->getRegions(), hasWork))
    ir3::noteDecision(op, "a wave may have to run both of its sides");
}

void IfConvertPass::runOnOperation() {
  if (failed(forEachBody(getOperation(), [&](Block &body) {
        DrawUniformity uniform(body);
        convertIn(body, uniform);
      })))
    signalPassFailure();
  if (ir3::wantsRemarks(getOperation()))
    getOperation().walk([&](IfOp op) { noteTwoSided(op, costs); });
}
