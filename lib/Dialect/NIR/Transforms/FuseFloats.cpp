//===- FuseFloats.cpp - Form multiply-adds, absorb negations --------------===//
//
// A product that is only added to things joins each of its sums. A dot product
// starts with a bare product, so what is added to it goes to its start.
//
// Many GPUs negate the operand of a float op for nothing. Where a negation
// costs an op, the op before it computes the opposite value instead.
//
// Work that is uniform over the draw, or lies in another block, is not drawn
// into an op that runs more often.
//
// Requires: scalar ops. This hides forms that the algebraic rules look for.
// Cost:     three walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_FUSEFLOATSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// An addend waits for the whole of the dot product that it goes into.
constexpr unsigned maxProducts = 4;

namespace {

/// A value, seen through a negation.
struct Signed {
  explicit Signed(Value whole) : whole(whole), op(whole.getDefiningOp()) {
    if ((isNegated = isa_and_present<FNegOp>(op)))
      op = op->getOperand(0).getDefiningOp();
  }
  bool isUsedOnce() const { return whole.hasOneUse() && op->hasOneUse(); }

  Value whole;
  Operation *op;
  bool isNegated;
};

class Fuser {
public:
  explicit Fuser(Block &body)
      : b(&body.front()), uniform(findDrawUniformOps(body)) {}
  void fuse(FAddOp sum);
  void absorb(FNegOp negation, const Costs &costs);

private:
  bool permits(Operation *op, Permission needed) const {
    return nir::permits(AluOp(op).getFlags(), b.floatControls, needed);
  }
  bool mayJoin(Operation *op, Operation *sum) const;
  Value negate(Value value, bool isWanted = true);
  bool tryFusing(FAddOp sum, Signed term, Value addend, bool wantsPlain);

  nir::Builder b;
  DenseSet<Operation *> uniform;
};

struct FuseFloatsPass
    : WithCosts<nir::impl::FuseFloatsPassBase<FuseFloatsPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override {
    auto fuseAll = [&](Block &body) {
      SmallVector<FAddOp> sums;
      SmallVector<FNegOp> negations;
      forEachOp(body, [&](Operation *op) {
        if (auto sum = dyn_cast<FAddOp>(op))
          sums.push_back(sum);
        else if (auto negation = dyn_cast<FNegOp>(op))
          negations.push_back(negation);
      });
      if (sums.empty() && negations.empty())
        return;
      Fuser fuser(body);
      for (FAddOp sum : sums)
        fuser.fuse(sum);
      for (FNegOp negation : negations)
        fuser.absorb(negation, costs);
      removeDeadCode(body);
    };
    if (failed(forEachBody(getOperation(), fuseAll)))
      signalPassFailure();
  }
};

} // namespace

bool Fuser::mayJoin(Operation *op, Operation *sum) const {
  return isa_and_present<FMulOp, FFmaOp>(op) &&
         permits(op, Permission::Contract) &&
         op->getBlock() == sum->getBlock() &&
         uniform.contains(op) == uniform.contains(sum);
}

Value Fuser::negate(Value value, bool isWanted) {
  if (!isWanted)
    return value;
  auto negation = value.getDefiningOp<FNegOp>();
  return negation ? Value(negation.getInput()) : b.fneg(value);
}

static bool isOnlySummed(Operation *op) {
  return llvm::all_of(op->getUsers(), [](Operation *user) {
    return isa<FAddOp>(user) || (isa<FNegOp>(user) && isOnlySummed(user));
  });
}

/// Replaces `sum` if `term` is a product or a dot product that dies with it.
bool Fuser::tryFusing(FAddOp sum, Signed term, Value addend, bool wantsPlain) {
  SmallVector<Operation *, maxProducts> chain;
  for (Operation *op = term.op;; op = op->getOperand(2).getDefiningOp()) {
    if (chain.size() == maxProducts || !mayJoin(op, sum) ||
        (!chain.empty() && !op->hasOneUse()))
      return false;
    chain.push_back(op);
    if (isa<FMulOp>(op))
      break;
  }
  bool isPlain = chain.size() == 1 && term.isUsedOnce();
  bool dies = chain.size() == 1 ? isOnlySummed(term.op) : term.isUsedOnce();
  if (wantsPlain ? !isPlain : !dies)
    return false;
  auto mayRegroup = [&](Operation *op) {
    return permits(op, Permission::Reassoc);
  };
  if (chain.size() > 1 && !(mayRegroup(sum) && llvm::all_of(chain, mayRegroup)))
    return false;

  b.moveBefore(sum);
  for (Operation *op : llvm::reverse(chain)) {
    b.flags = mergePrecision(b.flags, AluOp(op).getFlags());
    addend = b.ffma(negate(op->getOperand(0), term.isNegated),
                    op->getOperand(1), addend);
    if (uniform.contains(sum))
      uniform.insert(addend.getDefiningOp());
  }
  sum.replaceAllUsesWith(addend);
  // Dead ops stay until the end, but must not count as users.
  sum->dropAllReferences();
  if (term.isNegated && term.whole.use_empty())
    term.whole.getDefiningOp()->dropAllReferences();
  for (Operation *op : chain)
    if (op->use_empty())
      op->dropAllReferences();
  return true;
}

void Fuser::fuse(FAddOp sum) {
  Value lhs = sum.getLhs(), rhs = sum.getRhs();
  if (!permits(sum, Permission::Contract))
    return;
  // A product of its own is the best partner, and the later one of two.
  for (bool wantsPlain : {true, false})
    if (tryFusing(sum, Signed(rhs), lhs, wantsPlain) ||
        tryFusing(sum, Signed(lhs), rhs, wantsPlain))
      return;
}

void Fuser::absorb(FNegOp negation, const Costs &costs) {
  auto takesModifiers = [&](Operation *user) {
    return costs.hasFreeModifiers(user);
  };
  if (llvm::all_of(negation->getUsers(), takesModifiers))
    return;
  Operation *op = negation.getInput().getDefiningOp();
  if (!isa_and_present<FMulOp, FAddOp, FFmaOp>(op) ||
      !(isa<FMulOp>(op) || permits(op, Permission::NoSignedZero)) ||
      !llvm::all_of(op->getUsers(), takesModifiers))
    return;

  b.moveBefore(op);
  op->setOperand(0, negate(op->getOperand(0)));
  if (unsigned last = op->getNumOperands() - 1; !isa<FMulOp>(op))
    op->setOperand(last, negate(op->getOperand(last)));
  // The op and its negation exchange their users.
  auto opposite =
      llvm::to_vector(llvm::make_pointer_range(negation->getUses()));
  negation->moveAfter(op);
  op->getResult(0).replaceAllUsesExcept(negation, negation);
  for (OpOperand *use : opposite)
    use->set(op->getResult(0));
}
