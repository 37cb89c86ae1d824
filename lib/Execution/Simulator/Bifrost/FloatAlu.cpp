//===- FloatAlu.cpp - Floating-point arithmetic and conversions -----------===//
//
// IEEE 754 with denormals. Each result is computed in double precision, exactly
// or rounded to odd, and then rounded once to its width.
//
//===----------------------------------------------------------------------===//

#include "Elements.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

double mali::applyClamp(Clamp clamp, double value) {
  if (clamp == Clamp::None)
    return value;
  double lowest = clamp == Clamp::ClampM11 ? -1 : 0;
  if (!(value > lowest))
    return lowest;
  return clamp == Clamp::Clamp0Inf ? value : std::min(value, 1.0);
}

static RoundingMode getRoundingMode(Round round) {
  switch (round) {
  case Round::Rtp:
    return RoundingMode::TowardPositive;
  case Round::Rtn:
    return RoundingMode::TowardNegative;
  case Round::Rtz:
    return RoundingMode::TowardZero;
  case Round::Rtna:
    return RoundingMode::NearestTiesToAway;
  default:
    return RoundingMode::NearestTiesToEven;
  }
}

uint32_t mali::encodeFloat(const Step &step, double exact, unsigned bits) {
  const Header &header = *step.header;
  exact = applyClamp(step.modifiers().clamp(), exact);
  if (std::isnan(exact))
    return header.suppressNaN ? 0 : bits == 16 ? 0x7e00 : 0x7fc00000;
  RoundingMode mode = getRoundingMode(step.modifiers().round());
  bool flush = header.flush == Flush::Always;
  if (bits == 16) {
    uint16_t half = roundToBits<_Float16, uint16_t>(exact, mode);
    half -= header.suppressInfinity && (half & 0x7fff) == 0x7c00;
    return flush ? flushHalf(half) : half;
  }
  uint32_t full = roundToBits<float, uint32_t>(exact, mode);
  full -= header.suppressInfinity && std::isinf(asFloat(full));
  return flush ? flushFull(full) : full;
}

double mali::multiplyAdd(double a, double b, double c, Round round) {
  double product = a * b, sum = product + c;
  if (sum == 0)
    return round == Round::Rtn ? -(-product - c) : sum;
  if (!std::isfinite(sum))
    return sum;
  // Knuth's TwoSum gives what the addition lost.
  double fromC = sum - product;
  double lost = (product - (sum - fromC)) + (c - fromC);
  auto bits = std::bit_cast<uint64_t>(sum);
  if (lost != 0 && bits % 2 == 0)
    bits += (lost < 0) == (sum < 0) ? 1 : -1;
  return std::bit_cast<double>(bits);
}

static uint32_t finish(const Elements &in, double exact) {
  return encodeFloat(in.step, exact, in.bits);
}

/// Beyond this limit no float survives scaling, and within it no double
/// overflows.
static double scaleBy(double value, int32_t exponent) {
  constexpr int32_t limit = 600;
  return std::ldexp(value, std::clamp(exponent, -limit, limit));
}

static double getSum(const Elements &in) {
  return multiplyAdd(in.asReal(0), 1, in.asReal(1),
                     in.step.modifiers().round());
}

static double getFusedSum(const Elements &in) {
  double a = in.asReal(0), b = in.asReal(1);
  if (in.step.modifiers().scaleRule() == ScaleRule::N && (a == 0 || b == 0)) {
    a = std::copysign(0.0, a);
    b = std::copysign(0.0, b);
  }
  return multiplyAdd(a, b, in.asReal(2), in.step.modifiers().round());
}

static uint32_t add(const Elements &in) { return finish(in, getSum(in)); }
static uint32_t fuse(const Elements &in) { return finish(in, getFusedSum(in)); }

/// For single precision without modifiers, which the host has.
static uint32_t fusePlainly(const Elements &in) {
  float sum = std::fma(asFloat(in[0]), asFloat(in[1]), asFloat(in[2]));
  return std::isnan(sum) ? finish(in, sum) : asBits(sum);
}

static uint32_t addAndScale(const Elements &in) {
  return finish(in, scaleBy(getSum(in), in.asSigned(2)));
}
static uint32_t fuseAndScale(const Elements &in) {
  return finish(in, scaleBy(getFusedSum(in), in.asSigned(3)));
}
static uint32_t loadExponent(const Elements &in) {
  return finish(in, scaleBy(in.asReal(0), in.asSigned(1)));
}

