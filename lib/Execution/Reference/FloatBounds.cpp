//===- FloatBounds.cpp - What a float op may give -------------------------===//
//
// Interval arithmetic, widened at each op by the error in the Vulkan appendix
// "Precision and Operation of SPIR-V Instructions". Bounds hold the unrounded
// value too, so contraction needs nothing more.
//
// A sum of n terms in any order is off by at most n - 1 roundings of its
// greatest partial sum (Higham, "The accuracy of floating point summation").
// In `(1000 + 0.1) - 1000` the second addition is exact, and still pays for a
// rounding of 1000, since another order would round there. A sum is exact in
// every order if all its terms fit on one grid of as many digits as the format.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Permissions.h"
#include "Estimate.h"

#include <bit>
#include <numbers>

using namespace ir3::exec::ref;
using namespace nir;
using llvm::ArrayRef;

static constexpr Interval notANumber{NAN, NAN};
/// The grain of zero, which lies on every grid.
static constexpr int16_t coarsest = 2000;

/// The exponent of the lowest set bit.
static int getGrain(double x) {
  if (x == 0)
    return coarsest;
  auto bits = std::bit_cast<uint64_t>(x);
  return int(bits >> 52 & 0x7ff) - 1075 +
         std::countr_zero(bits | uint64_t(1) << 52);
}

static bool isPowerOfTwo(Interval x) {
  return x.isPoint() && std::isnormal(x.lo) &&
         !(std::bit_cast<uint64_t>(x.lo) << 12);
}

static bool isZero(Interval x) { return x.lo == 0 && x.hi == 0; }

template <typename Function>
static Interval mapRising(Interval x, Function function) {
  double lo = function(x.lo);
  return {lo, x.isPoint() ? lo : function(x.hi)};
}

namespace {
class FloatOp {
public:
  FloatOp(const AluRule &rule, uint64_t bits)
      : rule(rule), bits(bits), isRelaxed(has(rule.flags, AluFlags::Relaxed)),
        type(isFloat(rule.result) ? rule.result : rule.source),
        format(isRelaxed && type == ScalarType::F32 ? ScalarType::F16 : type),
        precision(Precision::of(format)) {}

  Estimate run(ArrayRef<Estimate> operands);

private:
  bool allows(Permission needed) const {
    return permits(rule.flags, rule.controls, needed);
  }
  bool hasControl(FloatControls for16, ScalarType of) const {
    return unsigned(rule.controls) & unsigned(for16)
                                         << llvm::Log2_32(getBitWidth(of) / 16);
  }
  bool hasRoundingMode() const;
  bool isHalf() const { return format == ScalarType::F16; }
  Estimate any(Doubt why) const {
    return Estimate::any(bits, rule.result, why);
  }

  Interval flush(Interval range, ScalarType of) const;
  Estimate prepare(const Estimate &operand) const;
  Estimate finish(Interval range, const Chain &chain = {}) const;
  Estimate finishRounded(Interval range) const;

  Estimate compute(ArrayRef<Estimate> x) const;
  Estimate computeNaN(ArrayRef<Estimate> x) const;
  Estimate select(ArrayRef<Estimate> x) const;
  Estimate compare(Interval a, Interval b) const;
  Estimate convertToInteger(Interval x) const;
  Chain getTerms(const Estimate &x) const;
  Estimate add(const Estimate &a, const Estimate &b) const;
  Estimate multiply(const Estimate &a, const Estimate &b) const;
  Estimate divide(const Estimate &a, Interval b) const;
  Interval exp2(Interval x) const;
  Interval log2(Interval x) const;
  Interval pow(Interval x, Interval y) const;
  Interval sin(Interval x, double phase) const;

  const AluRule &rule;
  uint64_t bits;
  bool isRelaxed;
  /// The type that the op works on, and the least that it may be computed in.
  ScalarType type, format;
  const Precision &precision;

  /// Of the operands.
  Doubt doubt = Doubt::None;
  bool hasInfinity = false;
};
} // namespace

bool FloatOp::hasRoundingMode() const {
  using enum AluFlags;
  return !isRelaxed &&
         (has(rule.flags, Rte | Rtz | Rtp | Rtn) ||
          ((hasControl(FloatControls::Rte16, type) ||
            hasControl(FloatControls::Rtz16, type)) &&
           !allows(Permission::Contract) && !allows(Permission::Reassoc)));
}

