//===- Z3Solver.h - Decide claims with Z3 ---------------------------------===//
//
// Work is limited by Z3's count of its own steps and never by a clock, so the
// same version of Z3 gives the same answers on any machine.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_PROVER_Z3SOLVER_H
#define IR3_DIALECT_NIR_PROVER_Z3SOLVER_H

#include "Dialect/NIR/Prover/Verdict.h"

namespace nir::rules {

/// Use one for each rule, so that no answer depends on the rules before it.
class Z3Solver final : public Solver {
public:
  /// `effort` multiplies the steps that each question may take.
  explicit Z3Solver(unsigned effort = 1);
  ~Z3Solver();

  Answer prove(const Claim &claim) override;
  Answer proveUnused(const Claim &claim) override;

  /// The result of `op` for each of `inputs` as the encoding has it, to compare
  /// with the evaluator. None if the encoding leaves the op unknown.
  std::vector<uint64_t>
  compute(const AluSignature &op, llvm::ArrayRef<ScalarType> types,
          llvm::ArrayRef<llvm::SmallVector<uint64_t, 4>> inputs,
          bool asPolynomial);

private:
  class Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace nir::rules

#endif // IR3_DIALECT_NIR_PROVER_Z3SOLVER_H
