//===- Alu.h - What the float and integer instructions share ----*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_ALU_H
#define IR3_LIB_EXECUTION_SIMULATOR_ALU_H

#include "ISA/GPU.h"
#include "ISA/Instruction.h"

namespace ir3::exec::sim {

/// A multiply-add reads its addend this many slots after its factors.
inline unsigned getAddendLateness(const adreno::GPU &gpu) {
  return gpu.hasShortDelays ? 1 : 2;
}

/// Whether the operation runs at 16 bits. An immediate has no size of its own.
inline bool hasHalfSources(const adreno::Instruction &instruction) {
  for (adreno::Operand source : instruction.sources())
    if (!source.isImmediate())
      return source.half;
  return instruction.srcs[0].half;
}

template <typename T>
bool compare(adreno::Condition condition, T a, T b) {
  using adreno::Condition;
  switch (condition) {
  case Condition::LT:
    return a < b;
  case Condition::LE:
    return a <= b;
  case Condition::GT:
    return a > b;
  case Condition::GE:
    return a >= b;
  case Condition::EQ:
    return a == b;
  default:
    return a != b;
  }
}

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_ALU_H
