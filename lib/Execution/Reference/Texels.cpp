//===- Texels.cpp - Bounds through a format -------------------------------===//
//
// Each channel is a value of its own in memory, or a field of one word if the
// format is packed. Every encoding keeps the order of values, so the ends of an
// interval are all that need converting.
//
//===----------------------------------------------------------------------===//

#include "Texels.h"

#include <bit>

using namespace ir3::exec;
using namespace ir3::exec::ref;
using enum nir::ScalarType;

static bool isSigned(const Channel &channel) {
  return channel.encoding == Encoding::SInt ||
         channel.encoding == Encoding::SNorm ||
         channel.encoding == Encoding::SScaled;
}

static ScalarType getStoredType(const Channel &channel) {
  if (channel.encoding != Encoding::SFloat)
    return getIntegerType(llvm::PowerOf2Ceil(channel.bits / 8));
  return channel.bits == 16 ? F16 : channel.bits == 32 ? F32 : F64;
}

static unsigned getComponent(const Channel &channel) {
  return channel.name <= Channel::A ? channel.name : 0;
}

/// Of the value that a device makes of a normalized channel.
static double getDecodingError(const Channel &channel, double value) {
  if (channel.encoding == Encoding::SRGB)
    return 1.0 / 255;
  return channel.encoding == Encoding::SFloat || value == 0 || value == 1
             ? 0
             : 2 * Precision::of(F32).unit;
}

TexelEstimate ref::estimateTexel(const Format &format, const Texel &texel,
                                 bool isOtherDevice) {
  TexelEstimate result;
  for (auto [value, bits] : llvm::zip_equal(result, texel)) {
    value = Estimate::exact(bits, format.isInteger() ? I32 : F32);
    if (!isOtherDevice || format.isInteger())
      continue;
    if (double error = getDecodingError(format.front(), value.range.lo))
      value = Estimate::between(bits, F32, value.range.widen(error));
    else if (format.front().bits == 16)
      value = value.relax();
  }
  return result;
}

/// From a channel's bits, extended to 64.
static Estimate decode(Channel channel, const Estimate &field, Estimate exact) {
  if (field.isExact())
    return exact;
  if (channel.isInteger())
    return field.convert(I32);
  channel.offset = 0;
  auto at = [&](double number) {
    auto raw = int64_t(number);
    return std::bit_cast<float>(
        channel.decode(reinterpret_cast<const uint8_t *>(&raw)));
  };
  Interval range{at(field.range.lo), at(field.range.hi)};
  return Estimate::between(exact.bits, F32,
                           range.widen(getDecodingError(channel, 0.5)),
                           field.doubt);
}

TexelEstimate ref::loadTexel(Region &region, uint64_t offset,
                             const Format &format, const Accessor &by,
                             bool isOtherDevice) {
  TexelEstimate result = estimateTexel(
      format, format.decode(&region.getBytes()[offset]), isOtherDevice);
  if (format.isDepthOrStencil())
    return result;
  for (const Channel &channel : format.channels) {
    if (channel.name > Channel::A)
      continue;
    Estimate &value = result[channel.name];
    if (format.packed) {
      Estimate word = region.load(offset, getIntegerType(format.size), by);
      Estimate field =
          estimate({{isSigned(channel) ? nir::Opcode::IBfe : nir::Opcode::UBfe,
                     I64, I64}},
                   {word.convert(I64), Estimate::exact(channel.offset, I64),
                    Estimate::exact(channel.bits, I64)});
      value = decode(channel, field, value);
      continue;
    }
    Estimate stored =
        region.load(offset + channel.offset / 8, getStoredType(channel), by);
    value =
        stored.isFloat()
            ? stored.convert(F32)
            : decode(channel, stored.convert(I64, isSigned(channel)), value);
  }
  return result;
}

/// To a channel's bits, extended to 64.
static Estimate encode(Channel channel, const Estimate &value,
                       bool isOtherDevice) {
  channel.offset = 0;
  auto at = [&](uint32_t bits) -> int64_t {
    uint64_t raw = 0;
    channel.encode(reinterpret_cast<uint8_t *>(&raw), bits);
    return isSigned(channel) ? llvm::SignExtend64(raw, channel.bits) : raw;
  };
  int64_t bits = at(value.bits);
  if (channel.isInteger()) {
    Estimate wide = value.convert(I64, isSigned(channel));
    bool fits = isSigned(channel)
                    ? wide.range.lo >= llvm::minIntN(channel.bits) &&
                          wide.range.hi <= llvm::maxIntN(channel.bits)
                    : wide.range.hi <= llvm::maxUIntN(channel.bits);
    return fits ? wide
                : Estimate::any(bits, I64,
                                value.isExact() ? Doubt::Undefined
                                                : value.doubt);
  }
  if (value.unknown || value.isNaN())
    return Estimate::any(bits, I64,
                         value.unknown ? value.doubt : Doubt::Undefined);

  Interval ends = Precision::of(F32).round(value.range);
  Interval range{double(at(std::bit_cast<uint32_t>(float(ends.lo)))),
                 double(at(std::bit_cast<uint32_t>(float(ends.hi))))};
  // Vulkan allows the integer on either side.
  if (isOtherDevice)
    range = {std::max<double>(range.lo - 1, at(0xff800000)),
             std::min<double>(range.hi + 1, at(0x7f800000))};
  Estimate result = Estimate::between(bits, I64, range, value.doubt);
  result.isEncoded = true;
  return result;
}

void ref::storeTexel(Region &region, uint64_t offset, const Format &format,
                     const TexelEstimate &texel,
                     const std::array<mlir::Operation *, 4> &ops, Accessor by,
                     bool isOtherDevice) {
  Estimate word = Estimate::exact(0, I64);
  for (const Channel &channel : format.channels) {
    if (channel.name > Channel::Depth)
      continue;
    by.op = ops[getComponent(channel)];
    Estimate value =
        texel[getComponent(channel)].bitcast(channel.isInteger() ? I32 : F32);
    if (format.packed) {
      word = estimate({{nir::Opcode::Bfi, I64, I64}},
                      {word, encode(channel, value, isOtherDevice),
                       Estimate::exact(channel.offset, I64),
                       Estimate::exact(channel.bits, I64)});
      continue;
    }
    ScalarType type = getStoredType(channel);
    if (!nir::isFloat(type) && (!channel.isInteger() || channel.bits != 32))
      value = encode(channel, value, isOtherDevice);
    region.store(offset + channel.offset / 8, value.convert(type), by);
  }
  by.op = ops[0];
  if (format.packed)
    region.store(offset, word.convert(getIntegerType(format.size)), by);
}
