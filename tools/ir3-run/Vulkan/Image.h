//===- Image.h - The driver's copy of an image ----------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_IMAGE_H
#define IR3_TOOLS_IR3_RUN_VULKAN_IMAGE_H

#include "Scope.h"

#include "Execution/Device/Format.h"

namespace ir3::run::vulkan {

struct ImageShape {
  exec::Format format;
  VkImageType type = VK_IMAGE_TYPE_2D;
  VkExtent3D extent = {1, 1, 1};
  uint32_t layers = 1, levels = 1, samples = 1;
  bool isCube = false;

  VkExtent3D getExtent(uint32_t level) const;
  /// Samples count as texels.
  uint64_t countTexels(uint32_t level) const;
  VkImageAspectFlags getAspects() const;
  /// The one that shaders read: depth rather than stencil.
  VkImageAspectFlags getFirstAspect() const {
    return getAspects() & -getAspects();
  }
  VkImageUsageFlags getAttachmentUsage() const;
};

/// It is always in the general layout. The host's bytes are as exec::ImageView
/// lays them out, with every level starting at the first.
class Image {
public:
  Image(Scope &scope, ImageShape shape, VkImageUsageFlags usage);

  void upload(llvm::ArrayRef<uint8_t> bytes) const;
  void download(llvm::MutableArrayRef<uint8_t> bytes, uint32_t level) const;

  VkImageView makeView(VkImageViewType type,
                       VkImageSubresourceRange range) const;

  Scope &scope;
  const ImageShape shape;
  const VkFormat format;

private:
  /// With one sample, and each pixel's samples side by side.
  Image makeUnfolded() const;

  VkImage handle = VK_NULL_HANDLE;
};

/// Vulkan copies nothing to or from the samples of an image, so this draws.
/// One of the two has a single sample, and is as many times wider.
void copySamples(const Image &from, const Image &to);

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_IMAGE_H
