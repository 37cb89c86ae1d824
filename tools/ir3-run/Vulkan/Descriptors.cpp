//===- Descriptors.cpp - Views, ranges and samplers -----------------------===//

#include "Layout.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3::exec;
using namespace ir3::run;
using namespace ir3::run::vulkan;
using Element = amber::DescriptorBinding::Element;

static VkSampler makeSampler(Scope &scope, const Sampler &sampler,
                             bool compares, bool isInteger) {
  scope.needFeature(
      is_contained(sampler.addressModes, AddressMode::MirroredClampToEdge),
      "samplerMirrorClampToEdge");
  bool hasLevels = sampler.normalizedCoords;
  auto clamps = [](AddressMode mode) {
    return mode == AddressMode::ClampToEdge ||
           mode == AddressMode::ClampToBorder;
  };
  scope.need(hasLevels || (!compares && clamps(sampler.addressModes[0]) &&
                           clamps(sampler.addressModes[1])),
             "unnormalized coordinates that repeat or compare");
  scope.expect(sampler.minLod <= sampler.maxLod,
               "a sampler's MIN_LOD is above its MAX_LOD");
  return scope.make(
      vkCreateSampler, vkDestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
       .magFilter = VkFilter(sampler.magFilter),
       .minFilter = VkFilter(hasLevels ? sampler.minFilter : sampler.magFilter),
       .mipmapMode = VkSamplerMipmapMode(hasLevels &&
                                         sampler.mipFilter == Filter::Linear),
       .addressModeU = VkSamplerAddressMode(sampler.addressModes[0]),
       .addressModeV = VkSamplerAddressMode(sampler.addressModes[1]),
       .addressModeW = VkSamplerAddressMode(sampler.addressModes[2]),
       .compareEnable = compares,
       .compareOp = VkCompareOp(sampler.compareOp),
       .minLod = hasLevels ? sampler.minLod : 0,
       .maxLod = hasLevels ? sampler.maxLod : 0,
       .borderColor =
           VkBorderColor(2 * unsigned(sampler.borderColor) + isInteger),
       .unnormalizedCoordinates = !sampler.normalizedCoords});
}

