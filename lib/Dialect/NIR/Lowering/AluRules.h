//===- AluRules.h - The tables of ALU expansions --------------------------===//
//
// A rule works on scalars of any width, so the 64-bit lowering borrows those
// that it has no better form for. No rule builds an op whose own rule leads
// back to it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_LOWERING_ALURULES_H
#define IR3_LIB_DIALECT_NIR_LOWERING_ALURULES_H

#include "Common.h"

namespace nir {

struct AluRule {
  Opcode opcode;
  Value (*expand)(Builder &, AluOp);
  bool (*condition)(Operation *) = always;
};

ArrayRef<AluRule> getIntegerRules();
ArrayRef<AluRule> getDivisionRules();
ArrayRef<AluRule> getFloatRules();

/// For `nir.ffma_fused` on f16 or f32.
Value expandFusedMultiplyAdd(Builder &b, AluOp op);

const AluRule *findAluRule(Opcode opcode);
void addAluRule(RewritePatternSet &patterns, const AluRule &rule,
                ExpansionCondition condition);

/// The f32 that is 2 to the power `exponent`, an i32 in [-126, 127]. -127
/// gives zero.
inline Value buildPowerOfTwo(Builder &b, Value exponent) {
  return b.asFloat(b.ishl(b.iadd(exponent, 127), 23));
}

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_LOWERING_ALURULES_H
