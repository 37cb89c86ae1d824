//===- FlatRegion.h - A region as dense arrays ------------------*- C++ -*-===//
//
// Scheduling and allocation look at each value many times. They do so through
// this snapshot, which numbers blocks, ops and values in layout order and knows
// where each value is live. Free ops, such as immediates, are left out.
//
// Requires: each value is defined before its uses in the layout, and a loop's
//           blocks stand together, with the header first.
// Cost:     linear in the ops and in the spans of the values' lives.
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

  /// A block has two borders, which are numbered in layout order.
  static uint32_t entryOf(uint32_t block) { return 2 * block; }
  static uint32_t exitOf(uint32_t block) { return 2 * block + 1; }

  /// Consecutive borders at which a value is live. An argument is not live at
  /// its block's entry, nor is a value live at an exit for being passed on as
  /// an argument.
  struct Span {
    uint32_t value;
    Range borders;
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
    /// Into `spans`.
    Range life = {};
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
    /// The predecessors are in layout order.
    llvm::SmallVector<uint32_t, 2> predecessors, successors;
    uint32_t loopDepth = 0;

    /// A loop is taken to run 8 times. The depth is capped so that sums fit.
    uint64_t getFrequency() const { return 1U << 3 * std::min(loopDepth, 6U); }
  };

  llvm::ArrayRef<Use> usesOf(const Op &op) const {
    return llvm::ArrayRef(uses).slice(op.uses.first, op.uses.size());
  }

  llvm::ArrayRef<Use> usesOf(const Block &block) const {
    return llvm::ArrayRef(uses)
        .take_front(ops[block.ops.last - 1].uses.last)
        .drop_front(ops[block.ops.first].uses.first);
  }
  uint32_t indexOf(const Block &block) const { return &block - blocks.data(); }

  /// In layout order. Empty for a value that never leaves its block.
  llvm::ArrayRef<Span> lifeOf(uint32_t value) const {
    Range life = values[value].life;
    return llvm::ArrayRef(spans).slice(life.first, life.size());
  }
  bool isLiveIn(uint32_t value, uint32_t block) const {
    return values[value].isGlobal && isLive(value, entryOf(block));
  }
  bool isLiveOut(uint32_t value, uint32_t block) const {
    return values[value].isGlobal && isLive(value, exitOf(block));
  }
  /// For each border, the sum of `measure` over the values that are live there.
  std::vector<uint32_t>
  sumOverLive(llvm::function_ref<unsigned(uint32_t)> measure) const;
  /// The units of `file` that are live into `block`, without its arguments.
  unsigned unitsIn(const Block &block, unsigned file) const;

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
    unsigned live = unitsIn(block, file);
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
  std::vector<Span> spans;

private:
  void number(mlir::Region &region, const Machine &machine);
  void connect();
  void findLives();
  void setLife(uint32_t value, llvm::MutableArrayRef<Range> parts);
  void findKills();
  bool isLive(uint32_t value, uint32_t border) const;

  /// What `unitsIn` found for the last file that it was asked about.
  mutable std::vector<uint32_t> liveUnits;
  mutable uint32_t weighedFile = none;
};

/// Lists the live values at one border after another. Listing all of them
/// everywhere takes quadratic time, so the caller must lose interest in most.
class LiveValues {
public:
  explicit LiveValues(const FlatRegion &region);

  /// In ascending order. `border` must not be before the last one, and a value
  /// that was not wanted there must not be now.
  llvm::SmallVector<uint32_t> at(uint32_t border,
                                 llvm::function_ref<bool(uint32_t)> isWanted);

private:
  /// The spans that have yet to start, the next last, and those that have.
  std::vector<FlatRegion::Span> ahead, open;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_FLATREGION_H
