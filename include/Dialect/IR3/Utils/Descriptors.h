//===- Descriptors.h - The descriptors that an op names ---------*- C++ -*-===//

#ifndef IR3_DIALECT_IR3_UTILS_DESCRIPTORS_H
#define IR3_DIALECT_IR3_UTILS_DESCRIPTORS_H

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
/// user. Those of an array or of a partially bound binding need not be.
bool areAlwaysValid(const NamedDescriptors &descriptors,
                    const adreno::ProgramInfo &info);

/// Whether `inst` could fault in a lane that was not meant to reach it, for
/// want of a descriptor.
bool mayUseUnwrittenDescriptor(InstOp inst, const adreno::ProgramInfo &info);

} // namespace ir3

#endif // IR3_DIALECT_IR3_UTILS_DESCRIPTORS_H
