//===- Lanes.h - Sets of lanes, and a value in each -------------*- C++ -*-===//
//
// Correct code copies and computes with registers that hold nothing: a variable
// set on one path only, a select's unused side. So a value says in which lanes
// it is undefined and why, and the error comes when such a lane has an effect.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_LANES_H
#define IR3_LIB_EXECUTION_SIMULATOR_LANES_H

#include "ISA/Instruction.h"

#include <array>
#include <bit>
#include <cstdint>

namespace ir3::exec::sim {

constexpr unsigned maxLanes = 128;

using LaneMask = __uint128_t;
constexpr LaneMask allLanes = ~LaneMask(0);

constexpr LaneMask laneBit(unsigned lane) { return LaneMask(1) << lane; }
constexpr bool hasLane(LaneMask mask, unsigned lane) {
  return (mask >> lane) & 1;
}
/// Lanes 0 to `count` - 1.
constexpr LaneMask firstLanes(unsigned count) {
  return count >= maxLanes ? allLanes : laneBit(count) - 1;
}
/// The four-bit `pattern` in every quad.
constexpr LaneMask inEachQuad(unsigned pattern) {
  return allLanes / 0xf * pattern;
}

/// `mask` must not be empty.
constexpr unsigned firstLane(LaneMask mask) {
  return uint64_t(mask) ? std::countr_zero(uint64_t(mask))
                        : 64 + std::countr_zero(uint64_t(mask >> 64));
}
constexpr unsigned lastLane(LaneMask mask) {
  return mask >> 64 ? 127 - std::countl_zero(uint64_t(mask >> 64))
                    : 63 - std::countl_zero(uint64_t(mask));
}

template <typename Fn>
void forEachLane(LaneMask mask, Fn &&fn) {
  for (unsigned base = 0; base < maxLanes; base += 64)
    for (auto word = uint64_t(mask >> base); word; word &= word - 1)
      fn(base + unsigned(std::countr_zero(word)));
}

/// The lanes of `mask` for which `test` holds.
template <typename Fn>
LaneMask filterLanes(LaneMask mask, Fn &&test) {
  std::array<uint64_t, 2> words = {};
  forEachLane(mask, [&](unsigned lane) {
    words[lane / 64] |= uint64_t(bool(test(lane))) << lane % 64;
  });
  return LaneMask(words[1]) << 64 | words[0];
}

/// Where a value became undefined.
struct Origin {
  unsigned instruction = 0;
  /// What that instruction does. Null if it reads `operand` before any write.
  const char *reason = nullptr;
  adreno::Operand operand;
};

/// What an undefined value looks like from outside the shader.
constexpr uint32_t undefinedBits = 0xdeadbeef;

/// 32 bits, or 16 with zeros above, in each lane that is executing.
struct Value {
  // NOLINTNEXTLINE(modernize-use-equals-default): that would zero `bits`.
  Value() {}

  uint32_t &operator[](unsigned lane) { return bits[lane]; }
  uint32_t operator[](unsigned lane) const { return bits[lane]; }

  /// Becomes undefined in those of `lanes` where `source` is.
  void inherit(const Value &source, LaneMask lanes) {
    if (LaneMask tainted = source.undefined & lanes)
      undefine(tainted, source.origin);
  }
  void undefine(LaneMask lanes, const Origin &cause) {
    undefined |= lanes;
    origin = cause;
  }
  /// Takes lane `from` of `source`, defined or not.
  void copyLane(unsigned lane, const Value &source, unsigned from) {
    bits[lane] = source[from];
    if (hasLane(source.undefined, from))
      undefine(laneBit(lane), source.origin);
  }

  std::array<uint32_t, maxLanes> bits;
  LaneMask undefined = 0;
  Origin origin;
};

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_LANES_H
