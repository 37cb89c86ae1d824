//===- Linearize.cpp - Turn terminators into instructions -----------------===//
//
// Allocation needed a block on every edge, and most of those stayed empty. They
// go first. Predicated arms then join the block of their branch, since the wave
// runs straight through them. What is left becomes branches, each of which
// sends lanes to its further target, so that the wave itself moves as
// Reconvergence expects.
//
// Requires: phase `allocated`.
// Ensures:  no block has arguments, and the last instruction is `end` or
//           `chsh`.
// Cost:     a few looks at each block.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Reconvergence.h"
#include "Dialect/IR3/Analysis/Timing.h"
#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Legalize/Passes.h"
#include "Dialect/IR3/Target/Turnip.h"
#include "Dialect/IR3/Utils/Binning.h"
#include "Dialect/IR3/Utils/ConstFile.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_LINEARIZEPASS
#include "Dialect/IR3/Legalize/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

static bool hasInstructions(Block &block) {
  return !block.getOps<InstOp>().empty();
}

/// Moves all but the terminator of `block` to before `place`.
static void moveBody(Block &block, Operation *place) {
  place->getBlock()->getOperations().splice(
      place->getIterator(), block.getOperations(), block.begin(),
      std::prev(block.end()));
}

static void replaceWithGoto(Operation *terminator, Block *target) {
  OpBuilder builder(terminator);
  GotoOp::create(builder, terminator->getLoc(), ValueRange(), target);
  terminator->erase();
}

/// Every edge leaves its values where the arguments are, so only the registers
/// still matter.
static void dropArguments(Region &region) {
  auto builder = OpBuilder::atBlockBegin(&region.front());
  ir3::Builder b(builder, region.getLoc());
  for (Block &block : region) {
    for (BlockArgument argument : block.getArguments())
      argument.replaceAllUsesWith(b.undef(getRegister(argument)));
    block.eraseArguments(0, block.getNumArguments());
    for (unsigned index = 0; index < block.getNumSuccessors(); ++index)
      getSuccessorArguments(&block.back(), index).clear();
  }
}

/// The two blocks after `branch`, if they are its arms and lead to the third.
static std::optional<std::array<Block *, 2>> findArms(BranchOp branch) {
  Block *first = branch->getBlock()->getNextNode();
  std::array<Block *, 2> arms = {first, first->getNextNode()};
  for (Block *arm : arms)
    if (!arm || arm->getSinglePredecessor() != branch->getBlock() ||
        !llvm::equal(arm->getSuccessors(), ArrayRef(arms[1]->getNextNode())))
      return std::nullopt;
  return arms;
}

static void predicate(BranchOp branch) {
  std::optional<std::array<Block *, 2>> arms = findArms(branch);
  if (!arms)
    return branch.setPredicated(false);

  OpBuilder builder(branch);
  ir3::Builder b(builder, branch.getLoc());
  bool isOpen = false;
  for (Block *arm : *arms) {
    bool whenSet = (arm == branch.getThenBlock()) != branch.isInverted(0);
    if (hasInstructions(*arm)) {
      b.create(whenSet ? Opcode::Predt : Opcode::Predf, {},
               Source(branch.getConditions().front()));
      isOpen = true;
    }
    moveBody(*arm, branch);
  }
  if (isOpen)
    b.create(Opcode::Prede, {}, {});
  replaceWithGoto(branch, arms->back()->getNextNode());
  for (Block *arm : *arms)
    arm->erase();
}

/// `seen` holds the blocks up to this one.
static bool canSkip(Block &block, const SmallPtrSetImpl<Block *> &seen) {
  if (block.isEntryBlock() || !isa<GotoOp>(block.back()) ||
      hasInstructions(block))
    return false;
  // A loop keeps one back edge, at its end. Lanes that leave an inner loop
  // need a block to wait at before they take it.
  Block *previous = block.getPrevNode();
  bool closesLoop = seen.contains(block.getSuccessor(0));
  if (closesLoop && (block.getSinglePredecessor() != previous ||
                     llvm::any_of(previous->getSuccessors(), [&](Block *other) {
                       return other != &block && seen.contains(other);
                     })))
    return false;
  // The chosen lanes of getone and getlast fall through.
  auto branch = dyn_cast<BranchOp>(previous->back());
  return !branch || !branch.getConditions().empty() ||
         (branch.getThenBlock() != &block && !closesLoop);
}

