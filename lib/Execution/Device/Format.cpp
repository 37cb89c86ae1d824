//===- Format.cpp - Texel and vertex formats ------------------------------===//

#include "Execution/Device/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace ir3::exec;
using namespace llvm::support::endian;
using llvm::StringRef;

uint64_t Channel::readBits(const uint8_t *texel) const {
  const uint8_t *first = texel + offset / 8;
  unsigned shift = offset % 8;
  if (shift == 0 && bits == 8)
    return *first;
  if (shift == 0 && bits == 32)
    return read32le(first);

  uint64_t word = 0;
  for (unsigned byte = 0; byte * 8 < shift + bits; ++byte)
    word |= uint64_t(first[byte]) << (byte * 8);
  return (word >> shift) & llvm::maxUIntN(bits);
}

void Channel::writeBits(uint8_t *texel, uint64_t value) const {
  uint8_t *first = texel + offset / 8;
  unsigned shift = offset % 8;
  if (shift == 0 && bits == 8) {
    *first = value;
    return;
  }
  if (shift == 0 && bits == 32)
    return write32le(first, value);

  uint64_t mask = llvm::maxUIntN(bits) << shift;
  uint64_t word = (value << shift) & mask;
  for (unsigned byte = 0; byte * 8 < shift + bits; ++byte)
    first[byte] = (first[byte] & ~(mask >> (byte * 8))) | word >> (byte * 8);
}

static float srgbToLinear(double value) {
  return value <= 0.04045 ? value / 12.92
                          : std::pow((value + 0.055) / 1.055, 2.4);
}

