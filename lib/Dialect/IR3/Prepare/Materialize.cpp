//===- Materialize.cpp - Make each operand one that the hardware takes ----===//
//
// Selection and folding may put any value anywhere. This pass settles the
// operands and the edges, so that all that will be issued, apart from what
// allocation adds, is there to be scheduled. It also spares loops some copies
// and delays at their edges.
//
// Requires: phase `selected`.
// Ensures:  only `ir3.goto` passes arguments, and no edge is critical. Inputs
//           come first.
// Cost:     three walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Prepare/OperandRules.h"
#include "Dialect/IR3/Prepare/Passes.h"
#include "Dialect/IR3/Utils/Descriptors.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_MATERIALIZEPASS
#include "Dialect/IR3/Prepare/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

namespace {
/// Where blocks and loops lie, before any edge is split.
struct Layout {
  explicit Layout(Region &region) {
    for (auto [position, block] : llvm::enumerate(region)) {
      positions[&block] = position;
      loopOf.push_back(nullptr);
      for (Block *target : block.getSuccessors())
        if (auto header = positions.find(target); header != positions.end()) {
          for (Block *&loop :
               MutableArrayRef(loopOf).drop_front(header->second))
            loop = loop ? loop : target;
        }
    }
  }

  unsigned operator[](Block *block) const { return positions.lookup(block); }

  DenseMap<Block *, unsigned> positions;
  /// The header of each block's innermost loop.
  SmallVector<Block *> loopOf;
};
} // namespace

/// Moves `ir3.exit` to a block of its own that takes the outputs as arguments.
static Block *isolateExit(Region &region, OpBuilder &builder) {
  Block *last = &region.back();
  Operation *exit = last->getTerminator();
  Block *isolated = last->splitBlock(exit);
  SmallVector<Value> outputs;
  for (OpOperand &output : exit->getOpOperands()) {
    if (output.get().getDefiningOp<UndefOp>())
      continue;
    outputs.push_back(output.get());
    auto reg = Register::general(getRegister(output.get()).half);
    output.set(isolated->addArgument(RegType::get(exit->getContext(), reg),
                                     exit->getLoc()));
  }
  for (OpOperand &output : exit->getOpOperands())
    if (Operation *undef = output.get().getDefiningOp())
      undef->moveBefore(&region.front().front());
  builder.setInsertionPointToEnd(last);
  GotoOp::create(builder, exit->getLoc(), outputs, isolated);
  return isolated;
}

/// Whether the outcome of `op` tells which other lanes of the wave are active.
static bool observesLanes(Operation &op) {
  if (auto branch = dyn_cast<BranchOp>(op))
    return !llvm::is_contained(
        {BranchKind::If, BranchKind::And, BranchKind::Or}, branch.getKind());
  // Other lanes are heard through a shared register, by a move that must stay.
  return isa<InstOp>(op) &&
         (usesCell(&op) ||
          (op.getNumResults() && getRegister(op.getResult(0)).isShared() &&
           !isMovable(&op)));
}

namespace {
/// The kills that should terminate, in layout order, and how many of them come
/// before the last instruction of each kind.
struct Kills {
  Kills(Region &region, const adreno::ProgramInfo &info) {
    llvm::SmallPtrSet<Block *, 8> seen;
    for (Block &block : region) {
      seen.insert(&block);
      for (Operation &op : block) {
        auto inst = dyn_cast<InstOp>(op);
        if (inst && inst.desc().terminates)
          all.push_back(inst);
        else if (beforeObserver < all.size() && observesLanes(op))
          beforeObserver = all.size();
        if (!inst || all.empty())
          continue;
        if (inst.getInfo().needsHelpers)
          beforeDerivative = all.size();
        if (mayUseUnwrittenDescriptor(inst, info))
          beforeDescriptor = all.size();
      }
      if (llvm::any_of(block.getSuccessors(),
                       [&](Block *target) { return seen.contains(target); }))
        beforeObserver = all.size();
    }
  }

  SmallVector<InstOp> all;
  size_t beforeObserver = 0, beforeDescriptor = 0, beforeDerivative = 0;
};
} // namespace

/// `kill` only demotes a lane. As a helper it would count in ballots and votes,
/// might loop forever on values that it no longer stores, and might use a
/// descriptor that was never written. So before any of these, a lane that
/// should terminate leaves by itself.
///
/// Shaders count on derivatives that follow a discard. Before those, a
/// descriptor makes the lanes leave only if all of them can.
static void leaveAfterKills(Region &region, const adreno::ProgramInfo &info) {
  Kills kills(region, info);
  kills.all.truncate(std::max(kills.beforeObserver, kills.beforeDescriptor));
  if (kills.all.empty())
    return;

  OpBuilder builder(region.getContext());
  Block *exit = isolateExit(region, builder);
  for (size_t index = kills.all.size(); index--;) {
    InstOp kill = kills.all[index];
    bool keepsQuads =
        index >= kills.beforeObserver && index < kills.beforeDerivative;
    Block *rest = kill->getBlock()->splitBlock(kill->getNextNode());
    builder.setInsertionPointAfter(kill);
    ir3::Builder b(builder, kill.getLoc());
    SmallVector<Value> outputs;
    for (Value output : exit->getArguments())
      outputs.push_back(b.undef(getRegister(output)));
    BranchOp::create(builder, kill.getLoc(), kill.getSource(0), outputs,
                     ValueRange(),
                     keepsQuads ? BranchKind::All : BranchKind::If,
                     kill.modifiers(0).invert, false, false, exit, rest);
    kill.desc().terminates = false;
  }
}

