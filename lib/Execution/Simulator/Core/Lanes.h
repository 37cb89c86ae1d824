//===- Lanes.h - Sets of lanes, and a value in each -------------*- C++ -*-===//
//
// Correct code copies and computes with registers that hold nothing: a variable
// set on one path only, a select's unused side. So a value says in which lanes
// it is undefined and why, and the error comes when such a lane has an effect.
//
// A set of lanes is an unsigned integer of up to 128 bits.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_CORE_LANES_H
#define IR3_LIB_EXECUTION_SIMULATOR_CORE_LANES_H

#include <array>
#include <bit>
#include <cstdint>

namespace ir3::exec::core {

template <typename Mask>
constexpr bool hasLane(Mask mask, unsigned lane) {
  return (mask >> lane) & 1;
}

/// `mask` must not be empty.
constexpr unsigned firstLane(__uint128_t mask) {
  return uint64_t(mask) ? std::countr_zero(uint64_t(mask))
                        : 64 + std::countr_zero(uint64_t(mask >> 64));
}
constexpr unsigned lastLane(__uint128_t mask) {
  return mask >> 64 ? 127 - std::countl_zero(uint64_t(mask >> 64))
                    : 63 - std::countl_zero(uint64_t(mask));
}

template <typename Mask, typename Fn>
void forEachLane(Mask mask, Fn &&fn) {
  for (unsigned base = 0; base < 8 * sizeof(Mask); base += 64)
    for (auto word = uint64_t(mask >> base); word; word &= word - 1)
      fn(base + unsigned(std::countr_zero(word)));
}

/// The lanes of `mask` for which `test` holds.
template <typename Mask, typename Fn>
Mask filterLanes(Mask mask, Fn &&test) {
  std::array<uint64_t, 2> words = {};
  forEachLane(mask, [&](unsigned lane) {
    words[lane / 64] |= uint64_t(bool(test(lane))) << lane % 64;
  });
  return Mask(__uint128_t(words[1]) << 64 | words[0]);
}

/// Where a value became undefined.
struct Origin {
  unsigned instruction = 0;
  /// What that instruction does. Null if it reads `reg` before any write.
  const char *reason = nullptr;
  uint16_t reg = 0;
  bool half = false;
};

/// What an undefined value looks like from outside the shader.
constexpr uint32_t undefinedBits = 0xdeadbeef;

/// 32 bits in each lane that is executing. They are defined or not in equal
/// parts: bit `part * numLanes + lane` of a `Mask` stands for one.
template <typename Mask, unsigned numLanes>
struct LaneValue {
  // NOLINTNEXTLINE(modernize-use-equals-default): that would zero `bits`.
  LaneValue() {}

  uint32_t &operator[](unsigned lane) { return bits[lane]; }
  uint32_t operator[](unsigned lane) const { return bits[lane]; }

  /// Becomes undefined in those of `parts` where `source` is.
  void inherit(const LaneValue &source, Mask parts) {
    if (Mask tainted = source.undefined & parts)
      undefine(tainted, source.origin);
  }
  void undefine(Mask parts, const Origin &cause) {
    undefined |= parts;
    origin = cause;
  }
  /// Takes lane `from` of `source`, defined or not.
  void copyLane(unsigned lane, const LaneValue &source, unsigned from) {
    bits[lane] = source[from];
    for (unsigned base = 0; base < 8 * sizeof(Mask); base += numLanes)
      if (hasLane(source.undefined, base + from))
        undefine(Mask(1) << (base + lane), source.origin);
  }

  std::array<uint32_t, numLanes> bits;
  Mask undefined = 0;
  Origin origin;
};

} // namespace ir3::exec::core

#endif // IR3_LIB_EXECUTION_SIMULATOR_CORE_LANES_H
