//===- Float.h - The shader core's floating point ---------------*- C++ -*-===//
//
// IEEE 754 in two widths, except that denormals are flushed to zero both going
// into an instruction and coming out.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_FLOAT_H
#define IR3_LIB_EXECUTION_SIMULATOR_FLOAT_H

#include "ISA/Fields.h"

#include <bit>
#include <cmath>
#include <cstdint>

namespace ir3::exec::sim {

inline float asFloat(uint32_t bits) { return std::bit_cast<float>(bits); }
inline uint32_t asBits(float value) { return std::bit_cast<uint32_t>(value); }

inline uint32_t flushFull(uint32_t bits) {
  return bits & 0x7f800000 ? bits : bits & 0x80000000;
}
inline uint16_t flushHalf(uint16_t bits) {
  return bits & 0x7c00 ? bits : bits & 0x8000;
}

inline float decodeFloat(uint32_t bits, bool half) {
  return half ? float(std::bit_cast<_Float16>(flushHalf(bits)))
              : asFloat(flushFull(bits));
}

/// The bits of `exact` as a `Float`. A directed rounding is at most one step
/// from the nearest value, and neighbouring magnitudes have neighbouring bits.
template <typename Float, typename Bits>
Bits roundToBits(double exact, adreno::Rounding rounding) {
  using adreno::Rounding;
  auto nearest = Float(exact);
  auto bits = std::bit_cast<Bits>(nearest);
  if (rounding == Rounding::Even)
    return bits;
  double excess = std::abs(double(nearest)) - std::abs(exact);
  if (rounding == (exact < 0 ? Rounding::Down : Rounding::Up))
    return bits + (excess < 0);
  return bits - (excess > 0);
}

inline uint32_t encodeFloat(double exact, bool half,
                            adreno::Rounding rounding) {
  return half ? flushHalf(roundToBits<_Float16, uint16_t>(exact, rounding))
              : flushFull(roundToBits<float, uint32_t>(exact, rounding));
}

/// What a half register receives of a 32-bit texel or attribute.
inline uint32_t narrow(uint32_t bits, bool isFloat) {
  return isFloat ? encodeFloat(asFloat(bits), true, adreno::Rounding::Zero)
                 : bits & 0xffff;
}

/// The 32-bit form of a half register's value.
inline uint32_t widen(uint32_t bits, adreno::Type type) {
  if (adreno::isFloat(type))
    return asBits(decodeFloat(bits, true));
  return adreno::isSigned(type) ? int16_t(bits) : bits;
}

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_FLOAT_H
