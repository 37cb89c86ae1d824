//===- Vulkan.cpp - Runs compute shaders on a Vulkan driver ---------------===//
//
// A referee that shares nothing with the compiler but the script. Each dispatch
// copies its buffers to the driver and back, so the runner keeps the only
// lasting state.
//
//===----------------------------------------------------------------------===//

#include "Engine.h"
#include "VulkanDevice.h"

#include "Execution/Device/ComputeExecutor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

#include <map>

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using namespace ir3::exec;
using amber::Buffer;

namespace {

/// The Vulkan objects of one dispatch.
class Dispatch {
public:
  Dispatch(const VulkanDevice &gpu, const amber::Script &script,
           const amber::Pipeline &pipeline, const Resources &resources)
      : gpu(gpu), script(script), pipeline(pipeline), resources(resources),
        scope(gpu.device) {}

  Error run(ArrayRef<uint32_t> spirv, std::array<uint32_t, 3> groups);

private:
  /// The driver's copy of one of the script's buffers.
  struct Mirror {
    MutableArrayRef<uint8_t> original;
    VkBuffer buffer = VK_NULL_HANDLE;
    uint8_t *mapped = nullptr;
    VkImage image = VK_NULL_HANDLE;
  };

  Mirror &getMirror(const Buffer &buffer, uint8_t *original);
  VkImageView makeImageView(const Buffer &buffer, Mirror &mirror);
  VkSampler makeSampler(const Sampler &sampler);
  Error writeDescriptor(VkWriteDescriptorSet write,
                        const amber::DescriptorBinding::Element &element,
                        const Descriptor &descriptor);
  void makeLayouts();
  Error writeDescriptors();
  void translateAddresses();
  VkPipeline makePipeline(ArrayRef<uint32_t> spirv);
  void copyImages(VkCommandBuffer commands, bool toDevice);
  void submit(VkPipeline compiled, std::array<uint32_t, 3> groups);

  const VulkanDevice &gpu;
  const amber::Script &script;
  const amber::Pipeline &pipeline;
  const Resources &resources;
  VulkanScope scope;
  std::map<const Buffer *, Mirror> mirrors;
  std::vector<uint8_t> pushConstants;
  std::vector<VkDescriptorSet> sets;
  VkPipelineLayout layout = VK_NULL_HANDLE;
};

} // namespace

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

Dispatch::Mirror &Dispatch::getMirror(const Buffer &buffer, uint8_t *original) {
  auto [entry, isNew] = mirrors.try_emplace(&buffer);
  Mirror &mirror = entry->second;
  if (!isNew)
    return mirror;
  mirror.original = {original, buffer.getSize()};
  mirror.buffer =
      scope.make(vkCreateBuffer, vkDestroyBuffer,
                 {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                  .size = std::max<uint64_t>(buffer.getSize(), 1),
                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                           VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                           VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                           VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                           VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
  if (scope.failed())
    return mirror;
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu.device, mirror.buffer, &needs);
  VkDeviceMemory memory = gpu.allocate(scope, needs, /*mapped=*/true);
  if (!scope.failed() &&
      scope.check(vkBindBufferMemory(gpu.device, mirror.buffer, memory, 0)) &&
      scope.check(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0,
                              reinterpret_cast<void **>(&mirror.mapped))))
    copy(mirror.original, mirror.mapped);
  return mirror;
}

static VkExtent3D getExtent(const Buffer &buffer) {
  return {buffer.width != 0 ? buffer.width : uint32_t(buffer.elements),
          buffer.height, buffer.depth};
}

constexpr VkImageSubresourceRange wholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1,
                                                0, 1};