Interval FloatOp::flush(Interval range, ScalarType of) const {
  if (range.abs().lo >= Precision::of(of).least ||
      (!isRelaxed && hasControl(FloatControls::Denorms16, of)))
    return range;
  return range.hull({});
}

Estimate FloatOp::prepare(const Estimate &operand) const {
  Estimate x = isRelaxed ? operand.relax() : operand;
  if (!x.isFloat() || x.unknown || x.isNaN() || x.range.contains(0))
    return x;
  Interval range = flush(x.range, x.type);
  return range.contains(0) ? Estimate::between(x.bits, x.type, range, x.doubt)
                           : x;
}

/// An infinity that the shader supplies, such as the start of a maximum, counts
/// as kept: no device goes back on that.
Estimate FloatOp::finish(Interval range, const Chain &chain) const {
  Doubt why = doubt == Doubt::Rounding && std::isfinite(decodeFloat(bits, type))
                  ? Doubt::Rounding
                  : Doubt::Undefined;
  if (!(range.lo <= range.hi))
    return any(why);
  double limit = precision.greatest;
  if (range.getMagnitude() > limit) {
    if (!hasInfinity && rule.opcode != Opcode::F2F && allows(Permission::NoInf))
      return any(why);
    if (range.isFinite() || !range.isPoint())
      range = {range.lo < -limit ? -INFINITY : std::min(range.lo, limit),
               range.hi > limit ? INFINITY : std::max(range.hi, -limit)};
  }
  if (!isZero(range) && range.abs().lo < precision.least)
    range = flush(precision.round(range), format);

  Estimate result = Estimate::between(bits, type, range, doubt);
  result.chain = chain;
  result.isHalf = isHalf();
  result.hasEitherZero =
      doubt != Doubt::None || allows(Permission::NoSignedZero);
  return result;
}

/// For an op that is correctly rounded.
Estimate FloatOp::finishRounded(Interval range) const {
  if (doubt != Doubt::None || !hasRoundingMode() || !range.isFinite())
    return finish(precision.round(range));
  double value = decodeFloat(bits, type);
  return finish({value, value});
}

/// Anything but a sum of this precision is a single term.
Chain FloatOp::getTerms(const Estimate &x) const {
  if (x.chain.additions && x.isHalf == isHalf())
    return x.chain;
  return {.gain = float(std::max(x.range.hi, 0.0)),
          .loss = float(std::max(-x.range.lo, 0.0)),
          .grain = int16_t(getGrain(x.range.lo))};
}

Estimate FloatOp::add(const Estimate &a, const Estimate &b) const {
  Interval sum = a.range + b.range;
  if (std::isnan(a.range.lo + b.range.hi) ||
      std::isnan(a.range.hi + b.range.lo))
    return finish(notANumber);
  if (!allows(Permission::Reassoc) || !sum.isFinite())
    return finishRounded(sum);
  for (auto [x, y] : {std::pair(&a, &b), std::pair(&b, &a)})
    if (isZero(y->range) && !y->chain.additions && x->isHalf == isHalf())
      return finish(x->range, x->chain);

  Chain p = getTerms(a), q = getTerms(b);
  Chain chain{.gain = p.gain + q.gain,
              .loss = p.loss + q.loss,
              .spent = p.spent + q.spent,
              .additions = uint16_t(std::min<unsigned>(
                  p.additions + q.additions + 1, UINT16_MAX)),
              .grain = std::min(p.grain, q.grain)};
  double peak = std::max(chain.gain, chain.loss);
  if (sum.isPoint() && (chain.grain == coarsest ||
                        peak < std::ldexp(1.0, chain.grain + precision.digits)))
    return finish(sum, chain);
  if (chain.additions == 1) {
    if (precision.round(sum).isPoint())
      return finish(sum, chain);
    chain.spent = precision.unit * sum.abs().lo;
    return finish(sum.scatter(precision.unit), chain);
  }

  double error = precision.unit * sum.getMagnitude();
  error =
      std::max(error, chain.additions * precision.unit * peak - chain.spent);
  chain.spent += error;
  sum = sum.widen(error);
  return finish({chain.loss == 0 ? std::max(sum.lo, 0.0) : sum.lo,
                 chain.gain == 0 ? std::min(sum.hi, 0.0) : sum.hi},
                chain);
}

