//===- ParallelCopy.h - Pass block arguments as moves -----------*- C++ -*-===//
//
// The arguments of an edge change all at once. This finds an order of moves and
// swaps with that effect. The order is planned on registers alone, so that an
// assignment with no such order can be given up before the IR changes.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_REGALLOC_PARALLELCOPY_H
#define IR3_LIB_DIALECT_IR3_REGALLOC_PARALLELCOPY_H

#include "Dialect/IR3/IR/Builder.h"

namespace ir3 {

class ParallelCopy {
public:
  struct Move {
    unsigned operand;
    /// Empty for a source outside the destinations' file.
    std::optional<Register> from;
    Register to;
  };
  /// Lists the registers of one size that hold nothing at the edge and are no
  /// argument's.
  using GetSpares = llvm::function_ref<llvm::SmallVector<Register>(bool half)>;

  /// Fails if no spare is left for a cycle that `swz` cannot break: one of
  /// shared registers, or of both sizes.
  static std::optional<ParallelCopy> plan(llvm::SmallVector<Move> moves,
                                          GetSpares getSpares);

  /// Brings each planned operand of `edge` to its argument's register.
  void emit(GotoOp edge, Builder &b) const;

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
    Register to = {};
  };

  void relocate(Move &moved, Register to);
  void swap(Move &move, Move &displaced);
  bool displace(GetSpares getSpares);
  Move *findReader(Register reg);

  llvm::SmallVector<Move, 0> pending;
  llvm::SmallVector<Step, 0> steps;
};

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_REGALLOC_PARALLELCOPY_H
