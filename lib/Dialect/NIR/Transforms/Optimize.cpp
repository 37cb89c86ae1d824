//===- Optimize.cpp - Fold, simplify and number values --------------------===//
//
// One walk in program order hands each op to the Simplifier. Operands are
// final by then, so constants flow through the whole function, and through the
// branches that they decide. Within a branch, and after a guard, the condition
// itself is known.
//
// Requires: scalar ops, for anything but value numbering to apply.
// Ensures:  constants are unique and at the top; nothing is dead.
// Cost:     one walk, and another while control flow keeps changing.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Simplifier.h"
#include "TripBound.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_OPTIMIZEPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

constexpr unsigned maxRounds = 4;

namespace {

/// A condition as a question that it shares with its opposite, and the answer
/// that makes it true.
struct Question {
  using Key = std::tuple<unsigned, Value, Value>;
  explicit Question(Value condition);

  Key key;
  bool answer = true;
};

class Optimizer {
public:
  Optimizer(Block &body, rules::Phase phase) : simplifier(body, phase) {}

  /// `condition`, if there is one, has the value `holds` throughout.
  void visitBlock(Block *block, Value condition = {}, bool holds = false);

  bool hasLooped() const { return simplifier.hasLooped(); }

  /// Whether something was learned too late for the ops that it concerns.
  bool wantsAnotherRound = false;
  bool hasMetControlFlow = false;

private:
  /// Each of these returns the op to visit next.
  Operation *visit(Operation *op);
  Operation *visitIf(IfOp op);
  Operation *inlineBranch(IfOp op, Block *branch);

  void visitLoop(LoopOp op);
  bool forwardArguments(LoopOp op, ArrayRef<Operation *> continues);
  void forwardResults(Operation *op, ArrayRef<Operation *> exits);
  void useKnownConditions(Operation *op);
  Value foldRemainder(Operation *op);
  void learn(Value condition, bool holds, unsigned depth = 0);
  void erase(Operation *op);

  Simplifier simplifier;
  llvm::SmallMapVector<Question::Key, bool, 8> conditions;
};

struct OptimizePass : nir::impl::OptimizePassBase<OptimizePass> {
  using Base::Base;
  void runOnOperation() override;
};

} // namespace

