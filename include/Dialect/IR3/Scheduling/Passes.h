//===- Passes.h - Order instructions to hide delays -------------*- C++ -*-===//
//
// Passes.td describes each pass, in the order in which they run.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_SCHEDULING_PASSES_H
#define IR3_DIALECT_IR3_SCHEDULING_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3 {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/IR3/Scheduling/Passes.h.inc"

} // namespace ir3

#endif // IR3_DIALECT_IR3_SCHEDULING_PASSES_H
