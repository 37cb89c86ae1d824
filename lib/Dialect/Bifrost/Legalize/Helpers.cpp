//===- Helpers.cpp - Spare the helper lanes of a fragment shader ----------===//
//
// Helper lanes run only so that their neighbours can take derivatives. They end
// (`td`) in each clause from which no such instruction can be reached. Before
// that they `skip` each sample whose result no derivative depends on.
//
// Both ideas are those of Mesa's bi_helper_invocations.c.
//
// Cost: linear in the clauses for each level of loops, and in the operands.
//
//===----------------------------------------------------------------------===//

#include "Headers.h"

using namespace mlir;

namespace ir3::bifrost {

bool seesHelpers(InstOp inst) {
  return needsHelpers(inst) || inst.getOpcode() == Opcode::WMASK;
}

static void endHelpers(MutableArrayRef<ClauseNode> clauses) {
  for (bool changed = true; std::exchange(changed, false);)
    for (ClauseNode &clause : llvm::reverse(clauses))
      for (uint32_t successor : clause.successors)
        if (clauses[successor].seesHelpers && !clause.seesHelpers)
          changed = clause.seesHelpers = true;
  for (ClauseNode &clause : clauses)
    clause.op.header().endHelpers = !clause.seesHelpers;
}

/// The operands that must be right in a helper lane whatever becomes of the
/// results: what other lanes read, what steers the lane, an address that could
/// fault, and what the lane may load again.
static OperandRange getNeededOperands(Operation &op) {
  if (auto branch = dyn_cast<BranchOp>(op))
    return branch.getSources();
  auto inst = dyn_cast<InstOp>(op);
  bool isNeeded =
      inst && (seesHelpers(inst) || inst.getInfo().family == Family::LOAD ||
               inst.modifiers().segment() == Segment::Tl);
  return op.getOperands().take_front(isNeeded ? op.getNumOperands() : 0);
}

static void skipSamples(Region &region, ArrayRef<InstOp> samples) {
  llvm::DenseSet<Value> needed;
  SmallVector<Value> pending;
  for (Operation &op : region.getOps())
    llvm::append_range(pending, getNeededOperands(op));
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (!needed.insert(value).second)
      continue;
    if (Operation *op = value.getDefiningOp()) {
      llvm::append_range(pending, op->getOperands());
      continue;
    }
    auto argument = cast<BlockArgument>(value);
    for (BlockOperand &edge : argument.getOwner()->getUses())
      pending.push_back(
          getSuccessorArguments(
              edge.getOwner(), edge.getOperandNumber())[argument.getArgNumber()]
              .get());
  }
  for (InstOp sample : samples)
    sample.modifiers().setSkip(llvm::none_of(
        sample->getResults(), [&](Value v) { return needed.contains(v); }));
}

bool releaseHelpers(Region &entryPoint, MutableArrayRef<ClauseNode> clauses) {
  endHelpers(clauses);
  SmallVector<InstOp> samples;
  for (ClauseNode &clause : clauses)
    if (clause.message &&
        llvm::is_contained(clause.message.getInfo().fields, Field::Skip))
      samples.push_back(clause.message);
  if (!samples.empty())
    skipSamples(entryPoint, samples);
  return clauses.front().seesHelpers &&
         llvm::any_of(entryPoint.getOps<InstOp>(), needsHelpers);
}

} // namespace ir3::bifrost
