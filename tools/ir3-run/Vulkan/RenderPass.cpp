//===- RenderPass.cpp - The attachments of a draw -------------------------===//

#include "RenderPass.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <bit>

using namespace llvm;
using namespace ir3::exec;
using namespace ir3::run::vulkan;

VkAttachmentReference RenderPass::add(const amber::Buffer *buffer,
                                      const UsedBinding *binding,
                                      uint32_t element) {
  if (!buffer)
    return {VK_ATTACHMENT_UNUSED};
  attachments.push_back({buffer, binding, element});
  return {uint32_t(attachments.size() - 1), VK_IMAGE_LAYOUT_GENERAL};
}

void RenderPass::checkLimits(Scope &scope) const {
  const Device &device = scope.device;
  scope.needAtMost(pipeline.width, device.limits.maxFramebufferWidth,
                   "maxFramebufferWidth");
  scope.needAtMost(pipeline.height, device.limits.maxFramebufferHeight,
                   "maxFramebufferHeight");
  scope.needAtMost(layers, device.limits.maxFramebufferLayers,
                   "maxFramebufferLayers");
  uint32_t views = std::bit_width(pipeline.state.viewMask);
  if (!onlyView)
    scope.needAtMost(views, device.properties11.maxMultiviewViewCount,
                     "maxMultiviewViewCount");

  for (auto [buffer, binding, element] : attachments) {
    const Format &format = *buffer->type.format;
    scope.need(device.getFeatures(getFormat(format.name)).image &
                   (VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT |
                    VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT),
               "attachments of " + format.name);
    scope.need(buffer->samples &
                   (format.isDepthOrStencil()
                        ? device.limits.framebufferDepthSampleCounts
                        : device.limits.framebufferColorSampleCounts),
               "attachments with " + Twine(buffer->samples) + " samples");
    if (binding)
      scope.expect(buffer->width >= pipeline.width &&
                       buffer->height >= pipeline.height &&
                       buffer->getLayerCount() >= std::max(views, layers) &&
                       (binding->image[5] != 0) == (buffer->samples > 1),
                   "input attachment '" + buffer->name +
                       "' does not fit the framebuffer and the shader");
  }
}

RenderPass::RenderPass(Scope &scope, const amber::Pipeline &pipeline,
                       const Layout &layout, std::optional<uint32_t> onlyView)
    : pipeline(pipeline), onlyView(onlyView) {
  std::vector<VkAttachmentReference> colors, resolves, inputs;
  for (const amber::Attachment &color : pipeline.colors)
    colors.push_back(add(color.buffer));
  while (!colors.empty() && colors.back().attachment == VK_ATTACHMENT_UNUSED)
    colors.pop_back();
  scope.needAtMost(colors.size(), scope.device.limits.maxColorAttachments,
                   "maxColorAttachments");
  VkAttachmentReference depth = add(pipeline.depthStencil.buffer);
  if (!attachments.empty())
    samples = attachments.front().buffer->samples;

  ArrayRef<amber::Attachment> targets = pipeline.resolveTargets;
  for (const amber::Attachment &color :
       ArrayRef(pipeline.colors).take_front(colors.size())) {
    const amber::Buffer *target = nullptr;
    if (color.buffer && samples > 1 && !targets.empty())
      target = targets.consume_front().buffer;
    scope.need(!target || (target->samples == 1 &&
                           target->type.format->name ==
                               color.buffer->type.format->name),
               "resolves to another format, or to several samples");
    resolves.push_back(add(target));
  }
  if (!attachments.empty() && pipeline.state.viewMask == 0)
    layers =
        *min_element(map_to_vector(attachments, [](const auto &attachment) {
          return attachment.buffer->getLayerCount();
        }));

  for (const UsedBinding &binding : layout.bindings) {
    if (binding.type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
      continue;
    uint64_t end =
        uint64_t(binding.attachmentIndex) + binding.bound->elements.size();
    if (!scope.needAtMost(
            end, scope.device.limits.maxPerStageDescriptorInputAttachments,
            "maxPerStageDescriptorInputAttachments"))
      return;
    inputs.resize(std::max<size_t>(inputs.size(), end), add(nullptr));
    for (auto [index, element] : enumerate(binding.bound->elements))
      inputs[binding.attachmentIndex + index] =
          add(element.buffer, &binding, index);
  }
  checkLimits(scope);

  std::vector<VkAttachmentDescription> descriptions;
  for (const Attachment &attachment : attachments)
    descriptions.push_back(
        {.format = getFormat(attachment.buffer->type.format->name),
         .samples = VkSampleCountFlagBits(attachment.buffer->samples),
         .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
         .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
  VkSubpassDescription subpass{.inputAttachmentCount = uint32_t(inputs.size()),
                               .pInputAttachments = inputs.data(),
                               .colorAttachmentCount = uint32_t(colors.size()),
                               .pColorAttachments = colors.data(),
                               .pResolveAttachments = resolves.data(),
                               .pDepthStencilAttachment = &depth};
  VkRenderPassMultiviewCreateInfo views{
      VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 1,
      &pipeline.state.viewMask};
  handle = scope.make(
      vkCreateRenderPass, vkDestroyRenderPass,
      {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, onlyView ? nullptr : &views,
       0, uint32_t(descriptions.size()), descriptions.data(), 1, &subpass});
}

VkFramebuffer
RenderPass::makeFramebuffer(Mirrors &mirrors,
                            std::vector<InputAttachment> &inputs) const {
  std::vector<VkImageView> views;
  for (auto [buffer, binding, element] : attachments) {
    ImageShape shape{.format = *buffer->type.format,
                     .extent = {pipeline.width, pipeline.height, 1},
                     .layers = buffer->getLayerCount(),
                     .samples = buffer->samples};
    if (binding)
      shape.extent = {buffer->width, buffer->height, 1};
    const Image &image =
        mirrors.getImage(*buffer, shape,
                         binding ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                 : shape.getAttachmentUsage());
    uint32_t count = onlyView ? 1 : shape.layers;
    views.push_back(image.makeView(
        count == 1 ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        {binding ? shape.getFirstAspect() : shape.getAspects(), 0, 1,
         onlyView.value_or(0), count}));
    if (binding)
      inputs.push_back({binding, element, views.back()});
  }
  return mirrors.scope.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                            {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr,
                             0, handle, uint32_t(views.size()), views.data(),
                             pipeline.width, pipeline.height, layers});
}
