//===- Passes.h - Passes that run other passes and patterns -----*- C++ -*-===//

#ifndef IR3_COMPILER_PASSES_H
#define IR3_COMPILER_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3 {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Compiler/Passes.h.inc"

/// Registers "ir3-optimize-pipeline" and the like, one for each part.
void registerNamedPipelines();

} // namespace ir3

#endif // IR3_COMPILER_PASSES_H
