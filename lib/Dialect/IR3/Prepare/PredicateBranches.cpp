//===- PredicateBranches.cpp - Choose predt and predf over branches -------===//
//
// Predication issues both arms under a mask. It takes no branch and no place on
// the branch stack, but later GPUs need nops after its markers that outweigh
// this, and it cannot skip an arm that no lane wants.
//
// Requires: phase `materialized`, so that both arms are blocks.
// Ensures:  a marked branch's arms neither read nor write a predicate.
// Cost:     one look at each branch.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Timing.h"
#include "Dialect/IR3/Prepare/Passes.h"
#include "Dialect/IR3/Utils/Descriptors.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_PREDICATEBRANCHESPASS
#include "Dialect/IR3/Prepare/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

/// Modelled cycles of a branch that splits the wave, beyond its own slot.
static constexpr unsigned branchPenalty = 3;
/// An arm longer than this is worth skipping when no lane wants it.
static constexpr unsigned longestArm = 6;

/// The number of instructions in `arm`, if all may run under a mask. An empty
/// mask is not known to keep an instruction from fetching its descriptor.
static std::optional<unsigned> measureArm(Block &arm, const adreno::GPU &gpu) {
  const adreno::ProgramInfo &info = cast<ShaderOp>(arm.getParentOp()).getInfo();
  unsigned length = 0;
  for (InstOp inst : arm.getOps<InstOp>()) {
    ValueRange written = getWritten(inst);
    if (getPipe(inst, gpu) == Pipe::Flow || inst.getInfo().convergent ||
        inst.getInfo().needsHelpers || inst.getInfo().category == 7 ||
        (!written.empty() && !getRegister(written[0]).isGeneral()) ||
        mayUseUnwrittenDescriptor(inst, info) || ++length > longestArm)
      return std::nullopt;
  }
  return length;
}

static bool shouldPredicate(BranchOp branch, const adreno::GPU &gpu) {
  if (branch.getKind() != BranchKind::If || !branch.isDivergent())
    return false;
  Block *first = branch->getBlock()->getNextNode();
  Block *second = first->getNextNode();
  Block *join = second ? second->getNextNode() : nullptr;

  unsigned numArms = 0;
  for (Block *arm : {first, second}) {
    if (!join || !llvm::is_contained(branch->getSuccessors(), arm) ||
        !llvm::equal(arm->getSuccessors(), ArrayRef(join)))
      return false;
    std::optional<unsigned> length = measureArm(*arm, gpu);
    if (!length)
      return false;
    numArms += *length > 0;
  }
  unsigned markers = numArms + 1 + gpu.nopsAfterPrede +
                     (numArms == 2 ? gpu.nopsAfterSecondPred : 0);
  return numArms && markers < numArms * (1 + branchPenalty);
}

namespace {
struct PredicateBranches
    : ShaderPass<ir3::impl::PredicateBranchesPassBase<PredicateBranches>,
                 Phase::Materialized> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    if (!target.gpu.hasPredication)
      return success();
    for (Block &block : shader.getBody())
      if (auto branch = dyn_cast<BranchOp>(block.back()))
        branch.setPredicated(shouldPredicate(branch, target.gpu));
    return success();
  }
};
} // namespace
