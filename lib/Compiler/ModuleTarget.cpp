//===- ModuleTarget.cpp - A module, and the back end that it names --------===//

#include "Compiler/ModuleTarget.h"

#include "Support/Diagnostics.h"

using namespace mlir;
using namespace ir3;

FailureOr<ModuleTarget> ir3::getModuleTarget(ModuleOp module) {
  ModuleTarget target;
  if (failed(readTarget(module, target.options)))
    return failure();
  llvm::Expected<const Backend &> backend = findBackend(target.options.gpu);
  if (!backend)
    return emitFailure(module.getLoc(), backend.takeError());
  target.backend = &*backend;
  if (failed(checkSettings(module, target.options, backend->getOptions())))
    return failure();
  if (llvm::Error error = getFeatures(target.options).moveInto(target.features))
    return emitFailure(module.getLoc(), std::move(error));
  return target;
}
