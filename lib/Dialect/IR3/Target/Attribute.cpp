//===- Attribute.cpp - The Adreno that a module is for --------------------===//

#include "Dialect/IR3/Target/Attribute.h"

#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace ir3;

FailureOr<Target> ir3::getTarget(Operation *op) {
  TargetOptions options;
  if (failed(readTarget(op, options)))
    return failure();
  llvm::Expected<adreno::GPU> gpu = lookupGPU(options);
  if (!gpu) {
    while (op->getParentOp() && !op->hasAttr(targetAttrName))
      op = op->getParentOp();
    return emitError(op->getLoc()) << llvm::toString(gpu.takeError());
  }
  if (failed(checkSettings(op, options, getAdrenoOptions())))
    return failure();
  return Target{std::move(options), *gpu};
}
