//===- FixedState.cpp - A script's graphics state, as Vulkan takes it -----===//

#include "FixedState.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3::exec;
using namespace ir3::run;
using namespace ir3::run::vulkan;

static VkPipelineInputAssemblyStateCreateInfo
getAssembly(Scope &scope, const GraphicsState &state, Topology topology) {
  using enum Topology;
  scope.needFeature(state.primitiveRestart && topology == PatchList,
                    "primitiveTopologyPatchListRestart");
  scope.needFeature(
      state.primitiveRestart &&
          is_contained({PointList, LineList, TriangleList,
                        LineListWithAdjacency, TriangleListWithAdjacency},
                       topology),
      "primitiveTopologyListRestart");
  scope.needFeature(topology >= LineListWithAdjacency && topology < PatchList,
                    "geometryShader");
  if (topology == PatchList)
    scope.needAtMost(state.patchControlPoints,
                     scope.device.limits.maxTessellationPatchSize,
                     "maxTessellationPatchSize");
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
          .topology = VkPrimitiveTopology(topology),
          .primitiveRestartEnable = state.primitiveRestart};
}

static VkViewport getViewport(Scope &scope, const Viewport &viewport) {
  auto [x, y, width, height, minDepth, maxDepth] = viewport;
  const uint32_t *limits = scope.device.limits.maxViewportDimensions;
  scope.need(width > 0, "viewports without a positive width");
  scope.needAtMost(std::abs(width), limits[0], "maxViewportDimensions");
  scope.needAtMost(std::abs(height), limits[1], "maxViewportDimensions");
  scope.needFeature(std::min(minDepth, maxDepth) < 0 ||
                        std::max(minDepth, maxDepth) > 1,
                    VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME);
  return {x, y, width, height, minDepth, maxDepth};
}

static VkPipelineRasterizationStateCreateInfo
getRasterization(Scope &scope, const GraphicsState &state) {
  const DepthState &depth = state.depth;
  scope.needFeature(depth.clamp, "depthClamp");
  scope.needFeature(depth.biasClamp != 0, "depthBiasClamp");
  scope.needFeature(state.polygonMode != PolygonMode::Fill, "fillModeNonSolid");
  scope.needFeature(state.lineWidth != 1, "wideLines");
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .depthClampEnable = depth.clamp,
          .rasterizerDiscardEnable = state.rasterizerDiscard,
          .polygonMode = VkPolygonMode(state.polygonMode),
          .cullMode = (state.cullFront ? VK_CULL_MODE_FRONT_BIT : 0u) |
                      (state.cullBack ? VK_CULL_MODE_BACK_BIT : 0u),
          .frontFace = VkFrontFace(state.frontIsClockwise),
          .depthBiasEnable = depth.bias,
          .depthBiasConstantFactor = depth.biasConstant,
          .depthBiasClamp = depth.biasClamp,
          .depthBiasSlopeFactor = depth.biasSlope,
          .lineWidth = state.lineWidth};
}

static VkStencilOpState getStencil(const StencilFace &face) {
  return {VkStencilOp(face.failOp),
          VkStencilOp(face.passOp),
          VkStencilOp(face.depthFailOp),
          VkCompareOp(face.compareOp),
          face.compareMask,
          face.writeMask,
          face.reference};
}

static VkPipelineDepthStencilStateCreateInfo
getTests(Scope &scope, const GraphicsState &state) {
  const DepthState &depth = state.depth;
  scope.needFeature(depth.boundsTest, "depthBounds");
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = depth.test,
          .depthWriteEnable = depth.write,
          .depthCompareOp = VkCompareOp(depth.compareOp),
          .depthBoundsTestEnable = depth.boundsTest,
          .stencilTestEnable = state.stencilTest,
          .front = getStencil(state.front),
          .back = getStencil(state.back),
          .minDepthBounds = depth.minBound,
          .maxDepthBounds = depth.maxBound};
}

static VkPipelineColorBlendAttachmentState
getBlend(Scope &scope, const GraphicsState &state, const Format *format) {
  if (!format)
    return {};
  const BlendEquation &color = state.color, &alpha = state.alpha;
  bool blends = state.blend && !format->isInteger();
  scope.need(!blends ||
                 scope.device.getFeatures(getFormat(format->name)).image &
                     VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT,
             "blending of " + format->name);
  scope.needFeature(std::max({color.source, color.destination, alpha.source,
                              alpha.destination}) >= BlendFactor::Src1Color,
                    "dualSrcBlend");
  return {blends,
          VkBlendFactor(color.source),
          VkBlendFactor(color.destination),
          VkBlendOp(color.op),
          VkBlendFactor(alpha.source),
          VkBlendFactor(alpha.destination),
          VkBlendOp(alpha.op),
          state.colorWriteMask};
}

VkPipeline vulkan::makeGraphicsPipeline(Scope &scope,
                                        const GraphicsState &state,
                                        const PipelineParts &parts) {
  VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      uint32_t(parts.vertexBuffers.size()),
      parts.vertexBuffers.data(),
      uint32_t(parts.attributes.size()),
      parts.attributes.data()};
  auto assembly = getAssembly(scope, state, parts.topology);
  VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = state.patchControlPoints};

  std::vector<VkViewport> areas;
  for (const Viewport &viewport : state.viewports)
    areas.push_back(getViewport(scope, viewport));
  if (areas.empty())
    areas.push_back(getViewport(
        scope, {0, 0, float(parts.size.width), float(parts.size.height)}));
  scope.needAtMost(areas.size(), scope.device.limits.maxViewports,
                   "maxViewports");
  std::vector scissors(areas.size(), VkRect2D{{}, parts.size});
  VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = uint32_t(areas.size()),
      .pViewports = areas.data(),
      .scissorCount = uint32_t(areas.size()),
      .pScissors = scissors.data()};
  auto rasterization = getRasterization(scope, state);
  VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VkSampleCountFlagBits(parts.samples)};
  auto tests = getTests(scope, state);

  std::vector<VkPipelineColorBlendAttachmentState> blends;
  for (const Format *format : parts.colors)
    blends.push_back(getBlend(scope, state, format));
  scope.needFeature(blends.size() > 1, "independentBlend");
  scope.needFeature(state.logicOp, "logicOp");
  VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .logicOpEnable = state.logicOp,
      .logicOp = VkLogicOp(state.logicTable),
      .attachmentCount = uint32_t(blends.size()),
      .pAttachments = blends.data()};

  return scope.makePipeline(VkGraphicsPipelineCreateInfo{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = parts.rendering,
      .stageCount = uint32_t(parts.stages.size()),
      .pStages = parts.stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pTessellationState = &tessellation,
      .pViewportState = &viewports,
      .pRasterizationState = &rasterization,
      .pMultisampleState = &samples,
      .pDepthStencilState = &tests,
      .pColorBlendState = &blend,
      .layout = parts.layout,
      .renderPass = parts.renderPass});
}