static double linearToSRGB(double value) {
  return value <= 0.0031308 ? value * 12.92
                            : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

static float halfToFloat(uint16_t bits) {
  return std::bit_cast<_Float16>(bits);
}

static uint16_t floatToHalf(float value) {
  return std::bit_cast<uint16_t>(_Float16(value));
}

/// The 10- and 11-bit floats are halves without a sign and with fewer
/// mantissa bits.
constexpr unsigned halfMagnitudeBits = 15;

static float decodeFloat(const Channel &channel, uint64_t raw) {
  unsigned bits = channel.bits;
  switch (channel.encoding) {
  case Encoding::UNorm:
    return double(raw) / double(llvm::maxUIntN(bits));
  case Encoding::SRGB:
    return srgbToLinear(double(raw) / double(llvm::maxUIntN(bits)));
  case Encoding::SNorm:
    return std::max(-1.0, double(llvm::SignExtend64(raw, bits)) /
                              double(llvm::maxIntN(bits)));
  case Encoding::UScaled:
  case Encoding::UInt:
    return raw;
  case Encoding::SScaled:
  case Encoding::SInt:
    return llvm::SignExtend64(raw, bits);
  case Encoding::UFloat:
    return halfToFloat(raw << (halfMagnitudeBits - bits));
  case Encoding::SFloat:
    if (bits == 64)
      return std::bit_cast<double>(raw);
    return bits == 16 ? halfToFloat(raw) : std::bit_cast<float>(uint32_t(raw));
  }
  llvm_unreachable("unknown encoding");
}

/// Clamps and rounds to the nearest integer; NaN gives zero.
static int64_t quantize(double value, double low, double high) {
  return std::isnan(value) ? 0 : std::llrint(std::clamp(value, low, high));
}

static uint64_t encodeFloat(const Channel &channel, float value) {
  unsigned bits = channel.bits;
  double unsignedMax = llvm::maxUIntN(bits), signedMax = llvm::maxIntN(bits);
  switch (channel.encoding) {
  case Encoding::UNorm:
    return quantize(value * unsignedMax, 0, unsignedMax);
  case Encoding::SRGB:
    return quantize(linearToSRGB(value) * unsignedMax, 0, unsignedMax);
  case Encoding::SNorm:
    return quantize(value * signedMax, -signedMax, signedMax);
  case Encoding::UScaled:
  case Encoding::UInt:
    return quantize(value, 0, unsignedMax);
  case Encoding::SScaled:
  case Encoding::SInt:
    return quantize(value, -signedMax - 1, signedMax);
  case Encoding::UFloat: {
    if (std::isnan(value))
      return llvm::maxUIntN(bits);
    constexpr float largestHalf = 65504;
    if (std::isfinite(value))
      value = std::min(value, largestHalf);
    return value > 0 ? floatToHalf(value) >> (halfMagnitudeBits - bits) : 0;
  }
  case Encoding::SFloat:
    if (bits == 64)
      return std::bit_cast<uint64_t>(double(value));
    return bits == 16 ? floatToHalf(value) : std::bit_cast<uint32_t>(value);
  }
  llvm_unreachable("unknown encoding");
}

uint32_t Channel::decode(const uint8_t *texel) const {
  uint64_t raw = readBits(texel);
  if (encoding == Encoding::UInt)
    return raw;
  if (encoding == Encoding::SInt)
    return llvm::SignExtend64(raw, bits);
  return std::bit_cast<uint32_t>(decodeFloat(*this, raw));
}

void Channel::encode(uint8_t *texel, uint32_t value) const {
  if (encoding == Encoding::UInt)
    writeBits(texel, std::min<uint64_t>(value, llvm::maxUIntN(bits)));
  else if (encoding == Encoding::SInt)
    writeBits(texel, std::clamp<int64_t>(int32_t(value), llvm::minIntN(bits),
                                         llvm::maxIntN(bits)));
  else
    writeBits(texel, encodeFloat(*this, std::bit_cast<float>(value)));
}

static std::optional<Encoding> parseEncoding(StringRef word) {
  return llvm::StringSwitch<std::optional<Encoding>>(word)
      .Case("UNORM", Encoding::UNorm)
      .Case("SNORM", Encoding::SNorm)
      .Case("USCALED", Encoding::UScaled)
      .Case("SSCALED", Encoding::SScaled)
      .Case("UINT", Encoding::UInt)
      .Case("SINT", Encoding::SInt)
      .Case("UFLOAT", Encoding::UFloat)
      .Case("SFLOAT", Encoding::SFloat)
      .Case("SRGB", Encoding::SRGB)
      .Default(std::nullopt);
}

/// Appends the channels of a word such as "R5G6B5".
static bool parseChannels(StringRef word, Format &format) {
  while (!word.empty()) {
    size_t name = StringRef("RGBADSX").find(word.front());
    word = word.drop_front();
    uint8_t bits;
    if (name == StringRef::npos || word.consumeInteger(10, bits) ||
        format.find(Channel::Name(name)))
      return false;
    format.channels.push_back({Channel::Name(name), Encoding::UInt, bits, 0});
  }
  return true;
}

static bool hasValidWidth(const Channel &channel, bool packed) {
  unsigned bits = channel.bits;
  if (channel.encoding == Encoding::UFloat)
    return packed && (bits == 10 || bits == 11);
  if (channel.encoding == Encoding::SFloat)
    return !packed && (bits == 16 || bits == 32 || bits == 64);
  if (packed)
    return bits > 1 || (bits == 1 && channel.encoding == Encoding::UNorm);
  return bits == 8 || bits == 16 ||
         (channel.isInteger() && (bits == 32 || bits == 64)) ||
         (channel.name == Channel::Depth && bits == 24);
}

std::optional<Format> Format::parse(StringRef name) {
  Format format;
  format.name = name;

  auto [fields, packing] = name.split("_PACK");
  format.packed = fields.size() != name.size();

  // An encoding applies to all the channels named since the previous one.
  size_t encoded = 0;
  for (StringRef word : llvm::split(fields, '_')) {
    if (std::optional<Encoding> encoding = parseEncoding(word)) {
      if (encoded == format.channels.size())
        return std::nullopt;
      for (; encoded < format.channels.size(); ++encoded)
        format.channels[encoded].encoding = *encoding;
    } else if (word.empty() || !parseChannels(word, format)) {
      return std::nullopt;
    }
  }
  if (encoded == 0 || encoded != format.channels.size() || encoded > 4 ||
      format.channels.back().name == Channel::Unused)
    return std::nullopt;

  unsigned totalBits = 0;
  for (Channel &channel : format.channels) {
    if (!hasValidWidth(channel, format.packed))
      return std::nullopt;
    if (channel.encoding == Encoding::SRGB && channel.name == Channel::A)
      channel.encoding = Encoding::UNorm;
    channel.offset = totalBits;
    totalBits += channel.bits;
  }
  format.size = totalBits / 8;
  if (!format.packed)
    return format;

  if (packing != llvm::utostr(totalBits) ||
      !llvm::is_contained({8u, 16u, 32u}, totalBits))
    return std::nullopt;
  for (Channel &channel : format.channels)
    channel.offset = totalBits - channel.offset - channel.bits;
  return format;
}

const Channel *Format::find(Channel::Name channel) const {
  for (const Channel &candidate : channels)
    if (candidate.name == channel)
      return &candidate;
  return nullptr;
}

Texel Format::decode(const uint8_t *texel) const {
  Texel value = {0, 0, 0, isInteger() ? 1 : std::bit_cast<uint32_t>(1.0f)};
  if (isDepthOrStencil()) {
    value[0] = front().decode(texel);
    return value;
  }
  for (const Channel &channel : channels)
    if (channel.name <= Channel::A)
      value[channel.name] = channel.decode(texel);
  return value;
}

void Format::encode(uint8_t *texel, const Texel &value) const {
  if (isDepthOrStencil())
    return front().encode(texel, value[0]);
  for (const Channel &channel : channels)
    if (channel.name <= Channel::A)
      channel.encode(texel, value[channel.name]);
}
