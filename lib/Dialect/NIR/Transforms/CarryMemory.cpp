//===- CarryMemory.cpp - Keep what a loop updates in its arguments --------===//
//
// `sums[lane] += x` in a loop waits for a load and a store in every iteration.
// Without a barrier no other lane may look meanwhile, so one of each will do.
//
// Each place must be loaded and then stored before the loop's first branch, so
// that the two new accesses are ones that the loop would surely have made.
//
//===----------------------------------------------------------------------===//

#include "CarryMemory.h"

#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Utils.h"

using namespace mlir;
using namespace nir;

namespace {
struct Update {
  LoadOp load;
  StoreOp store;
};
} // namespace

/// Adds `op` to `updates`. Fails unless it is a new place's load, or its store.
static bool addAccess(Operation *op, SmallVectorImpl<Update> &updates) {
  auto access = dyn_cast<AccessOpInterface>(op);
  if (!isa<LoadOp, StoreOp>(op) || access.getAccess() != Access::None ||
      access.getBound() ||
      access.getOffset().getParentBlock() == op->getBlock())
    return false;
  int64_t begin = access.getBase();
  int64_t end = begin + getByteSize(access.getDataType());
  for (auto &[load, store] : updates) {
    if (load.getOffset() != access.getOffset() ||
        load.getShift() != access.getShift() ||
        load.getSpace() != access.getSpace())
      return false;
    if (load.getBase() >= end ||
        load.getBase() + int64_t(getByteSize(load.getType())) <= begin)
      continue;
    if (store || load.getBase() != begin ||
        load.getType() != access.getDataType())
      return false;
    store = dyn_cast<StoreOp>(op);
    return store;
  }
  updates.push_back({dyn_cast<LoadOp>(op), {}});
  return isa<LoadOp>(op);
}

LoopOp nir::carryMemory(LoopOp loop, State state, unsigned maxValues) {
  Block *body = loop.getBody();
  SmallVector<Update, 2> updates;
  bool fits = true, hasBranched = false;
  unsigned numValues = 0;
  forEachOp(*body, [&](Operation *op) {
    hasBranched |= op->getNumRegions() != 0;
    if (!fits || isa<AluOp>(op) || isJump(op))
      return;
    Effects effects = getEffects(op);
    fits = !has(effects.writes, State::Lanes);
    if (fits && has(effects.reads | effects.writes, state)) {
      fits = !hasBranched && addAccess(op, updates);
      numValues +=
          isa<LoadOp>(op) ? getNumElements(op->getResult(0).getType()) : 0;
      fits &= numValues <= maxValues;
    }
  });
  if (!fits || updates.empty() ||
      llvm::any_of(updates, [](Update update) { return !update.store; }))
    return loop;

  Jumps jumps(body);
  for (auto [load, store] : updates) {
    nir::Builder b(store);
    SmallVector<Value, 4> stored = b.elements(store.getValue()), arguments;
    for (Operation *jump :
         llvm::concat<Operation *>(jumps.breaks, jumps.continues))
      jump->insertOperands(jump->getNumOperands(), stored);
    for (Value element : stored)
      arguments.push_back(body->addArgument(element.getType(), load.getLoc()));
    SmallVector<Type> types(ValueRange(arguments).getTypes());
    b.moveBefore(load);
    load.replaceAllUsesWith(b.vec(arguments));

    load->moveBefore(loop);
    b.moveBefore(loop);
    loop.getInitsMutable().append(b.elements(load));
    loop = cast<LoopOp>(addResults(loop, types));
    store->moveAfter(loop);
    b.moveBefore(store);
    store.getValueMutable().set(
        b.vec(loop.getResults().take_back(types.size())));
  }
  return loop;
}
