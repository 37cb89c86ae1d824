//===- Link.h - What the stages of a pipeline share -------------*- C++ -*-===//

#ifndef IR3_LIB_COMPILER_LINK_H
#define IR3_LIB_COMPILER_LINK_H

#include "Compiler/Options.h"
#include "ISA/Program.h"

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// Gives the target of each module its neighbours, the domain of tessellation
/// and the one layout. Requires nir with valid targets.
mlir::LogicalResult connectStages(llvm::ArrayRef<mlir::ModuleOp> stages);

/// The stages share one const file. If `programs` overflow it, changes one of
/// `targets` so that its stage will take less, and returns true.
llvm::Expected<bool>
shrinkConsts(llvm::ArrayRef<const adreno::Program *> programs,
             llvm::ArrayRef<TargetOptions *> targets);

} // namespace ir3

#endif // IR3_LIB_COMPILER_LINK_H
