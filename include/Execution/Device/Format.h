//===- Format.h - Texel and vertex formats --------------------------------===//
//
// A Vulkan format's name spells out its layout, so a format is a small table of
// channels read from that name. One decoder and one encoder serve all of them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_FORMAT_H
#define IR3_EXECUTION_DEVICE_FORMAT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace ir3::exec {

/// Red, green, blue and alpha as a shader sees them: 32-bit integers for an
/// integer format, and the bits of 32-bit floats for any other.
using Texel = std::array<uint32_t, 4>;
using Vec4 = std::array<float, 4>;

/// How a channel's bits stand for a number.
enum class Encoding : uint8_t {
  UNorm,
  SNorm,
  UScaled,
  SScaled,
  UInt,
  SInt,
  UFloat,
  SFloat,
  SRGB,
};

struct Channel {
  enum Name : uint8_t { R, G, B, A, Depth, Stencil, Unused };

  Name name;
  Encoding encoding;
  uint8_t bits;
  /// In bits, from the least significant bit of the texel's first byte.
  uint16_t offset;

  bool isInteger() const {
    return encoding == Encoding::UInt || encoding == Encoding::SInt;
  }

  uint64_t readBits(const uint8_t *texel) const;
  void writeBits(uint8_t *texel, uint64_t value) const;

  /// Converts between the stored bits and one component of a `Texel`.
  uint32_t decode(const uint8_t *texel) const;
  void encode(uint8_t *texel, uint32_t value) const;
};

struct Format {
  /// Takes a Vulkan name without its prefix, such as "R8G8B8A8_UNORM".
  static std::optional<Format> parse(llvm::StringRef name);

  std::string name;
  /// In the order of the name.
  llvm::SmallVector<Channel, 4> channels;
  /// Bytes in a texel.
  unsigned size = 0;
  /// The channels are bit fields of one word, the first most significant.
  bool packed = false;

  const Channel *find(Channel::Name channel) const;
  /// The first channel that holds data.
  const Channel &front() const {
    return channels[channels[0].name == Channel::Unused];
  }
  bool isInteger() const { return front().isInteger(); }
  bool isSignedInteger() const { return front().encoding == Encoding::SInt; }
  bool isDepthOrStencil() const { return front().name >= Channel::Depth; }

  /// Missing channels read as (0, 0, 0, 1). Depth, or else stencil, is red.
  Texel decode(const uint8_t *texel) const;
  void encode(uint8_t *texel, const Texel &value) const;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_FORMAT_H
