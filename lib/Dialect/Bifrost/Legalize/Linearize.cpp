//===- Linearize.cpp - Make each branch fall through ----------------------===//
//
// The hardware has no stack of masks. Each lane has its own program counter,
// and the warp runs the lanes that are furthest back. So the order of the
// blocks decides where lanes rejoin, and this pass never changes it.
//
// It may send an edge past an empty block if that leads forward: the lanes then
// wait further on, for the same others. If the block leads backward, the first
// lanes to arrive would run ahead of the rest of their loop, so all must arrive
// together, from the block before.
//
// Cost: linear in the blocks and their edges.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Bifrost/IR/Builder.h"
#include "Dialect/Bifrost/IR/Sources.h"
#include "Dialect/Bifrost/Legalize/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"

using namespace mlir;

namespace ir3::bifrost {

#define GEN_PASS_DEF_LINEARIZEPASS
#include "Dialect/Bifrost/Legalize/Passes.h.inc"

/// Leaves one exit, in an empty block at the end. A branch to that block goes
/// to address 0, which takes no constant and no further clause.
static void gatherExits(Region &region) {
  auto exits = llvm::to_vector(region.getOps<ExitOp>());
  if (exits.empty() || (exits.size() == 1 && exits[0] == &region.back().back()))
    return;
  OpBuilder builder(region.getContext());
  Block *end = builder.createBlock(&region, region.end());
  ExitOp::create(builder, exits.back().getLoc());
  for (ExitOp exit : exits) {
    builder.setInsertionPoint(exit);
    GotoOp::create(builder, exit.getLoc(), ValueRange(), end);
    exit.erase();
  }
}

/// Appends to `block` the next, if nothing else leads there.
static bool absorbNext(Block &block) {
  auto jump = dyn_cast<GotoOp>(block.back());
  Block *next = block.getNextNode();
  if (!jump || jump.getTarget() != next || !next->getSinglePredecessor())
    return false;
  // An undefined argument has a register, and an undef need not.
  for (auto [argument, value] :
       llvm::zip(next->getArguments(), jump.getArguments()))
    if (argument.getType() != value.getType())
      return false;
  for (auto [argument, value] :
       llvm::zip(next->getArguments(), jump.getArguments()))
    argument.replaceAllUsesWith(value);
  jump.erase();
  block.getOperations().splice(block.end(), next->getOperations());
  next->erase();
  return true;
}

/// Whether the block only passes its arguments on.
static bool isEmpty(Block &block) {
  return isa<GotoOp>(block.back()) &&
         llvm::all_of(block.without_terminator(),
                      [](Operation &op) { return isFree(&op); }) &&
         llvm::none_of(block.getArguments(), [&](BlockArgument argument) {
           return argument.isUsedOutsideOfBlock(&block);
         });
}

/// Sends the edges into an empty block on to its target, and erases it.
static void bypass(Block &block) {
  auto jump = cast<GotoOp>(block.back());
  Block &entry = block.getParent()->front();
  entry.getOperations().splice(entry.begin(), block.getOperations(),
                               block.begin(), jump->getIterator());
  for (BlockOperand &edge : llvm::make_early_inc_range(block.getUses())) {
    MutableOperandRange passed =
        getSuccessorArguments(edge.getOwner(), edge.getOperandNumber());
    auto values = llvm::map_to_vector(jump.getArguments(), [&](Value value) {
      auto argument = dyn_cast<BlockArgument>(value);
      return argument && argument.getOwner() == &block
                 ? passed[argument.getArgNumber()].get()
                 : value;
    });
    passed.assign(values);
    edge.set(jump.getTarget());
  }
  jump.erase();
  block.erase();
}

static bool negate(Opcode opcode, InstDesc &desc, const GPU &gpu) {
  std::optional<Condition> opposite =
      getOpposite(opcode, desc.modifiers.condition());
  if (!opposite)
    return false;
  Modifiers negated = Modifiers(desc.modifiers).setCondition(*opposite);
  if (!(desc.unit ? canEncode(opcode, *desc.unit, negated)
                  : canEncode(opcode, negated)) ||
      !isAllowed(evidenceOf(opcode, negated), gpu))
    return false;
  desc.modifiers = negated;
  return true;
}

/// Makes the branch take the lanes that it did not, if it or the comparison
/// that only it reads has an opposite.
static bool negateCondition(BranchOp branch, const GPU &gpu) {
  if (negate(branch.getOpcode(), branch.desc(), gpu))
    return true;
  auto test = branch.getSources().front().getDefiningOp<InstOp>();
  if (branch.getOpcode() != Opcode::BRANCHZ_I16 || !test ||
      !test->hasOneUse() || test.getInfo().type.bits < 16)
    return false;
  Family family = test.getInfo().family;
  if (family == Family::ICMP || family == Family::FCMP)
    return test.modifiers().resultType() == ResultType::M1 &&
           negate(test.getOpcode(), test.desc(), gpu);
  if (family != Family::CSEL)
    return false;
  // A comparison that went to the FMA unit chooses between zero and all ones.
  Value first = test.getSource(2), second = test.getSource(3);
  auto isMask = [](Value zero, Value ones) {
    return getImmediate(zero) == 0U && getImmediate(ones) == ~0U;
  };
  if (!isMask(first, second) && !isMask(second, first))
    return false;
  test->setOperands(2, 2, {second, first});
  return true;
}

static void exchangeEdges(BranchOp branch) {
  SmallVector<Value> taken(branch.getTakenArguments());
  SmallVector<Value> otherwise(branch.getOtherwiseArguments());
  branch.getTakenArgumentsMutable().assign(otherwise);
  branch.getOtherwiseArgumentsMutable().assign(taken);
  Block *first = branch.getTaken();
  branch->setSuccessor(branch.getOtherwise(), 0);
  branch->setSuccessor(first, 1);
}

static void fallThrough(BranchOp branch, const GPU &gpu) {
  Block *block = branch->getBlock(), *next = block->getNextNode();
  OpBuilder builder(branch);
  if (branch.getTaken() == branch.getOtherwise() &&
      llvm::equal(branch.getTakenArguments(), branch.getOtherwiseArguments())) {
    GotoOp::create(builder, branch.getLoc(), branch.getTakenArguments(),
                   branch.getTaken());
    return branch.erase();
  }
  if (branch.getOtherwise() == next)
    return;
  if (branch.getTaken() == next && negateCondition(branch, gpu))
    return exchangeEdges(branch);
  Block *detour =
      builder.createBlock(block->getParent(), std::next(block->getIterator()));
  GotoOp::create(builder, branch.getLoc(), branch.getOtherwiseArguments(),
                 branch.getOtherwise());
  branch.getOtherwiseArgumentsMutable().clear();
  branch->setSuccessor(detour, 1);
}

static void linearize(Region &region, const GPU &gpu) {
  if (region.hasOneBlock() && isa<ExitOp>(region.front().back()))
    return;
  gatherExits(region);
  for (Block &block : region)
    while (absorbNext(block))
      ;
  llvm::SmallPtrSet<Block *, 32> later;
  for (Block &block : llvm::make_early_inc_range(llvm::reverse(region))) {
    if (!block.isEntryBlock() && isEmpty(block) &&
        (later.contains(block.getSuccessor(0)) ||
         block.getSinglePredecessor() == block.getPrevNode()))
      bypass(block);
    else
      later.insert(&block);
  }
  for (Block &block : region)
    if (auto branch = dyn_cast<BranchOp>(block.back()))
      fallThrough(branch, gpu);
}

/// The second sample's results follow the first's in the op, but the hardware
/// takes their register from the descriptor.
static void placeSecondSample(InstOp texture) {
  constexpr unsigned field = 12;
  uint32_t descriptor = *getImmediate(texture.getSource(2));
  // The first sample has 32-bit components if this bit is set.
  bool isWide = descriptor >> 27 & 1;
  unsigned second = getRegister(texture->getResult(0)).id + (isWide ? 4 : 2);
  OpBuilder builder(texture);
  descriptor &= ~((numRegisters - 1) << field);
  texture->setOperand(
      2, Builder(builder, texture.getLoc()).imm(descriptor | second << field));
}

namespace {
struct Linearize
    : ShaderPass<impl::LinearizePassBase<Linearize>, Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    for (Region *region : shader.getEntryPoints()) {
      linearize(*region, target.gpu);
      for (InstOp inst : region->getOps<InstOp>())
        if (isDualTexture(inst))
          placeSecondSample(inst);
    }
    shader.getProperties().phase = Phase::Linear;
    return success();
  }
};
} // namespace

} // namespace ir3::bifrost
