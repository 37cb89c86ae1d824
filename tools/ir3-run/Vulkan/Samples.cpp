//===- Samples.cpp - Fills and reads multisampled images ------------------===//

#include "FixedState.h"
#include "Image.h"
#include "Module.h"

#include "Support/FrontEnd.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using namespace ir3::run::vulkan;

constexpr StringLiteral coverAll = R"(#version 450
void main() {
  gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
})";

/// Takes the prefix of the texels' type, and FOLD or UNFOLD, and the aspect.
constexpr StringLiteral copyTexel = R"(#version 450
#extension GL_EXT_samplerless_texture_functions : require
#define {1}
#define {2}
#ifdef STENCIL
#extension GL_ARB_shader_stencil_export : require
#endif
#ifdef FOLD
layout(binding = 0) uniform {0}texture2D source;
#else
layout(binding = 0) uniform {0}texture2DMS source;
#endif
#ifdef COLOR
layout(location = 0) out {0}vec4 color;
#endif
void main() {{
  ivec2 at = ivec2(gl_FragCoord.xy);
#ifdef FOLD
  {0}vec4 texel = texelFetch(source, ivec2(at.x * {3} + gl_SampleID, at.y), 0);
#else
  {0}vec4 texel = texelFetch(source, ivec2(at.x / {3}, at.y), at.x % {3});
#endif
#if defined(COLOR)
  color = texel;
#elif defined(DEPTH)
  gl_FragDepth = texel.x;
#else
  gl_FragStencilRefARB = int(texel.x);
#endif
})";

static VkPipelineShaderStageCreateInfo
makeStage(Scope &scope, VkShaderStageFlagBits stage, StringRef text) {
  thread_local StringMap<std::string> compiled;
  std::string &bytes = compiled[text];
  StringRef name = stage == VK_SHADER_STAGE_VERTEX_BIT ? "vert" : "frag";
  if (bytes.empty() && !scope.failed())
    scope.check(compileToSPIRV({SourceLanguage::GLSL, name.str(), text.str()})
                    .moveInto(bytes));
  if (scope.failed())
    return {};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module =
              scope.makeModule(cantFail(Module::parse(bytes)).serialize()),
          .pName = "main"};
}

static VkPipeline makeCopier(const Image &from, const Image &to,
                             VkImageAspectFlags aspect,
                             VkPipelineLayout layout) {
  Scope &scope = to.scope;
  const exec::Format &format = to.shape.format;
  bool isColor = aspect == VK_IMAGE_ASPECT_COLOR_BIT,
       isDepth = aspect == VK_IMAGE_ASPECT_DEPTH_BIT,
       isStencil = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
  scope.needFeature(true, "sampleRateShading");
  scope.needFeature(isStencil, VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME);
  std::string text = formatv(copyTexel.data(),
                             format.isSignedInteger()          ? "i"
                             : format.isInteger() || isStencil ? "u"
                                                               : "",
                             to.shape.samples > 1 ? "FOLD" : "UNFOLD",
                             isColor   ? "COLOR"
                             : isDepth ? "DEPTH"
                                       : "STENCIL",
                             from.shape.samples * to.shape.samples);
  std::array stages{makeStage(scope, VK_SHADER_STAGE_VERTEX_BIT, coverAll),
                    makeStage(scope, VK_SHADER_STAGE_FRAGMENT_BIT, text)};

  exec::GraphicsState state;
  state.depth.test = state.depth.write = isDepth;
  state.stencilTest = isStencil;
  state.front.passOp = state.back.passOp = exec::StencilOp::Replace;
  VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = isColor,
      .pColorAttachmentFormats = &to.format,
      .depthAttachmentFormat = isDepth ? to.format : VK_FORMAT_UNDEFINED,
      .stencilAttachmentFormat = isStencil ? to.format : VK_FORMAT_UNDEFINED};
  return makeGraphicsPipeline(
      scope, state,
      {.stages = stages,
       .layout = layout,
       .size = {to.shape.extent.width, to.shape.extent.height},
       .samples = to.shape.samples,
       .colors = std::vector(isColor, &format),
       .rendering = &rendering});
}

static void copyAspect(const Image &from, const Image &to,
                       VkImageAspectFlags aspect) {
  Scope &scope = to.scope;
  VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1,
                                       VK_SHADER_STAGE_FRAGMENT_BIT};
  VkDescriptorSetLayout setLayout =
      scope.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                 {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                  0, 1, &binding});
  VkPipelineLayout layout =
      scope.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                 {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                  &setLayout});
  VkPipeline pipeline = makeCopier(from, to, aspect, layout);

  for (uint32_t layer = 0; layer < to.shape.layers; ++layer) {
    VkDescriptorSet set =
        scope.makeSets(setLayout, {{binding.descriptorType, 1}}).front();
    VkDescriptorImageInfo source{
        VK_NULL_HANDLE,
        from.makeView(VK_IMAGE_VIEW_TYPE_2D, {aspect, 0, 1, layer, 1}),
        VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = set,
                               .descriptorCount = 1,
                               .descriptorType = binding.descriptorType,
                               .pImageInfo = &source};
    VkRenderingAttachmentInfo target{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = to.makeView(VK_IMAGE_VIEW_TYPE_2D,
                                 {to.shape.getAspects(), 0, 1, layer, 1}),
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    auto targetIf = [&](VkImageAspectFlags wanted) {
      return aspect == wanted ? &target : nullptr;
    };
    VkRenderingInfo rendering{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = {{}, {to.shape.extent.width, to.shape.extent.height}},
        .layerCount = 1,
        .colorAttachmentCount = aspect == VK_IMAGE_ASPECT_COLOR_BIT,
        .pColorAttachments = &target,
        .pDepthAttachment = targetIf(VK_IMAGE_ASPECT_DEPTH_BIT),
        .pStencilAttachment = targetIf(VK_IMAGE_ASPECT_STENCIL_BIT)};
    scope.execute([&](VkCommandBuffer commands) {
      vkUpdateDescriptorSets(scope.device.handle, 1, &write, 0, nullptr);
      vkCmdBeginRendering(commands, &rendering);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout,
                              0, 1, &set, 0, nullptr);
      vkCmdDraw(commands, 3, 1, 0, 0);
      vkCmdEndRendering(commands);
    });
  }
}

void vulkan::copySamples(const Image &from, const Image &to) {
  for (VkImageAspectFlags aspect :
       {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT,
        VK_IMAGE_ASPECT_STENCIL_BIT})
    if (to.shape.getAspects() & aspect)
      copyAspect(from, to, aspect);
}
