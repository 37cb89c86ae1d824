//===- Estimate.h - All the values that Vulkan allows for a scalar --------===//
//
// A float is an interval. An integer is an interval and a mask of unknown bits,
// as in LLVM's range and known-bits analyses, because indices need the one and
// packed data the other. Each also has one member of the set, which is what the
// interpreter computes.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_REFERENCE_ESTIMATE_H
#define IR3_LIB_EXECUTION_REFERENCE_ESTIMATE_H

#include "Dialect/NIR/IR/Evaluate.h"

#include <cmath>

namespace ir3::exec::ref {

using nir::ScalarType;

/// Why a value is not known exactly. The greater reason wins.
enum class Doubt : uint8_t { None, Rounding, Undefined };

struct Interval {
  double lo = 0, hi = 0;

  bool isPoint() const { return lo == hi; }
  bool contains(double x) const { return lo <= x && x <= hi; }
  bool isFinite() const { return std::isfinite(lo) && std::isfinite(hi); }
  double getWidth() const { return isPoint() ? 0 : hi - lo; }
  double getMagnitude() const { return std::max(-lo, hi); }

  Interval operator-() const { return {-hi, -lo}; }
  Interval operator+(Interval other) const {
    return {lo + other.lo, hi + other.hi};
  }
  Interval operator-(Interval other) const { return *this + -other; }
  /// NaN if it may be zero times infinity.
  Interval operator*(Interval other) const;
  Interval hull(Interval other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi)};
  }
  Interval abs() const { return {std::max({lo, -hi, 0.0}), getMagnitude()}; }
  Interval widen(double error) const { return {lo - error, hi + error}; }
  /// Widens each end by a share of itself.
  Interval scatter(double share) const {
    return {lo * (lo < 0 ? 1 + share : 1 - share),
            hi * (hi < 0 ? 1 - share : 1 + share)};
  }
};

/// What a float format promises.
struct Precision {
  int digits;
  /// The greatest that one ULP is, relative to the value.
  double unit;
  /// The normal magnitudes.
  double least, greatest;

  static const Precision &of(ScalarType type);
  /// To the floats on either side, since Vulkan names no rounding mode.
  Interval round(Interval range) const;
};

/// The sum or product that a float ends, which may be done in any order.
struct Chain {
  /// Of a sum: its positive terms together, and its negative ones.
  float gain = 0, loss = 0;
  /// Of a sum: the error that its bounds already allow for.
  float spent = 0;
  /// Of a product: its factors below one together.
  float shrink = 1;
  /// 0 for anything but a sum.
  uint16_t additions = 0;
  /// Of an exact sum: each term is a multiple of 2 to this power.
  int16_t grain = 0;
};

struct Estimate {
  uint64_t bits = 0;
  /// Signed for an integer, but 0 to 1 for a boolean. Both ends are NaN for a
  /// float that is sure to be NaN.
  Interval range;
  /// The bits that may differ from `bits`. For a float, none or all.
  uint64_t unknown = 0;
  Chain chain;
  ScalarType type = ScalarType::I32;
  Doubt doubt = Doubt::None;
  /// A float whose bounds allow for its being rounded to 16 bits.
  bool isHalf : 1 = false;
  /// A float that, if zero, may have either sign.
  bool hasEitherZero : 1 = false;
  /// An integer whose doubtful bits are the low ones of encoded floats.
  bool isEncoded : 1 = false;
  /// A pointer that has left its array.
  bool isStray : 1 = false;

  static Estimate exact(uint64_t bits, ScalarType type);
  static Estimate any(uint64_t bits, ScalarType type, Doubt doubt);
  /// An integer's `range` may be signed or unsigned.
  static Estimate between(uint64_t bits, ScalarType type, Interval range,
                          Doubt doubt = Doubt::Rounding);
  static Estimate masked(uint64_t bits, ScalarType type, uint64_t unknown,
                         Doubt doubt);

  /// But for the sign of zero and the bits of NaN.
  bool isExact() const { return doubt == Doubt::None; }
  bool isFloat() const { return nir::isFloat(type); }
  bool isAny() const { return unknown == getMask(type); }
  bool isNaN() const { return std::isnan(range.lo); }
  unsigned getNumBytes() const {
    return type == ScalarType::I1 ? 4 : nir::getBitWidth(type) / 8;
  }
  Interval getUnsignedRange() const;

  /// Either value, for the given reason.
  Estimate join(const Estimate &other, Doubt why) const;
  /// The same bits as a type of the same width.
  Estimate bitcast(ScalarType to) const;
  /// Rounded to another float type, or an integer cut or extended.
  Estimate convert(ScalarType to, bool isSigned = false) const;
  /// What is left of a 32-bit value that may be kept in 16 bits.
  Estimate relax() const;

  bool admits(uint64_t actual) const;
  /// Whether a wrong value would likely not be admitted.
  bool isUseful() const;

  static uint64_t getMask(ScalarType type) {
    return ~uint64_t(0) >> (64 - nir::getBitWidth(type));
  }
};

ScalarType getIntegerType(unsigned bytes);

/// An ALU op, and what else its bounds depend on.
struct AluRule : nir::AluSignature {
  /// Both operands are one value.
  bool isRepeated = false;
  bool isOtherDevice = false;
};

/// One element of the result. `bits` is the op's value for the operands' bits.
Estimate estimateFloatOp(const AluRule &rule, llvm::ArrayRef<Estimate> operands,
                         uint64_t bits);
Estimate estimateIntegerOp(const AluRule &rule,
                           llvm::ArrayRef<Estimate> operands, uint64_t bits);
Estimate estimate(const AluRule &rule, llvm::ArrayRef<Estimate> operands);

/// What any device may give for the inverse trigonometric function that the
/// importer's polynomial gave `angle` for.
Estimate widenAngle(const Estimate &angle);

/// Whether exact operands are sure to give an exact result.
bool keepsExact(const AluRule &rule);

} // namespace ir3::exec::ref

#endif // IR3_LIB_EXECUTION_REFERENCE_ESTIMATE_H