VkImageView Dispatch::makeImageView(const Buffer &buffer, Mirror &mirror) {
  VkFormat format = getVulkanFormat(*buffer.type.format);
  unsigned dimensions = unsigned(buffer.dim) - unsigned(ImageDim::Dim1D);
  if (!mirror.image) {
    VkFormatProperties abilities;
    vkGetPhysicalDeviceFormatProperties(gpu.physical, format, &abilities);
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                              VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                              VK_IMAGE_USAGE_SAMPLED_BIT;
    if (abilities.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)
      usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    mirror.image = scope.make(vkCreateImage, vkDestroyImage,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VkImageType(dimensions),
                               .format = format,
                               .extent = getExtent(buffer),
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage});
    if (scope.failed())
      return VK_NULL_HANDLE;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu.device, mirror.image, &needs);
    if (VkDeviceMemory memory = gpu.allocate(scope, needs, /*mapped=*/false))
      scope.check(vkBindImageMemory(gpu.device, mirror.image, memory, 0));
  }
  return scope.make(vkCreateImageView, vkDestroyImageView,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                     .image = mirror.image,
                     .viewType = VkImageViewType(dimensions),
                     .format = format,
                     .subresourceRange = wholeImage});
}

VkSampler Dispatch::makeSampler(const Sampler &sampler) {
  return scope.make(
      vkCreateSampler, vkDestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
       .magFilter = VkFilter(sampler.magFilter),
       .minFilter = VkFilter(sampler.minFilter),
       .addressModeU = VkSamplerAddressMode(sampler.addressModes[0]),
       .addressModeV = VkSamplerAddressMode(sampler.addressModes[1]),
       .addressModeW = VkSamplerAddressMode(sampler.addressModes[2]),
       .minLod = sampler.minLod,
       .maxLod = sampler.maxLod,
       .borderColor = VkBorderColor(2 * unsigned(sampler.borderColor)),
       .unnormalizedCoordinates = !sampler.normalizedCoords});
}

Error Dispatch::writeDescriptor(
    VkWriteDescriptorSet write,
    const amber::DescriptorBinding::Element &element,
    const Descriptor &descriptor) {
  VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorBufferInfo range{VK_NULL_HANDLE, element.offset,
                               element.range.value_or(VK_WHOLE_SIZE)};
  VkBufferView texels = VK_NULL_HANDLE;
  if (descriptor.sampler)
    image.sampler = makeSampler(*descriptor.sampler);

  if (const Buffer *buffer = element.buffer) {
    const std::optional<ImageView> &view = descriptor.image;
    if (view && (getVulkanFormat(view->format) == VK_FORMAT_UNDEFINED ||
                 buffer->mipLevels > 1 || buffer->samples > 1))
      return unsupported("--level=vulkan takes only plain colour images of one "
                         "level and sample, which '" +
                         buffer->name + "' is not");
    bool isImage = view && view->dim != ImageDim::Buffer;
    uint8_t *first =
        view ? view->levels[0].data : descriptor.buffer.bytes.data();
    Mirror &mirror = getMirror(*buffer, first - (isImage ? 0 : element.offset));
    range.buffer = mirror.buffer;
    if (isImage)
      image.imageView = makeImageView(*buffer, mirror);
    else if (view)
      texels = scope.make(vkCreateBufferView, vkDestroyBufferView,
                          {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr,
                           0, mirror.buffer, getVulkanFormat(view->format),
                           range.offset, range.range});
  }

  write.pImageInfo = &image;
  write.pBufferInfo = &range;
  write.pTexelBufferView = &texels;
  if (!scope.failed())
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);
  return scope.getError();
}

void Dispatch::makeLayouts() {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings(
      pipeline.bindings.empty() ? 1 : pipeline.bindings.back().set + 1);
  // A pool cannot be empty.
  std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
  for (const amber::DescriptorBinding &binding : pipeline.bindings) {
    sizes.push_back(
        {getVulkanType(binding.type), uint32_t(binding.elements.size())});
    bindings[binding.set].push_back({binding.binding, sizes.back().type,
                                     sizes.back().descriptorCount,
                                     VK_SHADER_STAGE_COMPUTE_BIT});
  }

  std::vector<VkDescriptorSetLayout> layouts;
  for (ArrayRef<VkDescriptorSetLayoutBinding> set : bindings)
    layouts.push_back(
        scope.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                    nullptr, 0, uint32_t(set.size()), set.data()}));
  uint32_t count = layouts.size();
  VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                            uint32_t(pushConstants.size())};
  layout = scope.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr,
                       0, count, layouts.data(), range.size != 0, &range});

  VkDescriptorSetAllocateInfo info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
      scope.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                 {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0,
                  count, uint32_t(sizes.size()), sizes.data()}),
      count, layouts.data()};
  sets.resize(count);
  if (!scope.failed())
    scope.check(vkAllocateDescriptorSets(gpu.device, &info, sets.data()));
}

