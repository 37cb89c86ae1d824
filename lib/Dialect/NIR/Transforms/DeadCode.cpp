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

/// Whether anything but more unobserved values depends on `start`.
static bool mayBeObserved(BlockArgument start) {
  constexpr unsigned maxSearched = 96;
  Operation *home = start.getOwner()->getParentOp();
  llvm::SmallSetVector<Value, 16> reached;
  reached.insert(start);
  for (unsigned next = 0; next < reached.size(); ++next) {
    for (OpOperand &use : reached[next].getUses()) {
      Operation *user = use.getOwner();
      unsigned index = use.getOperandNumber();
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
/// leaves the block and `Memory` for any other effect.
static State sweep(Block &block) {
  State written = isJump(&block.back()) ? State::Lanes : State::None;
  for (Operation *op = block.back().getPrevNode(), *previous; op;
       op = previous) {
    previous = op->getPrevNode();
    State own = State::None;
    if (isa<IfOp>(op)) {
      op = dropUnusedResults(op);
      own = sweep(op->getRegion(0).front()) | sweep(op->getRegion(1).front());
    } else if (isa<LoopOp>(op)) {
      auto loop = cast<LoopOp>(op = dropUnusedResults(op));
      dropUnobservedArguments(loop);
      do
        own = sweep(*loop.getBody()) & ~State::Lanes;
      while (dropUnobservedArguments(loop));
    } else if (!isa<AluOp>(op) && writes(op)) {
      own = State::Memory;
    }
    if (own == State::None && op->use_empty())
      op->erase();
    written |= own;
  }
  return written;
}

void nir::removeDeadCode(Block &body) { sweep(body); }

namespace {
struct DCEPass : nir::impl::DCEPassBase<DCEPass> {
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), removeDeadCode)))
      signalPassFailure();
  }
};
} // namespace
