//===- Sampler.cpp - Filtered reads of an image ---------------------------===//
//
// Weights are exact, where hardware keeps about eight bits of them. Cubes are
// seamless: a texel past the edge of a face comes from the next face.
//
//===----------------------------------------------------------------------===//

#include "Execution/Device/Sampler.h"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace ir3::exec;

bool ir3::exec::compare(CompareOp op, float lhs, float rhs) {
  if (std::isunordered(lhs, rhs))
    return op == CompareOp::NotEqual || op == CompareOp::Always;
  unsigned outcome = lhs < rhs ? 1 : lhs == rhs ? 2 : 4;
  return unsigned(op) & outcome;
}

namespace {

/// The axes of a cube face: which component of a direction each is, and with
/// which sign.
struct CubeFace {
  unsigned s, t, major;
  float sSign, tSign, majorSign;

  /// (s, t, major) of a direction.
  Vec3 project(const Vec3 &direction) const {
    return {sSign * direction[s], tSign * direction[t],
            majorSign * direction[major]};
  }

  Vec3 getDirection(float sc, float tc) const {
    Vec3 direction;
    direction[s] = sSign * sc;
    direction[t] = tSign * tc;
    direction[major] = majorSign;
    return direction;
  }
};

constexpr CubeFace cubeFaces[] = {
    {2, 1, 0, -1, -1, 1}, {2, 1, 0, 1, -1, -1}, {0, 2, 1, 1, 1, 1},
    {0, 2, 1, 1, -1, -1}, {0, 1, 2, 1, -1, 1},  {0, 1, 2, -1, -1, -1},
};

/// A point on a cube, with coordinates in [0, 1].
struct CubePoint {
  unsigned face;
  float s, t;
};

using Index3 = std::array<int32_t, 3>;

/// Reads one level of an image around one point.
class LevelReader {
public:
  LevelReader(const ImageView &image, const Sampler &sampler,
              const SamplePoint &point, unsigned level);

  Texel readNearest() const;
  Texel readLinear() const;
  Texel gather(unsigned component) const;

private:
  /// The lowest corner of the linear filter's footprint, and the weights of
  /// the opposite one.
  std::pair<Index3, Vec3> getFootprint() const;

  /// Applies the address modes and the depth comparison.
  Texel read(const Index3 &index) const;
  Texel readWrapped(Index3 index) const;
  Texel readCube(int32_t x, int32_t y) const;
  Texel getBorder() const;

  const ImageView &image;
  const Sampler &sampler;
  const SamplePoint &point;
  int32_t level;
  unsigned axes;
  Index3 size;
  /// In texels.
  Vec3 position = {};
  /// The layer, or the first face of the cube.
  int32_t layer = 0;
  int32_t face = 0;
};

} // namespace

static unsigned selectFace(const Vec3 &direction) {
  auto [x, y, z] = direction;
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y))
    return 4 + (z < 0);
  return std::abs(y) >= std::abs(x) ? 2 + (y < 0) : x < 0;
}

static CubePoint projectOnCube(const Vec3 &direction) {
  unsigned face = selectFace(direction);
  auto [s, t, major] = cubeFaces[face].project(direction);
  return {face, 0.5f * s / major + 0.5f, 0.5f * t / major + 0.5f};
}

/// How many coordinates are filtered.
static unsigned countAxes(ImageDim dim) {
  if (dim == ImageDim::Dim3D)
    return 3;
  return dim == ImageDim::Dim2D || dim == ImageDim::Cube ? 2 : 1;
}

/// Rounds down to an index that later arithmetic cannot overflow.
static int32_t toIndex(float position) {
  constexpr float limit = 1 << 30;
  return std::isnan(position) ? 0
                              : std::floor(std::clamp(position, -limit, limit));
}

/// The result is outside the image only when it stands for the border.
static int32_t wrap(AddressMode mode, int32_t index, int32_t size) {
  auto modulo = [](int32_t value, int32_t by) {
    return (value % by + by) % by;
  };
  auto mirror = [](int32_t value) { return value >= 0 ? value : -1 - value; };
  if (index >= 0 && index < size)
    return index;
  switch (mode) {
  case AddressMode::Repeat:
    return modulo(index, size);
  case AddressMode::MirroredRepeat:
    return size - 1 - mirror(modulo(index, 2 * size) - size);
  case AddressMode::ClampToEdge:
    return std::clamp(index, 0, size - 1);
  case AddressMode::ClampToBorder:
    return index;
  case AddressMode::MirroredClampToEdge:
    return std::min(mirror(index), size - 1);
  }
  llvm_unreachable("unknown address mode");
}