Estimate FloatOp::multiply(const Estimate &a, const Estimate &b) const {
  Interval product =
      rule.isRepeated ? a.range.abs() * a.range.abs() : a.range * b.range;
  if (!allows(Permission::Reassoc) || !product.isFinite() || isZero(product))
    return finishRounded(product);

  // The small factors may be multiplied first, and underflow.
  auto getShrink = [&](const Estimate &x) {
    return std::min<double>(x.isHalf == isHalf() ? x.chain.shrink : 1,
                            x.range.abs().lo);
  };
  Chain chain{.shrink = float(getShrink(a) * getShrink(b))};
  bool isExact = isPowerOfTwo(a.range) || isPowerOfTwo(b.range) ||
                 (product.isPoint() && precision.round(product).isPoint());
  if (!isExact) {
    // A factor may be distributed over a sum, and round with each term.
    auto getCancelled = [&](const Estimate &x) {
      Chain terms = getTerms(x);
      return terms.gain > 0 && terms.loss > 0 && terms.additions
                 ? std::min(terms.gain, terms.loss)
                 : 0.0;
    };
    double cancelled = std::max(getCancelled(a) * b.range.getMagnitude(),
                                getCancelled(b) * a.range.getMagnitude());
    bool isPositive = product.lo >= 0;
    product = product.scatter(precision.unit).widen(precision.unit * cancelled);
    if (isPositive &&
        (rule.isRepeated || a.range.contains(0) || b.range.contains(0)))
      product.lo = std::max(product.lo, 0.0);
  }
  if (chain.shrink < precision.least)
    product = product.hull({});
  return finish(product, chain);
}

/// Vulkan allows 2.5 ULP even for a power of two, which no device takes up.
Estimate FloatOp::divide(const Estimate &a, Interval b) const {
  if (isZero(b) && doubt == Doubt::None && !a.range.contains(0) &&
      !allows(Permission::NoSignedZero))
    return finish(Estimate::exact(bits, type).range);
  // The reciprocal of a large divisor is flushed.
  if (b.contains(0) || (b.isFinite() && b.getMagnitude() > 1 / precision.least))
    return finish(notANumber);
  Interval quotient = a.range * Interval{1 / b.hi, 1 / b.lo};
  return finish(isPowerOfTwo(b) ? quotient
                                : quotient.scatter(2.5 * precision.unit));
}

Interval FloatOp::exp2(Interval x) const {
  // Past this, every format has overflowed or underflowed.
  constexpr double limit = 1000;
  auto at = [&](double end, double side) {
    if (std::isinf(end))
      return std::exp2(end);
    end = std::clamp(end, -limit, limit);
    double ulps = (isHalf() ? 1 : 3) + 2 * std::abs(end);
    return std::exp2(end) * std::max(1 + side * ulps * precision.unit, 0.0);
  };
  return {at(x.lo, -1), at(x.hi, 1)};
}

Interval FloatOp::log2(Interval x) const {
  if (x.lo < 0)
    return notANumber;
  Interval result = mapRising(x, [](double v) { return std::log2(v); });
  if (x.lo <= 2 && x.hi >= 0.5)
    return result.scatter(3 * precision.unit)
        .hull(result.widen(isHalf() ? 0x1p-7 : 0x1p-21));
  return result.scatter(3 * precision.unit);
}

Interval FloatOp::pow(Interval x, Interval y) const {
  if (x.lo < 0 || (x.lo == 0 && y.lo <= 0))
    return notANumber;
  Interval exponent = (log2(x) * y).scatter(precision.unit);
  return exponent.lo <= exponent.hi ? exp2(exponent) : notANumber;
}

/// Vulkan bounds the error only up to pi. Beyond, this adds what it costs to
/// take whole turns off the angle.
Interval FloatOp::sin(Interval x, double phase) const {
  if (!x.isFinite())
    return notANumber;
  double error = isHalf() ? 0x1p-7 : 0x1p-11;
  double slip = x.getWidth() / 2;
  if (x.getMagnitude() > std::numbers::pi)
    slip += 2 * precision.unit * x.getMagnitude();
  double middle = std::sin((x.lo + x.hi) / 2 + phase);
  return Interval{std::max(middle - slip, -1.0), std::min(middle + slip, 1.0)}
      .widen(error);
}

