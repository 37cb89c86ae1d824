//===- Attribute.cpp - The Mali GPU that a module is for ------------------===//

#include "Dialect/Bifrost/Target/Attribute.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

namespace ir3::bifrost {

FailureOr<Target> getTarget(Operation *op) {
  Target target;
  target.options.gpu = defaultGPU().name;
  if (failed(readTarget(op, target.options)))
    return failure();
  llvm::Expected<GPU> gpu =
      lookupGPU(target.options.gpu, target.options.features);
  if (gpu) {
    target.gpu = *gpu;
    return target;
  }
  while (op->getParentOp() && !op->hasAttr(targetAttrName))
    op = op->getParentOp();
  return emitError(op->getLoc()) << llvm::toString(gpu.takeError());
}

} // namespace ir3::bifrost
