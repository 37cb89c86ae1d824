//===- DeadCode.cpp - Remove what no effect depends on --------------------===//
//
// A backward walk meets every use before its definition, so it needs no marks:
// what is unused when it is reached is dead. Only a loop's arguments can keep
// themselves alive, and a short search from each finds those that do.
//
// Shaders must terminate, so a loop without effects or results is dead too.
//
// Cost: one walk, and another of each loop that loses an argument.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_DCEPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

static bool writes(Operation *op) {
  return getEffects(op).writes != State::None;
}

static bool isUnused(Operation *op) {
  return op->getNumResults() == 1 ? op->getResult(0).use_empty()
                                  : op->use_empty();
}

/// Whether anything but more unobserved values depends on `start`.
static bool mayBeObserved(BlockArgument start) {
  constexpr unsigned maxSearched = 96;
  Operation *home = start.getOwner()->getParentOp();
  llvm::SmallSetVector<Value, 32> reached;
  reached.insert(start);
  for (unsigned next = 0; next < reached.size(); ++next) {
    for (OpOperand &use : reached[next].getUses()) {
      Operation *user = use.getOwner();
      size_t index = &use - user->getOpOperands().data();
      if (isa<YieldOp>(user)) {
        reached.insert(user->getParentOp()->getResult(index));
      } else if (auto jump = dyn_cast<BreakOp>(user)) {
        if (jump.getLoop() == home)
          return true;
        reached.insert(jump.getLoop()->getResult(index));
      } else if (auto jump = dyn_cast<ContinueOp>(user)) {
        reached.insert(jump.getLoop().getBody()->getArgument(index));
      } else if (auto loop = dyn_cast<LoopOp>(user)) {
        reached.insert(loop.getBody()->getArgument(index));
      } else if (isa<IfOp>(user) || writes(user)) {
        return true;
      } else {
        reached.insert_range(user->getResults());
      }
      if (reached.size() > maxSearched)
        return true;
    }
  }
  return false;
}

static bool dropUnobservedArguments(LoopOp loop) {
  llvm::BitVector dropped(loop.getInits().size());
  for (BlockArgument argument : loop.getBody()->getArguments()) {
    if (mayBeObserved(argument))
      continue;
    dropped.set(argument.getArgNumber());
    argument.replaceAllUsesWith(loop.getInits()[argument.getArgNumber()]);
  }
  if (dropped.any())
    eraseArguments(loop, dropped);
  return dropped.any();
}

/// Returns what the remaining ops write, where `Lanes` stands for a jump that
/// leaves the block and `Memory` for any other effect. Counts what it removes.
static State sweep(Block &block, size_t &removed) {
  State written = isJump(&block.back()) ? State::Lanes : State::None;
  for (Operation *op = block.back().getPrevNode(), *previous; op;
       op = previous) {
    previous = op->getPrevNode();
    if (isa<IfOp, LoopOp>(op)) {
      removed += op->getNumResults();
      op = dropUnusedResults(op);
      removed -= op->getNumResults();
    }
    State own = State::None;
    if (auto branch = dyn_cast<IfOp>(op)) {
      own = sweep(*branch.getThenBlock(), removed);
      own |= sweep(*branch.getElseBlock(), removed);
    } else if (auto loop = dyn_cast<LoopOp>(op)) {
      size_t before = removed;
      removed += dropUnobservedArguments(loop);
      do
        own = sweep(*loop.getBody(), removed) & ~State::Lanes;
      while (removed > before && dropUnobservedArguments(loop));
    } else if (writes(op)) {
      own = State::Memory;
    }
    if (own == State::None && isUnused(op)) {
      op->erase();
      ++removed;
    }
    written |= own;
  }
  return written;
}

void nir::removeDeadCode(Block &body) {
  size_t removed = 0;
  sweep(body, removed);
}

namespace {
struct DCEPass : nir::impl::DCEPassBase<DCEPass> {
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), removeDeadCode)))
      signalPassFailure();
  }
};
} // namespace
