//===- Pairs.h - Which 16-bit values share a register ---------------------===//
//
// What the three steps of `nir-pair-halves` have in common: choosing the pairs,
// bringing the two ops of each together, and rewriting them as vectors.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_LOWERING_PAIRS_H
#define IR3_LIB_DIALECT_NIR_LOWERING_PAIRS_H

#include "Common.h"

namespace nir {

/// Lane 0 and lane 1.
using Pair = std::pair<Value, Value>;

/// Each pair is two results of like ops in one block, or two values that one
/// `nir.if` or `nir.loop` carries.
class Pairs {
public:
  void add(Pair pair) {
    numbers[pair.first] = numbers[pair.second] = list.size();
    list.push_back(pair);
  }
  void remove(Pair pair) {
    list[*findNumber(pair.first)] = {};
    numbers.erase(pair.first);
    numbers.erase(pair.second);
  }

  std::optional<unsigned> findNumber(Value value) const {
    auto found = numbers.find(value);
    return found == numbers.end() ? std::nullopt : std::optional(found->second);
  }
  /// Nulls if `value` is in no pair.
  Pair find(Value value) const {
    std::optional<unsigned> number = findNumber(value);
    return number ? list[*number] : Pair();
  }
  Value getPartner(Value value) const {
    auto [low, high] = find(value);
    return low == value ? high : low;
  }
  /// By number, with nulls for those that were removed.
  ArrayRef<Pair> all() const { return list; }

private:
  SmallVector<Pair> list;
  DenseMap<Value, unsigned> numbers;
};

inline bool isCarried(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? isa<IfOp, LoopOp>(op)
            : isa<LoopOp>(value.getParentBlock()->getParentOp());
}

/// A carried value's place among the operands of the ops that give it.
inline unsigned getCarriedIndex(Value value) {
  auto result = dyn_cast<mlir::OpResult>(value);
  return result ? result.getResultNumber()
                : cast<mlir::BlockArgument>(value).getArgNumber();
}

/// The first of the values that are carried along with `value`.
inline Value getFirstCarried(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? Value(op->getResult(0)) : value.getParentBlock()->getArgument(0);
}

/// The ops that give each list of carried values, by its first value.
using Senders = DenseMap<Value, SmallVector<Operation *, 2>>;

/// Whether `op` may go anywhere between its operands and its users.
inline bool isMovable(Operation *op) {
  return isa<AluOp, VecOp, ExtractOp, ConstantOp, UndefOp>(op);
}

inline bool isSign(Value value) {
  return llvm::isa_and_present<FNegOp, FAbsOp>(value.getDefiningOp());
}

/// The operands of two negations or two absolute values, which a source of
/// either takes for free; nulls for any other pair.
inline Pair stripSign(Pair pair) {
  if (!isSign(pair.first) || getOpcode(pair.second) != getOpcode(pair.first))
    return {};
  return {pair.first.getDefiningOp()->getOperand(0),
          pair.second.getDefiningOp()->getOperand(0)};
}

/// `blocks` are those with ops that could be paired.
Pairs choosePairs(ModuleOp module, ArrayRef<Block *> blocks,
                  const Senders &senders);
/// Whether `op` has a form on two lanes that takes one instruction.
bool isPairable(Operation *op);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_LOWERING_PAIRS_H
