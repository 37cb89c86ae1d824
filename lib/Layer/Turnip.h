//===- Turnip.h - A device whose compute pipelines get our code -*- C++ -*-===//

#ifndef IR3_LIB_LAYER_TURNIP_H
#define IR3_LIB_LAYER_TURNIP_H

#include "Pipeline.h"
#include "Settings.h"
#include "Vulkan.h"

#include "Compiler/Compiler.h"

#include "llvm/Support/VersionTuple.h"

namespace ir3::layer {

/// What a physical device says of itself.
struct Properties {
  Properties(VkPhysicalDevice device, PFN_vkGetPhysicalDeviceProperties2 query);

  VkPhysicalDeviceProperties core = {};
  uint32_t subgroupSize = 0;
  bool isTurnip = false;
  /// These are filled in only for Turnip.
  llvm::VersionTuple mesa;
  VkPhysicalDeviceDescriptorBufferPropertiesEXT descriptors = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
};

class Turnip {
public:
  /// An error says why nothing on this device can be replaced.
  static llvm::Expected<std::unique_ptr<Turnip>>
  create(const Properties &properties);

  /// Has `create` make the device of `info`, with what the layer needs added.
  /// After an error it has not been called.
  static llvm::Error
  createDevice(const VkDeviceCreateInfo &info,
               llvm::function_ref<void(const VkDeviceCreateInfo &)> create);

  /// `handle` is the driver's own pipeline for `info`. Puts one with our code
  /// in its place, or logs why not.
  void replace(VkDevice device, const DeviceFunctions &next,
               const VkComputePipelineCreateInfo &info,
               const Pipeline &pipeline, const VkAllocationCallbacks *allocator,
               VkPipeline &handle) const;

private:
  Turnip(const Properties &properties, Settings settings)
      : properties(properties), settings(std::move(settings)) {}

  Properties properties;
  Settings settings;
  std::unique_ptr<Compiler> compiler;
};

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_TURNIP_H