Error Dispatch::writeDescriptors() {
  for (auto [binding, bound] : zip_equal(pipeline.bindings, resources.bindings))
    for (auto [index, element] : enumerate(binding.elements))
      if (Error error =
              writeDescriptor({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr,
                               sets[binding.set], binding.binding,
                               uint32_t(index), 1, getVulkanType(binding.type)},
                              element, bound.elements[index]))
        return error;
  return scope.getError();
}

/// Replaces the runner's addresses by the driver's.
void Dispatch::translateAddresses() {
  for (auto [buffer, target, offset] : script.addressStores) {
    uint8_t *bytes = target == pipeline.pushConstants ? pushConstants.data()
                     : mirrors.contains(target)       ? mirrors[target].mapped
                                                      : nullptr;
    uint8_t *original =
        bytes ? resources.memory->at(support::endian::read64le(bytes + offset),
                                     buffer->getSize())
              : nullptr;
    if (!original)
      continue;
    VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                   nullptr,
                                   getMirror(*buffer, original).buffer};
    if (!scope.failed())
      support::endian::write64le(bytes + offset,
                                 vkGetBufferDeviceAddress(gpu.device, &info));
  }
}

VkPipeline Dispatch::makePipeline(ArrayRef<uint32_t> spirv) {
  const amber::AttachedShader &shader = pipeline.shaders.front();
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint32_t> values;
  for (auto [id, bits] : shader.specializations) {
    entries.push_back({id, uint32_t(values.size() * sizeof bits), sizeof bits});
    values.push_back(bits);
  }
  VkSpecializationInfo specialization{uint32_t(entries.size()), entries.data(),
                                      values.size() * sizeof(uint32_t),
                                      values.data()};
  VkShaderModule module =
      scope.make(vkCreateShaderModule, vkDestroyShaderModule,
                 {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                  spirv.size() * sizeof(uint32_t), spirv.data()});
  auto create = [](VkDevice device, const VkComputePipelineCreateInfo *info,
                   const VkAllocationCallbacks *allocator, VkPipeline *result) {
    return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, info, allocator,
                                    result);
  };
  return scope.make(
      +create, vkDestroyPipeline,
      {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
       .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr,
                 0, VK_SHADER_STAGE_COMPUTE_BIT, module, shader.entry.c_str(),
                 &specialization},
       .layout = layout});
}

