//===- Uniformity.cpp - Hold ir3 to what it says is uniform ---------------===//
//
// The passes that claim uniformity must prove it, and so assume the worst. This
// check must never refuse a true claim, and so assumes the best: a value is
// divergent only if a chain of uses leads to it from something that differs
// between lanes. It shares no logic with those passes.
//
// Control spreads divergence in two ways. Lanes that part at a branch meet
// again with different block arguments; and lanes that leave a loop in
// different trips take along different values of what the loop changes. To find
// both, each side of the branch carries a label down the blocks in layout order
// until one is left, as in Rosemann, Moll and Hack, "An Abstract Interpretation
// for SPMD Divergence on Reducible Control Flow Graphs".
//
// Cost: the uses, and for each divergent branch the blocks up to its join.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Check/Check.h"

#include "llvm/ADT/SetVector.h"

#include <map>

using namespace mlir;
using namespace ir3;
using adreno::Opcode;
using adreno::Role;

/// The block argument that `use` becomes, or null.
static BlockArgument getArgument(OpOperand &use) {
  Operation *user = use.getOwner();
  for (auto [index, target] : llvm::enumerate(user->getSuccessors()))
    for (auto [passed, argument] :
         llvm::zip(getSuccessorArguments(user, index), target->getArguments()))
      if (&passed == &use)
        return argument;
  return {};
}

/// The values that depend on `use` within a lane.
static SmallVector<Value, 4> getDependents(OpOperand &use) {
  if (BlockArgument argument = getArgument(use))
    return {argument};
  auto inst = dyn_cast<InstOp>(use.getOwner());
  if (!inst)
    return {};
  if (inst.getOpcode() == Opcode::Swz &&
      use.getOperandNumber() < inst->getNumResults())
    return {inst->getResult(use.getOperandNumber())};
  return SmallVector<Value, 4>(inst->getResults());
}

static bool isSource(Operation *op, Phase phase) {
  if (isa<InputOp>(op))
    return getRegister(op->getResult(0)).isGeneral();
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return false;
  const adreno::OpcodeInfo &info = inst.getInfo();
  // From `pinned` on, private memory may hold a uniform value that was spilled.
  return info.atomic != adreno::AtomicOp::None ||
         info.reads == adreno::VaryingMemory ||
         inst.getOpcode() == Opcode::Getfiberid ||
         (inst.getOpcode() == Opcode::Ldp && phase < Phase::Pinned);
}

/// What `use` is, if the hardware has only one of it for the wave.
static StringRef getUniformRole(InstOp inst, OpOperand &use) {
  if (inst->getNumResults()) {
    Register result = getRegister(inst->getResult(0));
    if (result == Register::a1())
      return "the source of a1.x";
    if (result.isShared() && inst.getOpcode() != Opcode::Mov)
      return "an operand for a shared result";
  }
  if (inst.getInfo().writes == adreno::ConstMemory)
    return "an operand for the const file";
  // A rotation is uniform by the API's word, which need not show.
  if (inst.getOpcode() == Opcode::Shfl && use.getOperandNumber() == 1 &&
      inst.fields().shuffle != adreno::Shuffle::RotateDown)
    return "a distance";
  return {};
}

namespace {
class Checker {
public:
  Checker(Region &region, Phase phase) : phase(phase) {
    for (Block &block : region) {
      positions[&block] = blocks.size();
      blocks.push_back(&block);
    }
  }

  LogicalResult run();

private:
  /// `cause` is the op from which the divergence has spread.
  LogicalResult mark(Value value, Operation *cause);
  LogicalResult visit(OpOperand &use, Operation *cause);
  LogicalResult split(BranchOp branch, Operation *cause);
  LogicalResult join(Block *block, Operation *cause);
  void leaveLoop(unsigned header, unsigned latch, Operation *cause);

