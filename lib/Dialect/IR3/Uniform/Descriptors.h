//===- Descriptors.h - The descriptors that an op names ---------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_IR3_UNIFORM_DESCRIPTORS_H
#define IR3_LIB_DIALECT_IR3_UNIFORM_DESCRIPTORS_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

struct DescriptorSlot {
  uint32_t set = 0, index = 0;

  bool operator==(const DescriptorSlot &) const = default;
};

struct NamedDescriptors {
  /// The texture, image or buffer.
  DescriptorSlot resource;
  std::optional<DescriptorSlot> sampler;
};

/// Nothing if `inst` names no descriptor, or chooses one at run time.
std::optional<NamedDescriptors> getNamedDescriptors(InstOp inst);

/// Whether the descriptors are valid even in a draw that never reaches their
/// user. An element of an array need not be.
bool areAlwaysValid(const NamedDescriptors &descriptors,
                    const adreno::ProgramInfo &info);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_UNIFORM_DESCRIPTORS_H
