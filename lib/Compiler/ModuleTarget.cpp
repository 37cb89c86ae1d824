//===- ModuleTarget.cpp - A module, and the back end that it names --------===//

#include "Compiler/ModuleTarget.h"

#include "Dialect/NIR/IR/ShaderInfo.h"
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

LogicalResult ir3::checkModes(ModuleOp module, const TargetFeatures &features) {
  using enum nir::FloatControls;
  const nir::ShaderInfo &info = nir::getShaderInfo(module);
  StringRef lacking;
  if (!features.computeDerivatives &&
      info.derivativeGroup != nir::DerivativeGroup::None)
    lacking = "derivatives in a compute shader";
  if (!features.preserveDenormals &&
      has(info.floatControls, Denorms16 | Denorms32 | Denorms64))
    lacking = "preserving denormals";
  if (!features.roundTowardZero &&
      has(info.floatControls, Rtz16 | Rtz32 | Rtz64))
    lacking = "rounding toward zero";
  if (lacking.empty())
    return success();
  return emitRefusal(module.getLoc())
         << "unsupported on " << features.name << ": " << lacking;
}
