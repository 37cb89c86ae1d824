//===- Edges.cpp - Room for the copies that a branch's edges need ---------===//

#include "Edges.h"

#include "Dialect/Bifrost/IR/Builder.h"

using namespace mlir;

namespace ir3::bifrost {

/// Before the branch, copies also run in the lanes that do not need them,
/// perhaps in each round of a loop. This many take no longer than a jump does.
static constexpr unsigned mostHoisted = 4;

SmallVector<unsigned> splitEdges(Region &region) {
  SmallVector<unsigned> added;
  unsigned position = 0;
  OpBuilder builder(region.getContext());
  for (Block &block : llvm::make_early_inc_range(region)) {
    ++position;
    auto branch = dyn_cast<BranchOp>(block.back());
    if (!branch)
      continue;
    // Directly after the branch, a block comes before every place where its
    // lanes must rejoin the others. That of the edge which fell through goes
    // last.
    bool takenFirst = branch.getTaken() == block.getNextNode();
    for (unsigned index : {unsigned(!takenFirst), unsigned(takenFirst)}) {
      MutableOperandRange arguments = getSuccessorArguments(branch, index);
      if (arguments.empty())
        continue;
      added.push_back(position++);
      Block *split = builder.createBlock(&region, ++block.getIterator());
      GotoOp::create(builder, branch.getLoc(), arguments.getAsOperandRange(),
                     branch->getSuccessor(index));
      arguments.clear();
      branch->setSuccessor(split, index);
    }
  }
  return added;
}

/// The registers that the copies of `block` write, if it has only a few of
/// those.
static std::optional<uint64_t> getCopiedRegisters(Block *block) {
  uint64_t written = 0;
  unsigned count = 0;
  for (Operation &op : block->without_terminator()) {
    if (isFree(&op))
      continue;
    if (auto inst = dyn_cast<InstOp>(op);
        !inst || !inst.isCopy() || ++count > mostHoisted)
      return std::nullopt;
    written |= getRegister(op.getResult(0)).mask();
  }
  return written;
}

/// The registers that are live into each block.
static DenseMap<Block *, uint64_t>
findLiveRegisters(Region &region, const BifrostMachine &machine) {
  DenseMap<Block *, uint64_t> live;
  codegen::FlatRegion flat(region, machine);
  for (auto [value, borders] : flat.spans)
    for (uint32_t id :
         llvm::seq((borders.first + 1) / 2, (borders.last + 1) / 2))
      live[flat.blocks[id].block] |=
          getRegister(flat.values[value].value).mask();
  return live;
}

/// Moves all of `block` to the branch before it.
static void dissolve(Block *block) {
  BlockOperand &edge = *block->use_begin();
  Operation *branch = edge.getOwner();
  auto jump = cast<GotoOp>(block->back());
  branch->getBlock()->getOperations().splice(
      branch->getIterator(), block->getOperations(), block->begin(),
      jump->getIterator());
  getSuccessorArguments(branch, edge.getOperandNumber())
      .assign(jump.getArguments());
  edge.set(jump.getTarget());
  block->erase();
}

void finishEdges(Region &region, ArrayRef<unsigned> positions,
                 const BifrostMachine &machine) {
  for (GotoOp jump : region.getOps<GotoOp>())
    for (auto [operand, argument] :
         llvm::zip(jump->getOpOperands(), jump.getTarget()->getArguments()))
      if (machine.isUndefined(operand.get()))
        operand.set(machine.createCopy(operand.get(),
                                       machine.getStorage(argument), jump));

  std::optional<DenseMap<Block *, uint64_t>> live;
  SmallVector<Block *> needless;
  for (auto [position, block] :
       llvm::enumerate(llvm::make_pointer_range(region))) {
    if (positions.empty() || positions.front() != position)
      continue;
    positions.consume_front();
    std::optional<uint64_t> written = getCopiedRegisters(block);
    if (!written)
      continue;
    if (*written) {
      if (!live)
        live = findLiveRegisters(region, machine);
      BlockOperand &edge = *block->use_begin();
      Operation *branch = edge.getOwner();
      uint64_t wanted =
          live->lookup(branch->getSuccessor(!edge.getOperandNumber()));
      for (Value source : branch->getOperands())
        wanted |= getRegister(source).mask();
      if (*written & wanted)
        continue;
      // The copies of the other edge would come after these.
      (*live)[block] |= *written;
    }
    needless.push_back(block);
  }
  llvm::for_each(needless, dissolve);
}

} // namespace ir3::bifrost