template <bool isMaximum>
static uint32_t extremum(const Elements &in) {
  double a = in.asReal(0), b = in.asReal(1);
  if (std::isnan(a) || std::isnan(b)) {
    bool propagates = in.step.modifiers().nanRule() == NaNRule::NanPropagate;
    return finish(in, std::isnan(a) == propagates ? a : b);
  }
  bool aIsLess = a < b || (a == b && std::signbit(a));
  return finish(in, aIsLess == isMaximum ? b : a);
}

static double toIntegral(const Elements &in) {
  double value = in.asReal(0);
  switch (in.step.modifiers().round()) {
  case Round::Rtp:
    return std::ceil(value);
  case Round::Rtn:
    return std::floor(value);
  case Round::Rtz:
    return std::trunc(value);
  case Round::Rtna:
    return std::round(value);
  default:
    return std::nearbyint(value);
  }
}

static uint32_t roundOff(const Elements &in) {
  return finish(in, toIntegral(in));
}

template <bool isSigned>
static uint32_t toInteger(const Elements &in) {
  double value = toIntegral(in);
  if (std::isnan(value))
    return 0;
  return int64_t(
      isSigned ? std::clamp<double>(value, minIntN(in.bits), maxIntN(in.bits))
               : std::clamp<double>(value, 0, in.ones()));
}

static uint32_t fromSigned(const Elements &in) {
  return finish(in, in.asSigned(0));
}
static uint32_t fromUnsigned(const Elements &in) { return finish(in, in[0]); }
static uint32_t move(const Elements &in) { return in[0]; }

static uint32_t packHalves(const Elements &in) {
  return encodeFloat(in.step, in.asReal(0), 16) |
         encodeFloat(in.step, in.asReal(1), 16) << 16;
}

static bool isPlain(const Step &step) {
  const Header &header = *step.header;
  return step.bits == 32 && step.modifiers().round() == Round::None &&
         step.modifiers().clamp() == Clamp::None &&
         header.flush == Flush::Never && !header.suppressInfinity;
}

/// A conversion has no type that would say how to read its source.
static bool convert(Step &step, Kernel kernel, unsigned bits,
                    Operand::Widening widening) {
  step.bits = bits;
  step.operands[0].widening = widening;
  return use(step, kernel);
}

bool mali::prepareFloat(Step &step) {
  using enum Family;
  switch (step.family()) {
  case FADD:
    return use(step, eachElement<add>);
  case FMA:
    return use(step,
               isPlain(step) ? eachElement<fusePlainly> : eachElement<fuse>);
  case FADD_RSCALE:
    return use(step, eachElement<addAndScale>);
  case FMA_RSCALE:
    return use(step, eachElement<fuseAndScale>);
  case LDEXP:
    return use(step, eachElement<loadExponent>);
  case FMIN:
    return use(step, eachElement<extremum<false>>);
  case FMAX:
    return use(step, eachElement<extremum<true>>);
  case FROUND:
    return use(step, eachElement<roundOff>);
  case V2F32_TO_V2F16:
    // Each source spoils one half.
    return use(step, eachElement<packHalves>, 3);
  case F16_TO_F32:
    return convert(step, eachElement<move>, 32, Operand::Float);
  case F16_TO_S32:
  case F32_TO_S32:
    return convert(step, eachElement<toInteger<true>>, 32, Operand::Float);
  case F16_TO_U32:
  case F32_TO_U32:
    return convert(step, eachElement<toInteger<false>>, 32, Operand::Float);
  case V2F16_TO_V2S16:
    return convert(step, eachElement<toInteger<true>>, 16, Operand::Float);
  case V2F16_TO_V2U16:
    return convert(step, eachElement<toInteger<false>>, 16, Operand::Float);
  case S8_TO_F32:
  case S16_TO_F32:
  case S32_TO_F32:
    return convert(step, eachElement<fromSigned>, 32, Operand::Sign);
  case U8_TO_F32:
  case U16_TO_F32:
  case U32_TO_F32:
    return convert(step, eachElement<fromUnsigned>, 32, Operand::Zeros);
  case V2S8_TO_V2F16:
  case V2S16_TO_V2F16:
    return convert(step, eachElement<fromSigned>, 16, Operand::Sign);
  case V2U8_TO_V2F16:
  case V2U16_TO_V2F16:
    return convert(step, eachElement<fromUnsigned>, 16, Operand::Zeros);
  default:
    return false;
  }
}
