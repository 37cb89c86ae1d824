//===- Image.h - Views of texels in memory --------------------------------===//
//
// Images are linear and tightly packed: samples, then x, y, and z or layer. A
// texel buffer is an image of one row. Access is robust: a read out of bounds
// gives zeros, and a write there is dropped.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_IMAGE_H
#define IR3_EXECUTION_DEVICE_IMAGE_H

#include "Execution/Device/Format.h"

namespace ir3::exec {

enum class ImageDim : uint8_t { Buffer, Dim1D, Dim2D, Dim3D, Cube };

/// Coordinates that the image lacks are zero.
struct TexelCoord {
  int32_t x = 0;
  int32_t y = 0;
  /// The slice of a 3D image, else the layer. For a cube, 6 * cube + face.
  int32_t z = 0;
  int32_t level = 0;
  int32_t sample = 0;
};

struct ImageLevel {
  uint8_t *data = nullptr;
  uint32_t width = 1;
  uint32_t height = 1;
  /// Slices of a 3D image, else layers. A cube has six.
  uint32_t depth = 1;
};

struct ImageView {
  Format format;
  ImageDim dim = ImageDim::Dim2D;
  /// From the view's base level on; never empty.
  llvm::SmallVector<ImageLevel, 1> levels;
  uint32_t samples = 1;

  /// The bytes of a texel, for atomics; null when out of bounds.
  uint8_t *at(const TexelCoord &coord) const;

  Texel fetch(const TexelCoord &coord) const;
  void store(const TexelCoord &coord, const Texel &value) const;

  /// Width, height, and slices, layers or whole cubes. Zeros past the last
  /// level.
  std::array<uint32_t, 3> getSize(uint32_t level = 0) const;
};

/// Where a sample lies in its pixel, each coordinate in [0, 1): Vulkan's
/// standard locations for 1, 2, 4 or 8 samples.
std::array<float, 2> getSamplePosition(unsigned samples, unsigned sample);

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_IMAGE_H
