//===- Evaluate.h - What each ALU op computes -----------------------------===//
//
// The one executable meaning of the ALU, shared by folding, the interpreter and
// the test of the algebraic rules. Values are their bits, zero-extended.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_EVALUATE_H
#define IR3_DIALECT_NIR_IR_EVALUATE_H

#include "Dialect/NIR/IR/Types.h"
#include "llvm/ADT/ArrayRef.h"

namespace nir {

/// Everything that decides one element of an ALU op's result, but its operands.
struct AluSignature {
  Opcode opcode;
  ScalarType result;
  /// The type of the first operand.
  ScalarType source;
  AluFlags flags = AluFlags::None;
  FloatControls controls = FloatControls::None;
};

/// The signature of an ALU op on data.
AluSignature getSignature(mlir::Operation *op,
                          FloatControls controls = FloatControls::None);

/// One element of the result. Where an op leaves that unspecified, conversions
/// saturate (NaN gives 0), division by zero gives all ones, and its remainder
/// the dividend.
uint64_t evaluate(const AluSignature &signature,
                  llvm::ArrayRef<uint64_t> operands);

/// The same, to replace the op by. An op that must keep its rounding has no
/// result here unless every target would compute those very bits.
std::optional<uint64_t> fold(const AluSignature &signature,
                             llvm::ArrayRef<uint64_t> operands);

/// `value` rounded to the nearest float of `type`.
uint64_t encodeFloat(double value, ScalarType type);
double decodeFloat(uint64_t bits, ScalarType type);

/// The ALU op that combines two values, and the value that it ignores.
Opcode getCombiner(Reduction reduction);
uint64_t getIdentity(Reduction reduction, ScalarType type);

/// What an atomic leaves in memory that held `old`.
uint64_t evaluateAtomic(AtomicKind kind, ScalarType type, uint64_t old,
                        uint64_t value, uint64_t comparator = 0);

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_EVALUATE_H
