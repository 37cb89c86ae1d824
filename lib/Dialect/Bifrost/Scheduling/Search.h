//===- Search.h - Find tuples and clauses for a block -----------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_BIFROST_SCHEDULING_SEARCH_H
#define IR3_LIB_DIALECT_BIFROST_SCHEDULING_SEARCH_H

#include "Problem.h"

namespace ir3::bifrost {

struct Effort {
  /// How many schedules are carried on at once.
  unsigned width = 1;
  /// How many ranks an item may move up, and how many are tried for a tuple.
  unsigned window = 32, candidates = 8;
  /// The registers that may be in use, where the base order does not need more.
  /// Nothing once they are allocated.
  std::optional<unsigned> budget;
};

/// One tuple.
struct Step {
  /// The rank of the item in each unit, or `none`. A pair is in the ADD unit.
  std::array<uint32_t, 2> ranks = {none, none};
  /// The item `front` reads four registers, so this otherwise empty tuple must
  /// copy the first, which is this value, to a passthrough.
  uint32_t relayed = none;
  bool startsClause = false;
  /// The first item that is not placed after this tuple.
  uint32_t front = 0;
};

/// Places every item but the fences, which take no slot.
std::vector<Step> findTuples(const Problem &problem, const Effort &effort);

/// Moves the ops of the block into the order of `steps`. Calls `startTuple`
/// before each, and `placed` after each instruction.
void applySteps(Problem &problem, mlir::Block &block,
                llvm::ArrayRef<Step> steps,
                llvm::function_ref<void(const Step &)> startTuple = {},
                llvm::function_ref<void(mlir::Operation *, Unit)> placed = {});

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_SCHEDULING_SEARCH_H
