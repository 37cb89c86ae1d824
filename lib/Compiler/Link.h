//===- Link.h - What the stages of a pipeline share -------------*- C++ -*-===//

#ifndef IR3_LIB_COMPILER_LINK_H
#define IR3_LIB_COMPILER_LINK_H

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// Gives the target of each module its neighbours, the domain of tessellation
/// and the one layout. Requires nir with valid targets.
mlir::LogicalResult connectStages(llvm::ArrayRef<mlir::ModuleOp> stages);

} // namespace ir3

#endif // IR3_LIB_COMPILER_LINK_H
