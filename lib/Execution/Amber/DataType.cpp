//===- DataType.cpp - The elements of a script's buffers ------------------===//

#include "Execution/Amber/DataType.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>
#include <cstring>

using namespace ir3::exec;
using namespace ir3::exec::amber;

static_assert(std::endian::native == std::endian::little,
              "buffers are shared with the host");

constexpr double smallestNormalHalf = 0x1p-14;
constexpr uint32_t std140Alignment = 16;

static double flushHalfDenormal(double value) {
  return std::abs(value) < smallestNormalHalf ? std::copysign(0.0, value)
                                              : value;
}

static uint16_t truncateToHalf(float value) {
  constexpr uint32_t droppedBits = (1 << 13) - 1;
  float truncated =
      std::bit_cast<float>(std::bit_cast<uint32_t>(value) & ~droppedBits);
  return std::bit_cast<uint16_t>(_Float16(flushHalfDenormal(truncated)));
}

Number Scalar::load(const uint8_t *element) const {
  uint64_t bits = 0;
  std::memcpy(&bits, element + offset, size);
  if (kind != Float)
    return narrow({0, bits, true});
  if (size == 2)
    return {flushHalfDenormal(std::bit_cast<_Float16>(uint16_t(bits)))};
  return {size == 4 ? std::bit_cast<float>(uint32_t(bits))
                    : std::bit_cast<double>(bits)};
}

void Scalar::store(uint8_t *element, const Number &value) const {
  uint64_t bits = value.integer;
  if (kind == Float)
    bits = size == 2   ? truncateToHalf(value.real)
           : size == 4 ? std::bit_cast<uint32_t>(float(value.real))
                       : std::bit_cast<uint64_t>(value.real);
  std::memcpy(element + offset, &bits, size);
}

Number Scalar::narrow(const Number &value) const {
  if (kind == Float)
    return {size == 8 ? value.real : float(value.real)};
  if (kind == Signed) {
    int64_t extended = llvm::SignExtend64(value.integer, size * 8);
    return {double(extended), uint64_t(extended), true};
  }
  uint64_t wrapped = value.integer & llvm::maxUIntN(size * 8);
  return {double(wrapped), wrapped, true};
}

std::string Scalar::toString(const Number &value) const {
  if (kind == Float)
    return llvm::formatv("{0}",
                         llvm::format("%.*g", size == 8 ? 17 : 9, value.real));
  return kind == Signed ? std::to_string(int64_t(value.integer))
                        : std::to_string(value.integer);
}

/// The format whose texels are `rows` of `scalar`.
static std::optional<Format> getVectorFormat(Scalar scalar, unsigned rows) {
  static constexpr const char *encodings[] = {"_UINT", "_SINT", "_SFLOAT"};
  std::string name;
  for (char channel : llvm::StringRef("RGBA").take_front(rows))
    name += channel + std::to_string(scalar.size * 8);
  return Format::parse(name + encodings[scalar.kind]);
}

DataType DataType::get(Scalar scalar, unsigned rows, unsigned columns,
                       Layout layout) {
  DataType column;
  for (unsigned row = 0; row < rows; ++row)
    column.scalars.push_back({scalar.kind, scalar.size, row * scalar.size});
  column.size = rows * scalar.size;
  column.alignment = std::bit_ceil(column.size);
  if (columns == 1) {
    column.format = getVectorFormat(scalar, rows);
    return column;
  }

  column.makeArrayElement(layout);
  DataType matrix;
  for (unsigned index = 0; index < columns; ++index)
    matrix.append(column, matrix.size);
  return matrix;
}

static Scalar::Kind getKind(Encoding encoding) {
  switch (encoding) {
  case Encoding::SFloat:
    return Scalar::Float;
  case Encoding::SNorm:
  case Encoding::SScaled:
  case Encoding::SInt:
    return Scalar::Signed;
  default:
    return Scalar::Unsigned;
  }
}

DataType DataType::get(const Format &format) {
  DataType type;
  type.format = format;
  type.size = format.size;
  if (format.packed) {
    type.scalars = {{Scalar::Unsigned, uint8_t(format.size)}};
    return type;
  }
  for (const Channel &channel : format.channels)
    type.scalars.push_back({getKind(channel.encoding),
                            uint8_t(channel.bits / 8), channel.offset / 8u});
  if (!format.isDepthOrStencil())
    type.alignment = std::bit_ceil(type.size);
  return type;
}

void DataType::makeArrayElement(Layout layout) {
  if (layout == Layout::Std140)
    alignment = std::max(alignment, std140Alignment);
  size = getStride();
}

void DataType::append(const DataType &member, uint32_t offset) {
  for (Scalar scalar : member.scalars) {
    scalar.offset += offset;
    scalars.push_back(scalar);
  }
  size = offset + member.size;
  alignment = std::max(alignment, member.alignment);
}

uint32_t DataType::getStride() const { return llvm::alignTo(size, alignment); }

uint64_t DataType::getSizeOf(uint64_t count) const {
  return llvm::divideCeil(count, scalars.size()) * getStride();
}
