//===- Elementary.cpp - The functions that nir has no op for --------------===//
//
// Each is within the precision that Vulkan asks for. The formulas give the
// right limits at the infinities. What NaN or the sign of zero would cost
// besides is added only for ops that must keep them.
//
//===----------------------------------------------------------------------===//

#include "Elementary.h"

#include "llvm/Support/MathExtras.h"

using llvm::ArrayRef;
using llvm::numbers::ln2;
using llvm::numbers::log2e;
using llvm::numbers::pi;
using mlir::Value;
using nir::AluFlags;
using nir::Builder;
using nir::Opcode;
using nir::Permission;
namespace spirv = ir3::spirv;

/// `result`, or NaN if that is what `x` is.
static Value keepNaN(Builder &b, Value x, Value result) {
  return b.permits(Permission::NoNaN) ? result
                                      : b.select(b.fne(x, x), x, result);
}

/// `result` of an odd function, or the zero that `x` is. The product flushes a
/// denormal that the comparison took for zero.
static Value keepZero(Builder &b, Value x, Value result) {
  if (b.permits(Permission::NoSignedZero))
    return result;
  Value isZero = b.feq(x, 0.0);
  return b.select(isZero, b.fmul(x, 1.0), result);
}

/// An odd function of `x`, from its value at the magnitude. Unlike `copySign`,
/// this can be narrowed.
static Value mirror(Builder &b, Value x, Value result) {
  Value isNegative = b.flt(x, 0.0);
  return keepZero(b, x, b.select(isNegative, b.fneg(result), result));
}

/// Coefficients go from the constant term up.
static Value emitPolynomial(Builder &b, Value x,
                            ArrayRef<double> coefficients) {
  Value sum = b.number(x.getType(), coefficients.back());
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = b.fadd(b.fmul(sum, x), coefficient);
  return sum;
}

//===----------------------------------------------------------------------===//
// Angles
//===----------------------------------------------------------------------===//

Value spirv::emitSin(Builder &b, Value x) { return keepZero(b, x, b.fsin(x)); }

Value spirv::emitTan(Builder &b, Value x) {
  return keepZero(b, x, b.alu(Opcode::FDiv, {b.fsin(x), b.fcos(x)}));
}

/// acos(|x|), by formula 4.4.45 of Abramowitz and Stegun.
static Value emitAcosOfMagnitude(Builder &b, Value x) {
  Value magnitude = b.fabs(x);
  Value root = b.fsqrt(b.fsub(1.0, magnitude));
  return b.fmul(root,
                emitPolynomial(b, magnitude,
                               {1.5707288, -0.2121144, 0.0742610, -0.0187293}));
}

Value spirv::emitAcos(Builder &b, Value x) {
  Value angle = emitAcosOfMagnitude(b, x), supplement = b.fsub(pi, angle);
  return b.select(b.flt(x, 0.0), supplement, angle);
}

/// Near 0 only a series keeps the relative error small. Its last coefficient is
/// raised to stand for the terms left out.
Value spirv::emitAsin(Builder &b, Value x) {
  Value far = mirror(b, x, b.fsub(pi / 2, emitAcosOfMagnitude(b, x)));
  Value near = b.fmul(
      x, emitPolynomial(b, b.fmul(x, x), {1.0, 1.0 / 6, 3.0 / 40, 0.0535}));
  return b.select(b.flt(b.fabs(x), 0.5), near, far);
}

/// The angle of a point in the first quadrant, from its lesser coordinate over
/// its greater, by Hastings's polynomial for the arctangent on [0, 1].
static Value emitQuadrantAngle(Builder &b, Value ratio, Value isSteep) {
  Value angle =
      b.fmul(ratio, emitPolynomial(b, b.fmul(ratio, ratio),
                                   {0.99997726, -0.33262347, 0.19354346,
                                    -0.11643287, 0.05265332, -0.01172120}));
  return b.select(isSteep, b.fsub(pi / 2, angle), angle);
}

/// A reciprocal that is flushed to zero is too small to change the angle.
Value spirv::emitAtan(Builder &b, Value x) {
  Value slope = b.fabs(x), isSteep = b.flt(1.0, slope);
  Value ratio = b.select(isSteep, b.frcp(slope), slope);
  return mirror(b, x, emitQuadrantAngle(b, ratio, isSteep));
}