  Phase phase;
  SmallVector<Block *> blocks;
  DenseMap<Block *, unsigned> positions;
  DenseSet<Value> divergent;
  DenseSet<Operation *> splitBranches;
  DenseSet<unsigned> leftLoops;
  SmallVector<std::pair<OpOperand *, Operation *>> worklist;
};
} // namespace

static LogicalResult blame(InFlightDiagnostic error, Operation *cause) {
  error.attachNote(cause->getLoc()) << "lanes come to differ here";
  return error;
}

LogicalResult Checker::mark(Value value, Operation *cause) {
  if (getRegister(value).isShared()) {
    // A move to a shared register reads the first active lane.
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument)
      return success();
    return blame(emitError(value.getLoc(), "block argument ")
                     << argument.getArgNumber()
                     << " is shared, but may differ between lanes",
                 cause);
  }
  if (divergent.insert(value).second)
    for (OpOperand &use : value.getUses())
      worklist.emplace_back(&use, cause);
  return success();
}

LogicalResult Checker::visit(OpOperand &use, Operation *cause) {
  if (auto branch = dyn_cast<BranchOp>(use.getOwner());
      branch && use.getOperandNumber() < branch.getConditions().size()) {
    if (branch.getKind() == BranchKind::Any ||
        branch.getKind() == BranchKind::All)
      return success();
    return split(branch, cause);
  }
  if (auto inst = dyn_cast<InstOp>(use.getOwner()))
    if (StringRef role = getUniformRole(inst, use); !role.empty())
      return blame(inst.emitOpError("has ")
                       << role << " that may differ between lanes",
                   cause);
  for (Value value : getDependents(use))
    if (failed(mark(value, cause)))
      return failure();
  return success();
}

LogicalResult Checker::join(Block *block, Operation *cause) {
  for (BlockArgument argument : block->getArguments()) {
    Value first;
    for (BlockOperand &edge : block->getUses()) {
      Value passed =
          getSuccessorArguments(
              edge.getOwner(), edge.getOperandNumber())[argument.getArgNumber()]
              .get();
      if (passed.getDefiningOp<UndefOp>())
        continue;
      if (!first)
        first = passed;
      if (passed != first &&
          (!getImmediate(first) ||
           getImmediate(first) != getImmediate(passed)) &&
          failed(mark(argument, cause)))
        return failure();
    }
  }
  return success();
}

void Checker::leaveLoop(unsigned header, unsigned latch, Operation *cause) {
  if (!leftLoops.insert(header).second)
    return;
  auto isInside = [&](Block *block) {
    return positions[block] >= header && positions[block] <= latch;
  };
  llvm::SetVector<Value> changing;
  changing.insert_range(blocks[header]->getArguments());
  for (size_t next = 0; next < changing.size(); ++next) {
    Value value = changing[next];
    for (OpOperand &use : value.getUses()) {
      BlockArgument argument = getArgument(use);
      if (isInside(argument ? argument.getOwner() : use.getOwner()->getBlock()))
        changing.insert_range(getDependents(use));
      else
        worklist.emplace_back(&use, cause);
    }
  }
}

/// Whether `block` ends by sending the lanes that it has just killed, and no
/// others, to the exit. They are never heard from again.
static bool dismissesKilled(Block *block) {
  auto branch = dyn_cast<BranchOp>(block->back());
  if (!branch || branch.getConditions().size() != 1 ||
      branch.getKind() == BranchKind::Any)
    return false;
  Block *last = &block->getParent()->back(), *target = branch.getThenBlock();
  return (target == last ||
          llvm::equal(target->getSuccessors(), ArrayRef(last))) &&
         llvm::any_of(block->getOps<InstOp>(), [&](InstOp inst) {
           return inst.getOpcode() == Opcode::Kill &&
                  inst.getSource(0) == branch.getConditions().front() &&
                  inst.modifiers(0).invert == branch.isInverted(0);
         });
}

