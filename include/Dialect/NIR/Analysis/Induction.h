//===- Induction.h - The shape of a loop ----------------------------------===//
//
// A loop's jumps, and the arguments that count its iterations.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_ANALYSIS_INDUCTION_H
#define IR3_DIALECT_NIR_ANALYSIS_INDUCTION_H

#include "Dialect/NIR/IR/Ops.h"

namespace nir {

/// The terminators that leave or repeat one loop, in program order.
struct Jumps {
  /// Finds those in `block`, which is the loop's body or lies within it.
  explicit Jumps(mlir::Block *block) { collect(block); }

  llvm::SmallVector<mlir::Operation *, 4> breaks;
  llvm::SmallVector<mlir::Operation *, 2> continues;

  bool empty() const { return breaks.empty() && continues.empty(); }

private:
  void collect(mlir::Block *block);
};

/// A `nir.if` of which one branch breaks and the other yields.
struct Exit {
  IfOp op;
  /// The value of the condition that leaves the loop.
  bool leavesOn;

  static std::optional<Exit> match(mlir::Operation *op);
  mlir::Block *getLeavingBlock() {
    return leavesOn ? op.getThenBlock() : op.getElseBlock();
  }
};

/// The `nir.continue` that ends the body, if the loop has no other.
ContinueOp getOnlyContinue(LoopOp loop);

/// What is added to `argument` by the only continue, which is `next`. Null if
/// it is not updated by an addition.
mlir::Value getStep(mlir::BlockArgument argument, ContinueOp next);

/// Whether `value` is defined in a region of `op`.
bool isDefinedInside(mlir::Value value, mlir::Operation *op);

struct TripCount {
  /// How often the loop at most reaches its only continue.
  unsigned trips;
  /// Is taken at the latest after that many times.
  Exit exit;
};

/// The trip count, if constants decide it and it is no more than `limit`.
std::optional<TripCount> getTripCount(LoopOp loop, unsigned limit);

} // namespace nir

#endif // IR3_DIALECT_NIR_ANALYSIS_INDUCTION_H
