//===- ControlFlow.cpp - Regions become blocks ----------------------------===//
//
// The hardware runs the lanes at the lowest address first and rejoins them by
// address, so blocks keep the order of the structure: then, else, join; a
// loop's body, the block with its one back edge, its exit.
//
// A region that only leaves gets no block. `if (c) break` is one branch.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/Analysis/Divergence.h"

using namespace ir3;

namespace {
/// Where the terminators of the regions being selected lead.
struct Targets {
  Block *join = nullptr;
  Block *latch = nullptr;
  Block *exit = nullptr;
};
} // namespace

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

/// `boolean` without its negations, and whether their number is odd.
static std::pair<Value, bool> stripNegations(Value boolean) {
  bool inverted = false;
  while (auto negation = boolean.getDefiningOp<nir::INotOp>()) {
    boolean = negation.getInput();
    inverted = !inverted;
  }
  return {boolean, inverted};
}

Source Selector::getPredicate(Value boolean) {
  auto [plain, inverted] = stripNegations(boolean);
  return {compare(Opcode::CmpsS, Condition::NE, get(plain), imm(0, true),
                  Register::predicate()),
          {.invert = inverted}};
}

bool Selector::isUniform(Value value) {
  auto &divergence = getState<std::optional<nir::Divergence>>();
  if (!divergence)
    divergence.emplace(function);
  return divergence->isUniform(value);
}

static void invert(BranchCondition &condition) {
  for (Source &predicate : condition.predicates)
    predicate.modifiers.invert = !predicate.modifiers.invert;
  if (condition.kind != BranchKind::If)
    condition.kind =
        condition.kind == BranchKind::And ? BranchKind::Or : BranchKind::And;
}

BranchCondition Selector::getCondition(Value boolean) {
  BranchCondition condition = {.uniform = isUniform(boolean)};
  auto [plain, inverted] = stripNegations(boolean);
  auto writesPredicate = [&](Value operand) {
    auto inst = get(stripNegations(operand).first).getDefiningOp<InstOp>();
    return inst && inst.getInfo().allowsPredicateDst;
  };
  Operation *logic = plain.getDefiningOp();
  if (gpu.hasBranchAndOr && target.options.optLevel > 0 &&
      llvm::isa_and_nonnull<nir::IAndOp, nir::IOrOp>(logic) &&
      logic->hasOneUse() &&
      llvm::all_of(logic->getOperands(), writesPredicate)) {
    condition.kind =
        llvm::isa<nir::IAndOp>(logic) ? BranchKind::And : BranchKind::Or;
    for (Value operand : logic->getOperands())
      condition.predicates.push_back(getPredicate(operand));
  } else {
    condition.predicates.push_back(getPredicate(plain));
  }
  if (inverted)
    invert(condition);
  return condition;
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

static Values getAll(Selector &s, ValueRange values) {
  Values all;
  for (Value value : values)
    llvm::append_range(all, s.getAll(value));
  return all;
}

static Edge getEdge(Selector &s, Operation *terminator) {
  const Targets &targets = s.getState<Targets>();
  Block *target = llvm::isa<nir::YieldOp>(terminator)   ? targets.join
                  : llvm::isa<nir::BreakOp>(terminator) ? targets.exit
                                                        : targets.latch;
  return {target, getAll(s, terminator->getOperands())};
}

static LogicalResult selectTerminator(Operation *op, Selector &s) {
  Edge edge = getEdge(s, op);
  if (edge.block)
    s.jump(edge);
  else // The only region that yields runs on into what follows its `nir.if`.
    s.map(op->getParentOp()->getResults(), edge.arguments);
  return success();
}

/// Goes on in `block` if anything leads there.
static bool startIfReached(Selector &s, Block *block) {
  if (block->hasNoPredecessors()) {
    block->erase();
    return false;
  }
  s.startBlock(block);
  return true;
}

static bool yields(Block *arm) { return llvm::isa<nir::YieldOp>(arm->back()); }

static LogicalResult selectIf(nir::IfOp op, Selector &s) {
  if (!llvm::all_of(op.getResultTypes(), nir::isData))
    return s.refuse("it gives a pointer or a handle");
  BranchCondition condition = s.getCondition(op.getCondition());
  std::array arms = {op.getThenBlock(), op.getElseBlock()};
  if (yields(arms[0]) &&
      (!yields(arms[1]) || llvm::hasSingleElement(*arms[0]))) {
    std::swap(arms[0], arms[1]);
    invert(condition);
  }
  Block *join = yields(arms[0])
                    ? s.createBlock(getRegisters(op.getResultTypes()))
                    : nullptr;
  Block *outerJoin = std::exchange(s.getState<Targets>().join, join);

  std::array<Edge, 2> edges = {};
  std::array<bool, 2> hasBlock = {};
  for (auto [arm, edge, own] : llvm::zip_equal(arms, edges, hasBlock)) {
    if (llvm::hasSingleElement(*arm))
      edge = getEdge(s, &arm->back());
    own =
        !edge.block || (&edge != edges.data() && edge.block == edges[0].block);
    if (own)
      edge = {s.createBlock()};
  }
  s.branch(condition, edges[0], edges[1]);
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
static void repeat(Selector &s, const Edge &back, Block *exit) {
  if (!exit->hasNoPredecessors())
    return s.jump(back);
  // Every block must lead to the end of the shader, even if no lane does.
  Value never = s.compare(Opcode::CmpsS, Condition::NE, s.imm(0), s.imm(0),
                          Register::predicate());
  Edge out = {exit};
  for (Value argument : exit->getArguments())
    out.arguments.push_back(s.undef(getRegister(argument)));
  s.branch({.predicates = {never}, .uniform = true}, out, back);
}

static LogicalResult selectLoop(nir::LoopOp op, Selector &s) {
  if (!llvm::all_of(op.getResultTypes(), nir::isData) ||
      !llvm::all_of(op.getOperandTypes(), nir::isData))
    return s.refuse("it carries a pointer or a handle");
  SmallVector<Register, 4> carried = getRegisters(op.getOperandTypes());
  Block *header = s.createBlock(carried);
  Block *latch = s.createBlock(carried);
  Block *exit = s.createBlock(getRegisters(op.getResultTypes()));
  s.jump({header, getAll(s, op.getInits())});
  s.startBlock(header);
  s.map(op.getBody()->getArguments(), header->getArguments());

  Targets outer = std::exchange(s.getState<Targets>(), {nullptr, latch, exit});
  s.selectBlock(*op.getBody());
  s.getState<Targets>() = outer;
  if (s.hasFailed())
    return failure();

  s.loc = op.getLoc();
  Block *last = latch->getSinglePredecessor();
  if (last && last == &header->getParent()->back() &&
      llvm::isa<GotoOp>(last->back())) {
    // The only `continue` is at the bottom, and can be the back edge itself.
    Edge back = {header, Values(last->back().getOperands())};
    last->back().erase();
    latch->erase();
    s.builder.setInsertionPointToEnd(last);
    repeat(s, back, exit);
  } else if (startIfReached(s, latch)) {
    repeat(s, {header, Values(latch->getArguments())}, exit);
  }
  s.startBlock(exit);
  return s.define(op, exit->getArguments());
}

void ir3::populateControlFlowPatterns(SelectionPatterns &patterns) {
  patterns.add("select-if", selectIf);
  patterns.add("select-loop", selectLoop);
  patterns.addFor<nir::YieldOp, nir::BreakOp, nir::ContinueOp>(
      "select-terminator", selectTerminator);
}
