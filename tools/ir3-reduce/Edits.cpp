//===- Edits.cpp - Ways to make a shader smaller --------------------------===//
//
// A value that is removed becomes a constant rather than undefined, or two
// right compilers could disagree on the result. The constant is 1, since 0
// would fold much of what uses it away.
//
//===----------------------------------------------------------------------===//

#include "Edits.h"

#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace ir3::reduce;

static bool isConstant(Operation *op) {
  return isa_and_present<nir::ConstantOp, nir::UndefOp>(op) ||
         (op && ir3::isFree(op));
}

/// Whether `makeConstant` takes the type: a pointer or a handle has no
/// constant.
static bool hasConstant(Type type) {
  return isa<ir3::RegType, IntegerType, FloatType, VectorType>(type);
}

static Value makeConstant(Type type, Operation *before) {
  auto reg = dyn_cast<ir3::RegType>(type);
  if (!reg)
    return nir::Builder(before).number(type, 1);
  OpBuilder builder(before);
  ir3::Builder b(builder, before->getLoc());
  ir3::Register kind = reg.getReg();
  return kind.isGeneral() && !kind.isAllocated() ? b.imm(1, kind.half)
                                                 : b.undef(kind);
}

static SmallVector<Value> makeConstants(TypeRange types, Operation *before) {
  return llvm::map_to_vector(
      types, [&](Type type) { return makeConstant(type, before); });
}

static void remove(Operation *op) {
  auto module = dyn_cast<ModuleOp>(op->getParentOp());
  if (isConstant(op) || op->hasTrait<OpTrait::IsTerminator>() ||
      (module && (!isa<func::FuncOp>(op) || op == nir::getEntryPoint(module) ||
                  !SymbolTable::symbolKnownUseEmpty(op, module))) ||
      !llvm::all_of(op->getResults(), [](Value result) {
        return result.use_empty() || hasConstant(result.getType());
      }))
    return;
  for (Value result : op->getResults())
    if (!result.use_empty())
      result.replaceAllUsesWith(makeConstant(result.getType(), op));
  op->erase();
}

/// The first operand of this type that is not constant, or the last; or null.
static Value chooseOperand(Operation *op, Type type, bool takesLast) {
  Value chosen;
  for (Value operand : op->getOperands())
    if (operand.getType() == type && !isConstant(operand.getDefiningOp()) &&
        (takesLast || !chosen))
      chosen = operand;
  return chosen;
}

/// Replaces an op by one of its operands.
static void bypass(Operation *op, bool takesLast) {
  if (op->getNumResults() != 1 || op->getNumRegions())
    return;
  Value chosen = chooseOperand(op, op->getResult(0).getType(), takesLast);
  if (!chosen)
    return;
  op->getResult(0).replaceAllUsesWith(chosen);
  op->erase();
}

/// Puts the ops of `block`, but for its terminator, in the place of `op`.
static void inlineBlock(Block &block, Operation *op, ValueRange results) {
  op->replaceAllUsesWith(results);
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         block.getOperations(), block.begin(),
                                         std::prev(block.end()));
  op->erase();
}

static void takeSide(Operation *op, unsigned side) {
  if (isa<nir::IfOp>(op)) {
    Block &block = op->getRegion(side).front();
    if (auto yield = dyn_cast<nir::YieldOp>(block.getTerminator()))
      inlineBlock(block, op, yield.getValues());
  } else if (isa<ir3::BranchOp>(op)) {
    OpBuilder builder(op);
    ir3::GotoOp::create(builder, op->getLoc(),
                        OperandRange(ir3::getSuccessorArguments(op, side)),
                        op->getSuccessor(side));
    op->erase();
  }
}

/// Replaces a loop by its first iteration, from which no jump leaves early.
static void unwrapLoop(Operation *op) {
  auto loop = dyn_cast<nir::LoopOp>(op);
  if (!loop || !llvm::all_of(loop.getResultTypes(), hasConstant))
    return;
  Block &body = *loop.getBody();
  Operation *end = body.getTerminator();
  SmallVector<Operation *> jumps;
  loop.walk([&](Operation *jump) {
    if (isa<nir::BreakOp, nir::ContinueOp>(jump) &&
        jump->getParentOfType<nir::LoopOp>() == loop)
      jumps.push_back(jump);
  });
  if (llvm::any_of(jumps, [](Operation *jump) {
        return !llvm::all_of(jump->getParentOp()->getResultTypes(),
                             hasConstant);
      }))
    return;

  // A result that was carried around the loop takes its value after this turn.
  SmallVector<Value> results = makeConstants(loop.getResultTypes(), loop);
  for (Operation *jump : jumps) {
    if (isa<nir::BreakOp>(jump))
      for (auto [result, value] : llvm::zip(results, jump->getOperands())) {
        auto carried = dyn_cast<BlockArgument>(value);
        if (carried && carried.getOwner() == &body)
          result = isa<nir::ContinueOp>(end)
                       ? end->getOperand(carried.getArgNumber())
                       : value;
        else if (value.getParentRegion()->isAncestor(&loop.getRegion()))
          result = value;
      }
    if (jump == end)
      continue;
    OpBuilder builder(jump);
    nir::YieldOp::create(
        builder, jump->getLoc(),
        makeConstants(jump->getParentOp()->getResultTypes(), jump));
    jump->erase();
  }
  for (auto [argument, initial] :
       llvm::zip_equal(body.getArguments(), loop.getInits())) {
    llvm::replace(results, Value(argument), initial);
    argument.replaceAllUsesWith(initial);
  }
  inlineBlock(body, op, results);
}

