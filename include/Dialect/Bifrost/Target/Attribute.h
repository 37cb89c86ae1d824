//===- Attribute.h - The Mali GPU that a module is for ----------*- C++ -*-===//

#ifndef IR3_DIALECT_BIFROST_TARGET_ATTRIBUTE_H
#define IR3_DIALECT_BIFROST_TARGET_ATTRIBUTE_H

#include "Dialect/NIR/IR/Target.h"
#include "ISA/Bifrost/GPU.h"

namespace ir3::bifrost {

struct Target {
  TargetOptions options;
  /// The row that the options name, with their changes applied.
  GPU gpu;
};

/// The target of the nearest op at or around `op` that has one, or else the
/// G52. Reports a malformed attribute, or a GPU that is no Bifrost.
mlir::FailureOr<Target> getTarget(mlir::Operation *op);

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_TARGET_ATTRIBUTE_H
