//===- Fold.cpp - Combine neighbouring instructions -----------------------===//
//
// Selection gives each nir op instructions of its own, but one instruction can
// often do the work of several: its sources take modifiers, its result can be
// saturated or converted, and cat3 does two things at once.
//
// Requires: the phase `selected`, and no dead code, since patterns count uses.
// Cost:     two walks.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_FOLD
#include "Dialect/IR3/Transforms/Passes.h.inc"
} // namespace ir3

using namespace ir3;

void ir3::populateFoldPatterns(RewritePatternSet &patterns,
                               const adreno::GPU &gpu) {
  populateSourcePatterns(patterns);
  populateResultPatterns(patterns, gpu);
  populateFusionPatterns(patterns, gpu);
}

static PatternTable
buildTable(mlir::MLIRContext *context, const adreno::GPU &gpu,
           void (*populate)(RewritePatternSet &, const adreno::GPU &)) {
  RewritePatternSet patterns(context);
  populate(patterns, gpu);
  return {std::move(patterns), /*areOptional=*/true};
}

static void populateAllCombining(RewritePatternSet &patterns,
                                 const adreno::GPU &gpu) {
  foldExtensions.populate(patterns.getContext(), patterns, gpu);
  populateFoldPatterns(patterns, gpu);
}

namespace {
struct Tables {
  Tables(mlir::MLIRContext *context, const adreno::GPU &row)
      : gpu(std::make_shared<adreno::GPU>(row)),
        colors(buildTable(context, *gpu, populateColorPatterns)),
        combining(buildTable(context, *gpu, populateAllCombining)),
        operands(buildTable(context, *gpu, populateOperandPatterns)) {}

  std::shared_ptr<const adreno::GPU> gpu;
  PatternTable colors, combining, operands;
};

struct FoldPass : ShaderPass<impl::FoldBase<FoldPass>, Phase::Selected> {
  LogicalResult initialize(mlir::MLIRContext *) override {
    byGPU.clear();
    return success();
  }

  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    Tables &tables = getTables(target.gpu);
    if (failed(applyPeepholes(shader.getBody().back().getTerminator(),
                              tables.colors)))
      return mlir::failure();
    for (mlir::Region &region : shader->getRegions())
      if (failed(applyPeepholes(region, tables.combining)) ||
          failed(applyPeepholes(region, tables.operands)))
        return mlir::failure();
    return success();
  }

  Tables &getTables(const adreno::GPU &gpu) {
    for (Tables &tables : byGPU)
      if (*tables.gpu == gpu)
        return tables;
    return byGPU.emplace_back(&getContext(), gpu);
  }

  std::vector<Tables> byGPU;
};
} // namespace