/// Equal ends give that value exactly, even an infinite one.
static Texel interpolate(const Texel &from, const Texel &to, float weight) {
  Texel result = from;
  for (unsigned i = 0; i < 4; ++i) {
    if (from[i] == to[i] || weight == 0)
      continue;
    double low = std::bit_cast<float>(from[i]);
    double high = std::bit_cast<float>(to[i]);
    result[i] = std::bit_cast<uint32_t>(
        float(low * (1.0 - weight) + high * double(weight)));
  }
  return result;
}

LevelReader::LevelReader(const ImageView &image, const Sampler &sampler,
                         const SamplePoint &point, unsigned level)
    : image(image), sampler(sampler), point(point), level(level),
      axes(countAxes(image.dim)) {
  auto [width, height, depth] = image.getSize(level);
  size = {int32_t(width), int32_t(height), int32_t(depth)};
  if (image.dim != ImageDim::Dim3D)
    layer = std::clamp(point.layer, 0, size[2] - 1);

  Vec3 coords = point.coords;
  if (image.dim == ImageDim::Cube) {
    CubePoint onFace = projectOnCube(coords);
    coords = {onFace.s, onFace.t, 0};
    face = onFace.face;
    layer *= 6;
  }
  for (unsigned axis = 0; axis < axes; ++axis)
    position[axis] =
        coords[axis] * (sampler.normalizedCoords ? size[axis] : 1) +
        point.offset[axis];
}

Texel LevelReader::getBorder() const {
  uint32_t one = image.format.isInteger() ? 1 : std::bit_cast<uint32_t>(1.0f);
  Texel border = {0, 0, 0, one};
  if (sampler.borderColor == BorderColor::OpaqueBlack)
    return border;
  // Only the channels that the format has take the border's value.
  uint32_t value = sampler.borderColor == BorderColor::OpaqueWhite ? one : 0;
  for (const Channel &channel : image.format.channels)
    border[channel.name <= Channel::A ? channel.name : Channel::R] = value;
  return border;
}

Texel LevelReader::readWrapped(Index3 index) const {
  for (unsigned axis = 0; axis < axes; ++axis)
    index[axis] = wrap(sampler.addressModes[axis], index[axis], size[axis]);
  const uint8_t *texel =
      image.at({index[0], index[1], index[2] + layer, level});
  return texel ? image.format.decode(texel) : getBorder();
}

Texel LevelReader::readCube(int32_t x, int32_t y) const {
  int32_t last = size[0] - 1;
  int32_t nearX = std::clamp(x, 0, last), nearY = std::clamp(y, 0, last);
  if (x == nearX && y == nearY)
    return image.fetch({x, y, layer + face, level});

  if (x != nearX && y != nearY) {
    // No texel lies past a corner: average the three that meet there.
    Texel own = readCube(nearX, nearY);
    if (image.format.isInteger())
      return own;
    Texel others = interpolate(readCube(x, nearY), readCube(nearX, y), 0.5f);
    return interpolate(own, others, 2.0f / 3);
  }

  // A direction just past the edge keeps the position along that edge.
  auto toFaceCoord = [&](int32_t index) {
    constexpr float pastEdge = 1 + 1.0f / 65536;
    return std::clamp((2.0f * index + 1) / size[0] - 1, -pastEdge, pastEdge);
  };
  CubePoint next = projectOnCube(
      cubeFaces[face].getDirection(toFaceCoord(x), toFaceCoord(y)));
  return image.fetch({std::clamp(toIndex(next.s * size[0]), 0, last),
                      std::clamp(toIndex(next.t * size[0]), 0, last),
                      layer + int32_t(next.face), level});
}

Texel LevelReader::read(const Index3 &index) const {
  Texel texel = image.dim == ImageDim::Cube ? readCube(index[0], index[1])
                                            : readWrapped(index);
  if (!point.depthReference)
    return texel;
  float reference = *point.depthReference;
  if (image.format.front().encoding == Encoding::UNorm)
    reference = std::clamp(reference, 0.0f, 1.0f);
  bool passes =
      compare(sampler.compareOp, reference, std::bit_cast<float>(texel[0]));
  return std::bit_cast<Texel>(Vec4{float(passes), 0, 0, 1});
}

