//===- Cleanup.h - Tidy the instructions of any machine ---------*- C++ -*-===//
//
// What follows selection on every machine: merging equal instructions, removing
// unused ones, and peepholes. Each takes a region whose blocks are laid out
// with definitions before their uses.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_CLEANUP_H
#define IR3_SUPPORT_CLEANUP_H

#include "Support/Patterns.h"
#include "mlir/IR/Dominance.h"

namespace ir3 {

using OpPredicate = bool (*)(mlir::Operation *);

/// Applies patterns in one forward walk. After each rewrite it erases the ops
/// that were left unused, if they are removable, and tries again on the root,
/// its replacement and the new ops.
mlir::LogicalResult walkPeepholes(mlir::Region &region, PatternTable &patterns,
                                  OpPredicate isRemovable);
/// The same, starting from one op alone.
mlir::LogicalResult settlePeepholes(mlir::Operation *op, PatternTable &patterns,
                                    OpPredicate isRemovable);

namespace detail {
/// An op with its hash, so that a table touches only ops that are likely equal.
struct Hashed {
  mlir::Operation *op;
  unsigned hash;
};

template <typename Inst, typename Rules>
struct Expression {
  static Hashed get(mlir::Operation *op) {
    uint64_t hash =
        uintptr_t(op->getName().getAsOpaquePointer()) + Rules::getPayload(op);
    for (mlir::OpOperand &use : op->getOpOperands())
      hash = hash * 31 + uintptr_t(use.get().getAsOpaquePointer());
    // The top bit tells an op from the table's own two keys.
    return {op, llvm::DenseMapInfo<uint64_t>::getHashValue(hash) | 1U << 31};
  }
  static Hashed getEmptyKey() { return {nullptr, 0}; }
  static Hashed getTombstoneKey() { return {nullptr, 1}; }
  static unsigned getHashValue(Hashed key) { return key.hash; }
  static bool isEqual(Hashed a, Hashed b) {
    return a.hash == b.hash && (a.op == b.op || computeAlike(a.op, b.op));
  }

  static bool computeAlike(mlir::Operation *a, mlir::Operation *b) {
    if (a->getName() != b->getName() ||
        !llvm::equal(a->getOperands(), b->getOperands()) ||
        !llvm::equal(a->getResultTypes(), b->getResultTypes()))
      return false;
    if (auto inst = llvm::dyn_cast<Inst>(a))
      return inst.desc() == llvm::cast<Inst>(b).desc();
    return Rules::getPayload(a) == Rules::getPayload(b);
  }
};
} // namespace detail

/// Replaces each op that `Rules::isMergeable` by an equal one that dominates
/// it, and that is in its block unless it `Rules::mayLeaveBlock`. An `Inst` has
/// its settings in `desc()`, and another op in `Rules::getPayload`.
///
/// A table holds the latest instance of each expression. Blocks are in
/// structured order, so one that does not dominate the current block seldom
/// dominates a later one, and is simply replaced.
template <typename Inst, typename Rules>
void mergeEqualOps(mlir::Region &region) {
  mlir::DominanceInfo dominance;
  auto canReuse = [&](mlir::Operation *earlier, mlir::Block &block) {
    return earlier->getBlock() == &block ||
           (Rules::mayLeaveBlock(earlier) &&
            (earlier->getBlock()->isEntryBlock() ||
             dominance.dominates(earlier->getBlock(), &block)));
  };

  using Expression = detail::Expression<Inst, Rules>;
  llvm::DenseSet<detail::Hashed, Expression> known(128);
  for (mlir::Block &block : region) {
    for (mlir::Operation &op : llvm::make_early_inc_range(block)) {
      if (!op.getNumResults())
        continue;
      auto [entry, isNew] = known.insert(Expression::get(&op));
      if (isNew || !Rules::isMergeable(&op))
        continue;
      if (!canReuse(entry->op, block)) {
        entry->op = &op;
        continue;
      }
      op.replaceAllUsesWith(entry->op);
      op.erase();
    }
  }
}

/// Erases unused ops and block arguments, and calls `visit` on the ops that
/// stay. Uses follow their definitions, so one backward walk removes whole
/// chains. Only a value that a loop carries around needs another.
template <OpPredicate isRemovable, auto getSuccessorArguments, typename Visit>
void removeUnusedOps(mlir::Region &region, Visit visit) {
  llvm::SmallPtrSet<mlir::Block *, 16> visited;
  for (bool again = true; std::exchange(again, false); visited.clear()) {
    for (mlir::Block &block : llvm::reverse(region)) {
      visited.insert(&block);
      for (mlir::Operation &op :
           llvm::make_early_inc_range(llvm::reverse(block))) {
        if (op.getNumResults() && op.use_empty() && isRemovable(&op))
          op.erase();
        else
          visit(&op);
      }
      for (unsigned index : llvm::reverse(llvm::seq(block.getNumArguments()))) {
        if (!block.getArgument(index).use_empty())
          continue;
        for (mlir::BlockOperand &edge : block.getUses()) {
          getSuccessorArguments(edge.getOwner(), edge.getOperandNumber())
              .erase(index);
          again |= visited.contains(edge.getOwner()->getBlock());
        }
        block.eraseArgument(index);
      }
    }
  }
}

} // namespace ir3

#endif // IR3_SUPPORT_CLEANUP_H
