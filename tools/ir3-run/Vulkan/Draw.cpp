//===- Draw.cpp - A graphics pipeline and its draws -----------------------===//

#include "Draw.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::exec;
using namespace ir3::run::vulkan;
using amber::DrawCommand;
using amber::VertexData;

/// Each has the binding of its place. The one after the last holds zeros.
static ArrayRef<VertexData> getVertexData(const DrawCommand &command) {
  if (command.positions)
    return *command.positions;
  return command.pipeline->vertexData;
}

void GraphicsPipeline::addVertexInput(Scope &scope, const DrawCommand &command,
                                      PipelineParts &parts) const {
  const VkPhysicalDeviceLimits &limits = scope.device.limits;
  const Module &module = shaders.front().module;
  ArrayRef<VertexData> all = getVertexData(command);
  std::set<uint32_t> locations, bindings;
  for (const Varying &input : module.getVaryings(spv::StorageClass::Input)) {
    if (input.builtIn || !locations.insert(input.location).second)
      continue;
    const VertexData *data = find_if(all, [&](const VertexData &data) {
      return data.location == input.location;
    });
    auto binding = uint32_t(data - all.begin());
    const Instruction &type = module[input.scalar];
    StringRef format = data != all.end() ? StringRef(data->format.name)
                       : type.op == spv::Op::OpTypeFloat ? "R32G32B32A32_SFLOAT"
                       : type[2]                         ? "R32G32B32A32_SINT"
                                                         : "R32G32B32A32_UINT";
    scope.need(scope.device.getFeatures(getFormat(format)).buffer &
                   VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT,
               "vertex attributes of " + format);
    scope.needAtMost(input.location + 1, limits.maxVertexInputAttributes,
                     "maxVertexInputAttributes");
    scope.needAtMost(binding + 1, limits.maxVertexInputBindings,
                     "maxVertexInputBindings");
    parts.attributes.push_back({input.location, binding, getFormat(format)});
    if (!bindings.insert(binding).second)
      continue;
    parts.vertexBuffers.push_back({binding});
    if (data == all.end())
      continue;
    scope.needAtMost(data->stride, limits.maxVertexInputBindingStride,
                     "maxVertexInputBindingStride");
    parts.vertexBuffers.back() = {binding, data->stride,
                                  VkVertexInputRate(data->perInstance)};
  }
}

/// Vulkan leaves an attachment undefined if no shader writes it, unless it is
/// masked.
void GraphicsPipeline::addColors(PipelineParts &parts) const {
  std::vector<Varying> outputs;
  if (shaders.back().getStage() == Stage::Fragment)
    outputs = shaders.back().module.getVaryings(spv::StorageClass::Output);
  for (auto [location, color] : enumerate(pipeline.colors)) {
    if (!color.buffer)
      continue;
    parts.colors.resize(location + 1);
    for (const Varying &output : outputs)
      if (!output.builtIn && output.location == location)
        parts.colors.back() = &*color.buffer->type.format;
  }
}

GraphicsPipeline::GraphicsPipeline(Scope &scope, const DrawCommand &command,
                                   const Shaders &shaders, const Layout &layout,
                                   std::optional<uint32_t> onlyView)
    : pipeline(*command.pipeline), shaders(shaders), layout(layout),
      pass(scope, pipeline, layout, onlyView) {
  bool feedsBack = any_of(pipeline.feedback, identity());
  scope.needFeature(pipeline.vertices || feedsBack, "transformFeedback");
  scope.need(!pipeline.vertices ||
                 scope.device.feedback.transformFeedbackQueries,
             "transformFeedbackQueries");
  scope.need(!pipeline.vertices || !feedsBack,
             "a way to store vertices besides a shader's transform feedback");

  bool hasFragments = shaders.back().getStage() == Stage::Fragment;
  const Shader &last = shaders.end()[hasFragments ? -2 : -1];
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const Shader &shader : shaders) {
    Module code = shader.module;
    if (onlyView) {
      fixViewIndex(code, *onlyView);
    } else if (pipeline.state.viewMask != 0) {
      scope.needFeature(shader.getStage() == Stage::Geometry,
                        "multiviewGeometryShader");
      scope.needFeature(shader.getStage() == Stage::TessEval,
                        "multiviewTessellationShader");
    }
    if (pipeline.vertices && &shader == &last)
      capture.emplace(scope, code, pipeline.vertexLocations);
    stages.push_back(shader.makeStage(scope, code));
  }

  PipelineParts parts{.stages = stages,
                      .layout = layout.handle,
                      .topology = command.range.topology,
                      .size = {pipeline.width, pipeline.height},
                      .samples = pass.samples,
                      .renderPass = pass.handle};
  addVertexInput(scope, command, parts);
  addColors(parts);
  GraphicsState state = pipeline.state;
  state.rasterizerDiscard |= !hasFragments && !pipeline.depthStencil.buffer;
  handle = makeGraphicsPipeline(scope, state, parts);
}

namespace {

/// Buffers at consecutive bindings.
struct BufferList {
  void add(VkBuffer buffer, VkDeviceSize offset = 0) {
    buffers.push_back(buffer);
    offsets.push_back(offset);
  }

