//===- Reassociate.cpp - Group what changes least often -------------------===//
//
// (x * u) * v is two products in every invocation, while x * (u * v) is one if
// u and v are uniform over the draw. The same holds for what a loop does not
// change. So the terms of a sum or product are ranked by how often they change,
// and regrouped from the lowest rank up if that leaves less work at the top.
//
// Requires: scalar ops. Float ops must permit reassociation.
// Cost:     two walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/ValueMap.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_REASSOCIATEPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// Longer chains are taken in pieces, so that no term waits long for its turn.
constexpr unsigned maxTerms = 6;

namespace {

class Reassociator {
public:
  explicit Reassociator(Block &body)
      : b(&body.front()), uniform(findDrawUniformOps(body)) {}
  void visit(Block &block, unsigned blockRank);

private:
  struct Term {
    unsigned rank, order;
    Value value;
  };

  bool isAssociative(Operation *op) const;
  unsigned getRank(Value value) const;
  Value regroup(AluOp root);
  void visitAssociative(AluOp op);

  nir::Builder b;
  DenseSet<Operation *> uniform;
  /// 0 for what is uniform, 1 for what changes in no loop, and otherwise one
  /// more than the depth of the loop that changes it. Holds those above 1.
  ir3::ValueMap<unsigned> ranks;
  /// For a chain that may have terms below its own rank: 1, or 2 for more.
  ir3::ValueMap<unsigned> lowTerms;
};

struct ReassociatePass : nir::impl::ReassociatePassBase<ReassociatePass> {
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [](Block &body) {
          Reassociator(body).visit(body, 1);
        })))
      signalPassFailure();
  }
};

} // namespace

bool Reassociator::isAssociative(Operation *op) const {
  if (isa<FAddOp, FMulOp>(op))
    return permits(AluOp(op).getFlags(), b.floatControls,
                   Permission::Reassoc) &&
           op->getResult(0).getType().isF32();
  return isa<IAddOp, IMulOp, IAndOp, IOrOp, IXorOp>(op);
}

unsigned Reassociator::getRank(Value value) const {
  return uniform.contains(value.getDefiningOp()) ? 0
                                                 : ranks.lookup_or(value, 1);
}

/// Returns what stands for `root` afterwards.
Value Reassociator::regroup(AluOp root) {
  unsigned top = getRank(root.getResult());
  SmallVector<Term, maxTerms> terms;
  SmallVector<Value, maxTerms> pending = {root.getResult()};
  SmallVector<Operation *, maxTerms> chain;
  AluFlags flags = root.getFlags();
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (op == root ||
        (getOpcode(value) == root.getOpcode() && isAssociative(op) &&
         value.hasOneUse() && op->getBlock() == root->getBlock() &&
         getRank(value) == top && chain.size() + 1 < maxTerms)) {
      pending.append({op->getOperand(1), op->getOperand(0)});
      flags = mergePrecision(flags, AluOp(op).getFlags());
      chain.push_back(op);
    } else {
      terms.push_back({getRank(value), unsigned(terms.size()), value});
    }
  }
  if (llvm::count_if(terms, [&](const Term &t) { return t.rank < top; }) < 2)
    return root.getResult();

  llvm::sort(terms, [](const Term &x, const Term &y) {
    return std::pair(x.rank, x.order) < std::pair(y.rank, y.order);
  });
  b.moveBefore(root);
  b.flags = flags;
  Value result = terms[0].value;
  for (const Term &term : llvm::drop_begin(terms)) {
    result = b.alu(root.getOpcode(), {result, term.value});
    if (!term.rank)
      uniform.insert(result.getDefiningOp());
    else if (term.rank > 1)
      ranks[result] = term.rank;
  }
  root.getResult().replaceAllUsesWith(result);
  for (Operation *op : chain) {
    ranks.erase(op->getResult(0));
    op->erase();
  }
  return result;
}

/// Most chains have fewer than two low terms, and need not be taken apart.
void Reassociator::visitAssociative(AluOp op) {
  unsigned top = getRank(op.getResult()), count = 0;
  for (Value operand : op->getOperands())
    if (getRank(operand) < top)
      ++count;
    else if (getOpcode(operand) == op.getOpcode())
      count += lowTerms.lookup(operand);
  if (count == 1)
    lowTerms[op.getResult()] = 1;
  else if (count)
    lowTerms[regroup(op)] = 2;
}

void Reassociator::visit(Block &block, unsigned blockRank) {
  if (blockRank > 1)
    for (Value argument : block.getArguments())
      ranks[argument] = blockRank;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (isa<IfOp, LoopOp>(op))
      for (Region &region : op.getRegions())
        visit(region.front(), blockRank + isa<LoopOp>(op));

    unsigned rank = isa<AluOp, ExtractOp>(op) ? 0 : blockRank;
    if (blockRank > 1) {
      for (Value operand : op.getOperands())
        rank = std::max(rank, getRank(operand));
      for (Value result : op.getResults())
        if (rank > 1)
          ranks[result] = rank;
    }
    if (isAssociative(&op) && !uniform.contains(&op))
      visitAssociative(AluOp(&op));
  }
}
