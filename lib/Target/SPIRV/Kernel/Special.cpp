//===- Special.cpp - erfc and tgamma --------------------------------------===//
//
// libclc's own miss OpenCL's bound of 16 ulp, since each takes the exponential
// of a large number that it has rounded. These keep that number exact. The
// polynomials interpolate their functions at nine Chebyshev nodes.
//
//===----------------------------------------------------------------------===//

#include "Maths.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace ir3::spirv;
using nir::AluFlags;

/// The highest power comes first.
static Value evaluate(BodyBuilder &b, ArrayRef<double> polynomial, Value x) {
  Value sum = b.f32(polynomial.front());
  for (double coefficient : polynomial.drop_front())
    sum = b.ffma(sum, x, coefficient);
  return sum;
}

/// exp(-x^2) * g(1/x) / x, where g is smooth. The square of the first twelve
/// bits of x is exact, and what that leaves out is small.
static Value emitErfcTail(Unit &unit, Value x) {
  BodyBuilder &b = unit.b;
  constexpr double vanishesBy = 10.5, middle = 0.4375;
  x = b.fmin(x, vanishesBy);
  Value inverse = b.frcp(x);
  Value g = evaluate(b,
                     {0.102434084, -0.168590412, 0.106464051, 0.0157055333,
                      -0.118762314, 0.147594333, -0.0615796, -0.161128983,
                      0.521068215},
                     b.fsub(inverse, middle));
  Value high = b.asFloat(b.iand(b.asInt(x), 0xfffff000));
  Value rest = b.fsub(high, x);
  rest = b.fmul(rest, b.fadd(high, x));
  Value small = evaluate(b, {1 / 120.0, 1 / 24.0, 1 / 6.0, 0.5, 1, 1}, rest);
  Value large =
      emitFloatFunction(unit, OpenCLLIB::Exp, b.fneg(b.fmul(high, high)));
  return b.fmul(large, b.fmul(b.fmul(g, inverse), small));
}

Value ir3::spirv::emitErfc(Unit &unit, Value x) {
  BodyBuilder &b = unit.b;
  llvm::SaveAndRestore exact(b.flags, AluFlags::Exact);
  return b.ifElse(
      b.fge(x, 1.25), [&] { return SmallVector<Value>{emitErfcTail(unit, x)}; },
      [&] {
        return SmallVector<Value>{
            unit.program.callLibrary(unit, "_Z4erfcf", x, unit.in.f32)};
      })[0];
}

// These give two factors of the gamma function, either of which may be finite
// where it is not, and then `x` times the first.

constexpr int stirlingFrom = 8;

/// Steps down to between 1 and 2.
static SmallVector<Value> factorSmall(BodyBuilder &b, Value x) {
  Value whole = b.ffloor(x), part = b.fsub(x, whole);
  Value inverse = evaluate(b,
                           {-0.00109601906, 0.00220350549, 0.0066101132,
                            -0.0421705171, 0.0509670526, 0.175103083,
                            -0.526654422, -0.0411745459, 1.12837923},
                           b.fsub(part, 0.5));
  Value product = b.f32(1);
  for (int step = 1; step + 1 < stirlingFrom; ++step) {
    Value longer = b.fmul(product, b.fadd(part, step));
    product = b.select(b.flt(step, whole), longer, product);
  }
  Value isBelowOne = b.flt(x, 1.0);
  return {b.select(isBelowOne, b.frcp(x), product), b.frcp(inverse),
          b.select(isBelowOne, 1.0, b.fmul(product, x))};
}

/// Stirling's series, with x^(x - 1/2) as the square of `root`.
static SmallVector<Value> factorLarge(Unit &unit, Value x) {
  BodyBuilder &b = unit.b;
  constexpr double overflowsBy = 43, rootOfTwoPi = 2.5066282746310002;
  x = b.fmin(x, overflowsBy);
  Value root =
      emitFloatFunction(unit, OpenCLLIB::Pow, {x, b.ffma(x, 0.5, -0.25)});
  SmallVector<double, 5> series = {-571 / 2488320.0, -139 / 51840.0, 1 / 288.0,
                                   1 / 12.0, 1};
  for (double &coefficient : series)
    coefficient *= rootOfTwoPi;
  Value rest = b.fmul(root, emitFloatFunction(unit, OpenCLLIB::Exp, b.fneg(x)));
  return {root, b.fmul(rest, evaluate(b, series, b.frcp(x))), b.fmul(root, x)};
}

Value ir3::spirv::emitTgamma(Unit &unit, Value x) {
  BodyBuilder &b = unit.b;
  llvm::SaveAndRestore exact(b.flags, AluFlags::Exact);
  Value magnitude = b.fabs(x);
  Scalars factors(b.ifElse(
      b.flt(magnitude, stirlingFrom), [&] { return factorSmall(b, magnitude); },
      [&] { return factorLarge(unit, magnitude); }));

  // gamma(-x) = -pi / (x sin(pi x) gamma(x))
  Value sine = emitFloatFunction(unit, OpenCLLIB::Sinpi, magnitude);
  Value reflected =
      b.fdiv(b.fdiv(-llvm::numbers::pi, b.fmul(sine, factors[1])), factors[2]);
  reflected = b.select(b.feq(b.ffloor(x), x), NAN, reflected);
  Value direct = b.fmul(factors[0], factors[1]);
  Value result = b.select(b.flt(0.0, x), direct, reflected);
  Value pole = b.frcp(x);
  return b.select(b.feq(x, 0.0), pole, result);
}
