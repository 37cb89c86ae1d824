//===- Estimate.cpp - All the values that Vulkan allows for a scalar ------===//

#include "Estimate.h"

#include <bit>
#include <cfloat>

using namespace ir3::exec::ref;
using namespace nir;

/// A float is usefully bounded within this share of itself, or this close.
static constexpr double usefulShare = 1.0 / 8, usefulError = 0x1p-10;
/// A double holds every integer up to here.
static constexpr double exactIntegers = 0x1p52;

Interval Interval::operator*(Interval other) const {
  if ((!isFinite() && other.contains(0)) || (!other.isFinite() && contains(0)))
    return {NAN, NAN};
  double a = lo * other.lo, b = lo * other.hi;
  double c = hi * other.lo, d = hi * other.hi;
  return {std::min(std::min(a, b), std::min(c, d)),
          std::max(std::max(a, b), std::max(c, d))};
}

/// Of a double, Vulkan asks only the precision of a float.
const Precision &Precision::of(ScalarType type) {
  static constexpr Precision half{11, 0x1p-10, 0x1p-14, 65504};
  static constexpr Precision single{24, 0x1p-23, FLT_MIN, FLT_MAX};
  static constexpr Precision wide{24, 0x1p-23, DBL_MIN, DBL_MAX};
  return type == ScalarType::F16   ? half
         : type == ScalarType::F32 ? single
                                   : wide;
}

Interval Precision::round(Interval range) const {
  auto roundUp = [&](double x) {
    if (!std::isfinite(x))
      return x;
    if (std::abs(x) < least)
      return std::ceil(x / least / unit) * unit * least;
    uint64_t dropped = (uint64_t(1) << (DBL_MANT_DIG - digits)) - 1;
    return std::bit_cast<double>(
        (std::bit_cast<uint64_t>(x) + (x > 0 ? dropped : 0)) & ~dropped);
  };
  return {-roundUp(-range.lo), roundUp(range.hi)};
}

ScalarType ir3::exec::ref::getIntegerType(unsigned bytes) {
  return ScalarType(unsigned(ScalarType::I8) + llvm::Log2_32(bytes));
}

static uint64_t getSignBit(ScalarType type) {
  return uint64_t(1) << (getBitWidth(type) - 1);
}

static double getNumber(uint64_t bits, ScalarType type) {
  if (isFloat(type))
    return decodeFloat(bits, type);
  if (type == ScalarType::I1)
    return bits;
  return llvm::SignExtend64(bits, getBitWidth(type));
}

/// All the bits from the highest set one down.
static uint64_t smear(uint64_t bits) {
  return llvm::maskTrailingOnes<uint64_t>(std::bit_width(bits));
}

Estimate Estimate::exact(uint64_t bits, ScalarType type) {
  double number = getNumber(bits, type);
  return {.bits = bits, .range = {number, number}, .type = type};
}

Estimate Estimate::any(uint64_t bits, ScalarType type, Doubt doubt) {
  if (!nir::isFloat(type))
    return masked(bits, type, getMask(type), doubt);
  return {.bits = bits,
          .range = {-INFINITY, INFINITY},
          .unknown = getMask(type),
          .type = type,
          .doubt = doubt};
}

Estimate Estimate::masked(uint64_t bits, ScalarType type, uint64_t unknown,
                          Doubt doubt) {
  unknown &= getMask(type);
  if (!unknown)
    return exact(bits, type);
  uint64_t known = bits & ~unknown;
  uint64_t sign = type == ScalarType::I1 ? 0 : unknown & getSignBit(type);
  Interval range{getNumber(known | sign, type),
                 getNumber(known | (unknown & ~sign), type)};
  if (range.getMagnitude() > exactIntegers)
    range = range.scatter(DBL_EPSILON);
  return {.bits = bits,
          .range = range,
          .unknown = unknown,
          .type = type,
          .doubt = doubt};
}

