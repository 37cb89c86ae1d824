//===- Uniformity.cpp - Which values a wave's lanes agree on --------------===//
//
// One sweep in layout order hopes for the best of each back edge. Where that
// was wrong, the block argument is lowered, and with it all that it feeds. A
// value is lowered at most twice.
//
//===----------------------------------------------------------------------===//

#include "Uniformity.h"

#include "Dialect/IR3/Analysis/Reconvergence.h"
#include "Instructions.h"

using namespace ir3;
using mlir::Block;
using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;

static constexpr unsigned noLoop = ~0U;

mlir::BlockArgument ir3::getPassedArgument(OpOperand &use) {
  Operation *user = use.getOwner();
  for (auto [index, target] : llvm::enumerate(user->getSuccessors())) {
    mlir::MutableOperandRange passed = getSuccessorArguments(user, index);
    if (passed.empty())
      continue;
    unsigned number = use.getOperandNumber() - passed[0].getOperandNumber();
    if (number < passed.size())
      return target->getArgument(number);
  }
  return {};
}

bool ir3::hasScalarForm(InstOp inst) {
  return isAlu(inst) && inst.getInfo().allowsScalar && !inst.getIndex() &&
         !inst.desc().numTied && inst->getNumResults() == 1;
}

/// Lanes leave a loop at different times if they are parked beyond its end.
void Uniformity::findDivergentLoops(llvm::ArrayRef<Block *> blocks,
                                    const llvm::BitVector &resumes) {
  llvm::BitVector isDivergentLatch(blocks.size());
  llvm::SmallVector<unsigned> latches;
  auto enter = [&](unsigned position, bool counts) {
    while (!latches.empty() && latches.back() < position)
      latches.pop_back();
    if (counts)
      latches.push_back(*layout[blocks[position]].latch);
  };
  for (auto [position, block] : llvm::enumerate(blocks)) {
    enter(position, layout[block].latch.has_value());
    for (Block *successor : block->getSuccessors()) {
      unsigned target = layout[successor].position;
      for (unsigned latch : llvm::reverse(latches)) {
        if (!resumes[target] || target <= latch)
          break;
        isDivergentLatch.set(latch);
      }
    }
  }

  latches.clear();
  for (auto [position, block] : llvm::enumerate(blocks)) {
    std::optional<unsigned> latch = layout[block].latch;
    enter(position, latch && isDivergentLatch[*latch]);
    loopEnds.push_back(latches.empty() ? noLoop : latches.back());
  }
}

bool Uniformity::leavesDivergentLoop(OpOperand &use) const {
  Block *from = use.get().getParentBlock(), *to = use.getOwner()->getBlock();
  // An edge's copies are made on the way to its target.
  if (mlir::BlockArgument argument = getPassedArgument(use))
    to = argument.getOwner();
  return from != to && layout[to].position > loopEnds[layout[from].position];
}

Uniformity::Level Uniformity::getLevel(OpOperand &use) const {
  Value value = use.get();
  if (isFree(value))
    return Scalar;
  Level level = getRegister(value).isShared() && !value.getDefiningOp<CellOp>()
                    ? Scalar
                    : levels.lookup(value);
  return level != Divergent && leavesDivergentLoop(use) ? Divergent : level;
}

Uniformity::Level Uniformity::evaluate(InstOp inst) const {
  Level level = Scalar;
  for (OpOperand &use : inst->getOpOperands())
    if (level = std::min(level, getLevel(use)); level == Divergent)
      return Divergent;
  if (!followsOperands(inst))
    return Divergent;
  // ldc.u takes its index from a general register.
  if (inst.getOpcode() == adreno::Opcode::Ldc)
    return Scalar;
  return hasScalarForm(inst) ? level : Uniform;
}

void Uniformity::lower(Value value, Level level) {
  auto *entry = levels.find(value);
  if (entry == levels.end() || entry->second <= level)
    return;
  entry->second = level;
  lowered.push_back(value);
}

void Uniformity::lowerArguments(mlir::BlockOperand &edge) {
  for (auto [use, argument] : llvm::zip(
           getSuccessorArguments(edge.getOwner(), edge.getOperandNumber()),
           edge.get()->getArguments()))
    lower(argument, getLevel(use));
}

Uniformity::Uniformity(mlir::Region &region, const BlockLayout &layout)
    : layout(layout) {
  llvm::SmallVector<Block *> blocks(llvm::make_pointer_range(region));
  llvm::BitVector resumes(blocks.size());
  if (blocks.size() > 1) {
    Reconvergence reconvergence(region);
    for (auto [position, info] : llvm::enumerate(reconvergence.blocks))
      resumes[position] = info.resumes;
  }
  findDivergentLoops(blocks, resumes);

  for (auto [position, block] : llvm::enumerate(blocks)) {
    if (block->getNumArguments() && !resumes[position]) {
      for (Value argument : block->getArguments())
        levels[argument] = Scalar;
      for (mlir::BlockOperand &edge : block->getUses())
        if (layout[edge.getOwner()->getBlock()].position < position)
          lowerArguments(edge);
      // Their users are yet to be seen.
      lowered.clear();
    }
    for (InstOp inst : block->getOps<InstOp>())
      if (Level level = evaluate(inst); level != Divergent)
        for (Value result : inst->getResults())
          levels[result] = level;
  }

  for (Block *block : blocks)
    if (layout[block].latch)
      for (mlir::BlockOperand &edge : block->getUses())
        lowerArguments(edge);
  while (!lowered.empty()) {
    for (OpOperand &use : lowered.pop_back_val().getUses()) {
      if (auto inst = llvm::dyn_cast<InstOp>(use.getOwner())) {
        for (Value result : inst->getResults())
          lower(result, evaluate(inst));
      } else if (Value argument = getPassedArgument(use)) {
        lower(argument, getLevel(use));
      }
    }
  }
}

llvm::SmallVector<Value> Uniformity::getScalars() const {
  llvm::SmallVector<Value> scalars;
  for (auto [value, level] : levels)
    if (level == Scalar && getRegister(value).isGeneral() &&
        !getRegister(value).isAllocated())
      scalars.push_back(value);
  return scalars;
}
