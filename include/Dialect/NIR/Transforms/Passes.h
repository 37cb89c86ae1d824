//===- Passes.h - Optimizations of nir ------------------------------------===//
//
// The passes are described in Passes.td. The functions are the same work, for
// a pass that wants to tidy up after itself.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_TRANSFORMS_PASSES_H
#define IR3_DIALECT_NIR_TRANSFORMS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace nir {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/NIR/Transforms/Passes.h.inc"

/// Gives `--canonicalize` its patterns for nir.
void registerCanonicalizations(mlir::DialectRegistry &registry);

/// What `nir-optimize` does, to the single block of a function that is yet to
/// be lowered. Fails with a message if loaded rules loop.
mlir::LogicalResult optimize(mlir::Block &body);

/// What `nir-dce` does.
void removeDeadCode(mlir::Block &body);

/// What `nir-simplify-control-flow` does. Returns whether anything changed.
bool simplifyControlFlow(mlir::Block &body);

/// What `nir-vars-to-ssa` does. Returns whether anything changed.
bool promoteVariables(mlir::Block &body, unsigned maxIndexed = 0);

/// What `nir-link` does, to consecutive stages of one pipeline.
mlir::LogicalResult linkStages(llvm::ArrayRef<mlir::ModuleOp> stages);

} // namespace nir

#endif // IR3_DIALECT_NIR_TRANSFORMS_PASSES_H
