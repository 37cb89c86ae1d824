//===- Assignment.h - Give each value of one file a register ----*- C++ -*-===//
//
// The whole region is known in advance, so this is a packing of lives into a
// grid of registers by program points, and not a walk that must guess what
// comes next. What is hard to place goes first: runs, which need consecutive
// registers, and values that live in several blocks. Scalars that live in one
// block fill the gaps, and one that fits no gap is split across several.
//
//                          r0.x  r0.y  r0.z
//   %a = ...                            a
//   %b = ...                b           a
//   %u = add %a, %b         u           a
//   %v = mul %u, %u         u     v     a
//   %t = sam [%u, %v]       t           a
//   ... = add %t, %a
//
// The run [%u, %v] is placed first, and %a and %b then take the lowest register
// that is free for all their lives. A walk from the top places %a before it has
// seen the run. Had it chosen r0.y, the run would cost a move or a fourth
// register.
//
// Placing whole lives in order of difficulty, and splitting what is left, is
// the scheme of LLVM's RegAllocGreedy.cpp, here without its evictions. Mesa's
// ir3_ra.c is a walk. The groups correspond to the merge sets of its
// ir3_merge_regs.c.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_REGALLOC_ASSIGNMENT_H
#define IR3_LIB_DIALECT_IR3_REGALLOC_ASSIGNMENT_H

#include "Coalescing.h"
#include "ParallelCopy.h"
#include "llvm/ADT/BitVector.h"

namespace ir3 {

class Assignment {
public:
  /// `limit` is the number of units that exist.
  Assignment(const FlatRegion &region, RegFile file, unsigned limit);

  /// Keeps every value out of this register.
  void reserve(Register reg);

  /// Places all in the first `budget` units, and asks `widen` for a larger
  /// number whenever that fails. Returns the values that fit nowhere, or that
  /// an edge has no room to pass.
  llvm::SmallVector<mlir::Value>
  place(unsigned budget, llvm::function_ref<unsigned(unsigned)> widen);

  /// Writes the registers into the IR, with the copies that they need.
  void apply();

private:
  struct Unit {
    llvm::BitVector taken;
    /// Where the unit is free, but in a shadow: a load or store that has been
    /// issued may still be using it, so that a write would have to wait.
    llvm::BitVector shadowed;
  };
  /// From op `op` on, `value` is at `unit`.
  struct Split {
    uint32_t op, value, unit;
  };

  void findShadows();
  std::vector<uint32_t> sortGroups() const;
  unsigned getTop(const Coalescing::Group &group, unsigned budget) const;
  bool placeWhole(uint32_t group, unsigned budget);
  bool placeSplit(uint32_t group, unsigned budget);
  std::optional<unsigned> rate(const Coalescing::Group &group, int origin);
  void commit(uint32_t group, int origin);

  Unit &getUnit(unsigned unit);
  uint32_t freeUntil(unsigned unit, unsigned width, Segment segment);
  void take(unsigned unit, unsigned width, Segment segment);
  Register toRegister(unsigned unit, unsigned width) const;
  Register getRegisterOf(uint32_t piece) const;
  llvm::SmallVector<Register> getSpares(bool half, uint32_t op,
                                        llvm::ArrayRef<Register> arguments);
  llvm::SmallVector<mlir::Value> planEdges();

  const FlatRegion &region;
  RegFile file;
  unsigned limit;
  uint32_t numPoints;
  Coalescing coalescing;
  std::vector<Unit> units;
  /// For each piece, the shadow that follows its life.
  std::vector<Segment> shadows;
  /// The unit of each group's offset 0.
  std::vector<int> origins;
  std::vector<Split> splits;
  /// By the index of the `ir3.goto`.
  llvm::DenseMap<uint32_t, ParallelCopy> edges;
};

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_REGALLOC_ASSIGNMENT_H
