//===- Image.cpp - Views of texels in memory ------------------------------===//

#include "Execution/Device/Image.h"

#include <bit>

using namespace ir3::exec;

uint8_t *ImageView::at(const TexelCoord &coord) const {
  if (uint32_t(coord.level) >= levels.size())
    return nullptr;
  const ImageLevel &level = levels[coord.level];
  if (uint32_t(coord.x) >= level.width || uint32_t(coord.y) >= level.height ||
      uint32_t(coord.z) >= level.depth || uint32_t(coord.sample) >= samples)
    return nullptr;
  size_t pixel =
      (size_t(coord.z) * level.height + coord.y) * level.width + coord.x;
  return level.data + (pixel * samples + coord.sample) * format.size;
}

Texel ImageView::fetch(const TexelCoord &coord) const {
  if (const uint8_t *texel = at(coord))
    return format.decode(texel);
  // Zeros take the place of the stored bits, so a missing alpha is still one.
  static constexpr std::array<uint8_t, 32> zeros = {};
  return format.decode(zeros.data());
}

void ImageView::store(const TexelCoord &coord, const Texel &value) const {
  if (uint8_t *texel = at(coord))
    format.encode(texel, value);
}

std::array<uint32_t, 3> ImageView::getSize(uint32_t level) const {
  if (level >= levels.size())
    return {};
  const ImageLevel &extent = levels[level];
  return {extent.width, extent.height,
          dim == ImageDim::Cube ? extent.depth / 6 : extent.depth};
}

std::array<float, 2> ir3::exec::getSamplePosition(unsigned samples,
                                                  unsigned sample) {
  // In sixteenths of a pixel. The pattern for n samples starts at index n - 1.
  static constexpr uint8_t positions[][2] = {
      {8, 8},  {12, 12}, {4, 4}, {6, 2},  {14, 6}, {2, 10},  {10, 14}, {9, 5},
      {7, 11}, {13, 9},  {5, 3}, {3, 13}, {1, 7},  {11, 15}, {15, 1}};
  assert(std::has_single_bit(samples) && samples <= 8);
  const uint8_t *position = positions[samples - 1 + sample % samples];
  return {position[0] / 16.0f, position[1] / 16.0f};
}
