//===- Attribute.h - The Adreno that a module is for ------------*- C++ -*-===//

#ifndef IR3_DIALECT_IR3_TARGET_ATTRIBUTE_H
#define IR3_DIALECT_IR3_TARGET_ATTRIBUTE_H

#include "Dialect/IR3/Target/Options.h"
#include "Dialect/NIR/IR/Target.h"
#include "ISA/GPU.h"

namespace ir3 {

struct Target {
  AdrenoOptions options;
  /// The row that the options name, with their changes applied.
  adreno::GPU gpu;
};

/// The target of the nearest op at or around `op` that has one, or else the
/// default. Reports a malformed attribute, or a GPU that is no Adreno.
mlir::FailureOr<Target> getTarget(mlir::Operation *op);

} // namespace ir3

#endif // IR3_DIALECT_IR3_TARGET_ATTRIBUTE_H
