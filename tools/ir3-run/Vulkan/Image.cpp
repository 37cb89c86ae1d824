//===- Image.cpp - The driver's copy of an image --------------------------===//

#include "Image.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3::run::vulkan;
using ir3::exec::Channel;

VkExtent3D ImageShape::getExtent(uint32_t level) const {
  auto shrink = [&](uint32_t size) { return std::max(size >> level, 1u); };
  return {shrink(extent.width), shrink(extent.height), shrink(extent.depth)};
}

uint64_t ImageShape::countTexels(uint32_t level) const {
  auto [width, height, depth] = getExtent(level);
  return uint64_t(width) * height * depth * layers * samples;
}

VkImageAspectFlags ImageShape::getAspects() const {
  if (!format.isDepthOrStencil())
    return VK_IMAGE_ASPECT_COLOR_BIT;
  return (format.find(Channel::Depth) ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
         (format.find(Channel::Stencil) ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

VkImageUsageFlags ImageShape::getAttachmentUsage() const {
  return format.isDepthOrStencil() ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                   : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

static void checkSupport(Scope &scope, const VkImageCreateInfo &info,
                         StringRef format) {
  StringRef kind = info.usage & VK_IMAGE_USAGE_STORAGE_BIT   ? "storage images"
                   : info.usage & VK_IMAGE_USAGE_SAMPLED_BIT ? "sampled images"
                                                             : "attachments";
  VkImageFormatProperties limits;
  if (!scope.need(info.format != VK_FORMAT_UNDEFINED &&
                      vkGetPhysicalDeviceImageFormatProperties(
                          scope.device.physical, info.format, info.imageType,
                          info.tiling, info.usage, info.flags,
                          &limits) == VK_SUCCESS,
                  Twine(info.imageType + 1) + "D " + kind + " of " + format))
    return;
  scope.need(limits.sampleCounts & info.samples,
             format + " with " + Twine(int(info.samples)) + " samples");
  auto [width, height, depth] = info.extent;
  scope.needAtMost(width, limits.maxExtent.width, "largest image width");
  scope.needAtMost(height, limits.maxExtent.height, "largest image height");
  scope.needAtMost(depth, limits.maxExtent.depth, "largest image depth");
  scope.needAtMost(info.arrayLayers, limits.maxArrayLayers, "maxArrayLayers");
  scope.need(info.mipLevels <= Log2_32(std::max({width, height, depth})) + 1 &&
                 (info.mipLevels == 1 || info.samples == 1),
             Twine(info.mipLevels) + " levels in an image of this size");
}

Image::Image(Scope &scope, ImageShape given, VkImageUsageFlags usage)
    : scope(scope), shape(std::move(given)),
      format(getFormat(shape.format.name)) {
  usage |=
      shape.samples > 1
          ? VK_IMAGE_USAGE_SAMPLED_BIT | shape.getAttachmentUsage()
          : VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = shape.isCube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0u,
      .imageType = shape.type,
      .format = format,
      .extent = shape.extent,
      .mipLevels = shape.levels,
      .arrayLayers = shape.layers,
      .samples = VkSampleCountFlagBits(shape.samples),
      .usage = usage};
  checkSupport(scope, info, shape.format.name);
  handle = scope.makeImage(info);
  scope.execute([&](VkCommandBuffer commands) {
    waitForAll(commands,
               VkImageMemoryBarrier{
                   .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                   .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                   .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                   .image = handle,
                   .subresourceRange = {shape.getAspects(), 0, shape.levels, 0,
                                        shape.layers}});
  });
}

VkImageView Image::makeView(VkImageViewType type,
                            VkImageSubresourceRange range) const {
  return scope.make(vkCreateImageView, vkDestroyImageView,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                     .image = handle,
                     .viewType = type,
                     .format = format,
                     .subresourceRange = range});
}

Image Image::makeUnfolded() const {
  ImageShape wide = shape;
  wide.extent.width *= std::exchange(wide.samples, 1);
  return {scope, wide, VK_IMAGE_USAGE_SAMPLED_BIT | shape.getAttachmentUsage()};
}

namespace {
/// What Vulkan copies at once: whole colours, or the depths, or the stencils.
struct Plane {
  VkImageAspectFlags aspect;
  /// In bytes: where it lies in a texel of the host, and in a copy.
  unsigned offset, size, stride;
};
} // namespace

static SmallVector<Plane, 2> getPlanes(const ir3::exec::Format &format) {
  if (!format.isDepthOrStencil())
    return {{VK_IMAGE_ASPECT_COLOR_BIT, 0, format.size, format.size}};
  SmallVector<Plane, 2> planes;
  for (auto [name, aspect] :
       {std::pair(Channel::Depth, VK_IMAGE_ASPECT_DEPTH_BIT),
        std::pair(Channel::Stencil, VK_IMAGE_ASPECT_STENCIL_BIT)})
    if (const Channel *channel = format.find(name))
      planes.push_back({aspect, channel->offset / 8u, channel->bits / 8u,
                        unsigned(PowerOf2Ceil(channel->bits / 8))});
  return planes;
}

void Image::upload(ArrayRef<uint8_t> bytes) const {
  if (shape.samples > 1) {
    Image unfolded = makeUnfolded();
    unfolded.upload(bytes);
    return copySamples(unfolded, *this);
  }
  uint64_t texels = shape.countTexels(0);
  for (const Plane &plane : getPlanes(shape.format)) {
    Scope::HostBuffer staging = scope.makeBuffer(texels * plane.stride);
    if (scope.failed())
      return;
    for (uint64_t texel = 0; texel < texels; ++texel)
      std::memcpy(&staging.bytes[texel * plane.stride],
                  &bytes[texel * shape.format.size + plane.offset], plane.size);
    scope.execute([&](VkCommandBuffer commands) {
      for (uint32_t level = 0; level < shape.levels; ++level) {
        VkBufferImageCopy region{
            .imageSubresource = {plane.aspect, level, 0, shape.layers},
            .imageExtent = shape.getExtent(level)};
        vkCmdCopyBufferToImage(commands, staging.handle, handle,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &region);
      }
    });
  }
}

void Image::download(MutableArrayRef<uint8_t> bytes, uint32_t level) const {
  if (shape.samples > 1) {
    Image unfolded = makeUnfolded();
    copySamples(*this, unfolded);
    return unfolded.download(bytes, level);
  }
  uint64_t texels = shape.countTexels(level);
  for (const Plane &plane : getPlanes(shape.format)) {
    Scope::HostBuffer staging = scope.makeBuffer(texels * plane.stride);
    VkBufferImageCopy region{
        .imageSubresource = {plane.aspect, level, 0, shape.layers},
        .imageExtent = shape.getExtent(level)};
    scope.execute([&](VkCommandBuffer commands) {
      vkCmdCopyImageToBuffer(commands, handle, VK_IMAGE_LAYOUT_GENERAL,
                             staging.handle, 1, &region);
    });
    if (scope.failed())
      return;
    for (uint64_t texel = 0; texel < texels; ++texel)
      std::memcpy(&bytes[texel * shape.format.size + plane.offset],
                  &staging.bytes[texel * plane.stride], plane.size);
  }
}