static void skipEmptyBlocks(Region &region) {
  llvm::SmallPtrSet<Block *, 16> seen;
  for (Block &block : llvm::make_early_inc_range(region)) {
    seen.insert(&block);
    Block *target = block.getNumSuccessors() ? block.getSuccessor(0) : nullptr;
    if (target == &block || !canSkip(block, seen))
      continue;
    moveBody(block, &region.front().front());
    block.replaceAllUsesWith(target);
    seen.erase(&block);
    block.erase();
  }
  for (Block &block : region)
    if (block.getNumSuccessors() == 2 &&
        block.getSuccessor(0) == block.getSuccessor(1))
      replaceWithGoto(&block.back(), block.getSuccessor(0));
}

/// The instruction that sends the lanes of the first edge away, or with
/// `negate` those of the second.
static Opcode getBranchOpcode(BranchKind kind, bool negate) {
  switch (kind) {
  case BranchKind::If:
    return Opcode::Br;
  case BranchKind::And:
  case BranchKind::Or:
    return (kind == BranchKind::And) != negate ? Opcode::Braa : Opcode::Brao;
  case BranchKind::Any:
  case BranchKind::All:
    return (kind == BranchKind::Any) != negate ? Opcode::Bany : Opcode::Ball;
  case BranchKind::GetOne:
    return Opcode::Getone;
  case BranchKind::GetLast:
    return Opcode::Getlast;
  }
  llvm_unreachable("every kind has an opcode");
}

static void emitBranch(ir3::Builder &b, Opcode opcode, unsigned edge,
                       ArrayRef<Source> conditions = {}) {
  InstDesc desc;
  desc.fields.target = edge;
  b.create(opcode, {}, conditions, desc);
}

static void lowerTerminator(const Reconvergence::BlockInfo &info,
                            unsigned position) {
  Operation *terminator = &info.block->back();
  OpBuilder builder(terminator);
  ir3::Builder b(builder, terminator->getLoc());

  unsigned stays = 0;
  if (auto branch = dyn_cast<BranchOp>(terminator)) {
    ArrayRef<unsigned> targets = info.successors;
    stays = llvm::is_contained(targets, position + 1)
                ? targets[1] == position + 1
                : targets[1] < targets[0];
    SmallVector<Source, 2> conditions;
    for (auto [index, condition] : llvm::enumerate(branch.getConditions()))
      conditions.emplace_back(
          condition, Modifiers{.invert = branch.isInverted(index) != !stays});
    emitBranch(b, getBranchOpcode(branch.getKind(), !stays), !stays,
               conditions);
  }
  if (info.successors[stays] != position + 1)
    emitBranch(b, Opcode::Jump, stays);
  EdgesOp::create(builder, b.loc, terminator->getSuccessors());
  terminator->erase();
}

/// Returns the depth of the branch stack. `close` emits the last instructions.
static unsigned linearize(Region &region,
                          function_ref<void(ir3::Builder &)> close) {
  Operation *exit = &region.back().back();
  OpBuilder builder(exit);
  ir3::Builder b(builder, exit->getLoc());
  close(b);
  if (region.hasOneBlock())
    return 0;

  dropArguments(region);
  for (Block &block : region)
    if (auto branch = dyn_cast<BranchOp>(block.back());
        branch && branch.getPredicated())
      predicate(branch);
  skipEmptyBlocks(region);

  Reconvergence flow(region);
  bool resumes = false;
  for (auto [position, info] : llvm::enumerate(flow.blocks)) {
    if (!info.successors.empty())
      lowerTerminator(info, position);
    // An empty block has the address of the next.
    resumes |= info.resumes;
    if (hasInstructions(*info.block))
      (*info.block->op_begin<InstOp>()).fields().jp |=
          std::exchange(resumes, false);
  }
  return flow.branchStack;
}

/// An early preamble runs before the wave has registers, and perhaps for a draw
/// that is never made.
static bool canRunEarly(Region &preamble) {
  auto isAvailable = [](Value value) {
    Register reg = getRegister(value);
    return reg.isShared() || reg == Register::a1() ||
           (isFree(value) && !value.getDefiningOp<UndefOp>());
  };
  return preamble.hasOneBlock() &&
         llvm::all_of(preamble.getOps<InstOp>(), [&](InstOp inst) {
           return llvm::all_of(inst->getOperands(), isAvailable) &&
                  llvm::all_of(inst->getResults(), isAvailable) &&
                  (!inst.getInfo().reads || inst.desc().speculatable ||
                   inst.getOpcode() == Opcode::Stsc);
         });
}

/// On some GPUs `mova1` has no delay slots to go by there. It carries (r)
/// instead, and its users wait for it.
static void markEarlyAddressMoves(Region &preamble) {
  for (InstOp inst : preamble.getOps<InstOp>())
    if (inst->getNumResults() &&
        getRegister(inst->getResult(0)) == Register::a1())
      inst.modifiers(0).advance = true;
}

