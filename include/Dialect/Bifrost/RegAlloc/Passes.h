//===- Passes.h - Give each value a register --------------------*- C++ -*-===//
//
// Passes.td describes each pass, in the order in which they run.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_REGALLOC_PASSES_H
#define IR3_DIALECT_BIFROST_REGALLOC_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3::bifrost {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/Bifrost/RegAlloc/Passes.h.inc"

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_REGALLOC_PASSES_H
