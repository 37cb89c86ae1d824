//===- DCE.cpp - Remove what nothing reads --------------------------------===//
//
// Requires: the phase `selected`.
// Cost:     one walk, and another whenever a loop loses an argument.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Support/Cleanup.h"

namespace ir3 {
#define GEN_PASS_DEF_DCE
#include "Dialect/IR3/Transforms/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using mlir::Operation;

static unsigned getUsedMask(Operation *op) {
  unsigned mask = 0;
  for (mlir::OpResult result : op->getResults())
    mask |= unsigned(!result.use_empty()) << result.getResultNumber();
  return mask;
}

/// Replaces `op` by a copy that has only its first `count` results.
static void keepResults(Operation *op, unsigned count) {
  if (count == op->getNumResults())
    return;
  Operation *shorter =
      Operation::create(op->getLoc(), op->getName(),
                        mlir::TypeRange(op->getResultTypes()).take_front(count),
                        op->getOperands(), op->getRawDictionaryAttrs(),
                        op->getPropertiesStorage(), {}, 0);
  mlir::OpBuilder(op).insert(shorter);
  for (auto [old, kept] : llvm::zip(op->getResults(), shorter->getResults()))
    old.replaceAllUsesWith(kept);
  op->erase();
}

static bool countsResults(Opcode opcode) {
  return llvm::is_contained({Opcode::Ldc, Opcode::Ldg, Opcode::LdgA,
                             Opcode::LdibB, Opcode::Ldl, Opcode::Ldlw,
                             Opcode::Ldp, Opcode::Ldgb, Opcode::Ldib},
                            opcode);
}

/// Stops a load or an attribute from writing the components that are not read.
static void trimResults(Operation *op) {
  if (op->getNumResults() < 2 || op->getNumResults() > 4)
    return;
  unsigned used = getUsedMask(op);
  unsigned count = llvm::bit_width(used);
  if (!used)
    return;
  if (auto input = llvm::dyn_cast<InputOp>(op)) {
    if (input.getKind() == InputKind::Attribute)
      keepResults(op, count);
    return;
  }
  auto inst = llvm::dyn_cast<InstOp>(op);
  if (!inst || inst.desc().numTied)
    return;
  adreno::Fields &fields = inst.fields();
  if (inst.getInfo().reads & adreno::TextureMemory &&
      inst.getInfo().category == 5)
    fields.writeMask &=
        fields.vector ? llvm::maskTrailingOnes<unsigned>(count) : used;
  else if (countsResults(inst.getOpcode()))
    fields.count = count;
  else
    return;
  keepResults(op, count);
}

void ir3::removeDeadCode(mlir::Region &region) {
  removeUnusedOps<isRemovable, getSuccessorArguments>(region, trimResults);
}

namespace {
struct DCEPass : ShaderPass<impl::DCEBase<DCEPass>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    for (mlir::Region &region : shader->getRegions())
      removeDeadCode(region);
    return mlir::success();
  }
};
} // namespace
