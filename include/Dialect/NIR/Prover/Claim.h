//===- Claim.h - What a rule asserts, as a program ------------------------===//
//
// For one typing and one mode, a claim computes from the rule's variables
// whether they are a counterexample. It is written in nir's own ALU ops, so the
// evaluator can run it and the prover can encode it, and both judge the same
// thing.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_PROVER_CLAIM_H
#define IR3_DIALECT_NIR_PROVER_CLAIM_H

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/Rules/Rule.h"

namespace nir::rules {

/// What a shader or a target may choose about float ops.
struct Mode {
  FloatControls controls = FloatControls::None;
  /// Whether `ffma` rounds its product.
  bool roundsTwice = false;
};

/// Every mode in which the rule may apply, and that makes a difference to it.
std::vector<Mode> getModes(const Rule &rule, const Typing &typing);

/// Whether the rule may change roundings, so that it claims no exact result.
inline bool rearranges(const Rule &rule) {
  return unsigned(rule.needs) & unsigned(Permission::Rearrange);
}

struct Claim {
  Claim(const Rule &rule, const Typing &typing, Mode mode);

  /// An op on the results of earlier steps. Without operands, it is `bits`.
  struct Step {
    AluSignature op;
    llvm::SmallVector<unsigned, 4> operands;
    uint64_t bits = 0;
  };

  /// The result of each step.
  std::vector<uint64_t> run(llvm::ArrayRef<uint64_t> variables) const;
  ScalarType getType(unsigned step) const { return steps[step].op.result; }

  /// The first steps are the variables.
  std::vector<Step> steps;
  unsigned numVariables = 0;
  unsigned pattern = 0, replacement = 0;
  /// The condition holds, and the permissions do not assume the case away.
  unsigned applies = 0;
  /// The results differ by more than the permissions to ignore bits allow.
  unsigned differs = 0;
  /// The replacement's result is unspecified, though the pattern's is not.
  unsigned becomesUnspecified = 0;
};

} // namespace nir::rules

#endif // IR3_DIALECT_NIR_PROVER_CLAIM_H