/// The shader's type says how the texels are seen.
static VkImageViewType getViewType(const Instruction &image) {
  bool isArray = image[4];
  switch (spv::Dim(image[2])) {
  case spv::Dim::Dim1D:
    return isArray ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  case spv::Dim::Dim3D:
    return VK_IMAGE_VIEW_TYPE_3D;
  case spv::Dim::Cube:
    return isArray ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  default:
    return isArray ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

static ImageShape getShape(Scope &scope, const amber::Buffer &buffer,
                           const Instruction &image) {
  auto dim = spv::Dim(image[2]);
  ImageShape shape{
      *buffer.type.format,
      dim <= spv::Dim::Dim3D ? VkImageType(dim) : VK_IMAGE_TYPE_2D,
      {buffer.width != 0 ? buffer.width : uint32_t(buffer.elements),
       buffer.height, buffer.depth},
      buffer.getLayerCount(),
      buffer.mipLevels,
      buffer.samples,
      dim == spv::Dim::Cube};
  scope.expect((dim != spv::Dim::Dim1D || buffer.height == 1) &&
                   (dim == spv::Dim::Dim3D ? shape.layers : buffer.depth) ==
                       1 &&
                   (!shape.isCube || buffer.dim == ImageDim::Cube) &&
                   (image[5] != 0) == (buffer.samples > 1),
               "'" + buffer.name + "' is not the kind of image that the " +
                   "shader declares");
  return shape;
}

static VkImageView makeImageView(Mirrors &mirrors, const UsedBinding &binding,
                                 const Element &element) {
  Scope &scope = mirrors.scope;
  ImageShape shape = getShape(scope, *element.buffer, binding.image);
  const std::string &name = shape.format.name;
  bool isStorage = binding.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  uint32_t base = binding.bound->baseMipLevel;
  const Image &image = mirrors.getImage(*element.buffer, shape,
                                        isStorage ? VK_IMAGE_USAGE_STORAGE_BIT
                                                  : VK_IMAGE_USAGE_SAMPLED_BIT,
                                        base);

  VkFormatFeatureFlags2 features = scope.device.getFeatures(image.format).image;
  scope.need((features & binding.formatless) == binding.formatless,
             "access to " + name + " by shaders that do not name the format");
  if (binding.isCompared)
    scope.need(features &
                   VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT,
               "depth comparisons with " + name);
  else if (const std::optional<Sampler> &sampler = element.sampler)
    scope.need(features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT ||
                   !is_contained({sampler->magFilter, sampler->minFilter,
                                  sampler->mipFilter},
                                 Filter::Linear),
               "linear filtering of " + name);

  uint32_t layers = binding.image[4] ? shape.layers : shape.isCube ? 6 : 1;
  return image.makeView(getViewType(binding.image),
                        {shape.getFirstAspect(), base,
                         isStorage ? 1 : shape.levels - base, 0, layers});
}

static VkBufferView makeTexelView(Mirrors &mirrors, const UsedBinding &binding,
                                  const Element &element) {
  Scope &scope = mirrors.scope;
  const VkPhysicalDeviceLimits &limits = scope.device.limits;
  const Format &format = *element.buffer->type.format;
  bool isStorage = binding.type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  scope.need(scope.device.getFeatures(getFormat(format.name)).buffer &
                 (isStorage ? VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT
                            : VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT),
             (isStorage ? "storage" : "uniform") + Twine(" texel buffers of ") +
                 format.name);
  uint64_t texels = element.getSize() / format.size;
  scope.need(texels != 0, "empty texel buffers");
  scope.needAtMost(texels, limits.maxTexelBufferElements,
                   "maxTexelBufferElements");
  scope.needMultiple(element.offset, limits.minTexelBufferOffsetAlignment,
                     "minTexelBufferOffsetAlignment");
  return scope.make(vkCreateBufferView, vkDestroyBufferView,
                    {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0,
                     mirrors.getBuffer(*element.buffer).handle,
                     getFormat(format.name), element.offset,
                     texels * format.size});
}

static VkDescriptorBufferInfo getRange(Mirrors &mirrors, bool isStorage,
                                       const Element &element) {
  Scope &scope = mirrors.scope;
  const VkPhysicalDeviceLimits &limits = scope.device.limits;
  StringRef kind = isStorage ? "StorageBuffer" : "UniformBuffer";
  // A null descriptor reads as an empty buffer would.
  if (!element.buffer || element.getSize() == 0) {
    scope.needFeature(true, "nullDescriptor");
    return {VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
  }
  scope.needMultiple(element.offset,
                     isStorage ? limits.minStorageBufferOffsetAlignment
                               : limits.minUniformBufferOffsetAlignment,
                     "min" + kind + "OffsetAlignment");
  scope.needAtMost(element.getSize(),
                   isStorage ? limits.maxStorageBufferRange
                             : limits.maxUniformBufferRange,
                   "max" + kind + "Range");
  return {mirrors.getBuffer(*element.buffer).handle, element.offset,
          element.getSize()};
}

void vulkan::writeDescriptors(Mirrors &mirrors, const UsedBinding &binding,
                              VkDescriptorSet set, bool isInteger) {
  Scope &scope = mirrors.scope;
  DescriptorKind kind = binding.bound->type;
  for (auto [index, element] : enumerate(binding.bound->elements)) {
    VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo range{};
    VkBufferView texels = VK_NULL_HANDLE;
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               nullptr,
                               set,
                               binding.bound->binding,
                               uint32_t(index),
                               1,
                               binding.type,
                               &image,
                               &range,
                               &texels};
    std::vector<uint8_t> bytes;
    VkWriteDescriptorSetInlineUniformBlock block{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK};

    if (kind == DescriptorKind::InlineUniformBlock) {
      ArrayRef<uint8_t> all = mirrors.getBuffer(*element.buffer).bytes;
      if (!scope.failed())
        bytes = all.slice(element.offset, element.getSize());
      bytes.resize(binding.bound->getCount());
      write.descriptorCount = block.dataSize = bytes.size();
      block.pData = bytes.data();
      write.pNext = &block;
    } else if (isBuffer(kind)) {
      range = getRange(
          mirrors, binding.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, element);
    } else if (element.buffer && isTexelBuffer(kind)) {
      texels = makeTexelView(mirrors, binding, element);
    } else if (element.buffer) {
      image.imageView = makeImageView(mirrors, binding, element);
      isInteger = element.buffer->type.format->isInteger();
    }
    if (element.sampler)
      image.sampler =
          makeSampler(scope, *element.sampler, binding.isCompared, isInteger);
    if (!scope.failed())
      vkUpdateDescriptorSets(scope.device.handle, 1, &write, 0, nullptr);
  }
}
