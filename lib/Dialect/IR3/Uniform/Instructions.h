//===- Instructions.h - Instructions on uniform values ----------*- C++ -*-===//
//
// Consts and shared registers reach an instruction through the same port, so
// the preamble and the scalar ALU ask the same questions of it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_UNIFORM_INSTRUCTIONS_H
#define IR3_LIB_DIALECT_IR3_UNIFORM_INSTRUCTIONS_H

#include "Dialect/IR3/IR/Builder.h"

namespace ir3 {

inline bool isAlu(InstOp inst) {
  return inst.getInfo().category >= 1 && inst.getInfo().category <= 4;
}

/// Whether lanes with equal operands get equal results, whenever they run.
bool followsOperands(InstOp inst);

/// Where a value is, or will be, read from.
enum class Port : uint8_t { Lanes, Immediate, Const, Shared };

Port getPort(mlir::Value value);

/// Whether a vector instruction or a terminator needs a `mov` for this operand,
/// if each of its operands is where `portOf` says.
bool needsMove(mlir::OpOperand &use, const adreno::GPU &gpu,
               llvm::function_ref<Port(mlir::Value)> portOf);

/// For a commutative instruction.
void swapFirstSources(InstOp inst);

/// Swaps the factors of a `mad` if that leaves a general register in the
/// middle, as `needsMove` assumes.
void commuteUniformFactor(mlir::Operation *op);

/// Whether `unfuse` takes this instruction.
bool isFused(InstOp inst);

/// Replaces a cat3 instruction by cat2 ones that give the same bits, of which
/// only the last reads its third source.
void unfuse(InstOp inst);

/// A copy of `op` that reads `operands`.
mlir::Operation *cloneWith(mlir::OpBuilder &builder, mlir::Operation *op,
                           mlir::ValueRange operands);

/// Erases `op`, and the consts and immediates that only it reads.
void eraseWithSources(mlir::Operation *op);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_UNIFORM_INSTRUCTIONS_H
