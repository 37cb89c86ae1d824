//===- DelayStores.cpp - Fill a tile after its guarded loads --------------===//
//
// A load through a device address may fault, so it stays inside its guard. A
// store of its result right after that `if` makes the wave wait for it before
// the next load has started. The store can as well follow the next `if`:
//
//   x = if c { load p }          x = if c { load p }
//   tile[i] = x             =>   y = if d { load q }
//   y = if d { load q }          tile[i] = x
//   tile[j] = y                  tile[j] = y
//
// Requires: inlined, structured functions.
// Ensures:  accesses of workgroup memory keep their order.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Origins.h"

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Kernel/Passes.h"

namespace nir {
#define GEN_PASS_DEF_DELAYSTORESPASS
#include "Dialect/NIR/Kernel/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// Each waiting store keeps its value and its offset in registers.
constexpr size_t maxWaiting = 4;

namespace {

/// Of an op, with all that is inside it.
struct Summary {
  bool loadsGlobal = false;
  /// No store to workgroup memory may pass it.
  bool isObstacle = false;
};

class Delayer {
public:
  Summary visit(Block &block);

private:
  Summary summarize(Operation *op);

  /// The loads of global memory, and the ops that only pass their results on.
  DenseSet<Operation *> slow;
};

struct DelayStoresPass : nir::impl::DelayStoresPassBase<DelayStoresPass> {
  void runOnOperation() override {
    auto delay = [](Block &body) {
      Delayer().visit(body);
      return success();
    };
    if (failed(forEachFunction(getOperation(), delay)))
      signalPassFailure();
  }
};

} // namespace

Summary Delayer::summarize(Operation *op) {
  Effects effects = getEffects(op);
  Summary all{isa<PtrLoadOp>(op) &&
                  getSpace(op->getOperand(0)) == Space::Global,
              isa<LoopOp>(op) || has(effects.writes, State::Lanes) ||
                  has(effects.reads | effects.writes, State::Workgroup)};
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      Summary inner = visit(block);
      all.loadsGlobal |= inner.loadsGlobal;
      all.isObstacle |= inner.isObstacle;
    }
  }
  if (all.loadsGlobal || (isa<VecOp, ExtractOp>(op) &&
                          slow.contains(op->getOperand(0).getDefiningOp())))
    slow.insert(op);
  return all;
}

Summary Delayer::visit(Block &block) {
  Summary all;
  SmallVector<Operation *, maxWaiting> waiting;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    Summary own = summarize(&op);
    all.loadsGlobal |= own.loadsGlobal;
    all.isObstacle |= own.isObstacle;

    auto store = dyn_cast<PtrStoreOp>(op);
    if (store && getSpace(store.getPointer()) == Space::Workgroup &&
        !has(store.getAccess(), Access::Volatile) &&
        slow.contains(store.getValue().getDefiningOp()) &&
        waiting.size() < maxWaiting) {
      waiting.push_back(store);
    } else if (own.isObstacle) {
      waiting.clear();
    } else if (own.loadsGlobal && isa<IfOp>(op)) {
      for (Operation *earlier : llvm::reverse(waiting))
        earlier->moveAfter(&op);
    }
  }
  return all;
}
