//===- Peephole.cpp - Branch on clear bits without a comparison -----------===//
//
// A peephole that uses a predicate. Some GPUs let `and.b` write one, which then
// holds if any bit is set. A branch can take its opposite for nothing.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Transforms/Patterns.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"

using adreno::Opcode;
using mlir::LogicalResult;

/// branch if(cmps.eq(and.b(x, y), 0)) -> branch if(not and.b(x, y))
static LogicalResult branchOnClearBits(ir3::BranchOp branch,
                                       mlir::PatternRewriter &rewriter) {
  if (branch.getKind() != ir3::BranchKind::If)
    return rewriter.notifyMatchFailure(branch, "it has no single condition");
  mlir::OpOperand &condition = branch.getConditionsMutable()[0];
  auto test = condition.get().getDefiningOp<ir3::Inst<Opcode::CmpsS>>();
  if (!test || !ir3::isPlainAlu(test) ||
      test.fields().condition != adreno::Condition::EQ ||
      ir3::getImmediate(test.getSource(1)) != 0u)
    return rewriter.notifyMatchFailure(branch, "it does not test for zero");
  auto mask = test.getSource(0u).getDefiningOp<ir3::Inst<Opcode::AndB>>();
  if (!mask || !ir3::isPlainAlu(mask) || ir3::converts(mask))
    return rewriter.notifyMatchFailure(branch, "it does not test a mask");

  rewriter.setInsertionPoint(test);
  ir3::Builder b(rewriter, test.getLoc());
  mlir::Value isAnySet = b.alu(Opcode::AndB, ir3::Register::predicate(),
                               {mask.getSource(0u), mask.getSource(1)});
  rewriter.modifyOpInPlace(branch, [&] {
    condition.set(isAnySet);
    branch.setInverted(!branch.isInverted(0));
  });
  return mlir::success();
}

static void populate(mlir::RewritePatternSet &patterns,
                     const adreno::GPU &gpu) {
  if (gpu.bitopsCanWritePredicates)
    ir3::addPattern(patterns, "branch-on-clear-bits", branchOnClearBits);
}

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Peephole", "1",
          [](mlir::DialectRegistry *registry) {
            ir3::foldExtensions.add(*registry, populate);
          }};
}
