//===- Layout.cpp - A pipeline's descriptors and push constants -----------===//

#include "Layout.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::exec;
using namespace ir3::run::vulkan;
using spv::Decoration;
using spv::StorageClass;
using enum spv::Op;

/// Dynamic offsets are already part of each descriptor's own.
static VkDescriptorType getVulkanType(DescriptorKind type) {
  switch (type) {
  case DescriptorKind::UniformBuffer:
  case DescriptorKind::DynamicUniformBuffer:
    return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  case DescriptorKind::StorageBuffer:
  case DescriptorKind::DynamicStorageBuffer:
    return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  case DescriptorKind::InlineUniformBlock:
    return VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
  case DescriptorKind::Sampler:
    return VK_DESCRIPTOR_TYPE_SAMPLER;
  case DescriptorKind::SampledImage:
    return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  case DescriptorKind::CombinedImageSampler:
    return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  case DescriptorKind::StorageImage:
    return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  case DescriptorKind::UniformTexelBuffer:
    return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  case DescriptorKind::StorageTexelBuffer:
    return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  case DescriptorKind::InputAttachment:
    return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  }
  llvm_unreachable("unknown kind of descriptor");
}

/// Whether a descriptor of `kind` can stand behind a variable, given its type
/// without any array.
static bool fits(VkDescriptorType kind, const Module &module, Id variable,
                 Id type) {
  const Instruction &in = module[type];
  bool isCombined = kind == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  if (in.op == OpTypeSampler)
    return isCombined || kind == VK_DESCRIPTOR_TYPE_SAMPLER;
  if (in.op == OpTypeStruct) {
    if (StorageClass(module[variable][2]) == StorageClass::StorageBuffer ||
        module.getDecoration(type, Decoration::BufferBlock))
      return kind == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    return kind == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
           kind == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
  }
  const Instruction &image = in.op == OpTypeSampledImage ? module[in[1]] : in;
  bool isStorage = image[6] == 2;
  if (spv::Dim(image[2]) == spv::Dim::SubpassData)
    return kind == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  if (spv::Dim(image[2]) == spv::Dim::Buffer)
    return kind == (isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                              : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
  if (isStorage)
    return kind == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  return isCombined ||
         (in.op == OpTypeImage && kind == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
}

/// A kind of descriptor that fits, other than an input attachment, which cannot
/// be null. An image and a sampler may share the binding, so both get one that
/// is combined.
static DescriptorKind chooseKind(const Module &module, Id variable, Id type) {
  using enum DescriptorKind;
  for (DescriptorKind kind :
       {CombinedImageSampler, Sampler, SampledImage, StorageImage,
        UniformTexelBuffer, StorageTexelBuffer, UniformBuffer})
    if (fits(getVulkanType(kind), module, variable, type))
      return kind;
  return StorageBuffer;
}

void Layout::use(Scope &scope, const Shader &shader, Id variable) {
  const Module &module = shader.module;
  auto get = [&](Decoration decoration) {
    return module.getDecoration(variable, decoration).value_or(0);
  };
  uint32_t set = get(Decoration::DescriptorSet),
           number = get(Decoration::Binding);
  std::string place =
      ("set " + Twine(set) + ", binding " + Twine(number)).str();
  Id type = module.getPointee(variable);
  uint32_t length = module[type].op == OpTypeArray
                        ? module.evaluate(module[type][2]).value_or(1)
                        : 1;
  if (is_contained({OpTypeArray, OpTypeRuntimeArray}, module[type].op))
    type = module[type][1];

  const amber::DescriptorBinding *bound = nullptr;
  for (const auto &binding :
       concat<const amber::DescriptorBinding>(pipeline.bindings, standIns))
    if (binding.set == set && binding.binding == number)
      bound = &binding;
  if (!bound) {
    if (!scope.needFeature(true, "nullDescriptor") ||
        !scope.needAtMost(length, scope.device.limits.maxPerStageResources,
                          "maxPerStageResources") ||
        !scope.needAtMost(set + uint64_t(1),
                          scope.device.limits.maxBoundDescriptorSets,
                          "maxBoundDescriptorSets"))
      return;
    bound = &standIns.emplace_back(
        amber::DescriptorBinding{.set = set,
                                 .binding = number,
                                 .type = chooseKind(module, variable, type),
                                 .elements = {length, {nullptr, Sampler()}}});
  }
  scope.expect(length <= bound->elements.size(),
               "too few descriptors are bound at " + place);
  scope.expect(fits(getVulkanType(bound->type), module, variable, type),
               "the wrong kind of descriptor is bound at " + place);

  auto used = find_if(bindings, [&](const UsedBinding &binding) {
    return binding.bound == bound;
  });
  if (used == bindings.end())
    used = bindings.insert(used, {bound, getVulkanType(bound->type)});
  used->stages |= shader.getBit();
  used->isCompared |= module.reaches(variable, Module::Compare);
  used->attachmentIndex = get(Decoration::InputAttachmentIndex);
  if (module[type].op == OpTypeSampledImage)
    type = module[type][1];
  if (module[type].op != OpTypeImage)
    return;
  const Instruction &image = module[type];
  // These are its Dim, Arrayed and MS.
  scope.need(used->image.op == OpNop ||
                 all_of(std::array{2, 4, 5},
                        [&](int at) { return used->image[at] == image[at]; }),
             "a view that fits both kinds of image at " + place);
  used->image = image;
  if (image[6] != 2 ||
      spv::ImageFormat(image[7]) != spv::ImageFormat::Unknown ||
      spv::Dim(image[2]) == spv::Dim::SubpassData)
    return;
  if (module.reaches(variable, Module::Read))
    used->formatless |= VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT;
  if (module.reaches(variable, Module::Write))
    used->formatless |= VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
}

void Layout::checkLimits(Scope &scope, VkShaderStageFlags stage) const {
  const VkPhysicalDeviceLimits &limits = scope.device.limits;
  auto check = [&](std::initializer_list<VkDescriptorType> types,
                   uint32_t limit, StringRef name) {
    uint64_t count = 0;
    for (const UsedBinding &binding : bindings)
      if (binding.stages & stage && is_contained(types, binding.type))
        count += binding.bound->elements.size();
    scope.needAtMost(count, limit, "maxPerStageDescriptor" + name);
  };
  check({VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        limits.maxPerStageDescriptorSamplers, "Samplers");
  check({VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
        limits.maxPerStageDescriptorUniformBuffers, "UniformBuffers");
  check({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
        limits.maxPerStageDescriptorStorageBuffers, "StorageBuffers");
  check({VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
         VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
        limits.maxPerStageDescriptorSampledImages, "SampledImages");
  check({VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
         VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
        limits.maxPerStageDescriptorStorageImages, "StorageImages");
  check({VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
        limits.maxPerStageDescriptorInputAttachments, "InputAttachments");
  check({VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK},
        scope.device.properties13.maxPerStageDescriptorInlineUniformBlocks,
        "InlineUniformBlocks");
}

Layout::Layout(Scope &scope, const amber::Pipeline &pipeline,
               const Shaders &shaders)
    : pipeline(pipeline) {
  const Device &device = scope.device;
  for (const Shader &shader : shaders) {
    for (StorageClass storage :
         {StorageClass::UniformConstant, StorageClass::Uniform,
          StorageClass::StorageBuffer})
      for (Id variable : shader.module.getVariables(storage))
        use(scope, shader, variable);
    checkLimits(scope, shader.getBit());
  }

  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(1);
  for (const UsedBinding &binding : bindings) {
    if (binding.type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
      scope.needAtMost(binding.bound->getCount(),
                       device.properties13.maxInlineUniformBlockSize,
                       "maxInlineUniformBlockSize");
    sets.resize(std::max<size_t>(sets.size(), binding.bound->set + 1));
    sets[binding.bound->set].push_back({binding.bound->binding, binding.type,
                                        binding.bound->getCount(),
                                        binding.stages});
  }
  scope.needAtMost(sets.size(), device.limits.maxBoundDescriptorSets,
                   "maxBoundDescriptorSets");
  for (ArrayRef<VkDescriptorSetLayoutBinding> set : sets)
    setLayouts.push_back(
        scope.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                    nullptr, 0, uint32_t(set.size()), set.data()}));

  // Each shader's block is known to fit, and may be longer than the script's.
  VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0,
                            device.limits.maxPushConstantsSize};
  handle = scope.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr,
                       0, uint32_t(sets.size()), setLayouts.data(), 1, &range});
}

unique_function<void(VkCommandBuffer)>
Layout::prepare(Mirrors &mirrors, ArrayRef<InputAttachment> inputs) const {
  Scope &scope = mirrors.scope;
  std::vector<VkDescriptorPoolSize> sizes;
  for (const UsedBinding &binding : bindings)
    sizes.push_back({binding.type, binding.bound->getCount()});
  std::vector<VkDescriptorSet> sets = scope.makeSets(setLayouts, sizes);
  bool isInteger = all_of(bindings, [](const UsedBinding &binding) {
    const amber::Buffer *buffer = binding.bound->elements.front().buffer;
    return binding.type != VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
           (buffer && buffer->type.format->isInteger());
  });
  for (const UsedBinding &binding : bindings)
    if (binding.type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
      writeDescriptors(mirrors, binding, sets[binding.bound->set], isInteger);
  for (const auto &[binding, element, view] : inputs) {
    VkDescriptorImageInfo image{VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               nullptr,
                               sets[binding->bound->set],
                               binding->bound->binding,
                               element,
                               1,
                               binding->type,
                               &image};
    if (!scope.failed())
      vkUpdateDescriptorSets(scope.device.handle, 1, &write, 0, nullptr);
  }

  std::vector<uint8_t> constants;
  if (pipeline.pushConstants)
    constants = mirrors.getBuffer(*pipeline.pushConstants).bytes.vec();
  constants.resize(scope.device.limits.maxPushConstantsSize);
  return [=, this](VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands,
                            pipeline.isCompute
                                ? VK_PIPELINE_BIND_POINT_COMPUTE
                                : VK_PIPELINE_BIND_POINT_GRAPHICS,
                            handle, 0, sets.size(), sets.data(), 0, nullptr);
    vkCmdPushConstants(commands, handle, VK_SHADER_STAGE_ALL, 0,
                       constants.size(), constants.data());
  };
}
