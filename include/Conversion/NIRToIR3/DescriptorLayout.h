//===- DescriptorLayout.h - Where each binding's descriptors lie *- C++ -*-===//
//
// A descriptor set is an array of 64-byte slots. Its bindings take them in
// order, except that dynamic buffers are gathered in the GPU's last set.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_DESCRIPTORLAYOUT_H
#define IR3_CONVERSION_NIRTOIR3_DESCRIPTORLAYOUT_H

#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/NIR/Analysis/Layout.h"

namespace ir3 {

/// The elements that a reflected layout gives to an array of unknown length
/// when another binding follows it.
inline constexpr uint32_t reflectedArrayLength = 256;

/// Whether storage buffer descriptors count 16-bit elements, not 32-bit ones.
inline bool has16BitStorage(const Target &target) {
  return target.gpu.storage16Bit && target.options.storage16Bit;
}

/// Whether a storage buffer has a second descriptor, for 32-bit elements.
inline bool hasWordDescriptor(const Target &target) {
  return has16BitStorage(target) && !target.gpu.hasIsamV;
}

/// Places every binding of `layout`. The result is sorted by set and binding.
llvm::Expected<std::vector<adreno::DescriptorBinding>>
placeDescriptors(const PipelineLayout &layout, const Target &target);

/// Does so for the target's layout, or else for the one that `shader` reflects.
llvm::Expected<std::vector<adreno::DescriptorBinding>>
placeDescriptors(const nir::ShaderInfo &shader, const Target &target);

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_DESCRIPTORLAYOUT_H
