//===- Mirrors.cpp - The driver's copies of a script's buffers ------------===//

#include "Mirrors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::support::endian;
using namespace ir3::exec;
using namespace ir3::run::vulkan;

Mirrors::Mirrors(Scope &scope, const amber::Script &script,
                 ArrayRef<BufferRange> contents)
    : scope(scope), script(script), contents(contents) {
  for (auto [buffer, target, offset] : script.addressStores) {
    Scope::HostBuffer mirror = getBuffer(*target);
    uint64_t address = getAddress(*buffer);
    if (!scope.failed())
      write64le(&mirror.bytes[offset], address);
  }
}

Scope::HostBuffer Mirrors::getBuffer(const Buffer &buffer) {
  auto [entry, isNew] = buffers.try_emplace(buffer.index);
  if (isNew) {
    const std::optional<Format> &format = buffer.type.format;
    entry->second = scope.makeBuffer(getOriginal(buffer).size(),
                                     format ? getFormat(format->name)
                                            : VK_FORMAT_UNDEFINED);
    if (!scope.failed())
      copy(getOriginal(buffer), entry->second.bytes.begin());
  }
  return entry->second;
}

uint64_t Mirrors::getAddress(const Buffer &buffer) {
  VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                 nullptr, getBuffer(buffer).handle};
  return scope.failed() ? 0
                        : vkGetBufferDeviceAddress(scope.device.handle, &info);
}

const Image &Mirrors::getImage(const Buffer &buffer, const ImageShape &shape,
                               VkImageUsageFlags usage, uint32_t level) {
  uint64_t bytes = shape.countTexels(0) * shape.format.size;
  scope.expect(bytes != 0 && bytes <= getOriginal(buffer).size(),
               "buffer '" + buffer.name + "' is too small for its image");
  auto [entry, isNew] = images.try_emplace(
      {buffer.index, usage, shape.type, shape.isCube}, scope, shape, usage);
  const Image &image = entry->second;
  if (isNew)
    image.upload(getOriginal(buffer));
  if (usage == VK_IMAGE_USAGE_STORAGE_BIT ||
      usage == shape.getAttachmentUsage())
    writtenLevels.emplace_back(buffer.index, &image, level);
  return image;
}

void Mirrors::copyBack() {
  if (scope.failed())
    return;
  for (const auto &[index, mirror] : buffers)
    copy(mirror.bytes, contents[index].bytes.begin());
  for (auto [buffer, target, offset] : script.addressStores)
    if (uint8_t *bytes = &getOriginal(*target)[offset];
        read64le(bytes) == getAddress(*buffer))
      write64le(bytes, contents[buffer->index].address);

  // The levels share their bytes, so what one left alone must not undo what
  // another wrote.
  std::map<unsigned, std::vector<uint8_t>> before;
  for (auto [index, image, level] : writtenLevels) {
    MutableArrayRef<uint8_t> bytes = contents[index].bytes;
    const auto &old = before.try_emplace(index, bytes.vec()).first->second;
    std::vector<uint8_t> fresh = old;
    image->download(fresh, level);
    for (auto [byte, was, is] : zip(bytes, old, fresh))
      if (is != was)
        byte = is;
  }
}
