//===- Geometry.cpp - OpenCL.std's geometric functions --------------------===//
//
// A sum of squares may overflow or vanish where the length does not, so the
// vector is first scaled by a power of two. The `fast_` forms skip that. Halves
// are computed at 32 bits, where they need no scaling.
//
//===----------------------------------------------------------------------===//

#include "Maths.h"

using namespace ir3::spirv;
using namespace OpenCLLIB;

static Value getLargest(BodyBuilder &b, ArrayRef<Value> x) {
  Value largest = b.fabs(x[0]);
  for (Value element : x.drop_front())
    largest = b.fmax(largest, b.fabs(element));
  return largest;
}

/// Returns the factor that undoes the scaling.
static Value rescale(BodyBuilder &b, Scalars &x) {
  Value largest = getLargest(b, x);
  Value isHuge = b.flt(0x1p60, largest), isTiny = b.flt(largest, 0x1p-40);
  Value factor = b.select(isHuge, 0x1p-70, b.select(isTiny, 0x1p90, 1.0));
  for (Value &element : x)
    element = b.fmul(element, factor);
  return b.select(isHuge, 0x1p70, b.select(isTiny, 0x1p-90, 1.0));
}

static Value emitLength(BodyBuilder &b, Scalars x, bool scales) {
  if (x.size() == 1)
    return b.fabs(x[0]);
  Value factor = scales ? rescale(b, x) : Value();
  Value length = b.fsqrt(emitDot(b, x, x));
  return factor ? b.fmul(length, factor) : length;
}

/// A vector of zeros is returned as it is. In one with an infinite element,
/// those count as 1 and the finite ones as 0.
static Scalars emitNormalize(BodyBuilder &b, Scalars x, bool isFast) {
  if (!isFast) {
    Value hasInfinity = emitIsInf(b, getLargest(b, x));
    for (Value &element : x) {
      Value one = b.copySign(b.f32(1), element), zero = b.fmul(element, 0.0);
      Value limit = b.select(emitIsInf(b, element), one, zero);
      element = b.select(hasInfinity, limit, element);
    }
    rescale(b, x);
  }
  Value square = emitDot(b, x, x);
  Value factor = b.frsq(square);
  factor = b.select(b.feq(square, 0.0), 1.0, factor);
  for (Value &element : x)
    element = b.fmul(element, factor);
  return x;
}

static Scalars emitCross(BodyBuilder &b, ArrayRef<Value> x, ArrayRef<Value> y) {
  Scalars result;
  for (unsigned i = 0; i < 3; ++i) {
    unsigned j = (i + 1) % 3, k = (i + 2) % 3;
    Value forward = b.fmul(x[j], y[k]);
    result.push_back(b.fsub(forward, b.fmul(x[k], y[j])));
  }
  if (x.size() == 4)
    result.push_back(b.f32(0));
  return result;
}

Scalars ir3::spirv::emitGeometricFunction(BodyBuilder &b, StdFunction function,
                                          ArrayRef<Scalars> operands) {
  bool takesTwo =
      function == Cross || function == Distance || function == Fast_distance;
  if (operands.size() != 1u + takesTwo)
    return {};
  unsigned width = nir::getBitWidth(operands[0][0].getType());
  SmallVector<Scalars, 2> x(operands);
  for (Scalars &vector : x)
    for (Value &element : vector)
      element = b.f2f(element, 32);
  bool isFast = function >= Fast_distance ||
                b.permits(nir::Permission::Transform | nir::Permission::Finite);

  Scalars result;
  if (function == Cross) {
    if (x[0].size() == 3 || x[0].size() == 4)
      result = emitCross(b, x[0], x[1]);
  } else if (function == Normalize || function == Fast_normalize) {
    result = emitNormalize(b, x[0], isFast);
  } else {
    if (takesTwo)
      for (auto [from, to] : llvm::zip_equal(x[0], x[1]))
        from = b.fsub(from, to);
    result = {emitLength(b, x[0], !isFast && width == 32)};
  }
  for (Value &element : result)
    element = b.f2f(element, width);
  return result;
}
