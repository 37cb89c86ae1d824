//===- SharedState.h - What one stage declares for another ----------------===//

#ifndef IR3_DIALECT_NIR_TRANSFORMS_SHAREDSTATE_H
#define IR3_DIALECT_NIR_TRANSFORMS_SHAREDSTATE_H

#include "mlir/IR/BuiltinOps.h"

namespace nir {

/// Gives each stage of a pipeline the state that its code depends on but that
/// Vulkan lets another stage declare. Unlike the rest of linking, this is no
/// optimization.
void shareDeclaredState(llvm::ArrayRef<mlir::ModuleOp> stages);

} // namespace nir

#endif // IR3_DIALECT_NIR_TRANSFORMS_SHAREDSTATE_H
