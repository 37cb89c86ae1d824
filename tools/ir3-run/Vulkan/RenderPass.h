//===- RenderPass.h - The attachments of a draw ---------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_RENDERPASS_H
#define IR3_TOOLS_IR3_RUN_VULKAN_RENDERPASS_H

#include "Layout.h"

namespace ir3::run::vulkan {

/// One subpass, which loads and stores everything. An input attachment is a
/// copy of its buffer from before the draw.
class RenderPass {
public:
  /// With `onlyView` there is no multiview, and one layer is drawn to.
  RenderPass(Scope &scope, const exec::amber::Pipeline &pipeline,
             const Layout &layout, std::optional<uint32_t> onlyView);

  /// Also gives the views that the descriptors of input attachments need.
  VkFramebuffer makeFramebuffer(Mirrors &mirrors,
                                std::vector<InputAttachment> &inputs) const;

  VkRenderPass handle = VK_NULL_HANDLE;
  uint32_t samples = 1;

private:
  struct Attachment {
    const exec::amber::Buffer *buffer;
    /// Set for an input attachment.
    const UsedBinding *binding;
    uint32_t element;
  };

  VkAttachmentReference add(const exec::amber::Buffer *buffer,
                            const UsedBinding *binding = nullptr,
                            uint32_t element = 0);
  void checkLimits(Scope &scope) const;

  const exec::amber::Pipeline &pipeline;
  std::optional<uint32_t> onlyView;
  std::vector<Attachment> attachments;
  uint32_t layers = 1;
};

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_RENDERPASS_H
