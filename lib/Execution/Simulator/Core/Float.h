//===- Float.h - IEEE 754 in two widths -------------------------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_CORE_FLOAT_H
#define IR3_LIB_EXECUTION_SIMULATOR_CORE_FLOAT_H

#include "llvm/ADT/FloatingPointMode.h"

#include <bit>
#include <cmath>
#include <cstdint>

namespace ir3::exec::core {

inline float asFloat(uint32_t bits) { return std::bit_cast<float>(bits); }
inline uint32_t asBits(float value) { return std::bit_cast<uint32_t>(value); }

inline uint32_t flushFull(uint32_t bits) {
  return bits & 0x7f800000 ? bits : bits & 0x80000000;
}
inline uint16_t flushHalf(uint16_t bits) {
  return bits & 0x7c00 ? bits : bits & 0x8000;
}

/// The bits of `exact` as a `Float`. Any other rounding is at most one step
/// from the nearest value, and neighbouring magnitudes have neighbouring bits.
template <typename Float, typename Bits>
Bits roundToBits(double exact, llvm::RoundingMode rounding) {
  using enum llvm::RoundingMode;
  auto nearest = Float(exact);
  auto bits = std::bit_cast<Bits>(nearest);
  if (rounding == NearestTiesToEven)
    return bits;
  double excess = std::abs(double(nearest)) - std::abs(exact);
  if (rounding == NearestTiesToAway) {
    double next = std::bit_cast<Float>(Bits(bits + 1));
    return bits + (excess < 0 && std::abs(next) - std::abs(exact) == -excess);
  }
  if (rounding == (exact < 0 ? TowardNegative : TowardPositive))
    return bits + (excess < 0);
  return bits - (excess > 0);
}

} // namespace ir3::exec::core

#endif // IR3_LIB_EXECUTION_SIMULATOR_CORE_FLOAT_H
