//===- RequireFunctions.h - Refuse a module of another stage ----*- C++ -*-===//

#ifndef IR3_DIALECT_NIR_IR_REQUIREFUNCTIONS_H
#define IR3_DIALECT_NIR_IR_REQUIREFUNCTIONS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace nir {

/// Fails with a message if `module` holds something, but no function.
inline mlir::LogicalResult requireFunctions(mlir::ModuleOp module) {
  if (module.getBody()->empty() || !module.getOps<mlir::func::FuncOp>().empty())
    return mlir::success();
  return mlir::emitError(module.getLoc())
         << "a pass on nir requires a 'func.func', not '"
         << module.getBody()->front().getName() << "'";
}

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_REQUIREFUNCTIONS_H