static void waitForAll(VkCommandBuffer commands,
                       ArrayRef<VkImageMemoryBarrier> transitions = {}) {
  VkMemoryBarrier barrier{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(
      commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
      &barrier, 0, nullptr, transitions.size(), transitions.data());
}

void Dispatch::copyImages(VkCommandBuffer commands, bool toDevice) {
  for (const auto &[buffer, mirror] : mirrors) {
    if (!mirror.image)
      continue;
    VkBufferImageCopy region{
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = getExtent(*buffer)};
    if (!toDevice) {
      vkCmdCopyImageToBuffer(commands, mirror.image, VK_IMAGE_LAYOUT_GENERAL,
                             mirror.buffer, 1, &region);
      continue;
    }
    waitForAll(commands, VkImageMemoryBarrier{
                             .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                             .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                             .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                             .image = mirror.image,
                             .subresourceRange = wholeImage});
    vkCmdCopyBufferToImage(commands, mirror.buffer, mirror.image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  }
  waitForAll(commands);
}

void Dispatch::submit(VkPipeline compiled, std::array<uint32_t, 3> groups) {
  VkCommandBufferAllocateInfo allocation{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
      scope.make(vkCreateCommandPool, vkDestroyCommandPool,
                 {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                  gpu.queueFamily}),
      VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands = nullptr;
  if (scope.failed() ||
      !scope.check(
          vkAllocateCommandBuffers(gpu.device, &allocation, &commands)) ||
      !scope.check(vkBeginCommandBuffer(commands, &begin)))
    return;

  copyImages(commands, /*toDevice=*/true);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compiled);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                          sets.size(), sets.data(), 0, nullptr);
  if (!pushConstants.empty())
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       pushConstants.size(), pushConstants.data());
  vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  waitForAll(commands);
  copyImages(commands, /*toDevice=*/false);

  VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .commandBufferCount = 1,
                    .pCommandBuffers = &commands};
  if (scope.check(vkEndCommandBuffer(commands)) &&
      scope.check(vkQueueSubmit(gpu.queue, 1, &work, VK_NULL_HANDLE)))
    scope.check(vkQueueWaitIdle(gpu.queue));
}

Error Dispatch::run(ArrayRef<uint32_t> spirv, std::array<uint32_t, 3> groups) {
  const VkPhysicalDeviceLimits &limits = gpu.properties.limits;
  pushConstants = resources.pushConstants;
  pushConstants.resize(alignTo(pushConstants.size(), sizeof(uint32_t)));
  if (pushConstants.size() > limits.maxPushConstantsSize ||
      (!pipeline.bindings.empty() &&
       pipeline.bindings.back().set >= limits.maxBoundDescriptorSets))
    return unsupported("more push constants or descriptor sets than " +
                       StringRef(gpu.properties.deviceName) + " has");

  makeLayouts();
  if (Error error = writeDescriptors())
    return error;
  translateAddresses();
  submit(makePipeline(spirv), groups);
  if (!scope.failed())
    for (auto &[buffer, mirror] : mirrors)
      std::copy_n(mirror.mapped, mirror.original.size(),
                  mirror.original.begin());
  return scope.getError();
}

namespace {

class VulkanExecutor : public ComputeExecutor {
public:
  VulkanExecutor(const VulkanDevice &gpu, const amber::Script &script,
                 const amber::Pipeline &pipeline, StringRef module)
      : gpu(gpu), script(script), pipeline(pipeline),
        spirv(divideCeil(module.size(), sizeof(uint32_t))) {
    copy(module, reinterpret_cast<char *>(spirv.data()));
  }

  Error dispatch(const Resources &resources,
                 std::array<uint32_t, 3> groups) override {
    return Dispatch(gpu, script, pipeline, resources).run(spirv, groups);
  }

private:
  const VulkanDevice &gpu;
  const amber::Script &script;
  const amber::Pipeline &pipeline;
  std::vector<uint32_t> spirv;
};

class VulkanEngine : public Engine {
public:
  explicit VulkanEngine(const Job &job) : job(job) {}

  ExecutorOrError createExecutor(const amber::Pipeline &pipeline,
                                 unsigned line) override {
    if (!pipeline.isCompute)
      return unsupported("draws at --level=vulkan");
    auto constants = readSpecFile(job, *pipeline.shaders.front().shader);
    if (!constants)
      return constants.takeError();
    if (!constants->empty())
      return ir3::unsupported(constants->front().file +
                              " at this level; use SPECIALIZE");
    Expected<std::string> spirv =
        compileToSPIRV(pipeline.shaders.front(), job.frontEnd);
    if (!spirv)
      return spirv.takeError();
    if (!gpu.device)
      if (Error error = gpu.open(job.script))
        return error;
    return std::make_unique<VulkanExecutor>(gpu, job.script, pipeline, *spirv);
  }

private:
  const Job &job;
  VulkanDevice gpu;
};

} // namespace

EngineOrError run::createVulkanEngine(const Job &job) {
  return std::make_unique<VulkanEngine>(job);
}