  std::vector<VkBuffer> buffers;
  std::vector<VkDeviceSize> offsets;
};

} // namespace

static BufferList getVertexBuffers(Mirrors &mirrors,
                                   const DrawCommand &command) {
  BufferList list;
  VkBuffer zeros = mirrors.scope.makeBuffer(4 * sizeof(uint64_t)).handle;
  for (const VertexData &data : getVertexData(command)) {
    if (data.offset < data.buffer->getSize())
      list.add(mirrors.getBuffer(*data.buffer).handle, data.offset);
    else
      list.add(zeros);
  }
  list.add(zeros);
  uint32_t limit = mirrors.scope.device.limits.maxVertexInputBindings;
  list.buffers.resize(std::min<size_t>(list.buffers.size(), limit));
  return list;
}

static VkIndexType getIndexType(Scope &scope, const amber::Buffer &indices) {
  uint32_t size = indices.type.getStride();
  scope.needFeature(size == 1, "indexTypeUint8");
  return size == 1   ? VK_INDEX_TYPE_UINT8_EXT
         : size == 2 ? VK_INDEX_TYPE_UINT16
                     : VK_INDEX_TYPE_UINT32;
}

/// Records `draw`, with transform feedback into those of `buffers` that exist.
static void feedBack(Scope &scope, VkCommandBuffer commands,
                     ArrayRef<VkBuffer> buffers, function_ref<void()> draw) {
  if (none_of(buffers, identity()))
    return draw();
  VkDeviceSize start = 0;
  for (auto [binding, buffer] : enumerate(buffers))
    if (buffer)
      scope.lookUp<PFN_vkCmdBindTransformFeedbackBuffersEXT>(
          "vkCmdBindTransformFeedbackBuffersEXT")(commands, binding, 1, &buffer,
                                                  &start, nullptr);
  scope.lookUp<PFN_vkCmdBeginTransformFeedbackEXT>(
      "vkCmdBeginTransformFeedbackEXT")(commands, 0, 0, nullptr, nullptr);
  draw();
  scope.lookUp<PFN_vkCmdEndTransformFeedbackEXT>(
      "vkCmdEndTransformFeedbackEXT")(commands, 0, 0, nullptr, nullptr);
}

void GraphicsPipeline::draw(Mirrors &mirrors,
                            const DrawCommand &command) const {
  Scope &scope = mirrors.scope;
  std::vector<InputAttachment> inputs;
  VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                              nullptr,
                              pass.handle,
                              pass.makeFramebuffer(mirrors, inputs),
                              {{}, {pipeline.width, pipeline.height}}};
  auto bindResources = layout.prepare(mirrors, inputs);
  BufferList vertices = getVertexBuffers(mirrors, command);
  VkBuffer indices = VK_NULL_HANDLE;
  VkIndexType indexType = VK_INDEX_TYPE_UINT32;
  if (command.indexed) {
    indices = mirrors.getBuffer(*pipeline.indices).handle;
    indexType = getIndexType(scope, *pipeline.indices);
  }

  std::array<VkBuffer, maxFeedbackBuffers> targets = {};
  for (auto [binding, buffer] : enumerate(pipeline.feedback)) {
    if (!buffer)
      continue;
    scope.needAtMost(binding + 1,
                     scope.device.feedback.maxTransformFeedbackBuffers,
                     "maxTransformFeedbackBuffers");
    targets[binding] = mirrors.getBuffer(*buffer).handle;
  }
  Scope::HostBuffer stored, captured;
  VkQueryPool query = VK_NULL_HANDLE;
  if (capture) {
    stored = mirrors.getBuffer(*pipeline.vertices);
    captured = scope.makeBuffer(capture->getRoom(stored.bytes));
    targets[0] = captured.handle;
    query = scope.make(vkCreateQueryPool, vkDestroyQueryPool,
                       {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                        VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT, 1});
  }

  const DrawRange &range = command.range;
  scope.execute([&](VkCommandBuffer commands) {
    if (query) {
      vkCmdResetQueryPool(commands, query, 0, 1);
      vkCmdBeginQuery(commands, query, 0, 0);
    }
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, handle);
    bindResources(commands);
    vkCmdBindVertexBuffers(commands, 0, vertices.buffers.size(),
                           vertices.buffers.data(), vertices.offsets.data());
    feedBack(scope, commands, targets, [&] {
      if (!indices)
        return vkCmdDraw(commands, range.count, range.instanceCount,
                         range.first, range.firstInstance);
      vkCmdBindIndexBuffer(commands, indices, 0, indexType);
      vkCmdDrawIndexed(commands, range.count, range.instanceCount, 0,
                       int32_t(range.first), range.firstInstance);
    });
    vkCmdEndRenderPass(commands);
    if (query)
      vkCmdEndQuery(commands, query, 0);
  });

  struct {
    uint64_t written, needed;
  } primitives = {};
  if (query && !scope.failed() &&
      scope.check(vkGetQueryPoolResults(
          scope.device.handle, query, 0, 1, sizeof primitives, &primitives,
          sizeof primitives,
          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)))
    capture->append(stored.bytes, captured.bytes,
                    primitives.needed * countCorners(shaders, range.topology));
}
