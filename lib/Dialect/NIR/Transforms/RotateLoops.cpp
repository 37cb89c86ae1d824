//===- RotateLoops.cpp - Test at the bottom of a loop ---------------------===//
//
// A loop that tests first takes two branches in each iteration, and has nothing
// to do while it waits for its comparison. With the test at the bottom it takes
// one, and the comparison can start early in the body.
//
// The test is copied: once before the loop, where it often folds, and once to
// the end of the body.
//
// Requires: the loop forms of nir-simplify-control-flow.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"
#include "mlir/IR/IRMapping.h"

namespace nir {
#define GEN_PASS_DEF_ROTATELOOPSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// The guard that a loop starts with, if little comes before it and more after.
static std::optional<Exit> findTest(LoopOp loop, unsigned maxCost,
                                    const Costs &costs) {
  unsigned cost = 0;
  for (Operation &op : *loop.getBody()) {
    if (std::optional<Exit> exit = Exit::match(&op)) {
      bool isPlain = !op.getNumResults() && isBare(exit->op.getThenBlock()) &&
                     isBare(exit->op.getElseBlock());
      Operation *last = loop.getBody()->back().getPrevNode();
      return isPlain && !Exit::match(last) ? exit : std::nullopt;
    }
    cost += costs.of(&op);
    if (op.getNumRegions() || !getEffects(&op).isPure() || cost > maxCost)
      break;
  }
  return std::nullopt;
}

static void rotate(LoopOp loop, Exit test) {
  Block *body = loop.getBody();
  auto copyTest = [&](Operation *edge) {
    IRMapping mapping;
    mapping.map(body->getArguments(), edge->getOperands());
    OpBuilder builder(edge);
    for (Operation &op :
         llvm::make_range(body->begin(), test.op->getIterator()))
      builder.clone(op, mapping);
    return cast<IfOp>(builder.clone(*test.op, mapping));
  };
  copyTest(&body->back());
  Exit entry{copyTest(loop), test.leavesOn};
  test.op.erase();

  // The first copy gives the loop's results, by skipping it or by running it.
  Operation *skip = &entry.getLeavingBlock()->back();
  OpBuilder builder(skip);
  YieldOp::create(builder, skip->getLoc(), skip->getOperands());
  skip->erase();
  Operation *enter = &getBranch(entry.op, !test.leavesOn)->back();
  loop.replaceAllUsesWith(
      addResults(entry.op, SmallVector<Type>(loop.getResultTypes())));
  loop->moveBefore(enter);
  enter->setOperands(loop.getResults());
}

namespace {
struct RotateLoopsPass
    : WithCosts<nir::impl::RotateLoopsPassBase<RotateLoopsPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override {
    auto rotateAll = [&](Block &body) {
      SmallVector<LoopOp> loops;
      forEachOp(body, [&](Operation *op) {
        if (auto loop = dyn_cast<LoopOp>(op); loop && getOnlyContinue(loop))
          loops.push_back(loop);
      });
      for (LoopOp loop : loops)
        if (std::optional<Exit> test = findTest(loop, maxCost, costs))
          rotate(loop, *test);
    };
    if (failed(forEachBody(getOperation(), rotateAll)))
      signalPassFailure();
  }
};
} // namespace
