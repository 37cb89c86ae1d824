//===- Lanes.h - The lanes of a warp ----------------------------*- C++ -*-===//
//
// Narrow values share a register with garbage, so each byte of each lane is
// defined or not on its own.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_LANES_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_LANES_H

#include "../Core/Float.h"
#include "../Core/Lanes.h"
#include "ISA/Bifrost/Instruction.h"

namespace ir3::exec::mali {

using namespace bifrost;
using namespace core;

constexpr unsigned maxLanes = 8;

using LaneMask = uint32_t;
/// Bit `8 * byte + lane`.
using ByteMask = uint32_t;
using Words = std::array<uint32_t, maxLanes>;
using Value = LaneValue<ByteMask, maxLanes>;

constexpr LaneMask allLanes = 0xff;
constexpr ByteMask allBytes = ~0u;

constexpr LaneMask laneBit(unsigned lane) { return 1u << lane; }
constexpr LaneMask firstLanes(unsigned count) { return laneBit(count) - 1; }

/// `count` bytes from byte `first`, in each of `lanes`.
constexpr ByteMask bytesOf(LaneMask lanes, unsigned first = 0,
                           unsigned count = 4) {
  return count ? lanes * (0x01010101u >> 8 * (4 - count)) << 8 * first : 0;
}
/// The lanes that have any byte in `bytes`.
constexpr LaneMask lanesOf(ByteMask bytes) {
  bytes |= bytes >> 16;
  return (bytes | bytes >> 8) & allLanes;
}
/// The bits of `lane`'s word that are in `bytes`.
constexpr uint32_t bitsOf(ByteMask bytes, unsigned lane) {
  return (bytes >> lane & 0x01010101) * 0xff;
}

/// In an `Origin`: whichever instruction reads the value.
constexpr unsigned theReader = ~0u;

inline Value splat(uint32_t bits) {
  Value value;
  value.bits.fill(bits);
  return value;
}

inline Value makeUndefined(const Origin &origin) {
  Value value = splat(undefinedBits);
  value.undefine(allBytes, origin);
  return value;
}

/// `count` registers from `first`. Those past the last are left out.
constexpr uint64_t registerRun(unsigned first, unsigned count) {
  return ((uint64_t(1) << count) - 1) << first;
}

inline float halfToFloat(uint16_t bits) {
  return std::bit_cast<_Float16>(bits);
}
inline uint16_t floatToHalf(float value) {
  return std::bit_cast<uint16_t>(_Float16(value));
}

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_LANES_H
