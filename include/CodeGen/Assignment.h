//===- Assignment.h - Give each value of one file a register ----*- C++ -*-===//
//
// The whole region is known in advance, so this is a packing of lives into a
// grid of registers by program points, and not a walk that must guess what
// comes next. What is hard to place goes first: runs, which need consecutive
// registers, and values that live in several blocks. Scalars that live in one
// block fill the gaps, and one that fits no gap is split across several.
//
//                          r0    r1    r2
//   %a = ...                            a
//   %b = ...                b           a
//   %u = add %a, %b         u           a
//   %v = mul %u, %u         u     v     a
//   %t = load [%u, %v]      t           a
//   ... = add %t, %a
//
// The run [%u, %v] is placed first, and %a and %b then take the lowest register
// that is free for all their lives. A walk from the top places %a before it has
// seen the run. Had it chosen r1, the run would cost a move or a fourth
// register.
//
// Placing whole lives in order of difficulty, and splitting what is left, is
// the scheme of LLVM's RegAllocGreedy.cpp, here without its evictions. The
// groups correspond to the merge sets of Mesa's allocators, which are walks.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_ASSIGNMENT_H
#define IR3_CODEGEN_ASSIGNMENT_H

#include "CodeGen/Coalescing.h"
#include "CodeGen/ParallelCopy.h"
#include "llvm/ADT/BitVector.h"

namespace ir3::codegen {

class Assignment {
public:
  /// `limit` is the number of units that exist, and `widest` is for Coalescing.
  Assignment(const ConstrainedRegion &region, const RegisterFile &file,
             unsigned limit, unsigned widest = Coalescing::usualWidest);

  /// Keeps every value out of this register.
  void reserve(Storage reg);

  /// Places all in the first `budget` units. Returns the values that fit
  /// nowhere, or that an edge has no room to pass. In a file of the lanes' own,
  /// it stops at the first group that fails.
  llvm::SmallVector<mlir::Value> place(unsigned budget);

  /// Calls `place` with one tactic after another, until all fits without many
  /// moves. Returns whether all fits. It may be called again with more units.
  bool placeSomehow(unsigned budget);

  /// The same, but no value may take a register for which it would have to wait
  /// for memory. Returns false at once if no value could.
  bool placeWithoutLongWaits(unsigned budget);

  /// The moves that `place` has needed for values that fitted no gap.
  unsigned getNumSplits() const { return splits.size(); }

  /// Forgets what `place` did, except what was hard. Next time a group that
  /// failed goes first, a value that was split goes before the other scalars,
  /// and shadows are disregarded. Every other time, scalars take the tightest
  /// gap, and two times in four runs go first.
  void startAgain();

  /// Writes the registers into the IR, with the copies that they need. Returns
  /// whether that may have changed more than the values' types.
  bool apply();

private:
  /// From op `op` on, `value` is at `unit`.
  struct Split {
    uint32_t op, value, unit;
  };

  /// No one way of packing is best for every region.
  struct Tactic {
    /// Runs go before the other values that cannot be split.
    bool runsFirst = false;
    /// Long lives in one block go with those that span several.
    bool longFirst = false;
    /// A scalar takes the tightest gap, and not the lowest.
    bool isTight = false;
    bool runsHeedShadows = true, scalarsHeedShadows = true;
    /// Each part of a split life after the first costs a move.
    uint8_t mostParts = 3;
  };

  void clear();
  void findShadows();
  std::vector<uint32_t> sortGroups() const;
  unsigned getTop(const Coalescing::Group &group, unsigned budget) const;
  bool placeWhole(uint32_t group, unsigned budget);
  bool placeScalar(uint32_t group, unsigned budget);
  bool placeSplit(uint32_t group, unsigned budget);
  std::optional<unsigned> rate(const Coalescing::Group &group, int origin);
  void commit(uint32_t group, int origin);

  void grow(unsigned units);
  void closeGap();
  uint32_t freeUntil(unsigned unit, unsigned width, Segment segment);
  void take(unsigned unit, unsigned width, Segment segment);
  Storage getStorageOf(uint32_t piece) const;
  llvm::SmallVector<Storage> getSpares(unsigned width, uint32_t op,
                                       llvm::ArrayRef<Storage> arguments);
  llvm::SmallVector<mlir::Value> planEdges();

  const ConstrainedRegion &region;
  const RegisterFile &file;
  unsigned limit;
  uint32_t numPoints;
  Coalescing coalescing;
  Grid taken;
  /// Where a unit is free, but in a shadow: an op that has been issued may
  /// still be using it, so that a write would have to wait.
  Grid shadowed;
  /// For each piece, the shadow that follows its life.
  std::vector<Segment> shadows;
  /// The pieces whose shadows are long waits, and whether those are closed.
  llvm::BitVector castsLong;
  bool closesLongShadows = false;
  /// The unit of each group's offset 0.
  std::vector<int> origins;
  std::vector<Split> splits;
  /// The groups that have fitted nowhere, in order.
  llvm::SmallVector<uint32_t> failures;
  /// For each group, whether it has been split. Empty during the first attempt.
  llvm::BitVector wasSplit;
  Tactic tactic;
  llvm::SmallVector<Storage> reserved;
  /// Whether `place` has been called since the grid was last cleared.
  bool isUsed = false;
  /// By the index of the terminator.
  llvm::DenseMap<uint32_t, ParallelCopy> edges;
};

/// Gives the values of `file` registers among its first `limit` units, any of
/// which is as good as another. If that fails or splits values, it tries other
/// orders, and then narrower groups. Returns false, and changes nothing, if
/// none of them fits.
bool assignWithin(const ConstrainedRegion &region, const RegisterFile &file,
                  unsigned limit);

} // namespace ir3::codegen

#endif // IR3_CODEGEN_ASSIGNMENT_H
