//===- ControlFlow.cpp - Regions become blocks ----------------------------===//
//
// Both machines run the lanes at the lowest address first and rejoin them by
// address, so blocks keep the order of the structure: then, else, join; a
// loop's body, the block with its one back edge, its exit.
//
// A region that only leaves gets no block. `if (c) break` is one branch.
//
//===----------------------------------------------------------------------===//

#include "Conversion/Selection/SelectorBase.h"

using namespace ir3;
using namespace mlir;

namespace {
/// Where the terminators of the regions being selected lead.
struct Targets {
  Block *join = nullptr;
  Block *latch = nullptr;
  Block *exit = nullptr;
};
} // namespace

/// The patterns, which end blocks in ways that others need not.
struct ir3::ControlFlowSelector {
  static LogicalResult selectIf(Operation *operation, SelectorBase &s);
  static LogicalResult selectLoop(Operation *operation, SelectorBase &s);
  static void repeat(SelectorBase &s, const Edge &back, Block *exit);
};

Boolean Boolean::stripNegations() const {
  Boolean plain = *this;
  while (auto negation = plain.value.getDefiningOp<nir::INotOp>())
    plain = {negation.getInput(), !plain.inverted};
  return plain;
}

static Values getAll(SelectorBase &s, ValueRange values) {
  Values all;
  for (Value value : values)
    llvm::append_range(all, s.getAll(value));
  return all;
}

static Edge getEdge(SelectorBase &s, Operation *terminator) {
  const Targets &targets = s.getState<Targets>();
  Block *target = llvm::isa<nir::YieldOp>(terminator)   ? targets.join
                  : llvm::isa<nir::BreakOp>(terminator) ? targets.exit
                                                        : targets.latch;
  return {target, getAll(s, terminator->getOperands())};
}

static LogicalResult selectTerminator(Operation *op, SelectorBase &s) {
  Edge edge = getEdge(s, op);
  if (edge.block)
    s.jump(edge);
  else // The only region that yields runs on into what follows its `nir.if`.
    s.map(op->getParentOp()->getResults(), edge.arguments);
  return success();
}

/// Goes on in `block` if anything leads there.
static bool startIfReached(SelectorBase &s, Block *block) {
  if (block->hasNoPredecessors()) {
    block->erase();
    return false;
  }
  s.startBlock(block);
  return true;
}

static bool yields(Block *arm) { return llvm::isa<nir::YieldOp>(arm->back()); }

LogicalResult ControlFlowSelector::selectIf(Operation *operation,
                                            SelectorBase &s) {
  auto op = cast<nir::IfOp>(operation);
  if (!llvm::all_of(op.getResultTypes(), nir::isData))
    return s.refuse("it gives a pointer or a handle");
  Boolean condition = {op.getCondition()};
  std::array arms = {op.getThenBlock(), op.getElseBlock()};
  if (yields(arms[0]) &&
      (!yields(arms[1]) || llvm::hasSingleElement(*arms[0]))) {
    std::swap(arms[0], arms[1]);
    condition.inverted = true;
  }
  Block *join =
      yields(arms[0]) ? s.createBlockFor(op.getResultTypes()) : nullptr;
  Block *outerJoin = std::exchange(s.getState<Targets>().join, join);

  std::array<Edge, 2> edges = {};
  std::array<bool, 2> hasBlock = {};
  for (auto [arm, edge, own] : llvm::zip_equal(arms, edges, hasBlock)) {
    if (llvm::hasSingleElement(*arm))
      edge = getEdge(s, &arm->back());
    own =
        !edge.block || (&edge != edges.data() && edge.block == edges[0].block);
    if (own)
      edge = {s.createBlockFor({})};
  }
  s.branchOn(condition, edges[0], edges[1]);
  for (auto [arm, edge, own] : llvm::zip_equal(arms, edges, hasBlock)) {
    if (own && !s.hasFailed()) {
      s.startBlock(edge.block);
      s.selectBlock(*arm);
    }
  }
  s.getState<Targets>().join = outerJoin;
  if (s.hasFailed())
    return failure();
  if (join && startIfReached(s, join))
    s.map(op.getResults(), join->getArguments());
  return success();
}

/// Ends the current block with the loop's back edge.
void ControlFlowSelector::repeat(SelectorBase &s, const Edge &back,
                                 Block *exit) {
  if (!exit->hasNoPredecessors())
    return s.jump(back);
  // Every block must lead to the end of the shader, even if no lane does.
  s.branchNever(exit, back);
}

LogicalResult ControlFlowSelector::selectLoop(Operation *operation,
                                              SelectorBase &s) {
  auto op = cast<nir::LoopOp>(operation);
  if (!llvm::all_of(op.getResultTypes(), nir::isData) ||
      !llvm::all_of(op.getOperandTypes(), nir::isData))
    return s.refuse("it carries a pointer or a handle");
  Block *header = s.createBlockFor(op.getOperandTypes());
  Block *latch = s.createBlockFor(op.getOperandTypes());
  Block *exit = s.createBlockFor(op.getResultTypes());
  s.jump({header, getAll(s, op.getInits())});
  s.startBlock(header);
  s.map(op.getBody()->getArguments(), header->getArguments());

  Targets outer = std::exchange(s.getState<Targets>(), {nullptr, latch, exit});
  s.selectBlock(*op.getBody());
  s.getState<Targets>() = outer;
  if (s.hasFailed())
    return failure();

  s.location = op.getLoc();
  Block *last = latch->getSinglePredecessor();
  if (last && last == &header->getParent()->back() &&
      last->getNumSuccessors() == 1) {
    // The only `continue` is at the bottom, and can be the back edge itself.
    Edge back = {header, Values(last->back().getOperands())};
    last->back().erase();
    latch->erase();
    s.cursor.setInsertionPointToEnd(last);
    repeat(s, back, exit);
  } else if (startIfReached(s, latch)) {
    repeat(s, {header, Values(latch->getArguments())}, exit);
  }
  s.startBlock(exit);
  return s.define(op, exit->getArguments());
}

void PatternSetBase::addControlFlow() {
  entries.push_back({"select-if", ControlFlowSelector::selectIf, 1});
  index<nir::IfOp>();
  entries.push_back({"select-loop", ControlFlowSelector::selectLoop, 1});
  index<nir::LoopOp>();
  entries.push_back({"select-terminator", selectTerminator, 1});
  index<nir::YieldOp>();
  index<nir::BreakOp>();
  index<nir::ContinueOp>();
}
