//===- Target.h - The target, as kept in the IR -----------------*- C++ -*-===//
//
// A module names its target in a dictionary that lists whatever differs from
// the defaults:
//
//   module attributes {ir3.target = {gpu = "NAME", opt_level = 1}}
//
// nir's own passes never read it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_TARGET_H
#define IR3_DIALECT_NIR_IR_TARGET_H

#include "Shader/Options.h"
#include "mlir/Support/LLVM.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace ir3 {

inline constexpr llvm::StringLiteral targetAttrName = "ir3.target";

void setTarget(mlir::Operation *module, const TargetOptions &options);

/// Applies the target of the nearest op at or around `op` that has one to
/// `options`. Reports a malformed attribute.
mlir::LogicalResult readTarget(mlir::Operation *op, TargetOptions &options);

/// Reports a setting of `target`, as read from `op`, that `options` do not
/// allow.
mlir::LogicalResult checkSettings(mlir::Operation *op,
                                  const TargetOptions &target,
                                  llvm::ArrayRef<OptionInfo> options);

} // namespace ir3

#endif // IR3_DIALECT_NIR_IR_TARGET_H
