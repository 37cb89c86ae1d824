//===- Conditions.cpp - The predicates that branches test -----------------===//

#include "Common.h"

using namespace ir3;

Source Selector::getPredicate(Value boolean) {
  auto [plain, inverted] = Boolean{boolean}.stripNegations();
  return {compare(Opcode::CmpsS, Condition::NE, get(plain),
                  imm(0, isHalf(get(plain))), Register::predicate()),
          {.invert = inverted}};
}

static void invert(BranchCondition &condition) {
  for (Source &predicate : condition.predicates)
    predicate.modifiers.invert = !predicate.modifiers.invert;
  if (condition.kind != BranchKind::If)
    condition.kind =
        condition.kind == BranchKind::And ? BranchKind::Or : BranchKind::And;
}

BranchCondition Selector::getCondition(Value boolean) {
  BranchCondition condition = {.uniform = isUniform(boolean)};
  auto [plain, inverted] = Boolean{boolean}.stripNegations();
  auto writesPredicate = [&](Value operand) {
    auto inst =
        get(Boolean{operand}.stripNegations().value).getDefiningOp<InstOp>();
    return inst && inst.getInfo().allowsPredicateDst;
  };
  Operation *logic = plain.getDefiningOp();
  if (gpu.hasBranchAndOr && target.options.optLevel > 0 &&
      llvm::isa_and_nonnull<nir::IAndOp, nir::IOrOp>(logic) &&
      logic->hasOneUse() &&
      llvm::all_of(logic->getOperands(), writesPredicate)) {
    condition.kind =
        llvm::isa<nir::IAndOp>(logic) ? BranchKind::And : BranchKind::Or;
    for (Value operand : logic->getOperands())
      condition.predicates.push_back(getPredicate(operand));
  } else {
    condition.predicates.push_back(getPredicate(plain));
  }
  if (inverted)
    invert(condition);
  return condition;
}

void Selector::branchOn(Boolean boolean, const Edge &first,
                        const Edge &second) {
  BranchCondition condition = getCondition(boolean.value);
  if (boolean.inverted)
    invert(condition);
  branch(condition, first, second);
}

void Selector::branchNever(Block *never, const Edge &always) {
  Value predicate = compare(Opcode::CmpsS, Condition::NE, imm(0), imm(0),
                            Register::predicate());
  Edge out = {never};
  for (Value argument : never->getArguments())
    out.arguments.push_back(undef(getRegister(argument)));
  branch({.predicates = {predicate}, .uniform = true}, out, always);
}
