//===- Divergence.cpp - Which values differ between lanes -----------------===//
//
// Everything starts uniform, and a worklist marks what cannot be.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Divergence.h"

#include "Dialect/NIR/Analysis/Effects.h"
#include "Support/Walk.h"

using namespace mlir;
using namespace nir;

using Rule = Divergence::Rule;

/// A subgroup lies within one workgroup, or within one draw.
static bool isUniform(SystemValue kind) {
  switch (kind) {
  case SystemValue::WorkgroupId:
  case SystemValue::BaseWorkgroupId:
  case SystemValue::NumWorkgroups:
  case SystemValue::WorkgroupSize:
  case SystemValue::SubgroupSize:
  case SystemValue::SubgroupId:
  case SystemValue::NumSubgroups:
  case SystemValue::BaseVertex:
  case SystemValue::BaseInstance:
  case SystemValue::DrawIndex:
  case SystemValue::DeviceIndex:
  case SystemValue::PatchVertices:
    return true;
  default:
    return false;
  }
}

static Rule getRule(Operation *op, Divergence::TargetRule targetRule) {
  if (targetRule)
    if (std::optional<Rule> rule = targetRule(op))
      return *rule;
  auto divergentIf = [](bool condition, Rule otherwise) {
    return condition ? Rule::Divergent : otherwise;
  };

  switch (getOpcode(op)) {
  case Opcode::Foreign:
    return divergentIf(!op->getNumOperands() || !getEffects(op).isPure(),
                       Rule::FollowsOperands);
  case Opcode::SystemValue:
    return divergentIf(!isUniform(cast<SystemValueOp>(op).getKind()),
                       Rule::Uniform);
  // Lanes that load one address may disagree if another wave writes it
  // meanwhile, so only what nothing writes is the same for all.
  case Opcode::Load:
  case Opcode::PtrLoad:
    return divergentIf(!getEffects(op).isPure(), Rule::FollowsOperands);
  case Opcode::ImageLoad:
    return divergentIf(!getEffects(op).isPure() ||
                           cast<ImageLoadOp>(op).getDim() == Dim::Subpass,
                       Rule::FollowsOperands);
  case Opcode::Scan: {
    auto scan = cast<ScanOp>(op);
    return divergentIf(scan.getKind() != ScanKind::Reduce ||
                           scan.getClusterSize(),
                       Rule::Uniform);
  }
  case Opcode::Shuffle:
    return cast<ShuffleOp>(op).getKind() == ShuffleKind::Broadcast
               ? Rule::Uniform
               : Rule::FollowsOperands;
  case Opcode::Ballot:
  case Opcode::ReadFirst:
  case Opcode::ReadWhere:
  case Opcode::Vote:
    return Rule::Uniform;
  case Opcode::Atomic:
  case Opcode::Elect:
  case Opcode::ImageAtomic:
  case Opcode::IsHelper:
  case Opcode::LoadInput:
  case Opcode::LoadOutput:
  case Opcode::PtrAtomic:
    return Rule::Divergent;
  default:
    return Rule::FollowsOperands;
  }
}

Divergence::Divergence(Operation *root, TargetRule targetRule) {
  auto seed = [&](Operation *op) {
    if (op->getNumResults() && getRule(op, targetRule) == Rule::Divergent)
      mark(op->getResults());
    if (op->getNumRegions() && getOpcode(op) == Opcode::Foreign)
      for (Region &region : op->getRegions())
        for (Block &block : region)
          mark(block.getArguments());
  };
  seed(root);
  ir3::forEachOp(root, seed);
  while (!worklist.empty())
    for (OpOperand &use : worklist.pop_back_val().getUses())
      visitUse(use, targetRule);
}

void Divergence::mark(ValueRange divergent) {
  for (Value value : divergent)
    if (values.insert(value).second)
      worklist.push_back(value);
}

void Divergence::visitUse(OpOperand &use, TargetRule targetRule) {
  Operation *op = use.getOwner();
  unsigned index = use.getOperandNumber();
  switch (getOpcode(op)) {
  case Opcode::If:
    return splitLanes(cast<IfOp>(op));
  case Opcode::Yield:
    return mark(op->getParentOp()->getResult(index));
  case Opcode::Loop:
    return mark(cast<LoopOp>(op).getBody()->getArgument(index));
  case Opcode::Continue:
    return mark(cast<ContinueOp>(op).getLoop().getBody()->getArgument(index));
  case Opcode::Break:
    return mark(cast<BreakOp>(op).getLoop()->getResult(index));
  default:
    if (op->getNumResults() && getRule(op, targetRule) == Rule::FollowsOperands)
      mark(op->getResults());
  }
}

void Divergence::splitLanes(IfOp op) {
  if (isa<YieldOp>(op.getThenBlock()->back()) &&
      isa<YieldOp>(op.getElseBlock()->back()))
    mark(op.getResults());
  markJumps(op);
}

/// Lanes that break apart meet again at the results. Lanes that continue apart
/// meet at the arguments, unless the ones left behind break.
void Divergence::markJumps(IfOp op) {
  if (!splitIfs.insert(op).second)
    return;
  for (Block *block : {op.getThenBlock(), op.getElseBlock()}) {
    for (IfOp inner : block->getOps<IfOp>())
      markJumps(inner);
    if (isa<YieldOp>(block->back()))
      continue;
    auto loop = op->getParentOfType<LoopOp>();
    if (loops.insert(loop).second)
      mark(loop.getResults());
    if (isa<ContinueOp>(block->back()))
      mark(loop.getBody()->getArguments());
  }
}

bool Divergence::isUnderDivergentControl(Block *block) const {
  for (Operation *op = block->getParentOp(); op; op = op->getParentOp())
    if (splitIfs.contains(op) || loops.contains(op))
      return true;
  return false;
}
