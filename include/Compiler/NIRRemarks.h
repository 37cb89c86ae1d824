//===- NIRRemarks.h - What optimized nir shows to be slow -------*- C++ -*-===//
//
// Several passes each get a chance at a loop or a variable, so none of them can
// say that it stays. These remarks are read from what is left afterwards, with
// the reason that the last of them has noted.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_NIRREMARKS_H
#define IR3_COMPILER_NIRREMARKS_H

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// Remarks on variables that stay in memory. Requires nir that has pointers.
void remarkOnVariables(mlir::ModuleOp module);

/// For a GPU without a fused multiply-add, says what a kernel's `fma`s cost.
/// Requires nir that is yet to be lowered.
void remarkOnFusedMultiplyAdds(mlir::ModuleOp module);

/// Remarks on what keeps a fragment from being tested for depth before it is
/// shaded. Requires nir that has pointers.
void remarkOnEarlyTests(mlir::ModuleOp module);

/// Remarks on uncached loads, divergent branches and loops that are not
/// unrolled. Requires nir that is ready for selection. `cachesReadonly`
/// says that the GPU reads a buffer faster if nothing writes it.
void remarkOnLoweredNIR(mlir::ModuleOp module, bool cachesReadonly);

} // namespace ir3

#endif // IR3_COMPILER_NIRREMARKS_H
