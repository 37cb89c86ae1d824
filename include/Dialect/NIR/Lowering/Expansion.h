//===- Expansion.h - Patterns that replace an op by an expression ---------===//
//
// Most lowerings are a name, a condition and a function that builds the
// replacement. This is short for an ordinary pattern that does so:
//
//   addExpansion<FDivOp>(patterns, "div", always, [](Builder &b, FDivOp op) {
//     return b.fmul(op.getLhs(), b.frcp(op.getRhs()));
//   });
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_LOWERING_EXPANSION_H
#define IR3_DIALECT_NIR_LOWERING_EXPANSION_H

#include "Dialect/NIR/IR/Builder.h"
#include "Support/Patterns.h"

namespace nir {

using ExpansionCondition = std::function<bool(mlir::Operation *)>;
/// Builds before the op, and returns its result's replacement if it has one.
using Expander = std::function<mlir::Value(Builder &, mlir::Operation *)>;

inline bool always(mlir::Operation *) { return true; }

void addExpansion(mlir::RewritePatternSet &patterns, ir3::PatternName name,
                  llvm::StringRef opName, ExpansionCondition condition,
                  Expander expander, mlir::PatternBenefit benefit = 1);
void addExpansion(mlir::RewritePatternSet &patterns, ir3::PatternName name,
                  Opcode opcode, ExpansionCondition condition,
                  Expander expander, mlir::PatternBenefit benefit = 1);

template <typename OpT, typename Condition, typename Function>
void addExpansion(mlir::RewritePatternSet &patterns, ir3::PatternName name,
                  Condition condition, Function expander,
                  mlir::PatternBenefit benefit = 1) {
  addExpansion(
      patterns, name, OpT::getOperationName(),
      [=](mlir::Operation *op) { return condition(llvm::cast<OpT>(op)); },
      [=](Builder &b, mlir::Operation *op) -> mlir::Value {
        return expander(b, llvm::cast<OpT>(op));
      },
      benefit);
}

/// A copy of `op` with another result type, for the caller to edit.
template <typename OpT>
OpT cloneAs(Builder &b, OpT op, mlir::Type type) {
  mlir::Operation *copy = b.clone(*op.getOperation());
  copy->getResult(0).setType(type);
  return llvm::cast<OpT>(copy);
}

/// Builds a `nir.loop` with one result. `body` is given the carried values,
/// leaves by `breakIf`, and returns the values for the next iteration.
mlir::Value buildLoop(
    Builder &b, mlir::Type result, mlir::ValueRange inits,
    llvm::function_ref<llvm::SmallVector<mlir::Value>(mlir::ValueRange)> body);
void breakIf(Builder &b, mlir::Value condition, mlir::ValueRange results);

/// The lane that each lane of a shuffle reads.
mlir::Value buildSourceLane(Builder &b, ShuffleOp op);

/// An `idiv`, `irem` or `imod`, from the quotient or remainder of magnitudes.
mlir::Value buildSignedDivision(
    Builder &b, AluOp op,
    llvm::function_ref<mlir::Value(mlir::Value, mlir::Value, bool isRemainder)>
        divide);

} // namespace nir

#endif // IR3_DIALECT_NIR_LOWERING_EXPANSION_H