Value spirv::emitAtan2(Builder &b, Value y, Value x) {
  FullPrecision full(b, x.getType());
  y = full.widen(y);
  x = full.widen(x);
  Value height = b.fabs(y), width = b.fabs(x);

  // The reciprocal of a large number is flushed, but its root never is. The
  // ceiling replaces NaN: by 0 at the origin, and by 1 for two infinities.
  constexpr AluFlags asWritten = AluFlags::NoReassoc | AluFlags::KeepNan;
  Value lesser = b.fmin(height, width), root = b.frsq(b.fmax(height, width));
  Value ceiling = b.u2f(b.fne(lesser, 0.0), nir::getBitWidth(x.getType()));
  Value ratio = b.alu(Opcode::FMul, {lesser, root}, asWritten);
  ratio = b.fmin(b.alu(Opcode::FMul, {ratio, root}, asWritten), ceiling);

  Value angle = emitQuadrantAngle(b, ratio, b.flt(width, height));
  Value isLeft = b.permits(Permission::NoSignedZero) ? b.flt(x, 0.0)
                                                     : b.ilt(b.asInt(x), 0);
  angle = b.copySign(b.select(isLeft, b.fsub(pi, angle), angle), y);
  return full.restore(keepNaN(b, y, keepNaN(b, x, angle)));
}

//===----------------------------------------------------------------------===//
// Hyperbolic functions
//===----------------------------------------------------------------------===//

/// e^x / 2 and e^-x / 2. Halving in the exponent keeps them finite as long as
/// their sum is.
static std::pair<Value, Value> emitHalfPowers(Builder &b, Value x) {
  Value power = b.fmul(x, log2e), rising = b.fexp2(b.fadd(power, -1.0));
  return {rising, b.fexp2(b.fsub(-1.0, power))};
}

Value spirv::emitSinh(Builder &b, Value x) {
  FullPrecision full(b, x.getType());
  x = full.widen(x);
  auto [rising, falling] = emitHalfPowers(b, x);
  return full.restore(keepZero(b, x, b.fsub(rising, falling)));
}

Value spirv::emitCosh(Builder &b, Value x) {
  FullPrecision full(b, x.getType());
  auto [rising, falling] = emitHalfPowers(b, full.widen(x));
  return full.restore(b.fadd(rising, falling));
}

/// 1 - 2 / (e^2x + 1), which is still right when the power overflows.
Value spirv::emitTanh(Builder &b, Value x) {
  FullPrecision full(b, x.getType());
  x = full.widen(x);
  b.flags |= AluFlags::KeepInf;
  Value share = b.frcp(b.fadd(b.fexp2(b.fmul(x, 2 * log2e)), 1.0));
  return full.restore(keepZero(b, x, b.fadd(b.fmul(share, -2.0), 1.0)));
}

/// ln(x + y), for terms whose sum may overflow.
static Value emitLogOfSum(Builder &b, Value x, Value y) {
  Value halfOfX = b.fmul(x, 0.5), halfOfY = b.fmul(y, 0.5);
  Value mean = b.alu(Opcode::FAdd, {halfOfX, halfOfY}, AluFlags::NoReassoc);
  return b.fadd(b.fmul(b.flog2(mean), ln2), ln2);
}

Value spirv::emitAsinh(Builder &b, Value x) {
  FullPrecision full(b, x.getType());
  x = full.widen(x);
  b.flags |= AluFlags::KeepInf;
  // The bound stands in for the root where the square overflows.
  Value magnitude = b.fabs(x), bound = b.fadd(magnitude, 1.0);
  Value root = b.fmin(b.fsqrt(b.fadd(b.fmul(x, x), 1.0)), bound);
  return full.restore(mirror(b, x, emitLogOfSum(b, magnitude, root)));
}

Value spirv::emitAcosh(Builder &b, Value x) {
  FullPrecision full(b, x.getType());
  x = full.widen(x);
  // Two roots, so that no square overflows.
  Value below = b.fsqrt(b.fadd(x, -1.0));
  Value root = b.fmul(below, b.fsqrt(b.fadd(x, 1.0)));
  return full.restore(emitLogOfSum(b, x, root));
}

Value spirv::emitAtanh(Builder &b, Value x) {
  FullPrecision full(b, x.getType());
  x = full.widen(x);
  Value odds = b.alu(Opcode::FDiv, {b.fadd(x, 1.0), b.fsub(1.0, x)});
  return full.restore(keepZero(b, x, b.fmul(b.flog2(odds), ln2 / 2)));
}
