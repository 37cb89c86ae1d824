//===- Device.h - The installed Vulkan driver -----------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_DEVICE_H
#define IR3_TOOLS_IR3_RUN_VULKAN_DEVICE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <mutex>
#include <vulkan/vulkan_core.h>

namespace ir3::run::vulkan {

/// The first device that draws and computes, with every feature enabled that it
/// has and that a script can use.
class Device {
public:
  /// Opens it at the first call, for as long as the process lasts.
  static llvm::Expected<const Device &> get();

  /// Takes the name of an extension, a feature, a boolean property, or a bit of
  /// VkSubgroupFeatureFlags.
  bool offers(llvm::StringRef name) const { return offered.contains(name); }
  /// Takes a script's DEVICE_FEATURE or the like.
  bool meets(llvm::StringRef requirement) const;
  bool allowsCapability(uint32_t capability) const;
  bool allowsSPIRVExtension(llvm::StringRef name) const;

  struct FormatFeatures {
    VkFormatFeatureFlags2 image = 0, buffer = 0;
  };
  FormatFeatures getFeatures(VkFormat format) const;

  /// Waits until `commands` have run. Any thread may call it.
  VkResult execute(VkCommandBuffer commands) const;

  VkPhysicalDevice physical = nullptr;
  VkDevice handle = nullptr;
  uint32_t queueFamily = 0;

  std::string name;
  VkPhysicalDeviceLimits limits = {};
  VkPhysicalDeviceVulkan11Properties properties11 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties properties12 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan13Properties properties13 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceTransformFeedbackPropertiesEXT feedback = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT};

private:
  bool choose();
  void readProperties();
  VkResult create();

  VkInstance instance = nullptr;
  VkQueue queue = nullptr;
  mutable std::mutex queueLock;
  llvm::StringSet<> offered;
};

std::string getCapabilityName(uint32_t capability);

/// VK_FORMAT_UNDEFINED unless Vulkan 1.0 has a format of this name.
VkFormat getFormat(llvm::StringRef name);

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_DEVICE_H
