//===- Attribute.cpp - The Adreno that a module is for --------------------===//

#include "Dialect/IR3/Target/Attribute.h"

#include "Support/Diagnostics.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace ir3;

FailureOr<Target> ir3::getTarget(Operation *op) {
  TargetOptions options;
  if (failed(readTarget(op, options)))
    return failure();
  llvm::Expected<adreno::GPU> gpu = lookupGPU(options);
  if (!gpu || !canCompileFor(*gpu)) {
    while (op->getParentOp() && !op->hasAttr(targetAttrName))
      op = op->getParentOp();
    if (!gpu)
      return emitError(op->getLoc()) << llvm::toString(gpu.takeError());
    return emitRefusal(op->getLoc())
           << "unsupported GPU: code for " << gpu->name
           << " can be assembled and simulated, but not compiled";
  }
  if (failed(checkSettings(op, options, getAdrenoOptions())))
    return failure();
  return Target{std::move(options), *gpu};
}