/// Where the lanes of `block` that are still alive may go next.
static SmallVector<Block *, 2> getLiveSuccessors(Block *block) {
  Block *before = block->getSinglePredecessor();
  if (before && dismissesKilled(before) && before->getSuccessor(0) == block)
    return {};
  SuccessorRange all = block->getSuccessors();
  return {std::next(all.begin(), dismissesKilled(block)), all.end()};
}

LogicalResult Checker::split(BranchOp branch, Operation *cause) {
  if (branch.getUniform())
    return blame(
        branch.emitOpError("is marked uniform, but lanes may part at it"),
        cause);
  if (!splitBranches.insert(branch).second ||
      dismissesKilled(branch->getBlock()))
    return success();

  // The blocks that lanes are on their way to, with the label that they carry.
  std::map<unsigned, unsigned> pending;
  llvm::SetVector<Block *> joins;
  unsigned start = positions[branch->getBlock()], numLabels = 0;
  auto send = [&](Block *target, unsigned label) {
    auto [entry, isNew] = pending.try_emplace(positions[target], label);
    if (!isNew && entry->second != label) {
      entry->second = ++numLabels;
      joins.insert(target);
    }
  };
  for (unsigned at = start, label = 0;;) {
    std::optional<unsigned> header;
    for (Block *target : getLiveSuccessors(blocks[at])) {
      if (positions[target] > at)
        send(target, at == start ? ++numLabels : label);
      else if (positions[target] <= start)
        header = positions[target];
    }
    if (header) {
      // Some lanes go round again while others have left, and may take any
      // exit later.
      leaveLoop(*header, at, cause);
      for (unsigned inside = *header; inside <= at; ++inside)
        for (Block *target : getLiveSuccessors(blocks[inside]))
          if (positions[target] > at)
            send(target, ++numLabels);
    }
    if (pending.size() < 2)
      break;
    std::tie(at, label) = *pending.begin();
    pending.erase(pending.begin());
  }
  return success(llvm::all_of(
      joins, [&](Block *block) { return succeeded(join(block, cause)); }));
}

LogicalResult Checker::run() {
  for (Block *block : blocks)
    for (Operation &op : *block) {
      if (auto branch = dyn_cast<BranchOp>(op);
          branch && branch.getConditions().empty() &&
          failed(split(branch, branch)))
        return failure();
      if (isSource(&op, phase))
        for (Value result : op.getResults())
          if (failed(mark(result, &op)))
            return failure();
    }
  while (!worklist.empty())
    if (auto [use, cause] = worklist.pop_back_val(); failed(visit(*use, cause)))
      return failure();
  return success();
}

/// The API lets a descriptor's index be uniform without our being able to prove
/// it, so only the lane's own number, used in every lane, is a fault.
static LogicalResult checkDescriptor(InstOp inst, ShaderOp shader) {
  Value slot = inst.getSource(Role::Descriptor);
  if (!slot || inst.fields().nonUniform ||
      !inst.getInfo().has(adreno::Field::NonUniform))
    return success();
  auto input = slot.getDefiningOp<InputOp>();
  if (getDefiningInst(slot, Opcode::Getfiberid) ||
      (input && input.getKind() == InputKind::System &&
       input.getIndex() == unsigned(adreno::SystemValue::LocalInvocationId) &&
       slot == input->getResult(0) &&
       shader.getInfo().compute.workgroupSize[0] > 1))
    return inst.emitOpError(
        "has a descriptor that differs between lanes, but is not 'nonuniform'");
  return success();
}

LogicalResult ir3::checkUniformity(ShaderOp shader) {
  // Linear code makes no more claims. The preamble runs in one lane.
  if (shader.getPhase() >= Phase::Linear)
    return success();
  for (InstOp inst : shader.getBody().front().getOps<InstOp>())
    if (failed(checkDescriptor(inst, shader)))
      return failure();
  return Checker(shader.getBody(), shader.getPhase()).run();
}
