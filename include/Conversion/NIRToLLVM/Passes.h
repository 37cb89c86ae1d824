//===- Passes.h - From nir to the LLVM dialect ----------------------------===//

#ifndef IR3_CONVERSION_NIRTOLLVM_PASSES_H
#define IR3_CONVERSION_NIRTOLLVM_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace nir {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/NIRToLLVM/Passes.h.inc"

void loadLLVMDialect(mlir::MLIRContext &context);

/// Optimizes a module as it was imported, and lowers its memory.
mlir::LogicalResult prepareForLLVM(mlir::ModuleOp module);

} // namespace nir

#endif // IR3_CONVERSION_NIRTOLLVM_PASSES_H
