//===- SimplifyControlFlow.cpp - Thread and flatten jumps -----------------===//
//
// Returns, switches and `continue` statements arrive as loops that run once,
// and as flags that an outer `nir.if` tests at once. This brings them to the
// forms that the other passes expect:
//
//  - a guard is an if with one branch that jumps and one that is empty;
//  - a loop's body ends in its `nir.continue`;
//  - a loop that never repeats is a nest of ifs, unless that would copy code.
//
// No op with an effect is duplicated, so each runs with the same lanes as it
// did before.
//
// Cost: linear, times the depth of nesting where something changes.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"
#include "mlir/IR/IRMapping.h"

namespace nir {
#define GEN_PASS_DEF_SIMPLIFYCONTROLFLOWPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// We nest code no deeper than this, as every walk recurses on nesting.
constexpr unsigned maxDepth = 40;

static void eraseAfter(Operation *op) {
  Block *block = op->getBlock();
  while (&block->back() != op)
    block->back().erase();
}

static void endWithYield(Block *block, Location location, ValueRange values) {
  OpBuilder builder = OpBuilder::atBlockEnd(block);
  YieldOp::create(builder, location, values);
}

/// Moves the ops from `first` to the end of their block to the end of `block`.
static void moveTail(Operation *first, Block *block) {
  Block *from = first->getBlock();
  block->getOperations().splice(block->end(), from->getOperations(),
                                first->getIterator(), from->end());
}

/// if inot(c) { A } else { B }  ->  if c { B } else { A }
static void removeNegation(IfOp op) {
  while (auto negation = op.getCondition().getDefiningOp<INotOp>()) {
    op->setOperand(0, negation.getInput());
    if (negation->use_empty())
      negation.erase();
    Region held;
    held.takeBody(op.getThenRegion());
    op.getThenRegion().takeBody(op.getElseRegion());
    op.getElseRegion().takeBody(held);
  }
}

/// if c { A; jump } else { B }  ->  if c { A; jump }; B
///
/// Returns the new guard, or null if nothing changed.
static Operation *formGuard(IfOp op) {
  Block *leaving = op.getThenBlock(), *staying = op.getElseBlock();
  if (!isJump(&leaving->back()) ||
      (isa<ContinueOp>(leaving->back()) && isa<BreakOp>(staying->back())))
    std::swap(leaving, staying);
  Operation *last = &staying->back();
  if (!isJump(&leaving->back()) ||
      (!isJump(last) && isBare(staying) && !op.getNumResults()))
    return nullptr;

  if (isJump(last)) {
    eraseAfter(op);
    moveTail(&staying->front(), op->getBlock());
    endWithYield(staying, op.getLoc(), {});
  } else {
    op.replaceAllUsesWith(last->getOperands());
    last->setOperands({});
    moveOps(&staying->front(), last->getIterator(), op->getNextNode());
  }
  return changeResults(op, llvm::BitVector(op.getNumResults(), true));
}

/// The empty branch of a guard; null if `op` is not a guard.
static Block *getFallthrough(IfOp op) {
  for (bool side : {false, true}) {
    Block *block = getBranch(op, side);
    if (isBare(block) && !isJump(&block->back()) && !op.getNumResults() &&
        isJump(&getBranch(op, !side)->back()))
      return block;
  }
  return nullptr;
}

static bool holdsJump(Operation &op) {
  auto branch = dyn_cast<IfOp>(op);
  auto leaves = [](Region &region) {
    return isJump(&region.front().back()) ||
           llvm::any_of(llvm::reverse(region.front()), holdsJump);
  };
  return branch && llvm::any_of(op.getRegions(), leaves);
}

//===----------------------------------------------------------------------===//
// Threading
//===----------------------------------------------------------------------===//

/// The value of `condition` after the branch `side` of `op`, if it is known.
static std::optional<bool> getOutcome(IfOp op, bool side, Value condition) {
  if (condition.getDefiningOp() == op)
    condition = getBranch(op, side)->back().getOperand(
        cast<OpResult>(condition).getResultNumber());
  if (condition == op.getCondition())
    return side;
  if (std::optional<uint64_t> bits = getConstantBits(condition))
    return *bits != 0;
  return std::nullopt;
}

/// Whether `second` may move to the end of the branches of `first`: one of them
/// decides it, and nothing but a `yield` or `break` is needed twice.
static bool canThread(IfOp first, IfOp second) {
  unsigned copies[2] = {0, 0};
  bool isDecided = false;
  for (bool side : {true, false}) {
    if (isJump(&getBranch(first, side)->back()))
      return false;
    std::optional<bool> outcome =
        getOutcome(first, side, second.getCondition());
    isDecided |= outcome.has_value();
    for (bool taken : {true, false})
      copies[taken] += outcome.value_or(taken) == taken;
  }
  for (bool taken : {true, false}) {
    Block *block = getBranch(second, taken);
    if (copies[taken] > 1 && (!isBare(block) || isa<ContinueOp>(block->back())))
      return false;
  }
  return isDecided;
}

/// Ends the branch of `yield` with `second`, or with the branch of it that is
/// known to be taken there.
static void append(Operation *yield, IfOp second, std::optional<bool> outcome) {
  if (!outcome) {
    second->moveBefore(yield);
    return yield->insertOperands(yield->getNumOperands(), second.getResults());
  }
  Block *taken = getBranch(second, *outcome);
  Operation *last = &taken->back();
  moveOps(&taken->front(), last->getIterator(), yield);
  if (!isJump(last))
    return yield->insertOperands(yield->getNumOperands(), last->getOperands());
  OpBuilder(yield).clone(*last);
  yield->erase();
}

static IfOp thread(IfOp first, IfOp second) {
  std::optional<bool> outcomes[] = {
      getOutcome(first, false, second.getCondition()),
      getOutcome(first, true, second.getCondition())};
  auto merged = cast<IfOp>(addResults(first, second.getResultTypes()));
  second.replaceAllUsesWith(
      merged.getResults().take_back(second.getNumResults()));
  // A side that takes all of `second` comes last.
  for (bool side : {!outcomes[false], bool(outcomes[false])}) {
    Operation *yield = &getBranch(merged, side)->back();
    SmallVector<Value> values(yield->getOperands());
    append(yield, second, outcomes[side]);
    for (auto [result, value] : llvm::zip(merged.getResults(), values))
      result.replaceUsesWithIf(value, [&](OpOperand &use) {
        return merged->isAncestor(use.getOwner());
      });
  }
  if (outcomes[false] && outcomes[true])
    second.erase();
  // Or else a chain of ifs would gather the conditions of them all.
  return cast<IfOp>(dropUnusedResults(merged));
}

/// The if that comes straight after `op`, with its negation taken out.
static IfOp getFollowingIf(IfOp op) {
  Operation *next = op->getNextNode();
  auto following =
      dyn_cast<IfOp>(isa<INotOp>(next) ? next->getNextNode() : next);
  if (following)
    removeNegation(following);
  return dyn_cast<IfOp>(op->getNextNode());
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Whether each break in `block` can become the end of a branch, supposing that
/// the block's own end is one.
static bool canDissolve(Block *block, unsigned depth) {
  for (Operation &op : *block) {
    if (!holdsJump(op))
      continue;
    auto branch = cast<IfOp>(op);
    if (++depth > maxDepth ||
        !(getFallthrough(branch) || op.getNextNode() == &block->back()) ||
        !canDissolve(branch.getThenBlock(), depth) ||
        !canDissolve(branch.getElseBlock(), depth))
      return false;
  }
  return true;
}

/// Leaves the break that ends `block` as the only one in it.
static void mergeBreaks(Block *block, TypeRange types) {
  auto found = llvm::find_if(*block, holdsJump);
  if (found == block->end())
    return;
  auto op = cast<IfOp>(*found);
  Block *fallthrough = getFallthrough(op);
  for (Block *branch : {op.getThenBlock(), op.getElseBlock()}) {
    Operation *yield = &branch->back();
    if (isJump(yield))
      continue;
    if (fallthrough) {
      moveTail(op->getNextNode(), branch);
    } else {
      IRMapping mapping;
      mapping.map(op.getResults(), yield->getOperands());
      branch->push_back(block->back().clone(mapping));
    }
    yield->erase();
  }
  eraseAfter(op);

  for (Block *branch : {op.getThenBlock(), op.getElseBlock()}) {
    mergeBreaks(branch, types);
    Operation *jump = &branch->back();
    endWithYield(branch, jump->getLoc(), jump->getOperands());
    jump->erase();
  }
  Operation *merged =
      changeResults(op, llvm::BitVector(op.getNumResults(), true), types);
  OpBuilder builder = OpBuilder::atBlockEnd(block);
  BreakOp::create(builder, merged->getLoc(), merged->getResults());
}

/// Replaces a loop without a continue by its body, if that can be done.
static bool dissolve(LoopOp loop, unsigned depth) {
  Block *body = loop.getBody();
  if (!isa<BreakOp>(body->back()) || !Jumps(body).continues.empty() ||
      !canDissolve(body, depth))
    return false;
  for (auto [argument, init] : llvm::zip(body->getArguments(), loop.getInits()))
    argument.replaceAllUsesWith(init);
  mergeBreaks(body, SmallVector<Type>(loop.getResultTypes()));
  loop.replaceAllUsesWith(body->back().getOperands());
  moveOps(&body->front(), body->back().getIterator(), loop);
  loop.erase();
  return true;
}

/// r = loop { A; if c { break true }; B }; if r { jump }
///   ->  A; if c { jump }; r = loop { B }; if r { jump }
///
/// This frees the test of a loop from the one around its `continue` statements.
static bool liftGuard(LoopOp loop) {
  Block *body = loop.getBody();
  auto outer = dyn_cast<IfOp>(loop->getNextNode());
  if (!outer || outer.getCondition().getDefiningOp() != loop ||
      !getFallthrough(outer) || body->getNumArguments() ||
      !Jumps(body).continues.empty())
    return false;
  auto first = llvm::find_if(*body, holdsJump);
  if (first == body->end() || !getFallthrough(cast<IfOp>(*first)))
    return false;
  auto inner = cast<IfOp>(*first);
  Block *leaving =
      getBranch(inner, getFallthrough(inner) != inner.getThenBlock());
  Operation *jump = &leaving->back();
  std::optional<uint64_t> flag = getConstantBits(
      jump->getOperand(cast<OpResult>(outer.getCondition()).getResultNumber()));
  Block *taken = flag ? getBranch(outer, *flag) : nullptr;
  if (!taken || !isBare(taken) || !isa<BreakOp>(taken->back()) ||
      Jumps(leaving).breaks.size() > 1)
    return false;

  IRMapping mapping;
  mapping.map(loop.getResults(), jump->getOperands());
  leaving->push_back(taken->back().clone(mapping));
  jump->erase();
  moveOps(&body->front(), std::next(first), loop);
  return true;
}

/// loop { A; if c { break }; B; break }  ->  A; loop { if c { break }; B; break
/// }
///
/// What leaves is then seen by the passes that look at one block.
static void liftStart(LoopOp loop) {
  Block *body = loop.getBody();
  if (body->getNumArguments() || !isa<BreakOp>(body->back()) ||
      body->front().getNumRegions() || !Jumps(body).continues.empty())
    return;
  auto end = llvm::find_if(
      *body, [](Operation &op) { return op.getNumRegions() || isJump(&op); });
  moveOps(&body->front(), end, loop);
}

/// if c { A; continue }; B; break  ->  if !c { B; break }; A; continue
static bool endWithContinue(LoopOp loop) {
  Block *body = loop.getBody();
  if (!isa<BreakOp>(body->back()))
    return false;
  for (IfOp op : body->getOps<IfOp>()) {
    Block *fallthrough = getFallthrough(op);
    if (!fallthrough)
      continue;
    Block *repeating = getBranch(op, fallthrough != op.getThenBlock());
    if (!isa<ContinueOp>(repeating->back()))
      continue;
    fallthrough->back().erase();
    moveTail(op->getNextNode(), fallthrough);
    moveTail(&repeating->front(), body);
    endWithYield(repeating, op.getLoc(), {});
    return true;
  }
  return false;
}

//===----------------------------------------------------------------------===//
// The walk
//===----------------------------------------------------------------------===//

static bool simplify(Block *block, unsigned depth) {
  bool changed = false;
  for (Operation *op = &block->front(); op;) {
    if (auto loop = dyn_cast<LoopOp>(op)) {
      changed |= simplify(loop.getBody(), depth + 1);
      changed |= endWithContinue(loop);
      while (liftGuard(loop))
        changed = true;
      Operation *previous = op->getPrevNode();
      if (dissolve(loop, depth)) {
        // What was the body may now thread with what follows.
        changed = true;
        op = previous ? previous->getNextNode() : &block->front();
        continue;
      }
      liftStart(loop);
    } else if (auto branch = dyn_cast<IfOp>(op)) {
      removeNegation(branch);
      for (IfOp next; depth < maxDepth && (next = getFollowingIf(branch)) &&
                      canThread(branch, next);
           changed = true)
        branch = thread(branch, next);
      changed |= simplify(branch.getThenBlock(), depth + 1);
      changed |= simplify(branch.getElseBlock(), depth + 1);
      Operation *guard = formGuard(branch);
      changed |= guard != nullptr;
      op = guard ? guard : branch;
    }
    op = op->getNextNode();
  }
  return changed;
}

bool nir::simplifyControlFlow(Block &body) { return simplify(&body, 0); }

namespace {
struct SimplifyControlFlowPass
    : nir::impl::SimplifyControlFlowPassBase<SimplifyControlFlowPass> {
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(),
                           [](Block &body) { simplifyControlFlow(body); })))
      signalPassFailure();
  }
};
} // namespace
