//===- Varyings.h - A varying between three vertices ------------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_CORE_VARYINGS_H
#define IR3_LIB_EXECUTION_SIMULATOR_CORE_VARYINGS_H

#include "Execution/Device/StageIO.h"
#include "Float.h"

namespace ir3::exec::core {

inline uint32_t interpolateWord(const RasterPrimitive &primitive, unsigned slot,
                                unsigned component, float i, float j) {
  auto get = [&](unsigned vertex) -> double {
    return asFloat(primitive.vertices[vertex]->slots[slot][component]);
  };
  return asBits(get(0) + i * (get(1) - get(0)) + j * (get(2) - get(0)));
}

} // namespace ir3::exec::core

#endif // IR3_LIB_EXECUTION_SIMULATOR_CORE_VARYINGS_H
