//===- Advice.h - What an author could do about each line -------*- C++ -*-===//

#ifndef IR3_LIB_COMPILER_ADVICE_H
#define IR3_LIB_COMPILER_ADVICE_H

#include "Target/Report/Report.h"

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

report::SourceLine getSourceLine(mlir::Location location);

/// Fills in `advice` and `loopLines`. Requires nir that has pointers.
void adviseOnOptimizedNIR(mlir::ModuleOp module, report::Report &report);
/// Adds the advice on precision, which lowering decides.
void adviseOnLoweredNIR(mlir::ModuleOp module, report::Report &report);

} // namespace ir3

#endif // IR3_LIB_COMPILER_ADVICE_H
