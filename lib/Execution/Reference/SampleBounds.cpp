//===- SampleBounds.cpp - What a sampler may give near a point ------------===//
//
// Between the centres and edges of texels, and between whole levels, a filter
// is linear in each coordinate. So over a box its extremes lie at the box's
// corners and where those lines cross it, and sampling there bounds it.
//
// Most boxes are far smaller than a texel. A linear filter then moves by at
// most the box's size times the image's range, which needs no further sample.
//
//===----------------------------------------------------------------------===//

#include "Texels.h"

#include <bit>

using namespace ir3::exec;
using namespace ir3::exec::ref;
using enum nir::ScalarType;

/// In texels: the step of another device's coordinates and weights, and a box
/// so small that its size bounds the result well enough.
static constexpr double subTexel = 0x1p-8, tinyBox = 0x1p-10;
/// Along one axis.
static constexpr size_t maxPoints = 5;

using Points = llvm::SmallVector<float, maxPoints + 1>;

static double getNumber(const Format &format, uint32_t bits) {
  return format.isInteger() ? double(int32_t(bits))
                            : std::bit_cast<float>(bits);
}

ImageRange ref::findRange(const ImageView &image) {
  ImageRange range;
  range.fill({INFINITY, -INFINITY});
  for (const ImageLevel &level : image.levels) {
    size_t count = size_t(level.width) * level.height * level.depth;
    for (size_t i = 0; i != count; ++i) {
      Texel texel = image.format.decode(level.data + i * image.format.size);
      for (auto [bounds, bits] : llvm::zip_equal(range, texel)) {
        double number = getNumber(image.format, bits);
        bounds = bounds.hull(std::isnan(number) ? Interval{-INFINITY, INFINITY}
                                                : Interval{number, number});
      }
    }
  }
  return range;
}

/// The ends of `range`, and the multiples of `step` between them. Empty if
/// those are too many.
static Points listPoints(Interval range, double step) {
  Points points{float(range.lo)};
  if (range.isPoint())
    return points;
  if (!(range.getWidth() < step * (maxPoints - 2)))
    return {};
  if (range.getMagnitude() < step * 0x1p24)
    for (double i = std::floor(range.lo / step) + 1; i * step < range.hi; ++i)
      points.push_back(i * step);
  points.push_back(range.hi);
  return points;
}

namespace {
class Sampling {
public:
  Sampling(const ImageView &image, const ImageRange &range,
           const Sampler &sampler, const SampleRegion &region,
           bool isOtherDevice);

  TexelEstimate run(const Texel &texel);

private:
  Points listLods() const;
  bool isLinear(float lod) const;
  bool visitLevel(float lod);
  void visit(SamplePoint point, float lod);
  void include(const Texel &texel);

  const ImageView &image;
  const Sampler &sampler;
  const SampleRegion &region;
  bool isOtherDevice;
  /// All that the sampler could give anywhere.
  ImageRange whole;

  ImageRange found;
  /// How far the result may lie beyond `found`, as a share of `whole`.
  double slack = 0;
  bool isFiltered = false;
};
} // namespace

Sampling::Sampling(const ImageView &image, const ImageRange &range,
                   const Sampler &sampler, const SampleRegion &region,
                   bool isOtherDevice)
    : image(image), sampler(sampler), region(region),
      isOtherDevice(isOtherDevice), whole(range) {
  if (region.component)
    whole.fill(range[*region.component % 4]);
  if (llvm::is_contained(sampler.addressModes, AddressMode::ClampToBorder))
    for (Interval &bounds : whole)
      bounds = bounds.hull({0, 1});
  if (region.point.depthReference)
    whole.fill({0, 1});
  found.fill({INFINITY, -INFINITY});
}

bool Sampling::isLinear(float lod) const {
  return !region.component && !image.format.isInteger() &&
         (std::clamp(lod, sampler.minLod,
                     std::max(sampler.minLod, sampler.maxLod)) <= 0
              ? sampler.magFilter
              : sampler.minFilter) == Filter::Linear;
}

Points Sampling::listLods() const {
  if (region.component)
    return {0};
  // Just above zero is the first level, with the other filter.
  constexpr float aboveZero = 0x1p-20;
  double last = image.levels.size() - 1;
  if (last == 0 && sampler.minFilter != sampler.magFilter)
    last = aboveZero;
  Interval lod{std::clamp(region.lod.lo, 0.0, last),
               std::clamp(region.lod.hi, 0.0, last)};
  Points lods{float(lod.lo)};
  if (lod.isPoint())
    return lods;
  if (lod.lo == 0)
    lods.push_back(aboveZero);
  for (int level = int(lod.lo) + 1; level < lod.hi; ++level)
    lods.push_back(level);
  lods.push_back(lod.hi);
  return lods;
}

