//===- BypassStores.cpp - Load before the stores that may alias -----------===//
//
// A load from a private array cannot start before a store at another computed
// index, since the two may be equal. So each swap or update of an element adds
// a whole wait for memory. Comparing the indices is far cheaper:
//
//   x = load [i]                 y = load [k]
//   store f(x) to [j]     ->     x = load [i]
//   y = load [k]                 store f(x) to [j]
//                                y = k == j ? f(x) : y
//
// A load moves only to join the one before it, whose wait it then shares.
//
// Cost: one walk, if the shader has private memory.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Reads.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_BYPASSSTORESPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// The most ops that a load is moved across.
constexpr unsigned maxDistance = 64;

/// Two such accesses are either to the same word or to different ones.
static bool isPrivateWord(AccessOpInterface access) {
  return access.getSpace() == Space::Private &&
         access.getAccess() == Access::None && !access.getBound() &&
         access.getAlign() >= 4 && isScalar(access.getDataType()) &&
         getBitWidth(access.getDataType()) == 32;
}

/// Moves `load` before `place`, across `passed` and the `stores` among them.
static bool bypass(LoadOp load, Operation *place,
                   SmallPtrSetImpl<Operation *> &passed,
                   ArrayRef<StoreOp> stores) {
  int64_t unit = int64_t(1) << load.getShift();
  auto getGap = [&](StoreOp store) {
    return int64_t(load.getBase()) - store.getBase();
  };
  if (llvm::any_of(stores, [&](StoreOp store) {
        return store.getShift() != load.getShift() || getGap(store) % unit;
      }))
    return false;
  nir::Builder b(load->getNextNode());
  if (!moveUp(load, place, passed))
    return false;

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(load->getUses()));
  Value value = load;
  for (StoreOp store : stores) {
    if (store.getOffset() == load.getOffset() && getGap(store))
      continue;
    Value offset = load.getOffset();
    if (getGap(store))
      offset = b.iadd(offset, getGap(store) / unit);
    value = b.select(b.ieq(offset, store.getOffset()),
                     b.bitcast(store.getValue(), load.getType()), value);
  }
  for (OpOperand *use : uses)
    use->set(value);
  // What now stands for the load is as late as the stores are.
  for (Operation *op = b.getInsertionPoint()->getPrevNode();
       op && passed.insert(op).second;)
    op = op->getPrevNode();
  return true;
}

static void visit(Block &block, unsigned maxStores) {
  Operation *lastLoad = nullptr;
  SmallPtrSet<Operation *, 32> passed;
  SmallVector<StoreOp> stores;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (isa<IfOp, LoopOp>(op))
      for (Region &region : op.getRegions())
        visit(region.front(), maxStores);

    auto load = dyn_cast<LoadOp>(op);
    auto store = dyn_cast<StoreOp>(op);
    if (load && load.getSpace() == Space::Private) {
      if (lastLoad && !stores.empty() && isPrivateWord(load) &&
          bypass(load, lastLoad, passed, stores))
        continue;
      lastLoad = load;
      passed.clear();
      stores.clear();
    } else if (store && isPrivateWord(store) && stores.size() < maxStores) {
      stores.push_back(store);
    } else if (op.getNumRegions() || passed.size() > maxDistance ||
               has(getEffects(&op).writes, State::Private | State::Lanes)) {
      lastLoad = nullptr;
    }
    if (lastLoad)
      passed.insert(&op);
  }
}

namespace {
struct BypassStoresPass : nir::impl::BypassStoresPassBase<BypassStoresPass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    bool mayHaveAny =
        !hasShaderInfo(module) || getShaderInfo(module).privateSize;
    if (failed(forEachBody(module, [&](Block &body) {
          if (mayHaveAny)
            visit(body, maxStores);
        })))
      signalPassFailure();
  }
};
} // namespace
