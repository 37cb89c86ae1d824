//===- Parts.h - The steps of the conversion to LLVM ----------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOLLVM_PARTS_H
#define IR3_LIB_CONVERSION_NIRTOLLVM_PARTS_H

#include "Conversion/NIRToLLVM/NIRToLLVM.h"

namespace nir {

namespace LLVM = mlir::LLVM;
using llvm::SmallVector;
using llvm::StringRef;
using mlir::Block;
using mlir::Operation;
using mlir::RewritePatternSet;
using mlir::Type;
using mlir::Value;

/// Asks for the expansions of the ALU ops that LLVM lacks.
void expandWhatLLVMLacks(LoweringOptions &options);

/// For the remaining ALU ops, on scalars, and for constants and vectors.
void populateArithmeticToLLVMPatterns(RewritePatternSet &patterns,
                                      FloatControls controls);

/// The loops whose subgroup ops depend on which lanes iterate together.
llvm::DenseSet<Operation *> findConvergentLoops(mlir::ModuleOp module);

/// Turns the regions of `function` into blocks. The loops of `joined` call
/// `joinIntrinsic` after each iteration.
void flattenControlFlow(LLVM::LLVMFuncOp function,
                        const llvm::DenseSet<Operation *> &joined,
                        StringRef joinIntrinsic);

} // namespace nir

#endif // IR3_LIB_CONVERSION_NIRTOLLVM_PARTS_H