/// Whether `value` may be needed at `target` apart from being its argument.
static bool outlives(Value value, Block *target, const Layout &layout) {
  Block *loop = layout.loopOf[layout[target]];
  if (loop && layout[value.getParentBlock()] < layout[loop])
    return true;
  return layout[value.getParentBlock()] < layout[target] &&
         llvm::any_of(
             value.getUsers(),
             [&](Operation *user) {
               return layout[user->getBlock()] >= layout[target];
             });
}

static MutableOperandRange getPassed(BlockOperand &edge) {
  return getSuccessorArguments(edge.getOwner(), edge.getOperandNumber());
}

/// Looks through the arguments of blocks that have one predecessor.
static Value getOrigin(Value value) {
  while (auto argument = dyn_cast<BlockArgument>(value)) {
    if (!argument.getOwner()->hasOneUse())
      break;
    value =
        getPassed(*argument.getOwner()->use_begin())[argument.getArgNumber()]
            .get();
  }
  return value;
}

/// A loop that may be skipped often starts from the very values that stand
/// for its results otherwise. Lets it start from the copies of those.
static void shareWithLoop(BranchOp guard, unsigned skip, const Layout &layout) {
  Block *join = guard->getSuccessor(skip), *before = guard->getSuccessor(!skip);
  Operation *entry = guard;
  if (isa<GotoOp>(before->back()) && before->getSinglePredecessor())
    entry = &before->back();
  unsigned enters = entry == guard ? !skip : 0;
  Block *header = entry->getSuccessor(enters);
  if (header == join || layout.loopOf[layout[header]] != header ||
      !llvm::hasNItems(header->getUses(), 2) ||
      !llvm::hasNItems(join->getUses(), 2))
    return;
  auto getOtherEdge = [](Block *block, Operation *known) {
    return getPassed(*llvm::find_if(block->getUses(), [&](BlockOperand &edge) {
      return edge.getOwner() != known;
    }));
  };

  llvm::SmallDenseMap<Value, InstOp> copies;
  for (auto [last, copy] :
       llvm::zip(getOtherEdge(join, guard), getSuccessorArguments(guard, skip)))
    if (auto move = copy.get().getDefiningOp<InstOp>();
        move && move.isCopy() && copy.get().hasOneUse())
      copies[getOrigin(last.get())] = move;
  for (auto [next, first, argument] :
       llvm::zip(getOtherEdge(header, entry),
                 getSuccessorArguments(entry, enters), header->getArguments()))
    for (Value last : {getOrigin(next.get()), Value(argument)})
      if (InstOp move = copies.lookup(last);
          move && move.getSource(0U) == first.get() &&
          argument.getType() == move->getResult(0).getType()) {
        first.set(move->getResult(0));
        copies.erase(last);
      }
}

/// A latch that only counts and compares has nothing to hide their delays. If
/// they need only what is known at the top of the loop, they are done there.
/// The count is repeated in the latch, where it can take its old register.
static void testEarly(BranchOp latch, const Layout &layout) {
  // A longer latch fills the slots by itself.
  constexpr unsigned longestLatch = 8;
  Block *block = latch->getBlock(), *header = layout.loopOf[layout[block]];
  auto repeats = [&](Block *target) {
    return target == header ||
           (target->getOps<InstOp>().empty() &&
            llvm::equal(target->getSuccessors(), ArrayRef(header)));
  };
  if (!header || header == block || latch.getConditions().size() != 1 ||
      llvm::none_of(latch->getSuccessors(), repeats) ||
      llvm::hasNItemsOrMore(block->getOps<InstOp>(), longestLatch))
    return;
  // An inner loop would displace the predicate, and so would other tests.
  constexpr unsigned mostBlocks = 32;
  ArrayRef<Block *> before = ArrayRef(layout.loopOf)
                                 .take_front(layout[block])
                                 .drop_front(layout[header]);
  if (before.size() > mostBlocks || !llvm::all_equal(before))
    return;

  auto isKnown = [&](Value value) {
    return isFree(value) || layout[value.getParentBlock()] <= layout[header];
  };
  auto getMovable = [&](Value value) {
    auto inst = value.getDefiningOp<InstOp>();
    return inst && inst->getBlock() == block && inst.getInfo().category == 2 &&
                   !inst.getInfo().reads && !inst.getIndex() && isMovable(inst)
               ? inst
               : InstOp();
  };
  InstOp test = getMovable(latch.getConditions().front());
  if (!test || !llvm::all_of(test->getOperands(), [&](Value operand) {
        InstOp count = getMovable(operand);
        return isKnown(operand) ||
               (count && llvm::all_of(count->getOperands(), isKnown));
      }))
    return;

  Operation *end = &header->back();
  auto cloneFree = [&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (isFree(operand.get()))
        operand.set(
            OpBuilder(op).clone(*operand.get().getDefiningOp())->getResult(0));
  };
  test->moveBefore(end);
  for (OpOperand &operand : test->getOpOperands())
    if (Value old = operand.get(); !isKnown(old)) {
      Operation *count = OpBuilder(test).clone(*old.getDefiningOp());
      cloneFree(count);
      operand.set(count->getResult(0));
      if (old.use_empty())
        old.getDefiningOp()->erase();
    }
  cloneFree(test);
}

