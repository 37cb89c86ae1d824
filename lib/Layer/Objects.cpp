//===- Objects.cpp - What a device's handles stand for --------------------===//

#include "Objects.h"

#include "Target/SPIRV/Summary.h"

#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;

Objects::Objects(const VkDeviceCreateInfo &info) {
  const auto *features = findInChain<VkPhysicalDeviceRobustness2FeaturesEXT>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
  isRobust = features && features->robustBufferAccess2;
}

static std::shared_ptr<const std::string>
copyCode(const VkShaderModuleCreateInfo &info) {
  return std::make_shared<std::string>(
      reinterpret_cast<const char *>(info.pCode), info.codeSize);
}

void Objects::add(VkShaderModule handle, const VkShaderModuleCreateInfo &info) {
  modules.set(handle, copyCode(info));
}

void Objects::add(VkRenderPass handle, const VkRenderPassCreateInfo &info) {
  if (const auto *views = findInChain<VkRenderPassMultiviewCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO))
    passes.set(handle, ArrayRef(views->pViewMasks, views->subpassCount));
}

void Objects::add(VkRenderPass handle, const VkRenderPassCreateInfo2 &info) {
  std::vector<uint32_t> masks;
  for (const auto &subpass : ArrayRef(info.pSubpasses, info.subpassCount))
    masks.push_back(subpass.viewMask);
  passes.set(handle, std::move(masks));
}

void Objects::add(const VkSamplerCreateInfo &info) {
  if (info.flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT ||
      findInChain<VkBaseInStructure>(
          info.pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO))
    hasSpecialSampler = true;
}

static std::optional<DescriptorKind> getKind(VkDescriptorType type) {
  using enum DescriptorKind;
  // Those of Vulkan 1.0, in its order.
  constexpr DescriptorKind kinds[] = {Sampler,
                                      CombinedImageSampler,
                                      SampledImage,
                                      StorageImage,
                                      UniformTexelBuffer,
                                      StorageTexelBuffer,
                                      UniformBuffer,
                                      StorageBuffer,
                                      DynamicUniformBuffer,
                                      DynamicStorageBuffer,
                                      InputAttachment};
  if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
    return InlineUniformBlock;
  if (size_t(type) < std::size(kinds))
    return kinds[type];
  return std::nullopt;
}

void Objects::add(VkDescriptorSetLayout handle,
                  const VkDescriptorSetLayoutCreateInfo &info) {
  constexpr VkDescriptorBindingFlags mayBeUnwritten =
      VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
      VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
  const auto *flags = findInChain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info.pNext,
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  Layout set;
  for (auto [index, given] :
       enumerate(ArrayRef(info.pBindings, info.bindingCount))) {
    if (!given.descriptorCount)
      continue;
    std::optional<DescriptorKind> kind = getKind(given.descriptorType);
    if (!kind) {
      set.doubt = "descriptors of type " + itostr(given.descriptorType);
      continue;
    }
    // The driver compiles what these do into the shader, and may give them
    // larger descriptors.
    if (*kind == DescriptorKind::CombinedImageSampler && hasSpecialSampler &&
        given.pImmutableSamplers)
      set.doubt = "samplers that may convert YCbCr or be subsampled";
    set.bindings.push_back({0, given.binding, *kind, given.descriptorCount,
                            flags && index < flags->bindingCount &&
                                flags->pBindingFlags[index] & mayBeUnwritten});
  }
  sets.set(handle, std::move(set));
}

void Objects::add(VkPipelineLayout handle,
                  const VkPipelineLayoutCreateInfo &info) {
  Layout layout;
  for (uint32_t number = 0; number < info.setLayoutCount; ++number) {
    Layout set =
        sets.get(info.pSetLayouts[number], {{}, "a set without a layout"});
    for (const LayoutBinding &binding : sortBindings(set.bindings))
      layout.bindings.emplace_back(binding).set = number;
    if (!set.doubt.empty())
      layout.doubt = set.doubt;
  }
  for (const VkPushConstantRange &range :
       ArrayRef(info.pPushConstantRanges, info.pushConstantRangeCount))
    layout.pushConstantBytes =
        std::max(layout.pushConstantBytes, range.offset + range.size);
  layouts.set(handle, std::move(layout));
}

static std::vector<Specialization>
getSpecializations(const VkSpecializationInfo &info, StringRef spirv) {
  spirv::Summary summary = spirv::summarize(spirv);
  std::vector<Specialization> all;
  for (const VkSpecializationMapEntry &entry :
       ArrayRef(info.pMapEntries, info.mapEntryCount)) {
    auto type = summary.specTypes.find(entry.constantID);
    if (type == summary.specTypes.end())
      continue;
    uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char *>(info.pData) + entry.offset,
                std::min<size_t>({entry.size, type->second.width / 8, 8}));
    all.push_back({entry.constantID, "0x" + utohexstr(bits, true)});
  }
  sort(all, [](const auto &a, const auto &b) { return a.id < b.id; });
  return all;
}

