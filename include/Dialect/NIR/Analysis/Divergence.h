//===- Divergence.h - Which values differ between lanes -------------------===//
//
// A value is uniform if all the active invocations of a subgroup agree on it.
// Values leave a loop only as its results, so one answer serves every use.
//
// Divergence spreads from its sources along uses, and from a condition to the
// values that its branches merge. Each value is visited once.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_ANALYSIS_DIVERGENCE_H
#define IR3_DIALECT_NIR_ANALYSIS_DIVERGENCE_H

#include "Dialect/NIR/IR/Ops.h"
#include "llvm/ADT/DenseSet.h"

namespace nir {

class Divergence {
public:
  enum class Rule : uint8_t { Uniform, Divergent, FollowsOperands };
  /// Lets a target speak for its own ops, or overrule us on nir's. An op of
  /// another dialect otherwise follows its operands if it has any and is pure.
  using TargetRule =
      llvm::function_ref<std::optional<Rule>(mlir::Operation *op)>;

  /// Analyses all that is inside `root`. Functions' arguments are divergent.
  explicit Divergence(mlir::Operation *root, TargetRule targetRule = nullptr);

  bool isDivergent(mlir::Value value) const { return values.contains(value); }
  bool isUniform(mlir::Value value) const { return !isDivergent(value); }

  /// Whether lanes may part at a `break` or `continue` of the loop.
  bool hasDivergentJump(LoopOp loop) const { return loops.contains(loop); }

  /// Whether `block` may run with only some of the lanes that entered the
  /// function.
  bool isUnderDivergentControl(mlir::Block *block) const;

private:
  void mark(mlir::ValueRange divergent);
  void visitUse(mlir::OpOperand &use, TargetRule targetRule);
  void splitLanes(IfOp op);
  void markJumps(IfOp op);

  llvm::DenseSet<mlir::Value> values;
  llvm::DenseSet<mlir::Operation *> loops;
  /// The ifs whose jumps are known to be taken by only some lanes.
  llvm::DenseSet<mlir::Operation *> splitIfs;
  llvm::SmallVector<mlir::Value, 0> worklist;
};

} // namespace nir

#endif // IR3_DIALECT_NIR_ANALYSIS_DIVERGENCE_H