/// A copy on a critical edge needs a block and a jump. One that is sure to come
/// is cheaper before the branch, unless the edge leaves a loop.
static void copyBeforeBranch(BranchOp branch, const Layout &layout,
                             OpBuilder &builder) {
  builder.setInsertionPoint(branch);
  for (auto [index, target] : llvm::enumerate(branch->getSuccessors())) {
    if (target->getSinglePredecessor() ||
        layout.loopOf[layout[target]] !=
            layout.loopOf[layout[branch->getBlock()]])
      continue;
    llvm::SmallPtrSet<Value, 8> seen;
    for (auto [operand, argument] : llvm::zip(
             getSuccessorArguments(branch, index), target->getArguments())) {
      Value value = operand.get();
      if (getRegister(argument).isGeneral() &&
          !value.getDefiningOp<UndefOp>() &&
          (isFree(value) || !seen.insert(value).second ||
           outlives(value, target, layout)))
        operand.set(ir3::Builder(builder, branch.getLoc()).mov(value));
    }
    shareWithLoop(branch, index, layout);
  }
}

static void splitEdges(BranchOp branch, const Layout &layout,
                       OpBuilder &builder) {
  Block *from = branch->getBlock(), *next = from->getNextNode();
  bool elects = branch.getConditions().empty();
  // The chosen lanes then wait for the others beyond the back edge's block.
  bool repeats = elects && layout[branch.getElseBlock()] <= layout[from];
  for (unsigned index : {0, 1}) {
    Block *target = branch->getSuccessor(index);
    MutableOperandRange arguments = getSuccessorArguments(branch, index);
    if (target->getSinglePredecessor() && arguments.empty() && !repeats)
      continue;

    // An edge to the next block keeps falling through. Any other gets its block
    // right after the branch, unless the chosen lanes must come first.
    Block *before = from->getNextNode();
    if (target == next || repeats || (elects && index == 0))
      before = next;
    else if (elects)
      before = target;
    Block *split = builder.createBlock(before);
    GotoOp::create(builder, branch.getLoc(), arguments.getAsOperandRange(),
                   target);
    arguments.clear();
    branch->setSuccessor(split, index);
  }
}

static void splitCriticalEdges(Region &region, const Target &target) {
  SmallVector<BranchOp> branches;
  for (Block &block : region)
    if (auto branch = dyn_cast<BranchOp>(block.back()))
      branches.push_back(branch);
  if (branches.empty())
    return;
  Layout layout(region);
  OpBuilder builder(region.getContext());
  if (target.options.optLevel >= 2 && target.gpu.numPredicates > 1)
    for (BranchOp branch : branches)
      testEarly(branch, layout);
  for (BranchOp branch : branches)
    copyBeforeBranch(branch, layout, builder);
  for (BranchOp branch : branches)
    splitEdges(branch, layout, builder);
}

static void hoistInputs(Block &entry) {
  auto place = entry.begin();
  for (InputOp input : llvm::make_early_inc_range(entry.getOps<InputOp>())) {
    if (&*place == input)
      ++place;
    else
      input->moveBefore(&entry, place);
  }
}

namespace {
struct Materialize
    : ShaderPass<ir3::impl::MaterializePassBase<Materialize>, Phase::Selected> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    hoistInputs(shader.getBody().front());
    if (shader.getInfo().stage == adreno::Stage::Fragment)
      leaveAfterKills(shader.getBody(), shader.getInfo());

    OperandLegalizer legalizer(&getContext(), target.gpu);
    for (Region *region : getCodeRegions(shader)) {
      splitCriticalEdges(*region, target);
      for (Block &block : *region)
        for (Operation &op : block)
          if (op.getNumOperands())
            legalizer.legalize(&op);
    }
    shader.setPhase(Phase::Materialized);
    return success();
  }
};
} // namespace