Estimate FloatOp::compare(Interval a, Interval b) const {
  Interval holds;
  if (rule.isRepeated)
    a = b = {};
  if (rule.opcode == Opcode::FEq || rule.opcode == Opcode::FNe)
    holds = {double(a.isPoint() && b.isPoint() && a.lo == b.lo),
             double(a.lo <= b.hi && b.lo <= a.hi)};
  else
    holds = {double(a.hi < b.lo), double(a.lo < b.hi)};
  if (rule.opcode == Opcode::FNe || rule.opcode == Opcode::FGe)
    holds = Interval{1, 1} - holds;
  return Estimate::between(bits, rule.result, holds, doubt);
}

Estimate FloatOp::convertToInteger(Interval x) const {
  Interval whole = mapRising(x, [](double v) { return std::trunc(v); });
  double limit = std::exp2(getBitWidth(rule.result) - 1);
  Interval valid = rule.opcode == Opcode::F2I ? Interval{-limit, limit}
                                              : Interval{0, 2 * limit};
  if (whole.lo < valid.lo || whole.hi >= valid.hi)
    return any(whole.hi < valid.lo || whole.lo >= valid.hi ? Doubt::Undefined
                                                           : doubt);
  Estimate result = doubt == Doubt::None
                        ? Estimate::exact(bits, rule.result)
                        : Estimate::between(bits, rule.result, whole, doubt);
  return isRelaxed ? result.relax() : result;
}

Estimate FloatOp::compute(ArrayRef<Estimate> x) const {
  using enum Opcode;
  Interval a = x[0].range, b = x.back().range;
  auto rising = [&](auto function) { return finish(mapRising(a, function)); };
  switch (rule.opcode) {
  case FNeg: {
    Chain chain = x[0].chain;
    std::swap(chain.gain, chain.loss);
    Estimate result = finish(-a, chain);
    result.isHalf = x[0].isHalf;
    return result;
  }
  case FAbs: {
    Estimate result = finish(a.abs());
    result.isHalf = x[0].isHalf;
    return result;
  }
  case FSat:
    return rising([](double v) { return std::clamp(v, 0.0, 1.0); });
  case FSign:
    return rising([](double v) { return (v > 0) - (v < 0); });
  case FFloor:
    return rising([](double v) { return std::floor(v); });
  case FCeil:
    return rising([](double v) { return std::ceil(v); });
  case FTrunc:
    return rising([](double v) { return std::trunc(v); });
  case FRoundEven:
    // This is also GLSL's `round`, whose ties go either way.
    if (rule.isOtherDevice)
      return finish({std::ceil(a.lo - 0.5), std::floor(a.hi + 0.5)});
    return rising([](double v) { return std::nearbyint(v); });
  case FFract: {
    double whole = std::floor(a.lo);
    if (a.isFinite() && whole != std::floor(a.hi))
      return finish({0, 1});
    return finish(precision.round(a - Interval{whole, whole}));
  }
  case FMin:
    return finish({std::min(a.lo, b.lo), std::min(a.hi, b.hi)});
  case FMax:
    return finish({std::max(a.lo, b.lo), std::max(a.hi, b.hi)});
  case FAdd:
    return add(x[0], x[1]);
  case FMul:
    return multiply(x[0], x[1]);
  case FFma: {
    Estimate product = multiply(x[0], x[1]);
    if (product.unknown)
      return product;
    // It may round twice, whatever the mode.
    if (hasRoundingMode())
      return finish(precision.round(precision.round(a * x[1].range) + b));
    return add(product, x[2]);
  }
  case FFmaFused:
    return finishRounded(a * x[1].range + b);
  case FDiv:
    return divide(x[0], b);
  case FRcp:
    return divide(Estimate::exact(1, ScalarType::I32), a);
  case FRsq:
    return finish(a.lo < 0 ? notANumber
                           : Interval{1 / std::sqrt(std::abs(a.hi)),
                                      1 / std::sqrt(std::abs(a.lo))}
                                 .scatter(2 * precision.unit));
  case FSqrt:
    return finish(mapRising(a, [](double v) {
                    return std::sqrt(v);
                  }).scatter(4.5 * precision.unit));
  case FExp2:
    return finish(exp2(a));
  case FLog2:
    return finish(log2(a));
  case FPow:
    return finish(pow(a, b));
  case FSin:
    return finish(sin(a, 0));
  case FCos:
    return finish(sin(a, std::numbers::pi / 2));
  case Ldexp: {
    // GLSL defines it only for exponents that the format has.
    if (b.hi > std::ilogb(precision.greatest) + 1)
      return any(Doubt::Undefined);
    Interval scaled = a * Interval{std::exp2(b.lo), std::exp2(b.hi)};
    return finish(b.lo < std::ilogb(precision.least) ? scaled.hull({})
                                                     : scaled);
  }
  case FrexpSig:
  case FrexpExp: {
    int low, high;
    Interval fraction{std::frexp(a.lo, &low), std::frexp(a.hi, &high)};
    if (!a.isFinite())
      return any(Doubt::Undefined);
    if (low != high || (a.contains(0) && !a.isPoint()))
      return any(doubt);
    return rule.opcode == FrexpSig
               ? finish(fraction)
               : Estimate::between(bits, rule.result,
                                   {double(low), double(low)});
  }
  case FEq:
  case FNe:
  case FLt:
  case FGe:
    return compare(a, b);
  case F2I:
  case F2U:
    return convertToInteger(a);
  case U2F:
    return finishRounded(x[0].getUnsignedRange());
  case I2F:
  case F2F:
    return finishRounded(a);
  default:
    llvm_unreachable("not an op on floats");
  }
}

