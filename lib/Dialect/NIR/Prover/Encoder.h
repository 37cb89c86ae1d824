//===- Encoder.h - nir's ALU ops as Z3's terms ----------------------------===//
//
// Every value is a bit vector, floats and booleans too, and each op gives the
// bits that `nir::evaluate` does for an op without flags. A unit test compares
// the two.
//
// Multiplying, dividing and rounding are what solvers find hard, and many rules
// do not depend on them. So each is a "core" that can be left unknown. All that
// is then assumed is that equal operands give equal results, in either order if
// the op commutes, and that a remainder is at most its dividend. What holds for
// any such function holds for the real one. Special functions are always
// unknown.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_PROVER_ENCODER_H
#define IR3_LIB_DIALECT_NIR_PROVER_ENCODER_H

#include "Dialect/NIR/IR/Evaluate.h"

#include <z3++.h>

namespace nir::rules {

class Encoder {
public:
  enum class Style : uint8_t {
    Precise,
    /// The same, but a left shift is a product and `a == b` is `a - b == 0`, so
    /// that multiplying out can show an identity.
    Polynomial,
    /// As the last, with every core unknown.
    Abstract
  };

  Encoder(z3::context &context, Style style)
      : context(context), style(style), axioms(context) {}

  z3::expr encode(const AluSignature &op, llvm::ArrayRef<z3::expr> x);

  /// What is assumed of the unknown cores.
  z3::expr getAxioms() const { return z3::mk_and(axioms); }
  /// Whether there are none, so that a model is one of the real ops.
  bool isExact() const { return unknowns.empty(); }

private:
  using Expr = z3::expr;
  using Operands = llvm::ArrayRef<Expr>;

  struct Core {
    bool operator==(const Core &) const = default;

    Opcode opcode;
    /// Of the result.
    unsigned width;
    bool truncates = false;
  };
  struct Unknown {
    Core core;
    std::vector<Expr> operands;
    Expr result;
  };

  Expr getUnknown(Core core, Operands x);
  Expr getCore(Core core, Operands x, llvm::function_ref<Expr()> getPrecise);

  Expr multiply(const Expr &a, const Expr &b);
  Expr divide(Opcode opcode, const Expr &a, const Expr &b);
  Expr encodeInteger(const AluSignature &op, Operands x);
  Expr encodeRounding(const AluSignature &op, Operands x);
  Expr encodeFloat(const AluSignature &op, Operands x);
  Expr inspectFloat(const AluSignature &op, Operands x);
  Expr encodeWithFloats(const AluSignature &op, Operands x);

  z3::context &context;
  Style style;
  std::vector<Unknown> unknowns;
  z3::expr_vector axioms;
};

namespace terms {

inline unsigned getWidth(const z3::expr &x) { return x.get_sort().bv_size(); }

/// A number as wide as `x`.
inline z3::expr like(const z3::expr &x, uint64_t bits) {
  return x.ctx().bv_val(bits, getWidth(x));
}
inline z3::expr fromBool(const z3::expr &test) {
  return ite(test, test.ctx().bv_val(1, 1), test.ctx().bv_val(0, 1));
}
inline z3::expr isSet(const z3::expr &x, unsigned bit) {
  return x.extract(bit, bit) == 1;
}
inline z3::expr isNegative(const z3::expr &x) {
  return isSet(x, getWidth(x) - 1);
}
inline z3::expr getMagnitude(const z3::expr &x) {
  return ite(isNegative(x), -x, x);
}
/// Truncates or extends.
inline z3::expr resize(const z3::expr &x, unsigned width,
                       bool isSigned = false) {
  if (width <= getWidth(x))
    return x.extract(width - 1, 0);
  return isSigned ? sext(x, width - getWidth(x)) : zext(x, width - getWidth(x));
}

} // namespace terms
} // namespace nir::rules

#endif // IR3_LIB_DIALECT_NIR_PROVER_ENCODER_H
