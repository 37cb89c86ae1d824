//===- CSE.cpp - Merge equal instructions ---------------------------------===//
//
// nir is already free of common subexpressions. The ones here were made by
// selection, which converts a condition or scales an index for each use.
//
// A table holds the latest instance of each expression. Blocks are in
// structured order, so one that does not dominate the current block seldom
// dominates a later one, and is simply replaced.
//
// Requires: the phase `selected`.
// Cost:     one walk, and a hash for each movable op.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

#include "mlir/IR/Dominance.h"

namespace ir3 {
#define GEN_PASS_DEF_CSE
#include "Dialect/IR3/Transforms/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using mlir::Operation;

static uint32_t getPayload(Operation *op) {
  if (auto imm = llvm::dyn_cast<ImmOp>(op))
    return imm.getBits();
  auto constant = llvm::dyn_cast<ConstOp>(op);
  return constant ? constant.getIndex() : 0;
}

namespace {
struct Expression : llvm::DenseMapInfo<Operation *> {
  static unsigned getHashValue(const Operation *key) {
    auto *op = const_cast<Operation *>(key);
    uint64_t hash =
        uintptr_t(op->getName().getAsOpaquePointer()) + getPayload(op);
    for (Value operand : op->getOperands())
      hash = hash * 31 + uintptr_t(operand.getAsOpaquePointer());
    return llvm::DenseMapInfo<uint64_t>::getHashValue(hash);
  }

  static bool isEqual(const Operation *left, const Operation *right) {
    auto *a = const_cast<Operation *>(left),
         *b = const_cast<Operation *>(right);
    if (a == b)
      return true;
    if (b == getEmptyKey() || b == getTombstoneKey() ||
        a->getName() != b->getName() ||
        !llvm::equal(a->getOperands(), b->getOperands()) ||
        !llvm::equal(a->getResultTypes(), b->getResultTypes()))
      return false;
    if (auto inst = llvm::dyn_cast<InstOp>(a))
      return inst.desc() == llvm::cast<InstOp>(b).desc();
    return getPayload(a) == getPayload(b);
  }
};
} // namespace

void ir3::mergeEqualInstructions(mlir::Region &region) {
  mlir::DominanceInfo dominance;
  auto canReuse = [&](Operation *earlier, mlir::Block &block) {
    return earlier->getBlock() == &block ||
           (getRegister(earlier->getResult(0)).isGeneral() &&
            (earlier->getBlock()->isEntryBlock() ||
             dominance.dominates(earlier->getBlock(), &block)));
  };

  llvm::DenseSet<Operation *, Expression> known;
  for (mlir::Block &block : region) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (!op.getNumResults() ||
          !(isFree(&op) || (llvm::isa<InstOp>(op) && isMovable(&op))))
        continue;
      auto [entry, isNew] = known.insert(&op);
      if (isNew)
        continue;
      if (!canReuse(*entry, block)) {
        *entry = &op;
        continue;
      }
      op.replaceAllUsesWith(*entry);
      op.erase();
    }
  }
}

namespace {
struct CSEPass : ShaderPass<impl::CSEBase<CSEPass>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    for (mlir::Region &region : shader->getRegions())
      mergeEqualInstructions(region);
    return mlir::success();
  }
};
} // namespace
