//===- SpecialFunctions.cpp - Reciprocals, exponentials, tables -----------===//
//
// The hardware's tables are not known. Where an instruction stands for a whole
// function, this is the exact function rounded once. The G71's approximations
// are as coarse as Mesa's notes say, so code that fails to refine them shows.
//
//===----------------------------------------------------------------------===//

#include "Elements.h"

#include <numbers>

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

static uint32_t finish(const Elements &in, double exact) {
  return encodeFloat(in.step, exact,
                     in.step.instruction->info().type.bits == 16 ? 16 : 32);
}

namespace {
/// mantissa * 2^exponent, or 4^exponent for a square root.
struct Split {
  double mantissa;
  int exponent = 0;
};
enum class Range : uint8_t { HalfToOne, QuarterToOne, AroundOne };
} // namespace

static bool isOrdinary(double value) {
  return value != 0 && std::isfinite(value);
}

static Split split(double value, Range range) {
  if (!isOrdinary(value))
    return {value};
  int exponent;
  double mantissa = std::frexp(value, &exponent);
  if (range == Range::QuarterToOne)
    return {exponent & 1 ? mantissa / 2 : mantissa, (exponent + 1) >> 1};
  if (range == Range::AroundOne && std::abs(mantissa) < 0.75)
    return {2 * mantissa, exponent - 1};
  return {mantissa, exponent};
}

static Split splitSource(const Elements &in) {
  const Modifiers &modifiers = in.step.modifiers();
  return split(in.asReal(0), modifiers.forSqrt()  ? Range::QuarterToOne
                             : modifiers.forLog() ? Range::AroundOne
                                                  : Range::HalfToOne);
}

static uint32_t getMantissa(const Elements &in) {
  return finish(in, splitSource(in).mantissa);
}

static uint32_t getExponent(const Elements &in) {
  int exponent = splitSource(in).exponent;
  return in.step.modifiers().neg(0) ? -exponent : exponent;
}

/// The single-precision forms flush denormals. The others read a widened half.
template <bool isRoot>
static uint32_t reciprocal(const Elements &in) {
  double value = asFloat(flushFull(in[0]));
  uint32_t result = finish(in, 1 / (isRoot ? std::sqrt(value) : value));
  return in.step.instruction->info().type.bits == 16 ? result
                                                     : flushFull(result);
}

/// That of the mantissa alone, from the first 17 bits of its fraction.
template <bool isRoot>
static uint32_t approximateReciprocal(const Elements &in) {
  double mantissa =
      split(in.asReal(0), isRoot ? Range::QuarterToOne : Range::HalfToOne)
          .mantissa;
  if (isOrdinary(mantissa))
    mantissa = asFloat(asBits(mantissa) & ~0x3fu);
  return finish(in, 1 / (isRoot ? std::sqrt(mantissa) : mantissa));
}

static uint32_t exponential(const Elements &in) {
  int32_t fixed = in.asSigned(0);
  return finish(in, std::isnan(in.asReal(1)) ? NAN
                    : fixed == INT32_MAX     ? INFINITY
                    : fixed == INT32_MIN ? 0
                                         : std::exp2(std::ldexp(fixed, -24)));
}

static uint32_t exponentialTable(const Elements &in) {
  return finish(in, std::exp2((in[0] & 15) / 16.0));
}

static uint32_t logarithmSlope(const Elements &in) {
  double value = in.asReal(0);
  if (!(value >= 0))
    return finish(in, NAN);
  if (!isOrdinary(value))
    return finish(in, INFINITY);
  double mantissa = split(value, Range::AroundOne).mantissa;
  return finish(in, mantissa == 1 ? std::numbers::log2e
                                  : std::log2(mantissa) / (mantissa - 1));
}

static uint32_t addMantissa(const Elements &in) {
  return finish(in, multiplyAdd(split(in.asReal(1), Range::AroundOne).mantissa,
                                1, in.asReal(0), Round::None));
}

/// To five significant bits.
static double roundCoarsely(double value) {
  return asFloat((asBits(value) + (1 << 18)) & ~0u << 19);
}

/// A factor that brings the mantissa within 1/16 of 1, or its logarithm
/// negated.
static uint32_t logarithmTable(const Elements &in) {
  double value = in.asReal(0);
  double mantissa = std::abs(split(value, Range::AroundOne).mantissa);
  double factor =
      isOrdinary(value) ? roundCoarsely(1 / roundCoarsely(mantissa)) : 1;
  LogMode mode = in.step.modifiers().logMode();
  if (mode == LogMode::Red)
    return finish(in, factor);
  double inverse = isOrdinary(value) && value > 0 ? 1 / factor : value;
  return finish(in, mode == LogMode::Base2 ? std::log2(inverse)
                                           : std::log(inverse));
}

/// The sine of a multiple of pi/32.
template <unsigned phase>
static uint32_t sineTable(const Elements &in) {
  unsigned angle = (in[0] + phase) % 64;
  return finish(in, angle % 32 ? std::sin(angle * std::numbers::pi / 32) : 0);
}

bool mali::prepareSpecialFunction(Step &step) {
  using enum Family;
  switch (step.family()) {
  case FREXPM:
    return use(step, eachElement<getMantissa>);
  case FREXPE:
    return use(step, eachElement<getExponent>);
  case FRCP:
    return use(step, eachElement<reciprocal<false>>);
  case FRSQ:
    return use(step, eachElement<reciprocal<true>>);
  case FRCP_APPROX:
    return use(step, eachElement<approximateReciprocal<false>>);
  case FRSQ_APPROX:
    return use(step, eachElement<approximateReciprocal<true>>);
  case FEXP:
    return use(step, eachElement<exponential>);
  case FEXP_TABLE:
    return step.modifiers().adjust() == Adjust::None &&
           use(step, eachElement<exponentialTable>);
  case FLOGD:
    return use(step, eachElement<logarithmSlope>);
  case FADD_LSCALE:
    return use(step, eachElement<addMantissa>);
  case FLOG_TABLE:
    return step.modifiers().precision() == Precision::None &&
           use(step, eachElement<logarithmTable>);
  case FSIN_TABLE:
    return use(step, eachElement<sineTable<0>>);
  case FCOS_TABLE:
    return use(step, eachElement<sineTable<16>>);
  default:
    return false;
  }
}
