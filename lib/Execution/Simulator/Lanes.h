//===- Lanes.h - The lanes of an Adreno's wave ------------------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_LANES_H
#define IR3_LIB_EXECUTION_SIMULATOR_LANES_H

#include "Core/Lanes.h"
#include "ISA/Instruction.h"

namespace ir3::exec::sim {

using namespace core;

constexpr unsigned maxLanes = 128;

using LaneMask = __uint128_t;
constexpr LaneMask allLanes = ~LaneMask(0);

constexpr LaneMask laneBit(unsigned lane) { return LaneMask(1) << lane; }
/// Lanes 0 to `count` - 1.
constexpr LaneMask firstLanes(unsigned count) {
  return count >= maxLanes ? allLanes : laneBit(count) - 1;
}
/// The four-bit `pattern` in every quad.
constexpr LaneMask inEachQuad(unsigned pattern) {
  return allLanes / 0xf * pattern;
}

/// 32 bits, or 16 with zeros above.
using Value = LaneValue<LaneMask, maxLanes>;

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_LANES_H