Texel LevelReader::readNearest() const {
  Index3 index = {};
  for (unsigned axis = 0; axis < axes; ++axis) {
    index[axis] = toIndex(position[axis]);
    if (image.dim == ImageDim::Cube)
      index[axis] = std::clamp(index[axis], 0, size[axis] - 1);
  }
  return read(index);
}

std::pair<Index3, Vec3> LevelReader::getFootprint() const {
  Index3 corner = {};
  Vec3 weights = {};
  for (unsigned axis = 0; axis < axes; ++axis) {
    float shifted = position[axis] - 0.5f;
    corner[axis] = toIndex(shifted);
    if (std::isfinite(shifted))
      weights[axis] = shifted - std::floor(shifted);
  }
  return {corner, weights};
}

Texel LevelReader::readLinear() const {
  auto [corner, weights] = getFootprint();
  std::array<Texel, 8> texels;
  for (int32_t i = 0; i < 1 << axes; ++i)
    texels[i] = read(
        {corner[0] + (i & 1), corner[1] + (i >> 1 & 1), corner[2] + (i >> 2)});
  for (unsigned axis = 0; axis < axes; ++axis)
    for (unsigned i = 0; i < 1u << (axes - axis - 1); ++i)
      texels[i] = interpolate(texels[2 * i], texels[2 * i + 1], weights[axis]);
  return texels[0];
}

Texel LevelReader::gather(unsigned component) const {
  auto [x, y, z] = getFootprint().first;
  int32_t nextY = axes > 1 ? y + 1 : y;
  return {read({x, nextY, z})[component], read({x + 1, nextY, z})[component],
          read({x + 1, y, z})[component], read({x, y, z})[component]};
}

/// The change in a face's coordinates for a change in direction.
static Vec3 projectDerivative(const Vec3 &direction, const Vec3 &derivative) {
  const CubeFace &face = cubeFaces[selectFace(direction)];
  auto [s, t, major] = face.project(direction);
  auto [ds, dt, dMajor] = face.project(derivative);
  float scale = 0.5f / (major * major);
  return {scale * (major * ds - s * dMajor), scale * (major * dt - t * dMajor),
          0};
}

float ir3::exec::computeLod(const ImageView &image, const Sampler &sampler,
                            const Vec3 &coords, const Vec3 &ddx,
                            const Vec3 &ddy) {
  std::array<uint32_t, 3> size = image.getSize();
  auto getSquaredStep = [&](Vec3 derivative) {
    if (image.dim == ImageDim::Cube)
      derivative = projectDerivative(coords, derivative);
    double sum = 0;
    for (unsigned axis = 0; axis < countAxes(image.dim); ++axis) {
      double texels = double(derivative[axis]) *
                      (sampler.normalizedCoords ? size[axis] : 1);
      sum += texels * texels;
    }
    return sum;
  };
  return 0.5 * std::log2(std::max(getSquaredStep(ddx), getSquaredStep(ddy)));
}

static float clampLod(const Sampler &sampler, float lod) {
  return std::fmin(std::fmax(lod, sampler.minLod), sampler.maxLod);
}

float ir3::exec::selectLevel(const ImageView &image, const Sampler &sampler,
                             float lod) {
  float level = std::fmin(std::fmax(clampLod(sampler, lod), 0.0f),
                          float(image.levels.size() - 1));
  return sampler.mipFilter == Filter::Linear ? level
                                             : std::ceil(level + 0.5f) - 1;
}

Texel ir3::exec::sample(const ImageView &image, const Sampler &sampler,
                        const SamplePoint &point, float lod) {
  Filter filter =
      clampLod(sampler, lod) <= 0 ? sampler.magFilter : sampler.minFilter;
  bool canFilter = !image.format.isInteger();
  auto readLevel = [&](unsigned level) {
    LevelReader reader(image, sampler, point, level);
    return filter == Filter::Linear && canFilter ? reader.readLinear()
                                                 : reader.readNearest();
  };

  float level = selectLevel(image, sampler, lod);
  unsigned finer = level;
  if (level == finer || !canFilter)
    return readLevel(finer);
  return interpolate(readLevel(finer), readLevel(finer + 1), level - finer);
}

Texel ir3::exec::gather(const ImageView &image, const Sampler &sampler,
                        const SamplePoint &point, unsigned component) {
  return LevelReader(image, sampler, point, 0)
      .gather(point.depthReference ? 0 : component % 4);
}
