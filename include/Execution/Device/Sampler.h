//===- Sampler.h - Filtered reads of an image -----------------------------===//
//
// Vulkan's sampling equations, one lane at a time. The caller divides by the
// projector, rounds the layer and takes derivatives across its quad, since
// machine code and nir do those in different ways.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_SAMPLER_H
#define IR3_EXECUTION_DEVICE_SAMPLER_H

#include "Execution/Device/Image.h"

namespace ir3::exec {

using Vec3 = std::array<float, 3>;

enum class Filter : uint8_t { Nearest, Linear };

enum class AddressMode : uint8_t {
  Repeat,
  MirroredRepeat,
  ClampToEdge,
  ClampToBorder,
  MirroredClampToEdge,
};

enum class BorderColor : uint8_t { TransparentBlack, OpaqueBlack, OpaqueWhite };

/// The bits say which of less, equal and greater pass.
enum class CompareOp : uint8_t {
  Never,
  Less,
  Equal,
  LessOrEqual,
  Greater,
  NotEqual,
  GreaterOrEqual,
  Always,
};

bool compare(CompareOp op, float lhs, float rhs);

struct Sampler {
  Filter magFilter = Filter::Nearest;
  Filter minFilter = Filter::Nearest;
  Filter mipFilter = Filter::Nearest;
  std::array<AddressMode, 3> addressModes = {};
  BorderColor borderColor = BorderColor::TransparentBlack;
  float minLod = 0;
  float maxLod = 1000;
  bool normalizedCoords = true;
  /// Applied when the shader supplies a depth reference.
  CompareOp compareOp = CompareOp::Never;
};

struct SamplePoint {
  /// A direction for a cube. Coordinates that the image lacks are ignored.
  Vec3 coords = {};
  /// The layer, or the cube of a cube array. Clamped to those that exist.
  int32_t layer = 0;
  std::array<int32_t, 3> offset = {};
  std::optional<float> depthReference;
};

/// The level of detail for the given derivatives of `coords`, before any bias
/// and before the sampler's clamp.
float computeLod(const ImageView &image, const Sampler &sampler,
                 const Vec3 &coords, const Vec3 &ddx, const Vec3 &ddy);

/// The level that `sample` reads at `lod`, fractional when it blends two: the
/// first result of a level-of-detail query, whose second is `lod` itself.
float selectLevel(const ImageView &image, const Sampler &sampler, float lod);

/// `lod` is explicit, or from `computeLod` plus the bias. The result of a depth
/// comparison is in red.
Texel sample(const ImageView &image, const Sampler &sampler,
             const SamplePoint &point, float lod);

/// One component, or the depth comparison, of the four texels that a linear
/// filter would read at the base level, in SPIR-V's order.
Texel gather(const ImageView &image, const Sampler &sampler,
             const SamplePoint &point, unsigned component);

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_SAMPLER_H