Estimate Estimate::between(uint64_t bits, ScalarType type, Interval range,
                           Doubt doubt) {
  doubt = std::max(doubt, Doubt::Rounding);
  if (!(range.lo <= range.hi))
    return any(bits, type, doubt);
  if (nir::isFloat(type)) {
    if (range.isPoint() && decodeFloat(bits, type) != range.lo)
      bits = encodeFloat(range.lo, type);
    return {.bits = bits,
            .range = range,
            .type = type,
            .doubt = range.isPoint() ? Doubt::None : doubt,
            .hasEitherZero = true};
  }

  double half = type == ScalarType::I1 ? 2 : double(getSignBit(type));
  if (range.lo >= half)
    range = range - Interval{2 * half, 2 * half};
  if (range.lo < -half || range.hi >= half ||
      range.getMagnitude() > exactIntegers)
    return any(bits, type, doubt);
  auto lo = uint64_t(int64_t(range.lo)), hi = uint64_t(int64_t(range.hi));
  if (!range.contains(getNumber(bits, type)))
    bits = lo & getMask(type);
  return {.bits = bits,
          .range = range,
          .unknown = smear((lo ^ hi) & getMask(type)),
          .type = type,
          .doubt = lo == hi ? Doubt::None : doubt};
}

Interval Estimate::getUnsignedRange() const {
  if (range.lo >= 0)
    return range;
  if (range.hi < 0 && type != ScalarType::I64) {
    double modulus = 2.0 * getSignBit(type);
    return range + Interval{modulus, modulus};
  }
  Interval result{double(bits & ~unknown), double(bits | unknown)};
  return type == ScalarType::I64 ? result.scatter(DBL_EPSILON) : result;
}

Estimate Estimate::join(const Estimate &other, Doubt why) const {
  bool isSame = isExact() && other.isExact() &&
                (bits == other.bits ||
                 (isFloat() && range.lo == 0 && other.range.lo == 0));
  Estimate result = *this;
  result.doubt = isSame ? Doubt::None : std::max({doubt, other.doubt, why});
  result.isHalf &= other.isHalf;
  result.hasEitherZero |= other.hasEitherZero || !isSame || bits != other.bits;
  result.isEncoded = (isEncoded || isExact()) && other.isEncoded;
  result.isStray |= other.isStray;
  if (isSame)
    return result;
  if (isFloat() && (unknown || other.unknown || isNaN() || other.isNaN()))
    return any(bits, type, result.doubt);
  result.range = range.hull(other.range);
  result.chain = {};
  if (!isFloat())
    result.unknown |= other.unknown | (bits ^ other.bits);
  return result;
}

/// Floats of one sign are in the order of their bits.
static Estimate encode(const Estimate &x, ScalarType to) {
  if (x.unknown)
    return Estimate::any(x.bits, to, x.doubt);
  // Only a NaN that arithmetic made has open bits.
  if (x.isNaN() && x.hasEitherZero)
    return Estimate::any(x.bits, to, Doubt::Undefined);
  uint64_t sign = getSignBit(x.type);
  bool isSignOpen = x.range.contains(0) && (x.hasEitherZero || !x.isExact());
  if (x.isExact() && !isSignOpen)
    return Estimate::exact(x.bits, to);

  Interval magnitudes = Precision::of(x.type).round(x.range.abs());
  uint64_t least = encodeFloat(std::abs(magnitudes.lo), x.type);
  uint64_t greatest = encodeFloat(std::abs(magnitudes.hi), x.type);
  Doubt doubt = std::max(x.doubt, Doubt::Rounding);
  Estimate result;
  if (isSignOpen) {
    uint64_t rest = smear(greatest);
    result = Estimate::masked(x.bits & (sign | rest), to, sign | rest, doubt);
  } else if (to == ScalarType::I64) {
    uint64_t first = least | (x.range.hi < 0 ? sign : 0);
    result = Estimate::masked(
        x.bits, to, smear(least ^ greatest) | (first ^ x.bits), doubt);
  } else {
    double base = x.range.hi < 0 ? sign : 0;
    result =
        Estimate::between(x.bits, to, {base + least, base + greatest}, doubt);
  }
  result.isEncoded = true;
  return result;
}

