//===- PropagateInvariant.cpp - Keep invariant outputs --------------------===//
//
// An inexact rewrite may depend on what else uses a value, which differs from
// shader to shader. So everything behind an invariant output becomes exact: its
// operands, the conditions that choose among them, and what was stored to the
// variables that it loads.
//
// Cost: one walk, then linear in what is marked.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_PROPAGATEINVARIANTPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

static void propagateInvariance(Block &body) {
  SmallVector<Value> worklist;
  SmallVector<Operation *> privateStores;
  auto addConditions = [&](Operation *op) {
    for (auto parent = op->getParentOfType<IfOp>(); parent;
         parent = parent->getParentOfType<IfOp>())
      worklist.push_back(parent.getCondition());
  };
  auto addStore = [&](Operation *store) {
    llvm::append_range(worklist, store->getOperands());
    addConditions(store);
  };
  auto addEdges = [&](ArrayRef<Operation *> edges, unsigned index) {
    for (Operation *edge : edges) {
      worklist.push_back(edge->getOperand(index));
      addConditions(edge);
    }
  };

  forEachOp(body, [&](Operation *op) {
    auto output = dyn_cast<StoreOutputOp>(op);
    if (output && has(output.getFlags(), IOFlags::Invariant))
      addStore(op);
    else if (isa<PtrStoreOp, StoreOp>(op) &&
             has(getEffects(op).writes, State::Private))
      privateStores.push_back(op);
  });

  DenseSet<Value> seen;
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    if (!seen.insert(value).second)
      continue;
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      if (auto loop = dyn_cast<LoopOp>(argument.getOwner()->getParentOp())) {
        addEdges(loop.getOperation(), argument.getArgNumber());
        addEdges(Jumps(loop.getBody()).continues, argument.getArgNumber());
      }
      continue;
    }
    Operation *op = value.getDefiningOp();
    if (isa<IfOp, LoopOp>(op)) {
      addEdges(getExits(op), cast<OpResult>(value).getResultNumber());
      continue;
    }
    llvm::append_range(worklist, op->getOperands());
    if (auto alu = dyn_cast<AluOp>(op))
      alu.setFlags(alu.getFlags() | AluFlags::Exact);
    else if (has(getEffects(op).reads, State::Private))
      llvm::for_each(std::exchange(privateStores, {}), addStore);
  }
}

namespace {
struct PropagateInvariantPass
    : nir::impl::PropagateInvariantPassBase<PropagateInvariantPass> {
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), propagateInvariance)))
      signalPassFailure();
  }
};
} // namespace