/// With an operand that is sure to be NaN.
Estimate FloatOp::computeNaN(ArrayRef<Estimate> x) const {
  using enum Opcode;
  if (allows(Permission::NoNaN) || rule.opcode == F2I || rule.opcode == F2U)
    return any(Doubt::Undefined);
  if ((rule.opcode == FMin || rule.opcode == FMax) && !x[x[0].isNaN()].isNaN())
    return finish(x[x[0].isNaN()].range);
  Estimate result = Estimate::exact(bits, rule.result);
  result.hasEitherZero = true;
  return doubt == Doubt::None || result.isNaN() || !result.isFloat()
             ? result
             : any(doubt);
}

/// A select may become a minimum or a product, and flush as those do.
Estimate FloatOp::select(ArrayRef<Estimate> x) const {
  Estimate result = prepare(x[x[0].bits ? 1 : 2]);
  if (!x[0].isExact())
    result = result.join(prepare(x[x[0].bits ? 2 : 1]), x[0].doubt);
  result.hasEitherZero |= !result.isNaN() && allows(Permission::NoSignedZero);
  return result;
}

Estimate FloatOp::run(ArrayRef<Estimate> operands) {
  if (rule.opcode == Opcode::Select)
    return select(operands);
  llvm::SmallVector<Estimate, 3> x;
  bool hasAny = false, hasNaN = false;
  for (const Estimate &operand : operands) {
    const Estimate &prepared = x.emplace_back(prepare(operand));
    doubt = std::max(doubt, prepared.doubt);
    hasAny |= prepared.isFloat() && prepared.unknown;
    hasNaN |= prepared.isNaN();
    hasInfinity |= !prepared.range.isFinite();
  }
  if (hasAny)
    return any(doubt);
  if (hasNaN)
    return computeNaN(x);
  Estimate result = compute(x);
  if (result.isAny() && result.isFloat() && doubt == Doubt::None &&
      std::isnan(decodeFloat(bits, type)) && rule.opcode != Opcode::FPow)
    return computeNaN(x);
  return result;
}

Estimate ir3::exec::ref::estimateFloatOp(const AluRule &rule,
                                         ArrayRef<Estimate> operands,
                                         uint64_t bits) {
  return FloatOp(rule, bits).run(operands);
}

Estimate ir3::exec::ref::widenAngle(const Estimate &angle) {
  constexpr double polynomialError = 1e-4;
  if (angle.unknown || angle.isNaN())
    return angle;
  double share = angle.isHalf || angle.type == ScalarType::F16
                     ? 5 * Precision::of(ScalarType::F16).unit
                     : 4096 * Precision::of(ScalarType::F32).unit;
  return Estimate::between(angle.bits, angle.type,
                           angle.range.scatter(share).widen(polynomialError),
                           angle.doubt);
}
