//===- Walk.h - Visit or erase all that an op holds -------------*- C++ -*-===//
//
// MLIR's `walk` makes two calls that cannot be inlined for each op, and its
// `erase` visits an op once more for each region around it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_WALK_H
#define IR3_SUPPORT_WALK_H

#include "mlir/IR/Operation.h"

namespace ir3 {

/// Calls `visit` on each op within `block` in program order, outer ops first.
/// It may erase an op that has no regions.
template <typename Visit>
void forEachOp(mlir::Block &block, Visit &&visit) {
  for (mlir::Operation &op : llvm::make_early_inc_range(block)) {
    llvm::MutableArrayRef<mlir::Region> regions = op.getRegions();
    visit(&op);
    for (mlir::Region &region : regions)
      for (mlir::Block &inner : region)
        forEachOp(inner, visit);
  }
}

/// The same for the ops within `root`.
template <typename Visit>
void forEachOp(mlir::Operation *root, Visit &&visit) {
  for (mlir::Region &region : root->getRegions())
    for (mlir::Block &block : region)
      forEachOp(block, visit);
}

/// Does what `op->erase()` does, in one backward walk.
inline void eraseWhole(mlir::Operation *op) {
  for (mlir::Region &region : op->getRegions())
    for (mlir::Block &block : llvm::reverse(region))
      while (!block.empty())
        eraseWhole(&block.back());
  op->dropAllUses();
  op->erase();
}

} // namespace ir3

#endif // IR3_SUPPORT_WALK_H
