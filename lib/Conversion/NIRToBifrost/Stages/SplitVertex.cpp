//===- SplitVertex.cpp - The two entry points of a vertex shader ----------===//
//
// Under index-driven vertex shading the hardware first asks for positions, and
// for the other outputs only once it knows that a primitive is visible. Each
// half is the whole shader without the other's stores, and without what is then
// dead. That is done on nir, where dead loops and branches go too.
//
// Requires: the entry point is the only function.
// Ensures:  the first function has the role `position` and a second, if there
//           is one, the role `varying`; or nothing has changed.
// Cost:     a walk, a clone, and two removals of dead code.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Transforms/Passes.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_SPLITVERTEXPASS
#include "Conversion/NIRToBifrost/Stages/Passes.h.inc"

/// Private arrays that only the other half reads.
static void dropUnreadArrays(FuncOp function) {
  SmallVector<Operation *> stores;
  bool isRead = false;
  function.front().walk([&](Operation *op) {
    isRead |= nir::has(nir::getEffects(op).reads, nir::State::Private);
    if (auto store = dyn_cast<nir::StoreOp>(op))
      stores.push_back(store);
  });
  if (isRead || stores.empty())
    return;
  for (Operation *store : stores)
    store->erase();
  nir::removeDeadCode(function.front());
}

static void keepOnly(FuncOp function, bool position) {
  for (StoreOutputOp store :
       llvm::make_early_inc_range(function.getOps<StoreOutputOp>()))
    if ((store.getBuiltin() == Builtin::Position) != position)
      store.erase();
  nir::removeDeadCode(function.front());
  if (nir::getShaderInfo(function).privateSize)
    dropUnreadArrays(function);
}

/// Whether `op` needs the shader to run once, and in one piece.
static bool forbidsSplit(Operation *op, FuncOp entry) {
  if (llvm::isa<nir::AluOp>(op))
    return false;
  // The position's entry point has no way to give the point size.
  if (auto store = dyn_cast<StoreOutputOp>(op))
    return store.getBuiltin() == Builtin::PointSize ||
           store->getParentOp() != entry;
  nir::Effects effects = nir::getEffects(op);
  return nir::has(effects.writes, nir::State::Device | nir::State::Workgroup) ||
         nir::has(effects.reads, nir::State::Lanes);
}

static void split(FuncOp entry) {
  bool hasPosition = false, hasOthers = false;
  for (StoreOutputOp store : entry.getOps<StoreOutputOp>())
    (store.getBuiltin() == Builtin::Position ? hasPosition : hasOthers) = true;
  auto visit = [&](Operation *op) {
    return forbidsSplit(op, entry) ? mlir::WalkResult::interrupt()
                                   : mlir::WalkResult::advance();
  };
  if (!hasPosition || entry.front().walk(visit).wasInterrupted())
    return;

  mlir::OpBuilder builder(entry);
  if (hasOthers) {
    builder.setInsertionPointAfter(entry);
    auto second = cast<FuncOp>(builder.clone(*entry));
    second.setName((entry.getName() + ".varying").str());
    second->setDiscardableAttr(roleAttrName, builder.getStringAttr("varying"));
    keepOnly(second, /*position=*/false);
    keepOnly(entry, /*position=*/true);
  }
  entry->setDiscardableAttr(roleAttrName, builder.getStringAttr("position"));
}

namespace {
struct SplitVertex : impl::SplitVertexPassBase<SplitVertex> {
  void runOnOperation() override {
    FuncOp entry = getEntryOfStage(getOperation(), Stage::Vertex);
    if (entry && llvm::hasSingleElement(getOperation().getOps<FuncOp>()) &&
        !entry->getDiscardableAttr(roleAttrName))
      split(entry);
  }
};
} // namespace
} // namespace ir3::bifrost
