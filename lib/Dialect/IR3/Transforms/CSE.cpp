//===- CSE.cpp - Merge equal instructions ---------------------------------===//
//
// nir is already free of common subexpressions. The ones here were made by
// selection, which converts a condition or scales an index for each use.
//
// Requires: the phase `selected`.
// Cost:     one walk, and a hash for each movable op.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Support/Cleanup.h"

namespace ir3 {
#define GEN_PASS_DEF_CSE
#include "Dialect/IR3/Transforms/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using mlir::Operation;

namespace {
struct Expressions {
  static bool isMergeable(Operation *op) {
    return isFree(op) || (llvm::isa<InstOp>(op) && isMovable(op));
  }
  static bool mayLeaveBlock(Operation *op) {
    return getRegister(op->getResult(0)).isGeneral();
  }
  static uint32_t getPayload(Operation *op) {
    if (auto imm = llvm::dyn_cast<ImmOp>(op))
      return imm.getBits();
    auto constant = llvm::dyn_cast<ConstOp>(op);
    return constant ? constant.getIndex() : 0;
  }
};
} // namespace

void ir3::mergeEqualInstructions(mlir::Region &region) {
  mergeEqualOps<InstOp, Expressions>(region);
}

namespace {
struct CSEPass : ShaderPass<impl::CSEBase<CSEPass>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    for (mlir::Region &region : shader->getRegions())
      mergeEqualInstructions(region);
    return mlir::success();
  }
};
} // namespace
