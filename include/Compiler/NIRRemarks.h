//===- NIRRemarks.h - What optimized nir shows to be slow -------*- C++ -*-===//
//
// Several passes each get a chance at a loop, a branch or a variable, so none
// of them can say that it stays. Each notes its reason with `noteDecision`, and
// the last reason becomes a remark here if the op is still there. Early tests
// and divergence are no pass's decision, and are read from the shader itself.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_NIRREMARKS_H
#define IR3_COMPILER_NIRREMARKS_H

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// Remarks on variables that stay in memory. Requires nir that has pointers.
void remarkOnVariables(mlir::ModuleOp module);

/// Remarks on loops that lanes leave at different times. Requires nir that is
/// yet to be lowered.
void remarkOnDivergentLoops(mlir::ModuleOp module);

/// Remarks on what keeps a fragment from being tested for depth before it is
/// shaded. Requires nir that has pointers.
void remarkOnEarlyTests(mlir::ModuleOp module);

/// Remarks on divergent branches and on loops that are not unrolled. Requires
/// nir that is ready for selection.
void remarkOnLoweredNIR(mlir::ModuleOp module);

} // namespace ir3

#endif // IR3_COMPILER_NIRREMARKS_H
