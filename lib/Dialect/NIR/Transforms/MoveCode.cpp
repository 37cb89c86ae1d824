//===- MoveCode.cpp - Hoist out of loops, sink into ifs -------------------===//
//
// A value hoisted out of a loop holds a register all through it, so each loop
// gives up only a few: those with the most work behind them. What is uniform
// over the draw is left alone, as a target has better places for that.
//
// A value that only one branch uses is computed there, if that is dear enough
// to matter. It never sinks into a loop.
//
// Cost: linear, times the depth of nesting.
//
//===----------------------------------------------------------------------===//

#include "CarryMemory.h"
#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Reads.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_HOISTPASS
#define GEN_PASS_DEF_SINKPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

//===----------------------------------------------------------------------===//
// Hoisting
//===----------------------------------------------------------------------===//

/// A loop that carries this many is short of registers already.
constexpr unsigned manyCarriedValues = 48;

static void hoistFrom(LoopOp loop, const DenseSet<Operation *> &uniform,
                      unsigned maxValues, const Costs &costs) {
  // The invariant ops, each with the work that hoisting it would save.
  llvm::MapVector<Operation *, unsigned> invariant;
  // Every lane that enters the loop comes this far.
  bool isCertain = true;
  forEachOp(*loop.getBody(), [&](Operation *op) {
    isCertain = isCertain && !isa<IfOp>(op) &&
                !has(getEffects(op).writes, State::Lanes);
    if (op->getNumResults() != 1 || op->getNumRegions())
      return;
    unsigned saved = uniform.contains(op) ? 0 : costs.of(op);
    for (Value operand : op->getOperands()) {
      auto found = invariant.find(operand.getDefiningOp());
      if (found != invariant.end())
        saved = std::min(saved + found->second, 1000u);
      else if (isDefinedInside(operand, loop))
        return;
    }
    if (nir::isSpeculatable(op) ||
        (isCertain && isSlowRead(op) && getEffects(op).isPure()))
      invariant[op] = saved;
  });

  // A comparison is no dearer to repeat than to turn back into a predicate.
  SmallVector<std::pair<unsigned, int>> roots;
  for (auto [index, entry] : llvm::enumerate(invariant)) {
    auto [op, saved] = entry;
    if (saved > op->getResult(0).getType().isInteger(1) &&
        llvm::any_of(op->getUsers(), [&](Operation *user) {
          return !invariant.contains(user);
        }))
      roots.emplace_back(saved, -int(index));
  }
  llvm::sort(roots, std::greater());

  DenseSet<Operation *> chosen;
  for (auto [saved, index] : ArrayRef(roots).take_front(maxValues))
    chosen.insert(invariant.begin()[-index].first);
  Operation *place = loop;
  for (Operation *op : llvm::reverse(llvm::make_first_range(invariant))) {
    if (!chosen.contains(op))
      continue;
    for (Value operand : op->getOperands())
      chosen.insert(operand.getDefiningOp());
    op->moveBefore(std::exchange(place, op));
  }
}

static void hoist(Block &body, unsigned maxValues, const Costs &costs) {
  SmallVector<LoopOp> loops;
  forEachOp(body, [&](Operation *op) {
    if (auto loop = dyn_cast<LoopOp>(op);
        loop && !Jumps(loop.getBody()).continues.empty())
      loops.push_back(loop);
  });
  if (loops.empty())
    return;
  DenseSet<Operation *> uniform = findDrawUniformOps(body);
  for (LoopOp loop : llvm::reverse(loops))
    if (loop.getInits().size() < manyCarriedValues)
      hoistFrom(loop, uniform, maxValues, costs);
  for (LoopOp loop : findInnermostLoops(body))
    for (State state : {State::Workgroup, State::Private})
      loop = carryMemory(loop, state, maxValues);
}

//===----------------------------------------------------------------------===//
// Sinking
//===----------------------------------------------------------------------===//

/// The branch of an if in the block of `op` where all its uses are, or are to
/// go according to `destinations`.
static Block *
findOnlyBranch(Operation *op,
               const llvm::MapVector<Operation *, Block *> &destinations) {
  Block *only = nullptr;
  for (Operation *user : op->getUsers()) {
    Block *block = user->getBlock();
    if (block == op->getBlock() && !(block = destinations.lookup(user)))
      return nullptr;
    while (block->getParentOp()->getBlock() != op->getBlock())
      block = block->getParentOp()->getBlock();
    if (!isa<IfOp>(block->getParentOp()) || (only && only != block))
      return nullptr;
    only = block;
  }
  return only;
}

static void sink(Block &block, unsigned minCost, const Costs &costs) {
  SmallVector<Operation *> constructs;
  llvm::MapVector<Operation *, Block *> destinations;
  llvm::SmallDenseMap<Block *, unsigned> gains;
  for (Operation &op : llvm::reverse(block)) {
    if (isa<IfOp, LoopOp>(op)) {
      constructs.push_back(&op);
    } else if (!constructs.empty() && op.getNumOperands() &&
               getEffects(&op).isPure()) {
      if (Block *branch = findOnlyBranch(&op, destinations)) {
        gains[branch] += costs.of(&op);
        destinations[&op] = branch;
      }
    }
  }
  // A little work is better left to fill the wait for the condition.
  for (auto [op, branch] : destinations)
    if (gains[branch] >= minCost)
      op->moveBefore(&branch->front());
  for (Operation *op : constructs)
    for (Region &region : op->getRegions())
      sink(region.front(), minCost, costs);
}

namespace {
struct HoistPass : WithCosts<nir::impl::HoistPassBase<HoistPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          hoist(body, maxValues, costs);
        })))
      signalPassFailure();
  }
};

struct SinkPass : WithCosts<nir::impl::SinkPassBase<SinkPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(),
                           [&](Block &body) { sink(body, minCost, costs); })))
      signalPassFailure();
  }
};
} // namespace
