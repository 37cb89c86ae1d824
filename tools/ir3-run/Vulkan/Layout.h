//===- Layout.h - A pipeline's descriptors and push constants -------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_LAYOUT_H
#define IR3_TOOLS_IR3_RUN_VULKAN_LAYOUT_H

#include "Mirrors.h"
#include "Shader.h"

namespace ir3::run::vulkan {

/// One of the script's bindings, and what the shaders declare for it.
struct UsedBinding {
  const exec::amber::DescriptorBinding *bound = nullptr;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_SAMPLER;
  VkShaderStageFlags stages = 0;
  /// The OpTypeImage, if it has one.
  Instruction image;
  bool isCompared = false;
  /// What its format needs, if it is stored to or loaded without being named.
  VkFormatFeatureFlags2 formatless = 0;
  uint32_t attachmentIndex = 0;
};

/// Its descriptor must name the view that the framebuffer has.
struct InputAttachment {
  const UsedBinding *binding;
  uint32_t element;
  VkImageView view;
};

/// Holds only the bindings that the shaders use.
class Layout {
public:
  Layout(Scope &scope, const exec::amber::Pipeline &pipeline,
         const Shaders &shaders);

  /// Writes the descriptors, and returns what binds them.
  llvm::unique_function<void(VkCommandBuffer)>
  prepare(Mirrors &mirrors, llvm::ArrayRef<InputAttachment> inputs = {}) const;

  VkPipelineLayout handle = VK_NULL_HANDLE;
  std::vector<UsedBinding> bindings;

private:
  void use(Scope &scope, const Shader &shader, Id variable);
  void checkLimits(Scope &scope, VkShaderStageFlags stage) const;

  const exec::amber::Pipeline &pipeline;
  /// Null descriptors, for what the script leaves unbound. Vulkan wants them
  /// even where a constant keeps the shader from ever reaching them.
  std::deque<exec::amber::DescriptorBinding> standIns;
  std::vector<VkDescriptorSetLayout> setLayouts;
};

/// Fills all the descriptors of a binding. `isInteger` is the kind of border
/// for a sampler that has no image of its own.
void writeDescriptors(Mirrors &mirrors, const UsedBinding &binding,
                      VkDescriptorSet set, bool isInteger);

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_LAYOUT_H
