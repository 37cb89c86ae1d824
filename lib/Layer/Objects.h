//===- Objects.h - What a device's handles stand for ------------*- C++ -*-===//
//
// A pipeline is created from handles. The layer keeps what each was made from,
// to describe the pipeline in full. Any thread may call these.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_LAYER_OBJECTS_H
#define IR3_LIB_LAYER_OBJECTS_H

#include "Pipeline.h"
#include "Vulkan.h"

#include <atomic>
#include <map>
#include <mutex>

namespace ir3::layer {

template <typename Handle, typename Value>
class HandleMap {
public:
  void set(Handle handle, Value value) {
    std::lock_guard lock(mutex);
    values[handle] = std::move(value);
  }
  void erase(Handle handle) {
    std::lock_guard lock(mutex);
    values.erase(handle);
  }
  Value get(Handle handle, Value otherwise = {}) const {
    std::lock_guard lock(mutex);
    auto found = values.find(handle);
    return found == values.end() ? otherwise : found->second;
  }

private:
  mutable std::mutex mutex;
  std::map<Handle, Value> values;
};

class Objects {
public:
  explicit Objects(const VkDeviceCreateInfo &info);

  void add(VkShaderModule handle, const VkShaderModuleCreateInfo &info);
  void add(VkDescriptorSetLayout handle,
           const VkDescriptorSetLayoutCreateInfo &info);
  void add(VkPipelineLayout handle, const VkPipelineLayoutCreateInfo &info);
  void add(VkRenderPass handle, const VkRenderPassCreateInfo &info);
  void add(VkRenderPass handle, const VkRenderPassCreateInfo2 &info);
  void add(const VkSamplerCreateInfo &info);

  /// `fullSize` is the subgroup size that the device reports.
  Pipeline describe(const VkComputePipelineCreateInfo &info,
                    uint32_t fullSize) const;
  Pipeline describe(const VkGraphicsPipelineCreateInfo &info) const;

  HandleMap<VkShaderModule, std::shared_ptr<const std::string>> modules;
  /// Each as if it were set 0 of a pipeline layout.
  HandleMap<VkDescriptorSetLayout, Layout> sets;
  HandleMap<VkPipelineLayout, Layout> layouts;
  /// The view mask of each subpass. Those that are missing are 0.
  HandleMap<VkRenderPass, std::vector<uint32_t>> passes;

private:
  Pipeline describe(llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages,
                    VkPipelineLayout layout) const;

  uint32_t getViewMask(const VkGraphicsPipelineCreateInfo &info) const;

  bool isRobust = false;
  /// Some sampler converts YCbCr or is subsampled.
  std::atomic<bool> hasSpecialSampler = false;
};

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_OBJECTS_H
