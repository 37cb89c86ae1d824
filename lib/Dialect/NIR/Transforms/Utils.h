//===- Utils.h - What the optimizations share -----------------------------===//
//
// Reshaping ifs and loops, and a rough price for each op.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_UTILS_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_UTILS_H

#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/Transforms/Costs.h"
#include "Support/Walk.h"

namespace nir {

/// Calls `work` on the body of each function. Fails with a message if one has
/// more than one block.
mlir::LogicalResult forEachBody(mlir::ModuleOp module,
                                llvm::function_ref<void(mlir::Block &)> work);

using ir3::forEachOp;

/// Replaces `op` by a twin without the results in `dropped`, which must be
/// unused, and with `added` results at the end. Terminators are not touched.
mlir::Operation *changeResults(mlir::Operation *op,
                               const llvm::BitVector &dropped,
                               mlir::TypeRange added = {});
inline mlir::Operation *addResults(mlir::Operation *op, mlir::TypeRange added) {
  return changeResults(op, llvm::BitVector(op->getNumResults()), added);
}

/// Returns an if or a loop without the results that nothing uses.
mlir::Operation *dropUnusedResults(mlir::Operation *op);

/// The terminators that give an if or a loop its results.
llvm::SmallVector<mlir::Operation *, 4> getExits(mlir::Operation *op);

/// Removes unused arguments from a loop, with what is passed to them.
void eraseArguments(LoopOp loop, const llvm::BitVector &dropped);

/// Moves the ops from `first` up to `end` before `place`.
void moveOps(mlir::Operation *first, mlir::Block::iterator end,
             mlir::Operation *place);

inline bool isJump(mlir::Operation *op) {
  return llvm::isa<BreakOp, ContinueOp>(op);
}

/// Whether the block holds nothing but its terminator.
inline bool isBare(mlir::Block *block) {
  return &block->front() == &block->back();
}

inline mlir::Block *getBranch(IfOp op, bool condition) {
  return condition ? op.getThenBlock() : op.getElseBlock();
}

/// Whether `op` subtracts floats.
inline bool isDifference(mlir::Operation *op) {
  return llvm::isa<FAddOp>(op) && (op->getOperand(0).getDefiningOp<FNegOp>() ||
                                   op->getOperand(1).getDefiningOp<FNegOp>());
}

/// Whether the results of `op` are the same in every invocation of a draw if
/// its operands are.
bool keepsDrawUniform(mlir::Operation *op);

/// The ops whose results are the same in every invocation of a draw.
llvm::DenseSet<mlir::Operation *> findDrawUniformOps(mlir::Block &body);

/// The same, found when it is first asked for. Later ops count as varying.
class DrawUniformity {
public:
  explicit DrawUniformity(mlir::Block &body) : body(body) {}

  bool contains(mlir::Operation *op) {
    if (!ops)
      ops = findDrawUniformOps(body);
    return ops->contains(op);
  }
  bool contains(mlir::Value value) { return contains(value.getDefiningOp()); }
  /// To be called before `op` is erased.
  void forget(mlir::Operation *op);

private:
  mlir::Block &body;
  std::optional<llvm::DenseSet<mlir::Operation *>> ops;
};

inline bool hasControlFlow(mlir::Block &block) {
  return llvm::any_of(block,
                      [](mlir::Operation &op) { return op.getNumRegions(); });
}

/// The loops that repeat, and hold no other that does.
llvm::SmallVector<LoopOp> findInnermostLoops(mlir::Block &body);

/// The base of a pass that has the option `costs`.
template <typename Generated>
struct WithCosts : Generated {
  using Generated::Generated;

  mlir::LogicalResult initialize(mlir::MLIRContext *context) override {
    if (llvm::Error error = Costs::parse(this->costText).moveInto(costs))
      return mlir::emitError(mlir::UnknownLoc::get(context),
                             llvm::toString(std::move(error)));
    return mlir::success();
  }

  Costs costs;
};

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_UTILS_H
