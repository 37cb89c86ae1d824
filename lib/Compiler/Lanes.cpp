//===- Lanes.cpp - Divergence, in an author's terms -----------------------===//

#include "Lanes.h"

#include "Dialect/NIR/Analysis/Induction.h"
#include "Support/Remarks.h"

using namespace mlir;
using namespace nir;
using ir3::Lanes;

/// Lanes that load one address disagree only in a race, unless each has memory
/// of its own there.
static std::optional<Divergence::Rule> followAddresses(Operation *op) {
  std::optional<Space> space;
  if (auto load = dyn_cast<LoadOp>(op))
    space = load.getSpace();
  if (auto load = dyn_cast<PtrLoadOp>(op))
    space = getSpace(load.getPointer());
  if (space == Space::Storage || space == Space::Global ||
      space == Space::Workgroup)
    return Divergence::Rule::FollowsOperands;
  return std::nullopt;
}

Lanes::Lanes(Operation *root) : divergence(root, followAddresses) {}

/// In `for (i = id; i < n; i += lanes)`, the counts differ by one at most.
bool Lanes::sharesOutWork(LoopOp loop, Value condition) const {
  ContinueOp next = getOnlyContinue(loop);
  Operation *test = condition.getDefiningOp();
  if (!next || !isa_and_present<AluOp>(test) || test->getNumOperands() != 2 ||
      differ(test->getOperand(0)) == differ(test->getOperand(1)))
    return false;
  Value counter = test->getOperand(differ(test->getOperand(1)));
  return llvm::any_of(loop.getBody()->getArguments(), [&](BlockArgument each) {
    Value step = getStep(each, next);
    if (!step || differ(step))
      return false;
    Operation *sum = counter.getDefiningOp<IAddOp>();
    std::optional<uint64_t> bits = getConstantBits(step);
    return (counter == each ||
            (sum && llvm::is_contained(sum->getOperands(), each))) &&
           (!bits ||
            llvm::SignExtend64(*bits, getBitWidth(step.getType())) > 1);
  });
}

IfOp Lanes::findUnevenExit(LoopOp loop) const {
  // A loop that never repeats stands for a switch or an early return.
  Jumps jumps(loop.getBody());
  if (jumps.continues.empty())
    return nullptr;
  for (Operation *jump : jumps.breaks)
    for (auto branch = dyn_cast<IfOp>(jump->getParentOp()); branch;
         branch = dyn_cast<IfOp>(branch->getParentOp()))
      if (differ(branch.getCondition()) &&
          !sharesOutWork(loop, branch.getCondition()))
        return branch;
  return nullptr;
}

Value Lanes::findDifferingInput(Value value) const {
  auto firstDiffering = [&](ValueRange values) {
    auto found =
        llvm::find_if(values, [&](Value each) { return differ(each); });
    return found == values.end() ? Value() : *found;
  };
  if (auto branch = value.getDefiningOp<IfOp>();
      branch && !differ(branch.getCondition()))
    for (Block *side : {branch.getThenBlock(), branch.getElseBlock()})
      if (isa<YieldOp>(side->back()))
        if (Value given = side->back().getOperand(
                cast<OpResult>(value).getResultNumber());
            differ(given))
          return given;
  if (Operation *op = value.getDefiningOp())
    return firstDiffering(op->getOperands());
  auto argument = cast<BlockArgument>(value);
  auto loop = dyn_cast<LoopOp>(argument.getOwner()->getParentOp());
  return loop ? firstDiffering(loop.getInits()[argument.getArgNumber()])
              : Value();
}

Value Lanes::findSource(Value value) {
  SmallVector<Value> path;
  for (; value && !sources.contains(value); value = findDifferingInput(value))
    path.push_back(value);
  Value source = value ? sources[value] : path.back();
  for (Value step : path)
    sources[step] = source;
  return source;
}

std::string Lanes::describeCause(Value value, Location from) {
  Value source = findSource(value);
  Operation *op = source.getDefiningOp();
  if (auto system = dyn_cast_if_present<SystemValueOp>(op))
    return ("the built-in " + stringifyEnum(system.getKind())).str();
  if (!op || op->getNumRegions())
    return "a value that comes out of the control flow at " +
           describeLine(
               (op ? op : source.getParentRegion()->getParentOp())->getLoc(),
               from);
  // An input is the same cause wherever it is read.
  if (isa<LoadInputOp>(op) && op->getLoc()->findInstanceOf<NameLoc>())
    return "the input " + describeName(op->getLoc(), "");
  return describeName(op->getLoc(), "the value") + " from " +
         describeLine(op->getLoc(), from);
}