static Estimate decode(const Estimate &x, ScalarType to) {
  if (x.isExact())
    return Estimate::exact(x.bits, to);
  uint64_t sign = getSignBit(to);
  uint64_t least = x.bits & ~x.unknown & ~sign;
  uint64_t greatest = (x.bits | x.unknown) & ~sign;
  if (!(x.unknown & sign) && to != ScalarType::F64) {
    least = std::max(least, uint64_t(int64_t(x.range.lo)) & (sign - 1));
    greatest = std::min(greatest, uint64_t(int64_t(x.range.hi)) & (sign - 1));
  }
  Interval range{decodeFloat(least, to), decodeFloat(greatest, to)};
  if (x.unknown & sign)
    range.lo = -range.hi;
  else if (x.bits & sign)
    range = -range;
  return Estimate::between(x.bits, to, range, x.doubt);
}

Estimate Estimate::bitcast(ScalarType to) const {
  if (to == type)
    return *this;
  return isFloat() ? encode(*this, to) : decode(*this, to);
}

/// Past the greatest float lies either that or infinity.
static Interval overflow(Interval range, const Precision &precision) {
  double limit = precision.greatest;
  if (range.isPoint() && std::isinf(range.lo))
    return range;
  return {range.lo < -limit ? -INFINITY : std::min(range.lo, limit),
          range.hi > limit ? INFINITY : std::max(range.hi, -limit)};
}

/// Rounds to `format`, whose denormals may be flushed, without changing type.
static Estimate narrow(const Estimate &x, ScalarType format) {
  if (x.unknown || x.isNaN())
    return x;
  const Precision &precision = Precision::of(format);
  Interval range = overflow(precision.round(x.range), precision);
  if (range.abs().lo < precision.least)
    range = range.hull({});
  Estimate result = x;
  if (range.lo != x.range.lo || range.hi != x.range.hi)
    result = Estimate::between(x.bits, x.type, range, x.doubt);
  result.isHalf = format == ScalarType::F16;
  return result;
}

Estimate Estimate::convert(ScalarType to, bool isSigned) const {
  if (to == type)
    return *this;
  if (!isFloat()) {
    bool isWider = getBitWidth(to) > getBitWidth(type);
    AluRule rule{{!isWider   ? Opcode::Trunc
                  : isSigned ? Opcode::SExt
                             : Opcode::ZExt,
                  to, type}};
    return estimate(rule, *this);
  }
  uint64_t converted = encodeFloat(decodeFloat(bits, type), to);
  if (unknown)
    return any(converted, to, doubt);
  Estimate result = narrow(*this, std::min(to, type));
  result.bits = converted;
  result.type = to;
  result.chain = {};
  return result;
}

Estimate Estimate::relax() const {
  if (type == ScalarType::F32)
    return isHalf ? *this : narrow(*this, ScalarType::F16);
  // nir does not say which of the two kinds of 16-bit integer it would be.
  if (type != ScalarType::I32 ||
      (range.lo >= INT16_MIN && range.hi <= UINT16_MAX))
    return *this;
  return masked(bits, type, unknown | ~uint64_t(UINT16_MAX),
                isExact() ? Doubt::Undefined : doubt);
}

bool Estimate::admits(uint64_t actual) const {
  if (!isFloat())
    return !((actual ^ bits) & ~unknown) &&
           range.contains(getNumber(actual, type));
  double number = decodeFloat(actual, type);
  if (unknown || isNaN())
    return unknown || std::isnan(number);
  if (isExact() && !hasEitherZero)
    return actual == bits;
  return range.contains(number);
}

bool Estimate::isUseful() const {
  if (isExact())
    return true;
  if (!isFloat())
    return isEncoded && (range.getWidth() <= 2 ||
                         2u * std::popcount(unknown) <= getBitWidth(type));
  double middle = std::abs(range.lo + range.hi) / 2;
  return range.isFinite() &&
         range.getWidth() / 2 <= std::max(usefulShare * middle, usefulError);
}

Estimate ir3::exec::ref::estimate(const AluRule &rule,
                                  llvm::ArrayRef<Estimate> operands) {
  uint64_t inputs[4];
  for (size_t i = 0; i != operands.size(); ++i)
    inputs[i] = operands[i].bits;
  uint64_t bits = evaluate(rule, llvm::ArrayRef(inputs, operands.size()));
  if (rule.opcode == Opcode::Bitcast)
    return operands[0].bitcast(rule.result);
  if (isFloat(rule.source) || isFloat(rule.result))
    return estimateFloatOp(rule, operands, bits);
  return estimateIntegerOp(rule, operands, bits);
}
