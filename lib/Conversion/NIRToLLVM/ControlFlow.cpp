//===- ControlFlow.cpp - Regions as basic blocks --------------------------===//
//
// In nir, the ops before a `break` run with the lanes that leave in that
// iteration. To LLVM they are outside the loop, and so may wait for all lanes.
// Where that would show, every jump goes through one latch, which keeps them in
// the cycle. Its convergent call stops LLVM from threading the jumps back.
//
// Cost: linear, since blocks are split from the end.
//
//===----------------------------------------------------------------------===//

#include "Parts.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace nir;
using llvm::ArrayRef;
using llvm::isa;

llvm::DenseSet<Operation *> nir::findConvergentLoops(mlir::ModuleOp module) {
  llvm::DenseSet<Operation *> loops;
  module.walk([&](Operation *op) {
    if (!isa<BallotOp, ElectOp, VoteOp, ReadFirstOp, ReadWhereOp, ShuffleOp,
             ScanOp>(op))
      return;
    do
      op = op->getParentOfType<LoopOp>();
    while (op && loops.insert(op).second);
  });
  return loops;
}

static void addArguments(Block *block, mlir::ValueRange like) {
  for (Value value : like)
    block->addArgument(value.getType(), value.getLoc());
}

/// Returns the block that follows `op`, whose arguments stand for its results.
static Block *splitAfter(Operation *op) {
  Block *after = op->getBlock()->splitBlock(op->getNextNode());
  addArguments(after, op->getResults());
  op->replaceAllUsesWith(after->getArguments());
  return after;
}

static void replaceJump(Operation *jump, mlir::ValueRange values, Block *to) {
  Builder b(jump);
  LLVM::BrOp::create(b, values, to);
  jump->erase();
}

static void jumpThroughLatch(LoopOp loop, ArrayRef<Operation *> jumps,
                             Block *after, StringRef joinIntrinsic) {
  Builder b(loop);
  Block *header = loop.getBody(), *latch = b.createBlock(after);
  Value leaves = latch->addArgument(b.getI1Type(), loop.getLoc());
  addArguments(latch, after->getArguments());
  addArguments(latch, header->getArguments());
  mlir::ValueRange passed = latch->getArguments().drop_front();
  unsigned numResults = after->getNumArguments();
  callIntrinsic(b, joinIntrinsic, {}, {});
  LLVM::CondBrOp::create(b, leaves, after, passed.take_front(numResults),
                         header, passed.drop_front(numResults));

  for (Operation *jump : jumps) {
    b.moveBefore(jump);
    bool isBreak = isa<BreakOp>(jump);
    SmallVector<Value> values = {
        LLVM::ConstantOp::create(b, b.getBoolAttr(isBreak))};
    for (Type type : passed.getTypes())
      values.push_back(LLVM::PoisonOp::create(b, type));
    llvm::copy(jump->getOperands(),
               values.begin() + 1 + (isBreak ? 0 : numResults));
    replaceJump(jump, values, latch);
  }
}

/// `jumps` are those that end one of the op's branches or iterations.
static void flatten(Operation *op, ArrayRef<Operation *> jumps,
                    StringRef joinIntrinsic) {
  Block *after = splitAfter(op), *first = &op->getRegion(0).front();
  Builder b(op);
  if (auto branch = llvm::dyn_cast<IfOp>(op))
    LLVM::CondBrOp::create(b, branch.getCondition(), first,
                           branch.getElseBlock());
  else
    LLVM::BrOp::create(b, op->getOperands(), first);

  if (!joinIntrinsic.empty() && llvm::any_of(jumps, llvm::IsaPred<ContinueOp>))
    jumpThroughLatch(llvm::cast<LoopOp>(op), jumps, after, joinIntrinsic);
  else
    for (Operation *jump : jumps)
      replaceJump(jump, jump->getOperands(),
                  isa<ContinueOp>(jump) ? first : after);

  auto position = std::next(op->getBlock()->getIterator());
  for (mlir::Region &region : op->getRegions())
    after->getParent()->getBlocks().splice(position, region.getBlocks());
  op->erase();
}

void nir::flattenControlFlow(LLVM::LLVMFuncOp function,
                             const llvm::DenseSet<Operation *> &joined,
                             StringRef joinIntrinsic) {
  SmallVector<Operation *> structured;
  llvm::DenseMap<Operation *, SmallVector<Operation *, 2>> jumps;
  function.walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<IfOp, LoopOp>(op))
      structured.push_back(op);
    else if (isa<YieldOp>(op))
      jumps[op->getParentOp()].push_back(op);
    else if (isa<BreakOp, ContinueOp>(op))
      jumps[op->getParentOfType<LoopOp>()].push_back(op);
  });
  for (Operation *op : llvm::reverse(structured))
    flatten(op, jumps[op], joined.contains(op) ? joinIntrinsic : "");

  mlir::IRRewriter rewriter(function.getContext());
  (void)mlir::eraseUnreachableBlocks(rewriter, function.getBody());
}
