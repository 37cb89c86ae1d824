//===- Float.h - The shader core's floating point ---------------*- C++ -*-===//
//
// IEEE 754 in two widths, except that denormals are flushed to zero both going
// into an instruction and coming out.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_FLOAT_H
#define IR3_LIB_EXECUTION_SIMULATOR_FLOAT_H

#include "Core/Float.h"
#include "ISA/Fields.h"

namespace ir3::exec::sim {

using namespace core;

inline float decodeFloat(uint32_t bits, bool half) {
  return half ? float(std::bit_cast<_Float16>(flushHalf(bits)))
              : asFloat(flushFull(bits));
}

inline uint32_t encodeFloat(double exact, bool half,
                            adreno::Rounding rounding) {
  using enum llvm::RoundingMode;
  using adreno::Rounding;
  llvm::RoundingMode mode = rounding == Rounding::Even   ? NearestTiesToEven
                            : rounding == Rounding::Up   ? TowardPositive
                            : rounding == Rounding::Down ? TowardNegative
                                                         : TowardZero;
  return half ? flushHalf(roundToBits<_Float16, uint16_t>(exact, mode))
              : flushFull(roundToBits<float, uint32_t>(exact, mode));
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
