//===- VulkanDevice.h - The installed Vulkan driver -----------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKANDEVICE_H
#define IR3_TOOLS_IR3_RUN_VULKANDEVICE_H

#include "Execution/Amber/Script.h"

#include "llvm/ADT/FunctionExtras.h"

#include <vulkan/vulkan_core.h>

namespace ir3::run {

/// Creates Vulkan objects, and destroys them in reverse. After a failure it
/// creates nothing more, so a caller checks once, before it uses any of them.
class VulkanScope {
public:
  explicit VulkanScope(VkDevice device = nullptr) : device(device) {}
  VulkanScope(const VulkanScope &) = delete;
  ~VulkanScope();

  /// Returns whether all is still well.
  bool check(VkResult result);
  bool failed() const { return firstFailure != VK_SUCCESS; }
  llvm::Error getError() const;

  template <typename Info, typename Handle>
  Handle make(VkResult (*create)(VkDevice, const Info *,
                                 const VkAllocationCallbacks *, Handle *),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks *),
              const std::type_identity_t<Info> &info) {
    Handle handle = VK_NULL_HANDLE;
    if (!failed() && check(create(device, &info, nullptr, &handle)))
      defer([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }

  void defer(llvm::unique_function<void()> cleanup) {
    cleanups.push_back(std::move(cleanup));
  }

private:
  VkDevice device;
  VkResult firstFailure = VK_SUCCESS;
  std::vector<llvm::unique_function<void()>> cleanups;
};

/// The first device that computes, with every core feature that it has.
class VulkanDevice {
public:
  /// Enables the device extensions that `script` declares.
  llvm::Error open(const exec::amber::Script &script);

  /// Memory that the host sees, if `mapped`.
  VkDeviceMemory allocate(VulkanScope &scope, VkMemoryRequirements needs,
                          bool mapped) const;

  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;
  VkQueue queue = nullptr;
  uint32_t queueFamily = 0;
  VkPhysicalDeviceProperties properties = {};

private:
  bool choose(VkInstance instance);

  VulkanScope lifetime;
};

/// VK_FORMAT_UNDEFINED unless the channels are RGBA or BGRA of one width.
VkFormat getVulkanFormat(const exec::Format &format);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_VULKANDEVICE_H
