//===- Costs.h - What ops cost on a GPU -------------------------*- C++ -*-===//
//
// A pass that weighs code takes these in its option `costs`, and each back end
// says what they are. The unit is a simple ALU op. The defaults describe a
// typical scalar GPU.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_TRANSFORMS_COSTS_H
#define IR3_DIALECT_NIR_TRANSFORMS_COSTS_H

#include "llvm/Support/Error.h"

#include <string>

namespace mlir {
class Operation;
} // namespace mlir

namespace nir {

struct Costs {
  /// Negating an operand of float arithmetic, or taking its absolute value.
  unsigned modifier = 0;
  /// The same for an operand of a selection, a conversion or a clamp.
  unsigned modifierElsewhere = 1;
  /// Clamping a result to [0, 1].
  unsigned saturate = 0;
  /// Reading a uniform at a fixed place.
  unsigned uniform = 0;
  unsigned load = 4;
  unsigned texture = 4;
  unsigned branch = 4;
  /// A reciprocal, a root, an exponential or a logarithm.
  unsigned special = 2;
  /// What is built from those: a sine, a cosine, a power or a float division.
  unsigned compound = 4;
  // Of integers.
  unsigned multiply = 2;
  unsigned multiplyHigh = 8;
  unsigned divideByConstant = 8;
  unsigned divide = 30;

  /// The cost of `op`, without the ops inside it.
  unsigned of(mlir::Operation *op) const;
  /// Whether `user` can negate an operand for nothing.
  bool hasFreeModifiers(mlir::Operation *user) const;

  /// Those that are not the default, as in "load:8,multiply-high:1".
  std::string str() const;
  static llvm::Expected<Costs> parse(llvm::StringRef text);
};

} // namespace nir

#endif // IR3_DIALECT_NIR_TRANSFORMS_COSTS_H
