//===- Kernel.cpp - A kernel's arguments, as kept in the IR ---------------===//

#include "Dialect/NIR/IR/Kernel.h"

#include "Support/JSONAttribute.h"

using namespace mlir;

bool nir::isKernel(Operation *op) {
  if (!isa<ModuleOp>(op))
    op = op->getParentOfType<ModuleOp>();
  return op && op->getDiscardableAttr(kernelAttrName);
}

void nir::setKernelInfo(ModuleOp module, const ir3::KernelInfo &info) {
  module->setDiscardableAttr(
      kernelAttrName,
      ir3::convertJSONToAttribute(module->getContext(), toJSON(info)));
}

std::optional<ir3::KernelInfo> nir::readKernelInfo(Operation *module) {
  ir3::KernelInfo info;
  llvm::json::Value json =
      ir3::convertAttributeToJSON(module->getDiscardableAttr(kernelAttrName));
  llvm::json::Path::Root root(kernelAttrName);
  if (fromJSON(json, info, root))
    return info;
  emitError(module->getLoc()) << llvm::toString(root.getError());
  return std::nullopt;
}