void Optimizer::erase(Operation *op) {
  auto forgetValues = [&](Operation *dying) {
    for (Value result : dying->getResults())
      simplifier.forget(result);
    for (Region &region : dying->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          simplifier.forget(argument);
  };
  forEachOp(op, forgetValues);
  forgetValues(op);
  op->erase();
}

Question::Question(Value condition) : key(0, condition, {}) {
  using enum Opcode;
  constexpr std::pair<Opcode, Opcode> opposites[] = {
      {IEq, INe}, {ILt, IGe}, {ULt, UGe}, {FEq, FNe}};
  Opcode opcode = getOpcode(condition);
  for (auto [positive, negative] : opposites) {
    if (opcode != positive && opcode != negative)
      continue;
    Operation *op = condition.getDefiningOp();
    key = {unsigned(positive), op->getOperand(0), op->getOperand(1)};
    answer = opcode == positive;
  }
}

void Optimizer::learn(Value condition, bool holds, unsigned depth) {
  Question question(condition);
  if (!conditions.try_emplace(question.key, holds == question.answer).second ||
      depth == 3)
    return;
  Opcode opcode = getOpcode(condition);
  if (opcode == Opcode::INot || opcode == (holds ? Opcode::IAnd : Opcode::IOr))
    for (Value operand : condition.getDefiningOp()->getOperands())
      learn(operand, holds != (opcode == Opcode::INot), depth + 1);
}

void Optimizer::useKnownConditions(Operation *op) {
  for (OpOperand &use : op->getOpOperands()) {
    Type type = use.get().getType();
    if (!isa<IntegerType>(type) || cast<IntegerType>(type).getWidth() != 1)
      continue;
    Question question(use.get());
    if (auto known = conditions.find(question.key); known != conditions.end())
      simplifier.attempt(op, "use-known-condition", [&] {
        simplifier.moveBefore(op);
        use.set(simplifier.getConstant(type, known->second == question.answer));
        return true;
      });
  }
}

/// What is left over after tiles of two, if anything is, is one.
Value Optimizer::foldRemainder(Operation *op) {
  auto difference = dyn_cast<ISubOp>(op);
  if (!difference || getMaxRemainder(difference) != 1U)
    return {};
  return simplifier.attempt(op, "fold-remainder", [&] {
    simplifier.moveBefore(op);
    return simplifier.getConstant(difference.getType(), 1);
  });
}

void Optimizer::visitBlock(Block *block, Value condition, bool holds) {
  size_t scope = simplifier.enterScope(), numConditions = conditions.size();
  if (condition)
    learn(condition, holds);
  simplifier.clobber(State::Lanes);
  for (Operation *op = &block->front(); op;)
    op = visit(op);
  simplifier.clobber(State::Lanes);
  simplifier.leaveScope(scope);
  while (conditions.size() > numConditions)
    conditions.pop_back();
}

static bool isUndefined(Value value) {
  if (auto joined = value.getDefiningOp<VecOp>())
    return llvm::all_of(joined.getElements(), isUndefined);
  return value.getDefiningOp<UndefOp>();
}

static bool doesNothing(Operation *op) {
  if (isa<DemoteOp, TerminateOp>(op))
    return getConstantBits(op->getOperand(0)) == 0;
  if (auto store = dyn_cast<PtrStoreOp>(op))
    return isUndefined(store.getValue()) &&
           !has(store.getAccess(), Access::Volatile);
  return false;
}

Operation *Optimizer::visit(Operation *op) {
  if (!conditions.empty())
    useKnownConditions(op);
  hasMetControlFlow |= op->getNumRegions() != 0;
  if (auto branch = dyn_cast<IfOp>(op))
    return visitIf(branch);

  Operation *next = op->getNextNode();
  if (auto loop = dyn_cast<LoopOp>(op)) {
    visitLoop(loop);
  } else if (op->getNumResults() == 1 && !op->getNumRegions()) {
    Value simplest = conditions.size() >= 2 ? foldRemainder(op) : Value();
    if (!simplest)
      simplest = simplifier.simplify(op);
    if (simplest != op->getResult(0)) {
      op->getResult(0).replaceAllUsesWith(simplest);
      erase(op);
    }
  } else if (doesNothing(op) &&
             simplifier.attempt(op, "remove-no-op", [] { return true; })) {
    erase(op);
  } else if (next) {
    simplifier.clobber(getEffects(op).writes);
  }
  return next;
}

Operation *Optimizer::inlineBranch(IfOp op, Block *branch) {
  Block *block = op->getBlock();
  Operation *last = &branch->back();
  Block::iterator end = last->getIterator();
  if (isJump(last)) {
    while (&block->back() != op)
      erase(&block->back());
    end = branch->end();
  } else {
    op.replaceAllUsesWith(last->getOperands());
  }
  block->getOperations().splice(std::next(op->getIterator()),
                                branch->getOperations(), branch->begin(), end);
  Operation *next = op->getNextNode();
  erase(op);
  return next;
}

Operation *Optimizer::visitIf(IfOp op) {
  Value condition = op.getCondition();
  if (std::optional<uint64_t> known = getConstantBits(condition);
      known &&
      simplifier.attempt(op, "inline-constant-branch", [] { return true; }))
    return inlineBranch(op, getBranch(op, *known));

  for (bool side : {true, false})
    visitBlock(getBranch(op, side), condition, side);
  if (op.getNumResults())
    forwardResults(op, getExits(op));
  for (bool side : {true, false})
    if (isJump(&getBranch(op, side)->back()))
      learn(condition, !side);
  return op->getNextNode();
}

/// Replaces each result that is the same outside value, or undefined, whichever
/// way it comes. An if of true and false is its condition.
void Optimizer::forwardResults(Operation *op, ArrayRef<Operation *> exits) {
  for (OpResult result : op->getResults()) {
    unsigned index = result.getResultNumber();
    Value common;
    bool isSame = !exits.empty();
    for (Operation *exit : exits) {
      Value value = exit->getOperand(index);
      if (!common || common.getDefiningOp<UndefOp>())
        common = value;
      isSame &= value == common || value.getDefiningOp<UndefOp>();
    }
    if (isSame && !isDefinedInside(common, op)) {
      simplifier.attempt(op, "forward-result", [&] {
        result.replaceAllUsesWith(common);
        return true;
      });
    } else if (isa<IfOp>(op) && exits.size() == 2 &&
               result.getType().isInteger(1) &&
               getConstantBits(exits[0]->getOperand(index)) &&
               getConstantBits(exits[1]->getOperand(index))) {
      simplifier.moveBefore(op);
      result.replaceAllUsesWith(
          simplifier.get({Opcode::Select,
                          AluFlags::None,
                          result.getType(),
                          {op->getOperand(0), exits[0]->getOperand(index),
                           exits[1]->getOperand(index)}}));
    }
  }
}

/// Replaces each argument that never changes, and each that always equals an
/// earlier one.
bool Optimizer::forwardArguments(LoopOp op, ArrayRef<Operation *> continues) {
  Block *body = op.getBody();
  llvm::SmallDenseMap<std::pair<Value, Value>, Value> twins;
  bool changed = false;
  for (auto [argument, init] : llvm::zip(body->getArguments(), op.getInits())) {
    if (argument.use_empty())
      continue;
    unsigned index = argument.getArgNumber();
    Value same = init;
    for (Operation *next : continues)
      if (next->getOperand(index) != argument &&
          next->getOperand(index) != init)
        same = argument;
    if (same == argument && continues.size() == 1)
      same =
          twins.try_emplace({init, continues[0]->getOperand(index)}, argument)
              .first->second;
    if (same != argument &&
        simplifier.attempt(op, "forward-loop-argument", [] { return true; })) {
      argument.replaceAllUsesWith(same);
      changed = true;
    }
  }
  return changed;
}

void Optimizer::visitLoop(LoopOp op) {
  if (!op.getInits().empty())
    forwardArguments(op, Jumps(op.getBody()).continues);
  // An earlier iteration may have written what the body reads.
  simplifier.clobber(State::Memory);
  visitBlock(op.getBody());
  Jumps jumps(op.getBody());
  wantsAnotherRound |= forwardArguments(op, jumps.continues);
  forwardResults(op, jumps.breaks);
}

static LogicalResult optimizeIn(Block &body, rules::Phase phase) {
  simplifyControlFlow(body);
  for (unsigned round = 1;; ++round) {
    Optimizer optimizer(body, phase);
    optimizer.visitBlock(&body);
    removeDeadCode(body);
    if (optimizer.hasLooped())
      return failure();
    if (round == maxRounds || !optimizer.hasMetControlFlow ||
        !(simplifyControlFlow(body) || optimizer.wantsAnotherRound))
      return success();
  }
}

LogicalResult nir::optimize(Block &body) {
  return optimizeIn(body, rules::Phase::Unlowered);
}

void OptimizePass::runOnOperation() {
  using enum rules::Phase;
  rules::Phase phase = isLate ? Late : isLowered ? Lowered : Unlowered;
  bool isDone = true;
  auto work = [&](Block &body) {
    isDone = isDone && succeeded(optimizeIn(body, phase));
  };
  if (failed(forEachBody(getOperation(), work)) || !isDone)
    signalPassFailure();
}