Pipeline Objects::describe(ArrayRef<VkPipelineShaderStageCreateInfo> stages,
                           VkPipelineLayout layout) const {
  Pipeline pipeline{.layout = layouts.get(layout, {{}, "an unknown layout"})};
  pipeline.state.robustBufferAccess2 = isRobust;
  for (const VkPipelineShaderStageCreateInfo &info : stages) {
    const auto *code = findInChain<VkShaderModuleCreateInfo>(
        info.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    auto spirv =
        !info.module && code ? copyCode(*code) : modules.get(info.module);
    if (!spirv || info.stage > VK_SHADER_STAGE_COMPUTE_BIT) {
      pipeline.doubt = "a stage of that kind, or one without its module";
      continue;
    }
    // Vulkan's bits for the stages are in the order of ours.
    Shader &shader = pipeline.shaders.emplace_back(
        Shader{Stage(countr_zero(uint32_t(info.stage))), spirv, info.pName});
    if (info.pSpecializationInfo)
      shader.specializations =
          getSpecializations(*info.pSpecializationInfo, *spirv);
  }
  sort(pipeline.shaders,
       [](const Shader &a, const Shader &b) { return a.stage < b.stage; });
  return pipeline;
}

/// Reads the chain of a pipeline or of one of its stages.
static void readChain(const void *chain, Pipeline &pipeline) {
  for (const auto *link = static_cast<const VkBaseInStructure *>(chain); link;
       link = link->pNext) {
    switch (int32_t(link->sType)) {
    case VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT: {
      // Checking more than was asked for is allowed.
      const auto &info =
          reinterpret_cast<const VkPipelineRobustnessCreateInfoEXT &>(*link);
      pipeline.state.robustBufferAccess2 |= is_contained(
          {info.storageBuffers, info.uniformBuffers},
          VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT);
      break;
    }
    case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO:
      pipeline.state.subgroupSize =
          reinterpret_cast<
              const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo &>(
              *link)
              .requiredSubgroupSize;
      break;
    case VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT:
    case VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO:
    case VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO:
    case WideFlags::type:
      break;
    default:
      pipeline.doubt = "the structure of type " + itostr(link->sType);
    }
  }
}

Pipeline Objects::describe(const VkComputePipelineCreateInfo &info,
                           uint32_t fullSize) const {
  constexpr uint64_t knownFlags =
      VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT |
      VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT |
      VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_DISPATCH_BASE_BIT |
      VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
      VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR |
      VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
      VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT |
      VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
  constexpr uint32_t
      varying = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
      full = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;

  Pipeline pipeline = describe(info.stage, info.layout);
  pipeline.state.subgroupSize = info.stage.flags == full ? fullSize : 0;
  readChain(info.pNext, pipeline);
  readChain(info.stage.pNext, pipeline);
  if (getFlags(info) & ~knownFlags || info.stage.flags & ~(varying | full))
    pipeline.doubt = "some flag of the pipeline";
  return pipeline;
}

/// A library of other parts, and a pipeline that only links libraries, may have
/// anything in the place of the stages.
static bool hasStages(const VkGraphicsPipelineCreateInfo &info) {
  if (const auto *parts = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
          info.pNext,
          VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT))
    return parts->flags &
           (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
            VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
  const auto *linked = findInChain<VkPipelineLibraryCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  return !(getFlags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
         !(linked && linked->libraryCount);
}

uint32_t Objects::getViewMask(const VkGraphicsPipelineCreateInfo &info) const {
  if (info.renderPass) {
    std::vector<uint32_t> masks = passes.get(info.renderPass);
    return info.subpass < masks.size() ? masks[info.subpass] : 0;
  }
  const auto *rendering = findInChain<VkPipelineRenderingCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  return rendering ? rendering->viewMask : 0;
}

Pipeline Objects::describe(const VkGraphicsPipelineCreateInfo &info) const {
  if (!hasStages(info))
    return {};
  ArrayRef stages(info.pStages, info.stageCount);
  Pipeline pipeline = describe(stages, info.layout);
  readChain(info.pNext, pipeline);
  for (const VkPipelineShaderStageCreateInfo &stage : stages)
    readChain(stage.pNext, pipeline);

  TargetOptions &state = pipeline.state;
  state.viewMask = int32_t(getViewMask(info));
  // If nothing is rasterized, the state of multisampling may be anything.
  bool mayRasterize = true;
  for (const Shader &shader : pipeline.shaders) {
    state.feedsGeometry |= shader.stage == Stage::Geometry;
    if (shader.stage == Stage::Vertex && info.pRasterizationState)
      mayRasterize = !info.pRasterizationState->rasterizerDiscardEnable;
    if (shader.stage == Stage::Fragment && mayRasterize &&
        info.pMultisampleState)
      state.sampleShading = info.pMultisampleState->sampleShadingEnable;
    if (shader.stage != Stage::TessControl && shader.stage != Stage::TessEval)
      continue;
    state.feedsTessellation = true;
    if (state.tessDomain == TessDomain::None)
      state.tessDomain = spirv::summarize(*shader.spirv).domain;
  }
  return pipeline;
}
