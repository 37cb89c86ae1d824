//===- Passes.h - Form tuples and clauses -----------------------*- C++ -*-===//

#ifndef IR3_DIALECT_BIFROST_SCHEDULING_PASSES_H
#define IR3_DIALECT_BIFROST_SCHEDULING_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3::bifrost {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/Bifrost/Scheduling/Passes.h.inc"

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_SCHEDULING_PASSES_H
