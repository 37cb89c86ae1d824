//===- IfConvert.cpp - Replace short branches by selects ------------------===//
//
// A branch costs a compare, a wait for it and often a jump, and it splits the
// scheduler's blocks. Lanes that disagree run both sides anyway.
//
// Inner ifs go first, so a nest collapses for as long as it stays cheap. An if
// that holds only another is joined with it.
//
// Cost: linear, times the depth of the nests that collapse.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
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
    }
    inner.moveBefore(op);
  }
}

static bool flatten(IfOp op, unsigned maxCost, const Costs &costs) {
  // Only a branch can choose between resources, or cheaply between arrays.
  if (op.getHint() == Hint::Keep ||
      !llvm::all_of(op.getResultTypes(), isScalar))
    return false;
  unsigned total = 0;
  for (Block *block : {op.getThenBlock(), op.getElseBlock()}) {
    std::optional<unsigned> cost =
        getSpeculationCost(block, &block->back(), costs);
    if (!cost || isJump(&block->back()))
      return false;
    total += *cost;
  }
  if (total > maxCost && op.getHint() != Hint::Flatten)
    return false;

  nir::Builder b(op);
  Operation *onTrue = &op.getThenBlock()->back();
  Operation *onFalse = &op.getElseBlock()->back();
  speculate(b, op, true, onTrue);
  speculate(b, op, false, onFalse);
  for (auto [result, x, y] : llvm::zip(op.getResults(), onTrue->getOperands(),
                                       onFalse->getOperands()))
    result.replaceAllUsesWith(b.select(op.getCondition(), x, y));
  op.erase();
  return true;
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

static void convertIn(Block &block, unsigned maxCost, const Costs &costs) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (!isa<IfOp, LoopOp>(op))
      continue;
    for (Region &region : op.getRegions())
      convertIn(region.front(), maxCost, costs);
    if (auto branch = dyn_cast<IfOp>(op);
        branch && !flatten(branch, maxCost, costs))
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

namespace {
struct IfConvertPass : WithCosts<nir::impl::IfConvertPassBase<IfConvertPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          convertIn(body, maxCost, costs);
        })))
      signalPassFailure();
    if (ir3::wantsRemarks(getOperation()))
      getOperation().walk([&](IfOp op) { noteTwoSided(op, costs); });
  }
};
} // namespace
