//===- Components.h - Vectors in staging registers --------------*- C++ -*-===//
//
// The device's texels and varyings have 32 bits in each component. In registers
// they may have 16, two to a register.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_COMPONENTS_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_COMPONENTS_H

#include "Warp.h"

namespace ir3::exec::mali {

inline bool isHalf(RegisterFormat format) {
  return format == RegisterFormat::F16 || format == RegisterFormat::S16 ||
         format == RegisterFormat::U16;
}

/// The registers that hold `components`, of 32 bits each.
inline Run packComponents(const Warp &warp, Run components,
                          RegisterFormat format) {
  if (!isHalf(format))
    return components;
  Run registers((components.size() + 1) / 2, splat(0));
  if (components.size() % 2)
    warp.undefine(registers.back(), bytesOf(allLanes, 2, 2),
                  "leaves that half unwritten");
  for (auto [index, component] : llvm::enumerate(components)) {
    Value &to = registers[index / 2];
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      to[lane] |= uint32_t(format == RegisterFormat::F16
                               ? floatToHalf(asFloat(component[lane]))
                               : uint16_t(component[lane]))
                  << 16 * (index % 2);
    if (component.undefined)
      to.undefine(bytesOf(lanesOf(component.undefined), 2 * (index % 2), 2),
                  component.origin);
  }
  return registers;
}

/// `count` components from the staging registers, widened to 32 bits. One that
/// is undefined in a lane has `undefinedBits` there.
inline Run readComponents(Warp &warp, const Step &step, unsigned count,
                          RegisterFormat format, unsigned skip = 0) {
  bool half = isHalf(format);
  Run registers = warp.readStaging(step, half ? (count + 1) / 2 : count, skip);
  Run components;
  for (unsigned index = 0; index < count; ++index) {
    Value &value = components.emplace_back(registers[half ? index / 2 : index]);
    if (half) {
      value.undefined = value.undefined >> 16 * (index % 2) & 0xffff;
      for (uint32_t &word : value.bits) {
        uint16_t part = word >> 16 * (index % 2);
        word = format == RegisterFormat::F16   ? asBits(halfToFloat(part))
               : format == RegisterFormat::S16 ? uint32_t(int16_t(part))
                                               : part;
      }
    }
    // A comparison may know bounds on it, which its bits are within.
    if (!warp.isCompared())
      forEachLane(lanesOf(value.undefined),
                  [&](unsigned lane) { value[lane] = undefinedBits; });
  }
  return components;
}

inline void setTexel(Run &components, unsigned lane, const Texel &texel) {
  for (auto [component, bits] : llvm::zip(components, texel))
    component[lane] = bits;
}

/// Loads the results of a message that runs before a fragment shader does.
Run loadVaryingEarly(Warp &warp, const MessagePreload &message);
Run sampleEarly(Warp &warp, const MessagePreload &message);

/// Components of a varying, for VAR_TEX.
Run interpolateVarying(Warp &warp, const Step &step, unsigned index,
                       unsigned count);

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_COMPONENTS_H
