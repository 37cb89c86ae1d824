//===- OperandRules.h - Put operands where the hardware reads ---*- C++ -*-===//
//
// Inserts the moves that turn any instruction into one that can be encoded.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_PREPARE_OPERANDRULES_H
#define IR3_DIALECT_IR3_PREPARE_OPERANDRULES_H

#include "Dialect/IR3/IR/Builder.h"

namespace ir3 {

/// Visit ops in layout order: nearby users then share their moves.
class OperandLegalizer {
public:
  OperandLegalizer(mlir::MLIRContext *context, const adreno::GPU &gpu);

  void legalize(mlir::Operation *op);

private:
  using Run = llvm::MutableArrayRef<mlir::OpOperand>;

  void legalizeInstruction(InstOp inst);
  bool accepts(InstOp inst, unsigned slot, bool scalar);
  void limitUniformSources(InstOp inst, bool scalar);
  void legalizeRun(Run run, RegFile file);
  void legalizeSourceRun(Run run, RegFile file);
  void legalizeExit(ExitOp exit);
  void legalizeEdges(mlir::Operation *terminator);

  void moveToFile(mlir::OpOperand &operand, RegFile file);
  void copy(mlir::OpOperand &operand, RegFile file);
  bool canFollow(mlir::Value left, mlir::Value right);

  const adreno::GPU &gpu;
  mlir::OpBuilder builder;
  Builder b;

  /// The newest move of each immediate or const in this block, and its last
  /// use.
  struct Move {
    mlir::Value value;
    unsigned time = 0;
  };
  llvm::SmallDenseMap<uint64_t, Move, 16> moves;
  struct FreeRun {
    llvm::SmallVector<uint64_t, 4> key;
    llvm::SmallVector<mlir::Value, 4> values;
    unsigned time;
  };
  llvm::SmallVector<FreeRun, 2> runs;
  mlir::Block *block = nullptr;
  unsigned time = 0;

  /// What the runs so far want in the registers next to each value.
  llvm::DenseMap<mlir::Value, mlir::Value> leftOf, rightOf;
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_PREPARE_OPERANDRULES_H
