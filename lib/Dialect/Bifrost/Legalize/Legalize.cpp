//===- Legalize.cpp - Complete the header of each clause ------------------===//
//
// Builds the flow graph of an entry point's clauses, which Scoreboard.cpp and
// Helpers.cpp work on, and says where lanes reconverge and end.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Bifrost/IR/Code.h"
#include "Dialect/Bifrost/Legalize/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"
#include "Headers.h"

using namespace mlir;

namespace ir3::bifrost {

#define GEN_PASS_DEF_LEGALIZEPASS
#include "Dialect/Bifrost/Legalize/Passes.h.inc"

static void addInstruction(ClauseNode &clause, InstOp inst) {
  for (Value operand : inst->getOperands())
    clause.reads |= getRegister(operand).mask();
  for (Value result : inst->getResults())
    clause.writes |= getRegister(result).mask();
  clause.writes |= getClobbers(inst);
  clause.seesHelpers |= seesHelpers(inst);
  if (inst.isMessage())
    clause.message = inst;
}

/// Without their successors. `starts` receives the first clause at or after the
/// start of each block.
static std::vector<ClauseNode>
findClauses(Region &region,
            llvm::SmallDenseMap<Block *, uint32_t, 16> &starts) {
  std::vector<ClauseNode> clauses;
  bool isFenced = false;
  for (Block &block : region) {
    uint32_t first = starts[&block] = clauses.size();
    for (Operation &op : block) {
      if (auto inst = dyn_cast<InstOp>(op)) {
        addInstruction(clauses.back(), inst);
      } else if (auto header = dyn_cast<ClauseOp>(op)) {
        clauses.push_back({header});
        clauses.back().fenceBefore = std::exchange(isFenced, false);
      } else if (auto branch = dyn_cast<BranchOp>(op)) {
        for (Value source : branch.getSources())
          clauses.back().reads |= getRegister(source).mask();
      } else if (isa<FenceOp>(op)) {
        // A block without clauses falls into the next that has one.
        (clauses.size() == first  ? isFenced
         : clauses.back().message ? clauses.back().fenceAfter
                                  : clauses.back().fenceBefore) = true;
      }
    }
  }
  return clauses;
}

/// Finds the successors, and sets the flow of each header.
static std::vector<ClauseNode> buildFlowGraph(Region &region) {
  llvm::SmallDenseMap<Block *, uint32_t, 16> starts;
  std::vector<ClauseNode> clauses = findClauses(region, starts);
  uint32_t end = clauses.size();
  std::vector<bool> isTarget(end + 1);
  std::vector<Operation *> branches(end);
  for (Block &block : region)
    if (isBranchInstruction(&block.back()))
      branches[(block.getNextNode() ? starts[block.getNextNode()] : end) - 1] =
          &block.back();

  for (auto [index, clause] : llvm::enumerate(clauses)) {
    Operation *branch = branches[index];
    if (branch && branch->getNumSuccessors() &&
        !endsAtOnce(branch->getSuccessor(0)))
      if (uint32_t target = starts[branch->getSuccessor(0)]; target != end) {
        clause.successors.push_back(target);
        isTarget[target] = true;
      }
    if ((!branch || isa<BranchOp>(branch)) && index + 1 != end)
      clause.successors.push_back(index + 1);
  }
  for (auto [index, clause] : llvm::enumerate(clauses))
    clause.op.header().flow = clause.successors.empty() ? Flow::End
                              : branches[index] || isTarget[index + 1]
                                  ? Flow::Reconverge
                                  : Flow::Plain;
  return clauses;
}

/// The clause is there only for its header.
static void addWaitingClause(Region &region, uint8_t waits) {
  Operation *first = &*llvm::find_if(region.front(), [](Operation &op) {
    return isa<ClauseOp>(op) || op.hasTrait<OpTrait::IsTerminator>();
  });
  OpBuilder builder(first);
  ClauseOp::create(
      builder, first->getLoc(),
      Header{.flow = isa<ClauseOp>(first) ? Flow::Plain : Flow::Reconverge,
             .waits = waits});
  TupleOp::create(builder, first->getLoc());
}

namespace {
struct Legalize : ShaderPass<impl::LegalizePassBase<Legalize>, Phase::Packed> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    ProgramInfo &info = shader.getMutableInfo();
    for (Region *region : shader.getEntryPoints()) {
      std::vector<ClauseNode> clauses = buildFlowGraph(*region);
      if (clauses.empty())
        continue;
      if (info.stage == Stage::Fragment)
        info.fragment.needsHelpers |= releaseHelpers(*region, clauses);
      uint8_t waits = assignScoreboard(clauses, target.gpu);
      if (target.gpu.hasFirstClauseWaits)
        info.fragment.firstClauseWaits = waits;
      else if (waits)
        addWaitingClause(*region, waits);
    }
    shader.getProperties().phase = Phase::Legal;
    return success();
  }
};
} // namespace

} // namespace ir3::bifrost
