//===- Fold.cpp - Which ops on constants may be computed ahead ------------===//
//
// Targets differ in whether they flush denormals, round a multiply-add's
// product or narrow to the nearest, and each approximates the special functions
// in its own way. An op that must keep its rounding is folded only where none
// of that shows. Otherwise it stays, and the target computes it as it does any
// other.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"

#include <cmath>

using namespace nir;
using llvm::ArrayRef;

/// `controls`, with flushing for each width that is not told to keep denormals.
static FloatControls flushWherePossible(FloatControls controls) {
  using enum FloatControls;
  for (auto [keep, flush] : {std::pair{Denorms16, Flush16},
                             {Denorms32, Flush32},
                             {Denorms64, Flush64}})
    if (!has(controls, keep))
      controls |= flush;
  return controls;
}

static bool isPowerOfTwo(uint64_t bits, ScalarType type) {
  int exponent;
  return std::abs(std::frexp(decodeFloat(bits, type), &exponent)) == 0.5;
}

/// Whether a target that treats denormals as `op` says must give `result`.
static bool isCertain(AluSignature op, ArrayRef<uint64_t> x, uint64_t result) {
  using enum Opcode;
  switch (op.opcode) {
  case FCos:
  case FExp2:
  case FLog2:
  case FPow:
  case FRsq:
  case FSin:
  case FSqrt:
    return false;
  case FDiv:
  case FRcp: {
    AluSignature reciprocal = op;
    reciprocal.opcode = FRcp;
    return isPowerOfTwo(evaluate(reciprocal, x.back()), op.source) &&
           isPowerOfTwo(x.back(), op.source) && evaluate(op, x) == result;
  }
  case FFma: {
    AluSignature multiply = op, add = op;
    multiply.opcode = FMul;
    add.opcode = FAdd;
    return evaluate(add, {evaluate(multiply, x.take_front(2)), x[2]}) == result;
  }
  case F2F:
  case Ldexp:
    // An explicit rounding comes first, and so is not affected.
    if (!has(op.controls, op.result == ScalarType::F16 ? FloatControls::Rte16
                                                       : FloatControls::Rte32))
      op.flags |= AluFlags::Rtz;
    [[fallthrough]];
  default:
    return evaluate(op, x) == result;
  }
}

std::optional<uint64_t> nir::fold(const AluSignature &op,
                                  ArrayRef<uint64_t> operands) {
  uint64_t result = evaluate(op, operands);
  // glslang leaves the fma of a `precise` expression unmarked.
  bool keepsRounding = has(op.flags, AluFlags::Exact | AluFlags::NoContract) ||
                       op.opcode == Opcode::FFma;
  if (!keepsRounding || !(isFloat(op.source) || isFloat(op.result)))
    return result;
  AluSignature flushing = op;
  flushing.controls = flushWherePossible(op.controls);
  if (isCertain(flushing, operands, result))
    return result;
  return std::nullopt;
}
