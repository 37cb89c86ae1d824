//===- ModuleTarget.h - A module, and the back end that it names ----------===//

#ifndef IR3_COMPILER_MODULETARGET_H
#define IR3_COMPILER_MODULETARGET_H

#include "Compiler/Backend.h"
#include "Dialect/NIR/IR/Target.h"

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

struct ModuleTarget {
  TargetOptions options;
  const Backend *backend = nullptr;
  TargetFeatures features;
};

/// Reports a target that is malformed, or that its back end does not have.
mlir::FailureOr<ModuleTarget> getModuleTarget(mlir::ModuleOp module);

/// What `--check` asks of a module that verifies: nir's rules and then its back
/// end's. Emits an error if it fails.
mlir::LogicalResult checkModule(mlir::ModuleOp module);

/// Refuses the execution modes that the importer would have. The module may
/// have been imported for another GPU, or written by hand.
mlir::LogicalResult checkModes(mlir::ModuleOp module,
                               const TargetFeatures &features);

} // namespace ir3

#endif // IR3_COMPILER_MODULETARGET_H
