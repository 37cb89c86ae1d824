//===- ParallelCopy.h - Pass block arguments as moves -----------*- C++ -*-===//
//
// The arguments of an edge change all at once. This finds an order of moves and
// swaps with that effect.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_BACKEND_PARALLELCOPY_H
#define IR3_LIB_DIALECT_IR3_BACKEND_PARALLELCOPY_H

#include "Dialect/IR3/IR/Builder.h"

namespace ir3 {

/// Brings each operand of `edge` that is in `file` to its argument's register.
/// `takeSpare` gives an unused register like the one that it is passed. It is
/// needed for a cycle that `swz` cannot break: one of shared registers, or of
/// both sizes.
mlir::LogicalResult lowerParallelCopy(
    GotoOp edge, RegFile file, Builder &b,
    llvm::function_ref<std::optional<Register>(Register)> takeSpare);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_BACKEND_PARALLELCOPY_H
