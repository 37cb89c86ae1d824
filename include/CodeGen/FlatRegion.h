//===- FlatRegion.h - A region as dense arrays ------------------*- C++ -*-===//
//
// Scheduling and allocation look at each value many times. They do so through
// this snapshot, which numbers blocks, ops and values in layout order and knows
// where each value is live. Free ops, such as immediates, are left out.
//
// Requires: each value is defined before its uses in the layout, and a loop's
//           blocks stand together, with the header first.
// Cost:     linear in the ops, plus the sizes of the live sets.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_FLATREGION_H
#define IR3_CODEGEN_FLATREGION_H

#include "CodeGen/Machine.h"
#include "llvm/ADT/Sequence.h"

#include <vector>

namespace ir3::codegen {

struct FlatRegion {
  FlatRegion(mlir::Region &region, const Machine &machine);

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
    Storage storage;
    uint32_t block;
    /// `none` for a block argument.
    uint32_t op;
    bool isUsed = false;
    /// Whether it is a block argument, or live outside its block.
    bool isGlobal = false;
  };

  struct Use {
    /// `none` if the operand is free.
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

    /// A loop is taken to run 8 times. The depth is capped so that sums fit.
    uint64_t getFrequency() const { return 1U << 3 * std::min(loopDepth, 6U); }
  };

  llvm::ArrayRef<Use> usesOf(const Op &op) const {
    return llvm::ArrayRef(uses).slice(op.uses.first, op.uses.size());
  }

  /// The units of `file` that a value takes.
  unsigned weight(uint32_t value, unsigned file) const {
    return value != none && values[value].storage.file == file
               ? values[value].storage.width
               : 0;
  }
  /// Calls `visit(op, units)` with the units of `file` that are in use just
  /// after each op of `block`, its unused results among them.
  template <typename Visit>
  void forEachPressure(const Block &block, unsigned file, Visit visit) const {
    unsigned live = 0;
    for (uint32_t value : block.liveIn)
      live += weight(value, file);
    for (uint32_t value : block.arguments)
      live += values[value].isUsed ? weight(value, file) : 0;
    for (uint32_t op : block.ops) {
      for (Use use : usesOf(ops[op]))
        live -= use.kills ? weight(use.value, file) : 0;
      unsigned unused = 0;
      for (uint32_t value : ops[op].results)
        (values[value].isUsed ? live : unused) += weight(value, file);
      visit(op, live + unused);
    }
  }
  /// The most units of `file` that are in use at once.
  unsigned peakPressure(const Block &block, unsigned file) const;
  unsigned peakPressure(unsigned file) const;

  std::vector<Block> blocks;
  std::vector<Op> ops;
  std::vector<Use> uses;
  std::vector<Value> values;

private:
  void number(mlir::Region &region, const Machine &machine);
  void findLiveSets();
  void findKills();
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_FLATREGION_H
