//===- Samples.h - Numbers to try rules and evaluators on -----------------===//
//
// They favour the edges, and are the same on every run.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_PROVER_SAMPLES_H
#define IR3_DIALECT_NIR_PROVER_SAMPLES_H

#include "Dialect/NIR/IR/Evaluate.h"

#include <cmath>
#include <random>

namespace nir {

class Samples {
public:
  uint64_t below(uint64_t count) { return engine() % count; }

  /// Any bits, but mostly small numbers, masks and special floats.
  uint64_t any(ScalarType type) {
    unsigned width = getBitWidth(type);
    return (isFloat(type) ? anyFloat(type) : anyInteger(width)) &
           llvm::maskTrailingOnes<uint64_t>(width);
  }

  /// Floats that are far from overflowing, and any integers.
  uint64_t tame(ScalarType type) {
    return isFloat(type) ? encodeFloat(below(25) / 4.0 - 3, type) : any(type);
  }

private:
  uint64_t anyInteger(unsigned width) {
    uint64_t bit = uint64_t(1) << below(width);
    const uint64_t choices[] = {
        below(3), below(9), below(width + 1), -below(3), bit,
        bit - 1,  -bit,     engine() % bit,   engine()};
    return choices[below(std::size(choices))];
  }

  uint64_t anyFloat(ScalarType type) {
    const double specials[] = {0, -0.0, 1, -1, INFINITY, -INFINITY, NAN};
    const uint64_t choices[] = {
        encodeFloat(specials[below(std::size(specials))], type), tame(type),
        anyInteger(getBitWidth(type)), engine()};
    return choices[below(std::size(choices))];
  }

  std::mt19937_64 engine{1};
};

} // namespace nir

#endif // IR3_DIALECT_NIR_PROVER_SAMPLES_H
