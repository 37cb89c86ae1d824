//===- SelectUniform.cpp - Take uniform results out of their branches -----===//
//
// If the condition of an `if` and both values of a result are the same
// throughout a draw, so is the result. Written as a select, it is work that a
// preamble can take, as is all that follows from it. That both sides are then
// computed matters little, once for a draw, unless they are long. The other
// results stay, and an `if` that has lost all of them is dead.
//
// Requires: nir-lower-memory. Leaves dead results.
// Cost:     one walk, and a look at each op that a uniform branch depends on.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Rewrites.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_SELECTUNIFORMPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// The ALU ops that may leave one `if`, and then run for draws that skip them.
constexpr unsigned maxWork = 64;

namespace {

class Selector {
public:
  void visit(Block &block);

private:
  bool isUniform(Value value, unsigned depth = 0);
  void selectResults(IfOp op);

  /// Whether each op is uniform, and may run anywhere.
  DenseMap<Operation *, bool> known;
};

struct SelectUniformPass : nir::impl::SelectUniformPassBase<SelectUniformPass> {
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(),
                           [](Block &body) { Selector().visit(body); })))
      signalPassFailure();
  }
};

} // namespace

bool Selector::isUniform(Value value, unsigned depth) {
  constexpr unsigned maxDepth = 64;
  Operation *op = value.getDefiningOp();
  if (!op || depth == maxDepth || !(isa<UndefOp>(op) || keepsDrawUniform(op)))
    return false;
  if (auto found = known.find(op); found != known.end())
    return found->second;
  bool answer = nir::isSpeculatable(op) &&
                llvm::all_of(op->getOperands(), [&](Value operand) {
                  return isUniform(operand, depth + 1);
                });
  return known[op] = answer;
}

using Slice = llvm::SmallSetVector<Operation *, 16>;

/// Adds the ops within `branch` that `value` depends on, operands first.
static void addToSlice(Slice &slice, Value value, IfOp branch,
                       unsigned depth = 0) {
  Operation *op = value.getDefiningOp();
  if (op->getParentOp() != branch || slice.contains(op))
    return;
  // A deeper slice is too dear whatever else it has.
  if (depth <= 2 * maxWork)
    for (Value operand : op->getOperands())
      addToSlice(slice, operand, branch, depth + 1);
  slice.insert(op);
}

void Selector::selectResults(IfOp op) {
  Operation *onTrue = &op.getThenBlock()->back();
  Operation *onFalse = &op.getElseBlock()->back();
  if (!op.getNumResults() || isJump(onTrue) || isJump(onFalse) ||
      op.getHint() == Hint::Keep || !isUniform(op.getCondition()))
    return;
  SmallVector<unsigned> chosen;
  Slice slice;
  for (OpResult result : op.getResults()) {
    Value x = onTrue->getOperand(result.getResultNumber());
    Value y = onFalse->getOperand(result.getResultNumber());
    if (!isScalar(result.getType()) || !isUniform(x) || !isUniform(y))
      continue;
    chosen.push_back(result.getResultNumber());
    addToSlice(slice, x, op);
    addToSlice(slice, y, op);
  }
  if (chosen.empty() || slice.size() > 2 * maxWork ||
      llvm::count_if(slice, llvm::IsaPred<AluOp>) > maxWork)
    return;

  auto select = [&] {
    for (Operation *inner : slice)
      inner->moveBefore(op);
    nir::Builder b(op);
    for (unsigned index : chosen)
      op.getResult(index).replaceAllUsesWith(
          b.select(op.getCondition(), onTrue->getOperand(index),
                   onFalse->getOperand(index)));
    return true;
  };
  ir3::RewriteReporter(op.getContext())
      .attempt(
          op,
          [] {
            return ir3::RewriteInfo::here("select-uniform",
                                          /*isOptional=*/true);
          },
          select);
}

void Selector::visit(Block &block) {
  for (Operation &op : block) {
    if (!isa<IfOp, LoopOp>(op))
      continue;
    for (Region &region : op.getRegions())
      visit(region.front());
    if (auto branch = dyn_cast<IfOp>(op))
      selectResults(branch);
  }
}
