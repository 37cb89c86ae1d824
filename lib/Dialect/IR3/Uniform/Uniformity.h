//===- Uniformity.h - Which values a wave's lanes agree on ------*- C++ -*-===//
//
// Lanes come to differ by reading their own inputs or memory, by meeting again
// from different paths, and by leaving a loop in different iterations. In the
// last case a value is uniform within the loop, and only its uses beyond are
// not.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_UNIFORM_UNIFORMITY_H
#define IR3_LIB_DIALECT_IR3_UNIFORM_UNIFORMITY_H

#include "BlockLayout.h"
#include "Dialect/IR3/IR/Ops.h"

#include "llvm/ADT/MapVector.h"

namespace ir3 {

class Uniformity {
public:
  enum Level : uint8_t {
    Divergent,
    /// The active lanes agree, but only the vector ALU can compute it.
    Uniform,
    /// It can be made in a shared register without reading a general one.
    Scalar,
  };

  Uniformity(mlir::Region &region, const BlockLayout &layout);

  /// The general values that are `Scalar`, in layout order.
  llvm::SmallVector<mlir::Value> getScalars() const;

  /// Whether the lanes at `use` may have made the value in different
  /// iterations.
  bool leavesDivergentLoop(mlir::OpOperand &use) const;

private:
  void findDivergentLoops(llvm::ArrayRef<mlir::Block *> blocks,
                          const llvm::BitVector &resumes);
  Level getLevel(mlir::OpOperand &use) const;
  Level evaluate(InstOp inst) const;
  void lower(mlir::Value value, Level level);
  void lowerArguments(mlir::BlockOperand &edge);

  const BlockLayout &layout;
  /// For each block, the last block of the innermost divergent loop around it.
  llvm::SmallVector<unsigned> loopEnds;
  /// Most values are divergent from the start, and are left out.
  llvm::SmallMapVector<mlir::Value, Level, 16> levels;
  llvm::SmallVector<mlir::Value> lowered;
};

/// The block argument that an operand of a terminator becomes, or null.
mlir::BlockArgument getPassedArgument(mlir::OpOperand &use);

/// Whether this is an ALU instruction that could have a shared destination.
bool hasScalarForm(InstOp inst);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_UNIFORM_UNIFORMITY_H
