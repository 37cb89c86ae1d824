//===- Scope.h - Vulkan objects that live and fail together ---------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_SCOPE_H
#define IR3_TOOLS_IR3_RUN_VULKAN_SCOPE_H

#include "Device.h"

#include "llvm/ADT/FunctionExtras.h"

namespace ir3::run::vulkan {

/// Creates Vulkan objects, and destroys them in reverse. After a failure or an
/// unmet need it creates nothing more, so nothing invalid reaches the driver,
/// and a caller checks once, before it uses any of the objects.
class Scope {
public:
  explicit Scope(const Device &device) : device(device) {}
  Scope(const Scope &) = delete;
  ~Scope();

  /// Each of these returns whether all is still well.
  bool check(VkResult result);
  bool check(llvm::Error error);
  /// Unless `holds`, the script is wrong.
  bool expect(bool holds, const llvm::Twine &message);
  /// Unless `holds`, the driver lacks `what`.
  bool need(bool holds, const llvm::Twine &what);
  bool needFeature(bool used, llvm::StringRef name) {
    return need(!used || device.offers(name), name);
  }
  bool needAtMost(uint64_t amount, uint64_t limit, const llvm::Twine &name);
  bool needMultiple(uint64_t offset, uint64_t limit, const llvm::Twine &name);

  bool failed() const { return !failure.empty(); }
  llvm::Error getError() const;

  /// A command of an extension that is enabled.
  template <typename Function>
  Function lookUp(const char *name) const {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(device.handle, name));
  }

  template <typename Info, typename Handle>
  Handle make(VkResult (*create)(VkDevice, const Info *,
                                 const VkAllocationCallbacks *, Handle *),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks *),
              const std::type_identity_t<Info> &info) {
    Handle handle = VK_NULL_HANDLE;
    if (!failed() && check(create(device.handle, &info, nullptr, &handle)))
      cleanups.push_back(
          [=, this] { destroy(device.handle, handle, nullptr); });
    return handle;
  }

  VkPipeline makePipeline(const VkComputePipelineCreateInfo &info);
  VkPipeline makePipeline(const VkGraphicsPipelineCreateInfo &info);
  VkShaderModule makeModule(llvm::ArrayRef<uint32_t> words);
  /// `sizes` has room for all of `layouts`.
  std::vector<VkDescriptorSet>
  makeSets(llvm::ArrayRef<VkDescriptorSetLayout> layouts,
           std::vector<VkDescriptorPoolSize> sizes);

  struct HostBuffer {
    VkBuffer handle = VK_NULL_HANDLE;
    llvm::MutableArrayRef<uint8_t> bytes;
  };
  /// Zeroed, mapped, and fit for any use that its `texels` allow. Empty after a
  /// failure.
  HostBuffer makeBuffer(uint64_t size, VkFormat texels = VK_FORMAT_UNDEFINED);
  VkImage makeImage(const VkImageCreateInfo &info);

  /// Unless something has failed, runs the commands that `record` gives.
  void execute(llvm::function_ref<void(VkCommandBuffer)> record);

  const Device &device;

private:
  VkDeviceMemory allocate(VkMemoryRequirements needs,
                          VkMemoryPropertyFlags wanted);

  std::string failure;
  bool isUnsupported = false;
  std::vector<llvm::unique_function<void()>> cleanups;
};

/// Makes all that came before visible to all that follows, and to the host.
void waitForAll(VkCommandBuffer commands,
                llvm::ArrayRef<VkImageMemoryBarrier> transitions = {});

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_SCOPE_H