/// Makes the loop that `jump` closes run to its end, and gives what follows it
/// the values after that turn.
static void keepInLoop(ir3::GotoOp jump) {
  Block *header = jump.getTarget(), *exit = jump->getBlock()->getNextNode();
  llvm::SmallPtrSet<Block *, 8> loop;
  for (Block *block = header; block != exit; block = block->getNextNode()) {
    if (!block)
      return;
    loop.insert(block);
  }
  for (Block *block : loop)
    if (auto branch = dyn_cast<ir3::BranchOp>(block->getTerminator());
        branch && llvm::is_contained(branch->getSuccessors(), exit))
      takeSide(branch, branch->getSuccessor(0) == exit);
  for (auto [argument, next] :
       llvm::zip_equal(header->getArguments(), jump.getArguments()))
    argument.replaceUsesWithIf(next, [&](OpOperand &use) {
      return !loop.contains(use.getOwner()->getBlock());
    });
}

/// Sends a jump to the next block instead. At the end of a loop, that is its
/// exit.
static void fallThrough(Operation *op, bool takesLast) {
  auto jump = dyn_cast<ir3::GotoOp>(op);
  Block *next = op->getBlock()->getNextNode();
  if (!jump || !next || jump.getTarget() == next)
    return;
  keepInLoop(jump);
  SmallVector<Value> arguments;
  for (Type type : next->getArgumentTypes()) {
    Value chosen = chooseOperand(op, type, takesLast);
    arguments.push_back(chosen ? chosen : makeConstant(type, op));
  }
  op->setOperands(arguments);
  op->setSuccessor(next, 0);
}

/// Cuts a terminator off from the ops that compute its operands.
static void cutOperands(Operation *op, unsigned parity) {
  if (!op->hasTrait<OpTrait::IsTerminator>())
    return;
  SmallVector<OpOperand *> computed;
  for (OpOperand &operand : op->getOpOperands())
    if (hasConstant(operand.get().getType()) &&
        !isConstant(operand.get().getDefiningOp()))
      computed.push_back(&operand);
  for (auto [index, operand] : llvm::enumerate(computed))
    if (index % 2 == parity)
      operand->set(makeConstant(operand->get().getType(), op));
}

std::vector<Edit> ir3::reduce::getEdits() {
  return {[](Operation *op) { remove(op); },
          [](Operation *op) { bypass(op, /*takesLast=*/false); },
          [](Operation *op) { bypass(op, /*takesLast=*/true); },
          [](Operation *op) { takeSide(op, 0); },
          [](Operation *op) { takeSide(op, 1); },
          unwrapLoop,
          [](Operation *op) { fallThrough(op, /*takesLast=*/false); },
          [](Operation *op) { fallThrough(op, /*takesLast=*/true); },
          [](Operation *op) { cutOperands(op, 0); },
          [](Operation *op) { cutOperands(op, 1); }};
}

static void dropUnusedArguments(Block &block) {
  for (unsigned index : llvm::reverse(llvm::seq(block.getNumArguments()))) {
    if (!block.getArgument(index).use_empty())
      continue;
    for (BlockOperand &edge : block.getUses())
      ir3::getSuccessorArguments(edge.getOwner(), edge.getOperandNumber())
          .erase(index);
    block.eraseArgument(index);
  }
}

static void tidyBlocks(Region &region) {
  IRRewriter rewriter(region.getContext());
  (void)eraseUnreachableBlocks(rewriter, region);
  for (Block &block : llvm::make_early_inc_range(region)) {
    if (block.isEntryBlock())
      continue;
    dropUnusedArguments(block);
    Block *previous = block.getPrevNode();
    auto jump = dyn_cast<ir3::GotoOp>(previous->getTerminator());
    if (!jump || block.getSinglePredecessor() != previous)
      continue;
    SmallVector<Value> arguments(jump.getArguments());
    jump.erase();
    rewriter.mergeBlocks(&block, previous, arguments);
  }
}

/// Constants go first in their function, where equal ones become one.
static void shareConstants(Block &entry) {
  DenseMap<std::pair<Type, uint64_t>, Operation *> known;
  entry.getParent()->walk([&](Operation *op) {
    if (!isa<nir::ConstantOp, ir3::ImmOp>(op))
      return;
    auto imm = dyn_cast<ir3::ImmOp>(op);
    Operation *&first =
        known[{op->getResult(0).getType(),
               imm ? imm.getBits() : cast<nir::ConstantOp>(op).getBits()}];
    if (first) {
      op->replaceAllUsesWith(first);
      op->erase();
      return;
    }
    first = op;
    if (op->getBlock() != &entry)
      op->moveBefore(&entry.front());
  });
}

void ir3::reduce::tidy(ModuleOp module) {
  for (Operation &op : *module.getBody())
    for (Region &region : op.getRegions()) {
      if (region.empty())
        continue;
      if (isa<ShaderOp>(op))
        tidyBlocks(region);
      shareConstants(region.front());
    }
  module.getBody()->walk<WalkOrder::PostOrder, ReverseIterator>(
      [](Operation *op) {
        if (op->getNumResults() && isOpTriviallyDead(op))
          op->erase();
      });
}

size_t ir3::reduce::getWeight(ModuleOp module) {
  size_t weight = 0;
  module.walk([&](Operation *op) {
    weight += isConstant(op) ? 1 : 2 + 2 * op->getNumResults();
    // Removing a jump is worth the operands that it may add.
    for (Block *successor : op->getSuccessors())
      weight += successor == op->getBlock()->getNextNode() ? 2 : 64;
    for (Value operand : op->getOperands())
      weight += isConstant(operand.getDefiningOp()) ? 0 : 2;
  });
  return weight;
}
