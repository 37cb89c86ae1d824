//===- Verdict.h - Prove a rule, test it, or refute it --------------------===//
//
// A rule is first run on samples, and then given to a solver. Only the
// evaluator can make something a counterexample.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_PROVER_VERDICT_H
#define IR3_DIALECT_NIR_PROVER_VERDICT_H

#include "Dialect/NIR/Prover/Claim.h"

namespace nir::rules {

struct Answer {
  enum Kind : uint8_t { Holds, Fails, Unknown } kind = Unknown;
  /// For `Fails`, the variables with which it seems to.
  llvm::SmallVector<uint64_t, maxVariables> variables;
};

class Solver {
public:
  /// Whether the replacement is right wherever the rule applies.
  virtual Answer prove(const Claim &claim) = 0;
  /// Whether the rule applies nowhere.
  virtual Answer proveUnused(const Claim &claim) = 0;

protected:
  ~Solver() = default;
};

struct Verdict {
  enum Kind : uint8_t { Proved, Tested, Wrong } kind;
  /// Lines that say for which types, or that give the counterexample.
  std::string details;
};

/// Without a solver, a rule is at best tested.
Verdict judge(const Rule &rule, Solver *solver);

} // namespace nir::rules

#endif // IR3_DIALECT_NIR_PROVER_VERDICT_H
