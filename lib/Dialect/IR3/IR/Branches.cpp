//===- Branches.cpp - What upstream's passes may do to edges --------------===//
//
// MLIR takes a block argument and the value passed to it for the same thing,
// and may put one in the other's place. That holds for general registers in the
// phase `selected`. Otherwise the edge makes a copy that is needed, so the
// terminator says that it produces the argument itself.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/IR/Ops.h"

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

MutableOperandRange ir3::getSuccessorArguments(Operation *terminator,
                                               unsigned index) {
  if (auto branch = dyn_cast<BranchOp>(terminator))
    return index ? branch.getElseArgumentsMutable()
                 : branch.getThenArgumentsMutable();
  return MutableOperandRange(terminator);
}

static bool isUnplacedGeneral(Value value) {
  auto type = value ? dyn_cast<RegType>(value.getType()) : RegType();
  return !type || (type.getReg().isGeneral() && !type.getReg().isAllocated());
}

/// MLIR wants the produced arguments first, so they run up to the last copy.
static SuccessorOperands describeEdge(Operation *terminator, unsigned index) {
  MutableOperandRange values = getSuccessorArguments(terminator, index);
  unsigned produced = values.size();
  if (getPhaseAround(terminator) == Phase::Selected)
    while (produced && isUnplacedGeneral(values[produced - 1].get()))
      --produced;
  return {produced, values.slice(produced, values.size() - produced)};
}

SuccessorOperands GotoOp::getSuccessorOperands(unsigned index) {
  return describeEdge(*this, index);
}
SuccessorOperands BranchOp::getSuccessorOperands(unsigned index) {
  return describeEdge(*this, index);
}
SuccessorOperands EdgesOp::getSuccessorOperands(unsigned index) {
  return describeEdge(*this, index);
}

// The ops' own verifiers compare the registers.
bool GotoOp::areTypesCompatible(Type, Type) { return true; }
bool BranchOp::areTypesCompatible(Type, Type) { return true; }
bool EdgesOp::areTypesCompatible(Type, Type) { return true; }

/// The value of a predicate that compares two integer immediates.
static std::optional<bool> getKnownPredicate(Value predicate) {
  auto test = predicate.getDefiningOp<InstOp>();
  if (!test ||
      (test.getOpcode() != Opcode::CmpsS &&
       test.getOpcode() != Opcode::CmpsU) ||
      test.fields().sat || test.fields().repeat)
    return std::nullopt;
  std::array<int64_t, 2> sides;
  for (auto [slot, side] : llvm::enumerate(sides)) {
    Value source = test.getSource(slot);
    std::optional<uint32_t> bits = getImmediate(source);
    if (!bits || test.modifiers(slot) != Modifiers())
      return std::nullopt;
    unsigned width = getRegister(source).half ? 16 : 32;
    side = test.getOpcode() == Opcode::CmpsS
               ? llvm::SignExtend64(*bits, width)
               : *bits & int64_t(llvm::maskTrailingOnes<uint32_t>(width));
  }
  auto [a, b] = sides;
  // In the order of adreno::Condition.
  const bool holds[] = {(a < b), a <= b, (a > b), a >= b, a == b, a != b};
  return holds[unsigned(test.fields().condition)];
}

/// Whether all lanes take the first edge, or all the second.
static std::optional<bool> getKnownDirection(BranchOp branch) {
  // One condition with this value settles the matter.
  bool decisive = branch.getKind() == BranchKind::Or;
  bool areAllKnown = !branch.getConditions().empty();
  for (auto [index, condition] : llvm::enumerate(branch.getConditions())) {
    std::optional<bool> known = getKnownPredicate(condition);
    if (known && (*known != branch.isInverted(index)) == decisive)
      return decisive;
    areAllKnown &= known.has_value();
  }
  return areAllKnown ? std::optional(!decisive) : std::nullopt;
}

/// The blocks that can be reached if `from` leads only to `to`.
static llvm::SmallPtrSet<Block *, 16> findReachable(Block *from, Block *to) {
  llvm::SmallPtrSet<Block *, 16> reached;
  SmallVector<Block *> pending = {&from->getParent()->front()};
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    if (!reached.insert(block).second)
      continue;
    if (block == from)
      pending.push_back(to);
    else
      llvm::append_range(pending, block->getSuccessors());
  }
  return reached;
}

/// A branch on constants becomes a goto. The blocks that it cuts off go with
/// it, since the layout allows none without a predecessor.
LogicalResult BranchOp::canonicalize(BranchOp branch,
                                     PatternRewriter &rewriter) {
  if (getPhaseAround(branch) != Phase::Selected)
    return rewriter.notifyMatchFailure(branch, "the layout is final");
  std::optional<bool> isTaken = getKnownDirection(branch);
  if (!isTaken)
    return rewriter.notifyMatchFailure(branch, "the condition is not constant");
  Region &region = *branch->getParentRegion();
  Block *target = branch->getSuccessor(!*isTaken);
  auto reached = findReachable(branch->getBlock(), target);
  if (!reached.contains(&region.back()))
    return rewriter.notifyMatchFailure(branch, "the shader would have no end");

  rewriter.replaceOpWithNewOp<GotoOp>(
      branch, *isTaken ? branch.getThenArguments() : branch.getElseArguments(),
      target);
  for (Block &block : llvm::make_early_inc_range(llvm::reverse(region))) {
    if (reached.contains(&block))
      continue;
    block.dropAllDefinedValueUses();
    rewriter.eraseBlock(&block);
  }
  return success();
}
