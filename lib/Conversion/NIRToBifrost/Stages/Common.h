//===- Common.h - Names that the passes on stages use ---------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOBIFROST_STAGES_COMMON_H
#define IR3_LIB_CONVERSION_NIRTOBIFROST_STAGES_COMMON_H

#include "Conversion/NIRToBifrost/Stages/Passes.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/IR/Target.h"

namespace ir3::bifrost {

using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::SmallVector;
using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using nir::Builtin;
using nir::LoadInputOp;
using nir::StoreOutputOp;

/// The entry point of a shader of `stage`; null for any other.
inline FuncOp getEntryOfStage(mlir::ModuleOp module, Stage stage) {
  if (nir::getShaderInfo(module).stage != stage)
    return {};
  FuncOp entry = nir::getEntryPoint(module);
  return entry && entry.getBody().hasOneBlock() ? entry : FuncOp();
}

/// A setting of the module's target, which is zero by default.
inline mlir::FailureOr<int64_t> getSetting(mlir::ModuleOp module,
                                           llvm::StringRef name) {
  TargetOptions options;
  if (failed(readTarget(module, options)))
    return mlir::failure();
  return options.get(name);
}

} // namespace ir3::bifrost

#endif // IR3_LIB_CONVERSION_NIRTOBIFROST_STAGES_COMMON_H
