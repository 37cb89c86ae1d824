//===- Occupancy.h - What registers cost a shader ---------------*- C++ -*-===//
//
// A core holds fewer waves the more registers each needs, in steps. Within a
// step registers are free, so passes aim at the top of one.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_ANALYSIS_OCCUPANCY_H
#define IR3_DIALECT_IR3_ANALYSIS_OCCUPANCY_H

#include "Dialect/IR3/Target/Attribute.h"
#include "ISA/ProgramInfo.h"

namespace ir3 {

class Occupancy {
public:
  /// The 16-bit units in a vec4.
  static constexpr unsigned vec4Units = 8;

  Occupancy(const Target &target, const adreno::ProgramInfo &info);

  /// Whether a footprint of this many vec4s runs in waves of double size.
  bool isDoubled(unsigned footprint) const;
  /// The lanes that a core then holds, or 0 if the shader could not run.
  unsigned getLanes(unsigned footprint) const;

  /// The time that a core spends on a wave. Its slots are its own, but its
  /// stalls are shared among the resident waves.
  uint64_t getCoreTime(uint64_t slots, uint64_t stalls,
                       unsigned footprint) const;

  /// The most units with which the shader runs at all.
  unsigned getLimit() const;
  /// The most units that cost no more lanes than `units` do, up to the limit.
  unsigned getBudget(unsigned units) const;

private:
  const adreno::GPU &gpu;
  adreno::ResourceUse use;
  unsigned requiredWaveSize;
};

/// The vec4s of each file up to the last general register that is defined.
struct Footprints {
  unsigned full = 0, half = 0;

  void add(mlir::Operation *op, const adreno::GPU &gpu);
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_ANALYSIS_OCCUPANCY_H
