//===- FlatRegion.h - A region as dense arrays ------------------*- C++ -*-===//
//
// Scheduling and allocation look at each value many times. They do so through
// this snapshot, which numbers blocks, ops and values in layout order and knows
// where each value is live. Immediates, consts and undefined values take no
// register and are left out.
//
// Cost: linear in the ops, plus the sizes of the live sets.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_ANALYSIS_FLATREGION_H
#define IR3_DIALECT_IR3_ANALYSIS_FLATREGION_H

#include "Dialect/IR3/IR/Ops.h"
#include "llvm/ADT/Sequence.h"

#include <vector>

namespace ir3 {

struct FlatRegion {
  explicit FlatRegion(mlir::Region &region);

  static constexpr uint32_t none = ~0U;

  struct Range {
    uint32_t first = 0, last = 0;

    auto begin() const { return llvm::seq(first, last).begin(); }
    auto end() const { return llvm::seq(first, last).end(); }
    uint32_t size() const { return last - first; }
    bool contains(uint32_t index) const { return index - first < size(); }
  };

  struct Value {
    mlir::Value value;
    Register reg;
    uint32_t block;
    /// `none` for a block argument.
    uint32_t op;
    bool isUsed = false;
    /// Whether it is a block argument, or live outside its block.
    bool isGlobal = false;
  };

  struct Use {
    /// `none` if the operand takes no register.
    uint32_t value;
    /// The value is dead after this op. Only one of an op's uses says so.
    bool kills = false;
  };

  struct Op {
    mlir::Operation *op;
    /// One for each operand, and one for each result.
    Range uses, results;
  };

  struct Block {
    mlir::Block *block;
    Range ops, arguments;
    llvm::SmallVector<uint32_t, 2> predecessors;
    /// Without the arguments, and without values that are only passed on as
    /// arguments.
    llvm::SmallVector<uint32_t, 0> liveIn, liveOut;
    uint32_t loopDepth = 0;
  };

  llvm::ArrayRef<Use> usesOf(const Op &op) const {
    return llvm::ArrayRef(uses).slice(op.uses.first, op.uses.size());
  }

  /// The 16-bit units of `file` that a value takes.
  unsigned weight(uint32_t value, RegFile file) const {
    return value != none && values[value].reg.file == file
               ? values[value].reg.width()
               : 0;
  }
  /// The most units of `file` that are in use at once in `block`.
  unsigned peakPressure(const Block &block, RegFile file) const;

  std::vector<Block> blocks;
  std::vector<Op> ops;
  std::vector<Use> uses;
  std::vector<Value> values;

private:
  void number(mlir::Region &region);
  void findLiveSets();
  void findKills();
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_ANALYSIS_FLATREGION_H
