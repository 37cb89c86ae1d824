//===- Mirrors.h - The driver's copies of a script's buffers --------------===//
//
// Each draw or dispatch copies what it uses to the driver and back, so the
// runner keeps the only lasting state.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_MIRRORS_H
#define IR3_TOOLS_IR3_RUN_VULKAN_MIRRORS_H

#include "Image.h"

#include "Execution/Amber/Script.h"

#include <map>

namespace ir3::run::vulkan {

class Mirrors {
public:
  using Buffer = exec::amber::Buffer;

  /// `contents` are the runner's, in the order of the script's buffers.
  Mirrors(Scope &scope, const exec::amber::Script &script,
          llvm::ArrayRef<exec::BufferRange> contents);

  llvm::MutableArrayRef<uint8_t> getOriginal(const Buffer &buffer) const {
    return contents[buffer.index].bytes;
  }
  /// It holds the driver's addresses in place of the runner's.
  Scope::HostBuffer getBuffer(const Buffer &buffer);
  /// Each usage has a copy of its own. Unless it only reads, `level` is copied
  /// back.
  const Image &getImage(const Buffer &buffer, const ImageShape &shape,
                        VkImageUsageFlags usage, uint32_t level = 0);

  /// Gives the runner the results, unless something has failed.
  void copyBack();

  Scope &scope;

private:
  uint64_t getAddress(const Buffer &buffer);

  const exec::amber::Script &script;
  llvm::ArrayRef<exec::BufferRange> contents;
  /// These know a buffer by its index.
  std::map<unsigned, Scope::HostBuffer> buffers;
  std::map<std::tuple<unsigned, VkImageUsageFlags, VkImageType, bool>, Image>
      images;
  std::vector<std::tuple<unsigned, const Image *, uint32_t>> writtenLevels;
};

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_MIRRORS_H
