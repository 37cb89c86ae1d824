//===- ParallelCopy.h - Pass block arguments as moves -----------*- C++ -*-===//
//
// The arguments of an edge change all at once. This finds an order of moves and
// swaps with that effect. The order is planned on registers alone, so that an
// assignment with no such order can be given up before the IR changes.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_PARALLELCOPY_H
#define IR3_CODEGEN_PARALLELCOPY_H

#include "CodeGen/Constraints.h"

namespace ir3::codegen {

class ParallelCopy {
public:
  struct Move {
    unsigned operand;
    /// Empty for a source outside the destinations' file.
    std::optional<Storage> from;
    Storage to;
  };
  /// Lists the registers of one width that hold nothing at the edge and are no
  /// argument's.
  using GetSpares =
      llvm::function_ref<llvm::SmallVector<Storage>(unsigned width)>;

  /// Fails if no spare is left for a cycle that cannot be broken by swapping,
  /// as one of two widths never can.
  static std::optional<ParallelCopy> plan(llvm::SmallVector<Move> moves,
                                          bool canSwap, GetSpares getSpares);

  /// Whether every operand is in place already.
  bool empty() const { return steps.empty(); }
  /// Brings each planned operand of `edge` to its argument's register.
  void emit(mlir::Operation *edge, const AllocatedMachine &machine) const;

private:
  struct Step {
    enum Kind : uint8_t {
      /// Move `operand` to `to`.
      Copy,
      /// Exchange the registers of `operand` and `other`.
      Swap,
      /// `operand` was in the same register as `other`, which has moved.
      Follow
    } kind;
    unsigned operand, other = 0;
    Storage to = {};
  };

  void relocate(Move &moved, Storage to);
  void swap(Move &move, Move &displaced);
  bool displace(GetSpares getSpares);
  Move *findReader(Storage reg);

  llvm::SmallVector<Move, 0> pending;
  llvm::SmallVector<Step, 0> steps;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_PARALLELCOPY_H