void Sampling::include(const Texel &texel) {
  for (auto [bounds, bits] : llvm::zip_equal(found, texel)) {
    double number = getNumber(image.format, bits);
    bounds = bounds.hull(std::isnan(number) ? Interval{-INFINITY, INFINITY}
                                            : Interval{number, number});
  }
}

void Sampling::visit(SamplePoint point, float lod) {
  for (double reference : {region.reference.lo, region.reference.hi}) {
    if (point.depthReference)
      point.depthReference = reference;
    include(region.component ? gather(image, sampler, point, *region.component)
                             : sample(image, sampler, point, lod));
    if (region.reference.isPoint())
      break;
  }
}

/// Returns false if the box covers too many texels.
bool Sampling::visitLevel(float lod) {
  float level = region.component ? 0 : selectLevel(image, sampler, lod);
  std::array<uint32_t, 3> size = image.getSize(unsigned(level));
  bool isCube = image.dim == ImageDim::Cube;
  unsigned axes = isCube || image.dim == ImageDim::Dim3D ? 3
                  : image.dim == ImageDim::Dim2D         ? 2
                                                         : 1;
  std::array<Interval, 3> coords = region.coords;
  // A cube's texels lie along the axes once the major one is divided out.
  unsigned major = axes;
  if (isCube) {
    major = llvm::max_element(coords,
                              [](Interval a, Interval b) {
                                return a.abs().lo < b.abs().lo;
                              }) -
            coords.begin();
    Interval length = coords[major].abs();
    if (length.lo == 0)
      return false;
    double sign = std::copysign(1, coords[major].lo);
    for (Interval &coord : coords)
      coord = (coord * Interval{1 / length.hi, 1 / length.lo})
                  .widen(2 * Precision::of(F32).unit);
    coords[major] = {sign, sign};
  }

  std::array<Points, 3> points = {Points{0}, Points{0}, Points{0}};
  double extent = 0;
  bool leavesFace = false;
  for (unsigned axis = 0; axis != axes; ++axis) {
    double texel = isCube                     ? 2.0 / size[0]
                   : sampler.normalizedCoords ? 1.0 / size[axis]
                                              : 1;
    Interval coord = coords[axis];
    if (isOtherDevice && axis != major)
      coord = coord.scatter(Precision::of(F32).unit).widen(subTexel * texel);
    coord = Precision::of(F32).round(coord);
    extent += coord.getWidth() / texel;
    leavesFace |= isCube && coord.getMagnitude() > 1;
    points[axis] = listPoints(coord, texel / 2);
    if (points[axis].empty())
      return false;
  }

  isFiltered |= isLinear(lod) || level != std::floor(level);
  if (isLinear(lod) && extent <= tinyBox) {
    slack = std::max(slack, extent);
    visit(region.point, lod);
    return true;
  }
  // The next face has another grid.
  if (leavesFace)
    slack = std::max(slack, isLinear(lod) ? extent / 2 : 1);
  SamplePoint point = region.point;
  for (float x : points[0])
    for (float y : points[1])
      for (float z : points[2]) {
        point.coords = {x, y, z};
        visit(point, lod);
      }
  return true;
}

TexelEstimate Sampling::run(const Texel &texel) {
  include(texel);
  if (!llvm::all_of(listLods(), [&](float lod) { return visitLevel(lod); }))
    found = whole;

  TexelEstimate result = estimateTexel(image.format, texel, isOtherDevice);
  const Channel &channel = image.format.front();
  for (unsigned i = 0; i != 4; ++i) {
    Interval range = found[i];
    if (!image.format.isInteger()) {
      double error = slack ? slack * whole[i].getWidth() : 0;
      // A filter rounds, and a real one keeps about the format's digits.
      if (isFiltered && (slack || !range.isPoint()))
        error += 4 * Precision::of(F32).unit * whole[i].getMagnitude();
      if (isOtherDevice && isFiltered)
        error += whole[i].getMagnitude() *
                 (channel.bits <= 8 ? 2 * subTexel : subTexel);
      else if (isOtherDevice && !range.isPoint())
        error += result[i].range.getWidth() + 2 * Precision::of(F32).unit;
      range = range.widen(error);
    }
    if (slack >= 1)
      range = range.hull(whole[i]);
    if (!range.isFinite())
      result[i] = Estimate::any(texel[i], result[i].type, Doubt::Undefined);
    else if (!range.isPoint())
      result[i] = Estimate::between(texel[i], result[i].type, range);
  }
  return result;
}

TexelEstimate ref::estimateSample(const ImageView &image,
                                  const ImageRange &range,
                                  const Sampler &sampler,
                                  const SampleRegion &region,
                                  const Texel &texel, bool isOtherDevice) {
  return Sampling(image, range, sampler, region, isOtherDevice).run(texel);
}
