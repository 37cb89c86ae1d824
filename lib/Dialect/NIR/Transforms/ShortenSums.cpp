//===- ShortenSums.cpp - Add the terms of a long sum in pairs -------------===//
//
// An unrolled accumulation is one chain of additions, each of which waits for
// the one before. (s + a) + b -> s + (a + b) halves the chain for one more live
// value. Doing so twice is enough to keep a pipeline busy.
//
// Requires: nir-fuse-floats, since a product is better off in a multiply-add.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_SHORTENSUMSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// The operand of `sum` that is the sum so far, if nothing else reads it.
static OpOperand *getSumSoFar(FAddOp sum) {
  for (OpOperand &operand : sum->getOpOperands())
    if (auto earlier = operand.get().getDefiningOp<FAddOp>();
        earlier && earlier->hasOneUse() &&
        earlier->getBlock() == sum->getBlock() &&
        AluOp(earlier).getFlags() == AluOp(sum).getFlags())
      return &operand;
  return nullptr;
}

static bool endsChain(FAddOp sum) {
  auto next = sum->hasOneUse() ? dyn_cast<FAddOp>(*sum->user_begin()) : nullptr;
  return !next || getSumSoFar(next) != &*sum->use_begin();
}

/// `links` are the uses of the sum so far, from the last to the first. Returns
/// those that remain.
static SmallVector<OpOperand *> addInPairs(ArrayRef<OpOperand *> links) {
  SmallVector<OpOperand *> remaining;
  for (; links.size() >= 2; links = links.drop_front(2)) {
    Operation *outer = links[0]->getOwner(), *inner = links[1]->getOwner();
    OpOperand &term = outer->getOpOperand(1 - links[0]->getOperandNumber());
    links[0]->set(links[1]->get());
    links[1]->set(term.get());
    term.set(inner->getResult(0));
    inner->moveBefore(outer);
    remaining.push_back(links[0]);
  }
  return remaining;
}

namespace {
struct ShortenSumsPass : nir::impl::ShortenSumsPassBase<ShortenSumsPass> {
  using Base::Base;

  void shortenAll(Block &body) {
    FloatControls controls = getShaderInfo(body.getParentOp()).floatControls;
    SmallVector<SmallVector<OpOperand *>> chains;
    forEachOp(body, [&](Operation *op) {
      auto sum = dyn_cast<FAddOp>(op);
      if (!sum || !sum.getType().isF32() || !endsChain(sum) ||
          !permits(AluOp(op).getFlags(), controls,
                   Permission::Reassoc | Permission::Rescale))
        return;
      SmallVector<OpOperand *> links;
      while (OpOperand *link = getSumSoFar(sum)) {
        links.push_back(link);
        sum = link->get().getDefiningOp<FAddOp>();
      }
      if (links.size() + 2 >= minTerms)
        chains.push_back(std::move(links));
    });
    for (ArrayRef<OpOperand *> links : chains)
      addInPairs(addInPairs(links));
  }

  void runOnOperation() override {
    if (failed(forEachBody(getOperation(),
                           [&](Block &body) { shortenAll(body); })))
      signalPassFailure();
  }
};
} // namespace
