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
// Workgroup memory is too quick for comparisons to pay, so there a load passes
// only the stores that have its offset and another base.
//
// Cost: one walk for each of the two spaces that the shader uses.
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

/// The most ops that a load is moved across, and the most values that join one.
constexpr unsigned maxDistance = 64, maxValues = 16;

/// Two such accesses are either to the same word or to different ones.
static bool isPrivateWord(AccessOpInterface access) {
  return access.getSpace() == Space::Private && access.getAlign() >= 4 &&
         isScalar(access.getDataType()) &&
         getBitWidth(access.getDataType()) == 32;
}

static int64_t getGap(LoadOp load, StoreOp store) {
  return int64_t(load.getBase()) - store.getBase();
}

static bool areApart(LoadOp load, StoreOp store) {
  int64_t gap = getGap(load, store);
  return load.getOffset() == store.getOffset() &&
         load.getShift() == store.getShift() &&
         (gap >= int64_t(getByteSize(store.getDataType())) ||
          -gap >= int64_t(getByteSize(load.getType())));
}

static bool canCompare(LoadOp load, StoreOp store) {
  return isPrivateWord(load) && isPrivateWord(store) &&
         load.getShift() == store.getShift() &&
         getGap(load, store) % (int64_t(1) << load.getShift()) == 0;
}

namespace {
/// The last load from one space that stayed where it was, and what follows it.
class Window {
public:
  Window(Space space, unsigned maxStores)
      : space(space), maxStores(maxStores) {}
  void visit(Operation *op);

private:
  bool bypass(LoadOp load);

  Space space;
  unsigned maxStores;
  Operation *lastLoad = nullptr;
  SmallPtrSet<Operation *, 32> passed;
  SmallVector<StoreOp> stores;
  unsigned numValues = 0;
};
} // namespace

bool Window::bypass(LoadOp load) {
  numValues += getNumElements(load.getType());
  nir::Builder b(load->getNextNode());
  if (numValues > maxValues ||
      !llvm::all_of(stores,
                    [&](StoreOp store) {
                      return areApart(load, store) || canCompare(load, store);
                    }) ||
      !moveUp(load, lastLoad, passed))
    return false;

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(load->getUses()));
  Value value = load;
  for (StoreOp store : stores) {
    if (areApart(load, store))
      continue;
    Value offset = load.getOffset();
    if (int64_t gap = getGap(load, store))
      offset = b.iadd(offset, gap >> load.getShift());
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

void Window::visit(Operation *op) {
  auto isPlain = [&](auto access) {
    return access && access.getSpace() == space &&
           access.getAccess() == Access::None && !access.getBound();
  };
  if (auto load = dyn_cast<LoadOp>(op); isPlain(load)) {
    if (lastLoad && !stores.empty() && bypass(load))
      return;
    lastLoad = load;
    passed.clear();
    stores.clear();
    numValues = 0;
  } else if (!lastLoad) {
    return;
  } else if (auto store = dyn_cast<StoreOp>(op);
             isPlain(store) && stores.size() < maxStores) {
    stores.push_back(store);
  } else if (op->getNumRegions() || passed.size() > maxDistance ||
             has(getEffects(op).writes, getState(space) | State::Lanes)) {
    lastLoad = nullptr;
  }
  passed.insert(op);
}

static void visit(Block &block, Space space, unsigned maxStores) {
  Window window(space, maxStores);
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (isa<IfOp, LoopOp>(op))
      for (Region &region : op.getRegions())
        visit(region.front(), space, maxStores);
    window.visit(&op);
  }
}

namespace {
struct BypassStoresPass : nir::impl::BypassStoresPassBase<BypassStoresPass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    bool isKnown = hasShaderInfo(module);
    const ShaderInfo &info = getShaderInfo(module);
    if (failed(forEachBody(module, [&](Block &body) {
          if (!isKnown || info.privateSize)
            visit(body, Space::Private, maxStores);
          if (!isKnown || info.workgroupMemorySize)
            visit(body, Space::Workgroup, maxStores);
        })))
      signalPassFailure();
  }
};
} // namespace
