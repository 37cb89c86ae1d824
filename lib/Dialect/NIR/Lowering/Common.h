//===- Common.h - Names that every lowering uses --------------------------===//
//
// MLIR has a Builder too, so its namespace cannot be opened whole.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_LOWERING_COMMON_H
#define IR3_LIB_DIALECT_NIR_LOWERING_COMMON_H

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Lowering/Expansion.h"
#include "Dialect/NIR/Lowering/Patterns.h"

namespace nir {

namespace func = mlir::func;
using llvm::ArrayRef;
using llvm::cast;
using llvm::DenseMap;
using llvm::dyn_cast;
using llvm::failed;
using llvm::failure;
using llvm::function_ref;
using llvm::isa;
using llvm::LogicalResult;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::succeeded;
using llvm::success;
using mlir::Block;
using mlir::MLIRContext;
using mlir::ModuleOp;
using mlir::Operation;
using mlir::OpOperand;
using mlir::PatternRewriter;
using mlir::RewritePatternSet;
using mlir::Type;
using mlir::TypeRange;
using mlir::Value;
using mlir::ValueRange;

inline unsigned getWidth(Value value) { return getBitWidth(value.getType()); }

/// The values that the operands of `op` become; none if it passes nothing on.
inline ValueRange getReceivers(Operation *op) {
  if (auto loop = dyn_cast<LoopOp>(op))
    return loop.getBody()->getArguments();
  if (auto jump = dyn_cast<ContinueOp>(op))
    return jump.getLoop().getBody()->getArguments();
  if (auto jump = dyn_cast<BreakOp>(op))
    return jump.getLoop().getResults();
  return isa<YieldOp>(op) ? op->getParentOp()->getResults() : ValueRange();
}

/// The f16 that `value` was widened from, if any.
inline Value getHalfSource(Value value) {
  auto widening = value.getDefiningOp<F2FOp>();
  return widening && widening.getInput().getType().isF16() ? widening.getInput()
                                                           : Value();
}

/// Whether an f32 is known to hold an f16 that takes no instruction to get.
inline bool holdsHalf(Value value) {
  std::optional<uint64_t> bits = getConstantBits(value);
  if (!bits)
    return getOpcode(value) == Opcode::Undef || getHalfSource(value);
  double number = decodeFloat(*bits, ScalarType::F32);
  // A denormal might be flushed.
  return (number == 0 || std::abs(number) >= 0x1p-14) &&
         decodeFloat(encodeFloat(number, ScalarType::F16), ScalarType::F16) ==
             number;
}

inline Value toHalf(Builder &b, Value value) {
  if (getOpcode(value) == Opcode::Undef)
    return b.undef(b.getF16Type());
  Value source = getHalfSource(value);
  return source ? source : b.f2f(value, 16);
}

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_LOWERING_COMMON_H
