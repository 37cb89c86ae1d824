//===- Passes.h - Make selected instructions fewer --------------*- C++ -*-===//
//
// These passes work on a shader in the phase `selected`, in which any value may
// still stand in any operand.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_TRANSFORMS_PASSES_H
#define IR3_DIALECT_IR3_TRANSFORMS_PASSES_H

#include "Dialect/IR3/IR/Ops.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3 {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/IR3/Transforms/Passes.h.inc"

/// What `ir3-cse` and `ir3-dce` do, for a pass that cleans up after itself.
void mergeEqualInstructions(mlir::Region &region);
void removeDeadCode(mlir::Region &region);

} // namespace ir3

#endif // IR3_DIALECT_IR3_TRANSFORMS_PASSES_H
