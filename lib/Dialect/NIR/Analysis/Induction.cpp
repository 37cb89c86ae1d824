//===- Induction.cpp - The shape of a loop --------------------------------===//
//
// Trip counts are found by running the part of the loop that depends only on
// constants, so any update and any comparison will do.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Induction.h"

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

using namespace mlir;
using namespace nir;

void Jumps::collect(Block *block) {
  for (Operation &op : *block) {
    if (auto branch = dyn_cast<IfOp>(op)) {
      collect(branch.getThenBlock());
      collect(branch.getElseBlock());
    } else if (isa<BreakOp>(op)) {
      breaks.push_back(&op);
    } else if (isa<ContinueOp>(op)) {
      continues.push_back(&op);
    }
  }
}

std::optional<Exit> Exit::match(Operation *op) {
  auto branch = dyn_cast<IfOp>(op);
  if (!branch)
    return std::nullopt;
  Operation &onTrue = branch.getThenBlock()->back();
  Operation &onFalse = branch.getElseBlock()->back();
  if (isa<BreakOp>(onTrue) && isa<YieldOp>(onFalse))
    return Exit{branch, true};
  if (isa<YieldOp>(onTrue) && isa<BreakOp>(onFalse))
    return Exit{branch, false};
  return std::nullopt;
}

ContinueOp nir::getOnlyContinue(LoopOp loop) {
  if (Jumps(loop.getBody()).continues.size() != 1)
    return {};
  return dyn_cast<ContinueOp>(loop.getBody()->back());
}

Value nir::getStep(BlockArgument argument, ContinueOp next) {
  auto sum = next->getOperand(argument.getArgNumber()).getDefiningOp<IAddOp>();
  if (!sum)
    return {};
  if (sum.getLhs() == argument)
    return sum.getRhs();
  return sum.getRhs() == argument ? Value(sum.getLhs()) : Value();
}

bool nir::isDefinedInside(Value value, Operation *op) {
  return op->isAncestor(value.getParentBlock()->getParentOp());
}

static bool isLogic(Value value) {
  return value.getType().isInteger(1) &&
         isa_and_present<IAndOp, IOrOp>(value.getDefiningOp());
}

namespace {

/// The values of one loop that follow from constants, iteration by iteration.
class ConstantRun {
public:
  explicit ConstantRun(LoopOp loop)
      : controls(getShaderInfo(loop).floatControls) {
    advance(loop.getBody(), loop.getInits());
  }

  /// Starts the iteration whose arguments are the present values of `inputs`.
  void advance(Block *body, ValueRange inputs) {
    llvm::SmallDenseMap<Value, std::optional<uint64_t>, 16> next;
    bool isFirst = known.empty();
    for (auto [argument, input] : llvm::zip(body->getArguments(), inputs))
      if (isFirst || known.lookup(argument))
        next[argument] = get(input);
    known = std::move(next);
  }

  std::optional<uint64_t> get(Value value, unsigned depth = 0) {
    if (std::optional<uint64_t> bits = getConstantBits(value))
      return bits;
    if (auto found = known.find(value); found != known.end())
      return found->second;
    auto op = value.getDefiningOp<AluOp>();
    if (!op || depth > maxDepth || !isScalar(value.getType()))
      return std::nullopt;
    SmallVector<uint64_t, 4> operands;
    for (Value operand : op->getOperands())
      if (std::optional<uint64_t> bits = get(operand, depth + 1))
        operands.push_back(*bits);
    // One operand can decide a condition.
    if (isLogic(value) && llvm::is_contained(operands, isa<IOrOp>(op)))
      return known[value] = isa<IOrOp>(op);
    if (operands.size() < op->getNumOperands())
      return known[value] = std::nullopt;
    return known[value] = fold(getSignature(op, controls), operands);
  }

private:
  static constexpr unsigned maxDepth = 12;
  FloatControls controls;
  llvm::SmallDenseMap<Value, std::optional<uint64_t>, 16> known;
};

} // namespace

std::optional<TripCount> nir::getTripCount(LoopOp loop, unsigned limit) {
  ContinueOp next = getOnlyContinue(loop);
  if (!next)
    return std::nullopt;
  SmallVector<Exit> exits;
  for (Operation &op : *loop.getBody())
    if (std::optional<Exit> exit = Exit::match(&op))
      exits.push_back(*exit);

  ConstantRun run(loop);
  for (unsigned trips = 0; trips <= limit && !exits.empty(); ++trips) {
    for (Exit exit : exits)
      if (run.get(exit.op.getCondition()) == exit.leavesOn)
        return TripCount{trips, exit};
    llvm::erase_if(exits, [&](Exit exit) {
      Value condition = exit.op.getCondition();
      return !isLogic(condition) && !run.get(condition);
    });
    run.advance(loop.getBody(), next.getValues());
  }
  return std::nullopt;
}
