//===- Peepholes.cpp - What peepholes on ir3 share ------------------------===//

#include "Common.h"
#include "Support/Cleanup.h"

using namespace ir3;
using mlir::Operation;

bool ir3::isPlainAlu(InstOp inst) {
  unsigned category = inst.getInfo().category;
  return category >= 1 && category <= 4 && inst->getNumResults() == 1 &&
         inst->getNumOperands() && !inst.desc().numTied &&
         !inst.fields().repeat && !inst.desc().isRelative() && isMovable(inst);
}

InstOp ir3::getPlainProducer(Value value) {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && isPlainAlu(inst) ? inst : nullptr;
}

static bool isRemovableInst(Operation *op) {
  return llvm::isa<InstOp>(op) && isRemovable(op);
}

LogicalResult ir3::applyPeepholes(mlir::Region &region,
                                  PatternTable &patterns) {
  return walkPeepholes(region, patterns, isRemovableInst);
}

LogicalResult ir3::applyPeepholes(Operation *op, PatternTable &patterns) {
  return settlePeepholes(op, patterns, isRemovableInst);
}
