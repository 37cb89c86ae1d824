//===- ReduceStrength.cpp - Step addresses instead of computing them ------===//
//
// A value `i * m + c` of a counter i grows by `step * m` in each iteration, so
// the loop can carry it for the price of one sum and one register. Arithmetic
// wraps, so this is exact.
//
// Requires: nir-hoist, so that what does not change is outside the loop.
// Cost:     one walk of each loop's own ops.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_REDUCESTRENGTHPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// Bounds the searches from a counter, and from an operand of its users.
constexpr unsigned maxDepth = 6;

/// Whether `value` can be had before `loop`. Uniform ops are still inside it.
static bool isInvariant(Value value, LoopOp loop, unsigned depth = 0) {
  if (!isDefinedInside(value, loop))
    return true;
  Operation *op = value.getDefiningOp();
  return op && depth < maxDepth / 2 && nir::isSpeculatable(op) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               return isInvariant(operand, loop, depth + 1);
             });
}

static Value moveOut(Value invariant, LoopOp loop) {
  if (isDefinedInside(invariant, loop)) {
    Operation *op = invariant.getDefiningOp();
    for (Value operand : op->getOperands())
      moveOut(operand, loop);
    op->moveBefore(loop);
  }
  return invariant;
}

namespace {

/// A counter, and the uses through which a value depends on it.
struct Chain {
  BlockArgument counter;
  SmallVector<OpOperand *, maxDepth> links;
  /// The cost of the links that nothing else needs.
  unsigned saved = 0;

  Value getEnd() const {
    return links.empty() ? Value(counter)
                         : links.back()->getOwner()->getResult(0);
  }
};

struct ReduceStrengthPass
    : WithCosts<nir::impl::ReduceStrengthPassBase<ReduceStrengthPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override;
  void reduce(LoopOp loop, ContinueOp next);
};

} // namespace

static Value getOtherOperand(OpOperand &use) {
  return use.getOwner()->getOperand(1 - use.getOperandNumber());
}

/// Whether `block` runs in every iteration, or nearly. A load from a device
/// address keeps its guard, but that seldom fails.
static bool runsEachTime(Block *block, LoopOp loop) {
  if (block == loop.getBody())
    return true;
  auto guard = dyn_cast<IfOp>(block->getParentOp());
  return guard && guard->getBlock() == loop.getBody() &&
         llvm::any_of(block->getOps<LoadOp>(), [](LoadOp load) {
           return load.getSpace() == Space::Global;
         });
}

/// For ops in blocks of which `runsEachTime` holds.
static bool comesFirst(Operation *x, Operation *y, Block *body) {
  if (x->getBlock() == y->getBlock())
    return x->isBeforeInBlock(y);
  Operation *aroundX = body->findAncestorOpInBlock(*x);
  Operation *aroundY = body->findAncestorOpInBlock(*y);
  return aroundX == aroundY ? x->getParentRegion()->getRegionNumber() == 0
                            : aroundX->isBeforeInBlock(aroundY);
}

static bool isLinear(OpOperand &use, LoopOp loop) {
  Operation *op = use.getOwner();
  return (isa<IAddOp, IMulOp>(op) ||
          (isa<IShlOp>(op) && use.getOperandNumber() == 0)) &&
         runsEachTime(op->getBlock(), loop) &&
         isInvariant(getOtherOperand(use), loop);
}

/// Adds the longest chains that start with `chain`, if they save enough.
static void extend(const Chain &chain, LoopOp loop, unsigned minSaved,
                   const Costs &costs, SmallVectorImpl<Chain> &found) {
  Value end = chain.getEnd();
  if (!chain.links.empty() && chain.saved >= minSaved &&
      !(end.hasOneUse() && isLinear(*end.use_begin(), loop)))
    return found.push_back(chain);
  if (chain.links.size() == maxDepth)
    return;
  for (OpOperand &use : end.getUses()) {
    // The counter's own step has to stay.
    if (!isLinear(use, loop) ||
        use.getOwner()->getResult(0) ==
            loop.getBody()->back().getOperand(chain.counter.getArgNumber()))
      continue;
    Chain longer = chain;
    longer.links.push_back(&use);
    longer.saved =
        (end.hasOneUse() ? chain.saved : 0) + costs.of(use.getOwner());
    extend(longer, loop, minSaved, costs, found);
  }
}

static void carry(const Chain &chain, LoopOp loop, ContinueOp next) {
  nir::Builder b(loop);
  Value start = loop.getInits()[chain.counter.getArgNumber()];
  Value step = moveOut(getStep(chain.counter, next), loop);
  for (OpOperand *link : chain.links) {
    Opcode opcode = getOpcode(link->getOwner());
    Value other = moveOut(getOtherOperand(*link), loop);
    start = b.alu(opcode, {start, other});
    if (opcode != Opcode::IAdd)
      step = b.alu(opcode, {step, other});
  }
  loop.getInitsMutable().append(start);
  Value carried = loop.getBody()->addArgument(start.getType(), loop.getLoc());
  chain.getEnd().replaceAllUsesWith(carried);
  b.moveBefore(next);
  next.getValuesMutable().append(b.iadd(carried, step));
}

void ReduceStrengthPass::reduce(LoopOp loop, ContinueOp next) {
  SmallVector<Chain> chains;
  for (BlockArgument counter : loop.getBody()->getArguments())
    if (Value step = getStep(counter, next);
        step && counter.getType().isInteger(32) && isInvariant(step, loop))
      extend({counter}, loop, minSaved, costs, chains);
  // Use lists have no fixed order.
  llvm::sort(chains, [&](const Chain &x, const Chain &y) {
    if (x.saved != y.saved)
      return x.saved > y.saved;
    return comesFirst(x.links.back()->getOwner(), y.links.back()->getOwner(),
                      loop.getBody());
  });
  for (const Chain &chain : ArrayRef(chains).take_front(maxValues))
    carry(chain, loop, next);
}

void ReduceStrengthPass::runOnOperation() {
  auto reduceAll = [&](Block &body) {
    SmallVector<LoopOp> loops;
    forEachOp(body, [&](Operation *op) {
      if (auto loop = dyn_cast<LoopOp>(op))
        loops.push_back(loop);
    });
    for (LoopOp loop : llvm::reverse(loops))
      if (ContinueOp next = getOnlyContinue(loop))
        reduce(loop, next);
  };
  if (failed(forEachBody(getOperation(), reduceAll)))
    signalPassFailure();
}