/// Puts the preamble before the body, where one lane of one wave enters it.
static void joinPreamble(ShaderOp shader) {
  Region &body = shader.getBody(), &preamble = shader.getPreamble();
  Block *main = &body.front(), *next = &preamble.front();
  (*body.op_begin<InstOp>()).fields().jp = true;

  Operation *exit = &preamble.back().back();
  OpBuilder builder(exit);
  ir3::Builder b(builder, exit->getLoc());
  body.getBlocks().splice(body.begin(), preamble.getBlocks());
  EdgesOp::create(builder, b.loc, ArrayRef(main));
  exit->erase();

  for (Opcode opcode : {Opcode::Getone, Opcode::Shps}) {
    Block *block = builder.createBlock(next);
    emitBranch(b, opcode, 1);
    EdgesOp::create(builder, b.loc, ArrayRef({next, main}));
    next = block;
  }
  Operation *shps = &next->front();
  for (InputOp input : llvm::make_early_inc_range(main->getOps<InputOp>()))
    input->moveBefore(shps);
}

static void closeShader(ir3::Builder &b, const adreno::ProgramInfo &info,
                        const adreno::GPU &gpu) {
  if (info.chainsTo) {
    b.create(Opcode::Chmask, {}, {});
    b.create(Opcode::Chsh, {}, {});
    return;
  }
  if (info.stage == adreno::Stage::Compute && gpu.computeLockQuirk) {
    b.create(Opcode::Lock, {}, {}).fields().jp = true;
    b.create(Opcode::Unlock, {}, {});
  }
  b.create(Opcode::End, {}, {});
}

/// Lanes would not resume at `end` itself.
static void resumeBeforeEnd(Region &body) {
  auto end = cast<InstOp>(body.back().back().getPrevNode());
  if (!std::exchange(end.fields().jp, false))
    return;
  OpBuilder builder(end);
  ir3::Builder(builder, end.getLoc()).create(Opcode::Nop, {}, {}).fields().jp =
      true;
}

/// Copies the preamble to the binning variant, if that borrows it.
static LogicalResult lendPreamble(ShaderOp shader) {
  auto variant = dyn_cast_if_present<ShaderOp>(shader->getNextNode());
  if (!variant || !variant->removeDiscardableAttr(borrowsPreambleAttrName))
    return success();
  if (!variant.getPreamble().empty())
    return emitError(variant.getLoc(), "a shader with '")
           << borrowsPreambleAttrName << "' cannot have a preamble of its own";
  IRMapping mapping;
  shader.getPreamble().cloneInto(&variant.getPreamble(), mapping);
  if (llvm::any_of(shader.getPreamble().getOps<InstOp>(), [](InstOp inst) {
        return inst.getOpcode() == Opcode::Stp;
      })) {
    uint32_t &bytes = variant.getMutableInfo().privateBytes;
    bytes = std::max(bytes, shader.getInfo().privateBytes);
  }
  return success();
}

namespace {
struct Linearize
    : ShaderPass<ir3::impl::LinearizePassBase<Linearize>, Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    if (failed(lendPreamble(shader)))
      return failure();
    adreno::ProgramInfo &info = shader.getMutableInfo();
    info.branchStack = linearize(shader.getBody(), [&](ir3::Builder &b) {
      closeShader(b, info, target.gpu);
    });
    if (target.gpu.jumpToEndQuirk)
      resumeBeforeEnd(shader.getBody());

    Region &preamble = shader.getPreamble();
    // Turnip's early preamble cannot be turned off, so there has to be one.
    std::optional<TurnipInterface> turnip = getTurnipInterface(target.options);
    bool isNeeded = turnip && turnip->isEarly && target.gpu.hasEarlyPreamble;
    if (isNeeded)
      extendPreamble(shader, [](ir3::Builder &) {});
    if (!isNeeded && preamble.getOps<InstOp>().empty()) {
      preamble.dropAllReferences();
      preamble.getBlocks().clear();
    } else {
      info.earlyPreamble = target.gpu.hasEarlyPreamble &&
                           !target.options.noEarlyPreamble &&
                           canRunEarly(preamble);
      if (info.earlyPreamble && target.gpu.earlyA1Quirk)
        markEarlyAddressMoves(preamble);
      unsigned depth = linearize(
          preamble, [](ir3::Builder &b) { b.create(Opcode::Shpe, {}, {}); });
      info.branchStack = std::max(info.branchStack, depth + 1);
      joinPreamble(shader);
    }
    shader.setPhase(Phase::Linear);
    return success();
  }
};
} // namespace
