//===- Vulkan.h - What the layer uses of Vulkan's C API ---------*- C++ -*-===//

#ifndef IR3_LIB_LAYER_VULKAN_H
#define IR3_LIB_LAYER_VULKAN_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

namespace ir3::layer {

/// The functions of the next layer, or of the driver.
struct DeviceFunctions {
  PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr = nullptr;
#define IR3_HOOK(name) PFN_vk##name vk##name = nullptr;
#define IR3_CALL IR3_HOOK
#include "Functions.def"
};

/// The first structure of this type in a `pNext` chain, or null.
template <typename T>
const T *findInChain(const void *chain, VkStructureType type) {
  const auto *link = static_cast<const VkBaseInStructure *>(chain);
  while (link && link->sType != type)
    link = link->pNext;
  return reinterpret_cast<const T *>(link);
}

/// VkPipelineCreateFlags2CreateInfo, which the oldest headers that we take
/// lack.
struct WideFlags {
  static constexpr int32_t type = 1000470005;
  VkStructureType sType;
  const void *pNext;
  uint64_t flags;
};

template <typename PipelineInfo>
uint64_t getFlags(const PipelineInfo &info) {
  const auto *wide =
      findInChain<WideFlags>(info.pNext, VkStructureType(WideFlags::type));
  return wide ? wide->flags : info.flags;
}

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_VULKAN_H
