//===- Attribute.h - The target, as kept in the IR --------------*- C++ -*-===//
//
// A module names its target in a dictionary that lists whatever differs from
// the defaults:
//
//   module attributes {ir3.target = {gpu = "a630", nopreamble = true}}
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_TARGET_ATTRIBUTE_H
#define IR3_DIALECT_IR3_TARGET_ATTRIBUTE_H

#include "Dialect/IR3/Target/Options.h"
#include "ISA/GPU.h"
#include "mlir/Support/LLVM.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace ir3 {

inline constexpr llvm::StringLiteral targetAttrName = "ir3.target";

struct Target {
  TargetOptions options;
  /// The row that the options name, with their changes applied.
  adreno::GPU gpu;
};

void setTarget(mlir::Operation *module, const TargetOptions &options);

/// The target of the nearest op at or around `op` that has one, or else the
/// default. Reports a malformed attribute or an unknown GPU.
mlir::FailureOr<Target> getTarget(mlir::Operation *op);

} // namespace ir3

#endif // IR3_DIALECT_IR3_TARGET_ATTRIBUTE_H
