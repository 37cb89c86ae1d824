//===- FixedState.h - A script's graphics state, as Vulkan takes it -------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_FIXEDSTATE_H
#define IR3_TOOLS_IR3_RUN_VULKAN_FIXEDSTATE_H

#include "Scope.h"

#include "Execution/Device/GraphicsState.h"

namespace ir3::run::vulkan {

/// What a graphics pipeline needs besides the script's state.
struct PipelineParts {
  llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  exec::Topology topology = exec::Topology::TriangleList;
  std::vector<VkVertexInputBindingDescription> vertexBuffers;
  std::vector<VkVertexInputAttributeDescription> attributes;

  VkExtent2D size = {};
  uint32_t samples = 1;
  /// For each colour attachment; null leaves it as it is.
  std::vector<const exec::Format *> colors;
  /// One of these two.
  VkRenderPass renderPass = VK_NULL_HANDLE;
  const VkPipelineRenderingCreateInfo *rendering = nullptr;
};

VkPipeline makeGraphicsPipeline(Scope &scope, const exec::GraphicsState &state,
                                const PipelineParts &parts);

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_FIXEDSTATE_H
