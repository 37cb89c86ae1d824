//===- TrackedImages.cpp - Textures and storage images --------------------===//
//
// Turns the estimates of an op's operands into the region that it may sample.
// An image that is sampled is taken not to be written.
//
//===----------------------------------------------------------------------===//

#include "TrackedWave.h"

using namespace mlir;
using namespace nir;
using namespace ir3::exec::ref;
using ir3::exec::ImageView;

static constexpr Interval everything{-INFINITY, INFINITY};

static TexelEstimate getAnyTexel(const ir3::exec::Texel &texel, bool isInteger,
                                 Doubt doubt) {
  TexelEstimate result;
  for (auto [value, bits] : llvm::zip_equal(result, texel))
    value = Estimate::any(bits, isInteger ? ScalarType::I32 : ScalarType::F32,
                          doubt);
  return result;
}

Interval TrackedWave::getRange(const Cells &of, unsigned lane, unsigned i,
                               const Cells &divisor) const {
  Estimate value = get(of, lane, i);
  if (divisor)
    value = estimate({{Opcode::FDiv, of.type, of.type}},
                     {value, get(divisor, lane).convert(of.type)});
  return value.unknown || value.isNaN() ? everything : value.range;
}

/// Without its neighbours, a lane may sample at any level.
Interval TrackedWave::estimateLod(TexOp op, const ImageView &image,
                                  const Sampler &sampler, unsigned lane) {
  unsigned count = getNumCoords(op.getDim());
  Cells coord = at(op.getCoord()), projector = at(op.getProjector());
  using Step = std::array<Interval, 3>;
  std::array<Step, 2> steps = {};
  Interval lod;
  bool hasSteps = op.getKind() == TexKind::SampleGrad;
  bool isCube = op.getDim() == Dim::Cube;
  bool isCoarse = tracking.options.hasCoarseSampler;
  auto getCoord = [&](unsigned from, unsigned axis) {
    Interval range = getRange(coord, from, axis, projector);
    if (!isCube || !isCoarse || !op.takesDerivatives())
      return range;
    Interval major;
    for (unsigned i = 0; i != count; ++i) {
      Interval size = getRange(coord, from, i, projector).abs();
      major = {std::max(major.lo, size.lo), std::max(major.hi, size.hi)};
    }
    return (range * Interval{1 / major.hi, 1 / major.lo}).widen(0x1p-20);
  };
  if (hasSteps) {
    Cells ddx = at(op.getDdx()), ddy = at(op.getDdy());
    for (unsigned i = 0; i != std::min(count, ddx.numElements); ++i) {
      steps[0][i] = getRange(ddx, lane, i);
      steps[1][i] = getRange(ddy, lane, i);
    }
  } else if (op.takesDerivatives()) {
    unsigned corner = lane & ~3u;
    for (unsigned i = 0; i != 4; ++i)
      if (corner + i != lane && getPresenceDoubt(corner + i) != Doubt::None)
        return everything;
    hasSteps = true;
    for (unsigned i = 0; i != count; ++i) {
      auto of = [&](unsigned place) { return getCoord(corner + place, i); };
      steps[0][i] = of(1) - of(0);
      steps[1][i] = of(2) - of(0);
      if (isOtherDevice) {
        steps[0][i] = steps[0][i].hull(of(3) - of(2));
        steps[1][i] = steps[1][i].hull(of(3) - of(1));
      }
    }
  }

  if (hasSteps) {
    // The length of a step moves by no more than that of its error.
    std::array<Vec3, 2> middles = {};
    Vec3 position = {};
    double error = 0, major = 0, slip = 0;
    std::array<uint32_t, 3> size = image.getSize();
    for (unsigned i = 0; i != count; ++i) {
      Interval range = getCoord(lane, i);
      position[i] = (range.lo + range.hi) / 2;
      major = std::max(major, range.abs().lo);
      slip += range.getWidth();
      for (unsigned axis = 0; axis != 2; ++axis)
        middles[axis][i] = (steps[axis][i].lo + steps[axis][i].hi) / 2;
      error += std::max(steps[0][i].getWidth(), steps[1][i].getWidth()) / 2 *
               (sampler.normalizedCoords ? size[isCube ? 0 : i] : 1);
    }
    double length =
        std::exp2(computeLod(image, sampler, position, middles[0], middles[1]));
    if (isCube)
      error = (error + 4 * length * slip) / major;
    if (!std::isfinite(error + length))
      return everything;
    // Vulkan lets a device take a length for up to root 2 times more or less.
    lod = Interval{std::log2(std::max(length - error, 0.0)),
                   std::log2(length + error)}
              .widen(isOtherDevice ? 0.5 : 0x1p-16);
  }
  if (Cells given = at(op.getLod()))
    lod = lod + getRange(given, lane, 0);
  if (Cells least = at(op.getMinLod())) {
    Interval floor = getRange(least, lane, 0);
    lod = {std::max(lod.lo, floor.lo), std::max(lod.hi, floor.hi)};
  }
  // Vulkan asks for four bits of a level's fraction.
  if ((isOtherDevice || isCoarse) &&
      !(lod.isPoint() && lod.lo == std::floor(lod.lo)))
    lod = lod.widen(isOtherDevice ? 0x1p-4 : 0x1p-7);
  return lod.lo <= lod.hi ? lod : everything;
}

TexelEstimate TrackedWave::trackSample(TexOp op, const ImageView &image,
                                       unsigned lane) {
  Texel texel = sampleTexture(op, image, lane);
  if (failure)
    return {};
  const Sampler &sampler =
      *objects[at(op.getSampler())(lane)].descriptor->sampler;
  Cells coord = at(op.getCoord()), projector = at(op.getProjector());
  Cells comparator = at(op.getComparator()), offset = at(op.getOffset());
  unsigned count = getNumCoords(op.getDim());

  SampleRegion region;
  bool isBounded = getDoubt(offset, lane) == Doubt::None;
  for (unsigned i = 0; i != count; ++i) {
    region.coords[i] = getRange(coord, lane, i, projector);
    region.point.coords[i] = (region.coords[i].lo + region.coords[i].hi) / 2;
    isBounded &= region.coords[i].isFinite();
    if (i < offset.numElements)
      region.point.offset[i] = offset.getSigned(lane, i);
  }
  if (has(op.getFlags(), ImageFlags::Array) && count < coord.numElements) {
    Interval layers = getRange(coord, lane, count);
    // Vulkan lets a tie go to the even layer or upward.
    double last = image.getSize()[2] - 1.0;
    double first = std::clamp(std::nearbyint(layers.lo), 0.0, last);
    double top =
        isOtherDevice ? std::floor(layers.hi + 0.5) : std::nearbyint(layers.hi);
    isBounded &= layers.isFinite() && first == std::clamp(top, 0.0, last);
    region.point.layer = first;
  }
  if (comparator) {
    region.reference = Precision::of(ScalarType::F32)
                           .round(getRange(comparator, lane, 0, projector));
    region.point.depthReference = region.reference.lo;
    isBounded &= region.reference.isFinite();
  }
  bool isQuery = op.getKind() == TexKind::QueryLod;
  if (!isBounded) {
    Doubt doubt = std::max({getDoubt(coord, lane), getDoubt(offset, lane),
                            getDoubt(comparator, lane), Doubt::Rounding});
    return getAnyTexel(texel, image.format.isInteger() && !isQuery, doubt);
  }

  if (op.getKind() == TexKind::Gather)
    region.component = op.getComponent();
  else if (isQuery || image.levels.size() > 1 ||
           sampler.minFilter != sampler.magFilter)
    region.lod = estimateLod(op, image, sampler, lane);
  if (isQuery) {
    // A device reports both in fixed point.
    Interval lod = region.lod.widen(0x1p-8);
    Interval level{selectLevel(image, sampler, lod.lo),
                   selectLevel(image, sampler, lod.hi)};
    return {Estimate::between(texel[0], ScalarType::F32, level),
            lod.isFinite()
                ? Estimate::between(texel[1], ScalarType::F32, lod)
                : Estimate::any(texel[1], ScalarType::F32, Doubt::Undefined)};
  }
  auto [entry, isNew] = tracking.imageRanges.try_emplace(
      {image.levels[0].data, image.levels[0].width});
  if (isNew)
    entry->second = findRange(image);
  return estimateSample(image, entry->second, sampler, region, texel,
                        isOtherDevice);
}

TexelEstimate TrackedWave::trackQuery(TexOp op, const ImageView &image,
                                      unsigned lane) {
  Texel texel = queryTexture(op, image, lane);
  bool isFetch = op.getKind() == TexKind::Fetch;
  Cells lod = at(op.getLod());
  Doubt doubt = Doubt::None;
  for (Value operand : op->getOperands())
    doubt = std::max(doubt, getDoubt(at(operand), lane));
  if (doubt == Doubt::None &&
      (isFetch ? !image.at(getFetchCoord(op, lane))
               : lod && lod(lane) >= image.levels.size()))
    doubt = Doubt::Undefined;
  if (doubt != Doubt::None)
    return getAnyTexel(texel, !isFetch || image.format.isInteger(), doubt);
  if (isFetch)
    return estimateTexel(image.format, texel, isOtherDevice);
  TexelEstimate result;
  for (auto [value, bits] : llvm::zip_equal(result, texel))
    value = Estimate::exact(bits, ScalarType::I32);
  return result;
}

void TrackedWave::setTexel(const Cells &result, unsigned lane,
                           const TexelEstimate &texel, ImageFlags flags) {
  for (unsigned i = 0; i != result.numElements; ++i) {
    Estimate value = texel[i];
    // A format of the wrong kind gives an undefined value.
    if (value.isFloat() != isFloat(result.type))
      value = Estimate::any(value.bits,
                            value.isFloat() ? ScalarType::I32 : ScalarType::F32,
                            Doubt::Undefined);
    if (has(flags, ImageFlags::Relaxed))
      value = value.relax();
    set(result, lane, i,
        value.convert(result.type, has(flags, ImageFlags::Signed)));
  }
}

void TrackedWave::trackTex(TexOp op) {
  Cells texture = at(op.getTexture()), sampler = at(op.getSampler());
  Cells result = at(op.getResult());
  bool samples =
      op.getKind() <= TexKind::QueryLod && op.getKind() != TexKind::Fetch;
  for (unsigned lane : active) {
    Doubt doubt = std::max(getDoubt(texture, lane), getDoubt(sampler, lane));
    if (doubt == Doubt::Undefined)
      misbehave(op, "uses a descriptor that may not be bound");
    if (doubt != Doubt::None) {
      setAny(result, lane, doubt);
      continue;
    }
    if (const ImageView *image = getImage(op, texture(lane)))
      setTexel(result, lane,
               samples ? trackSample(op, *image, lane)
                       : trackQuery(op, *image, lane),
               op.getFlags());
    if (failure)
      return cutShort(op, "uses a descriptor that is not bound");
  }
}

template <typename OpT>
void TrackedWave::trackImageOp(OpT op) {
  constexpr bool isLoad = std::is_same_v<OpT, ImageLoadOp>;
  Cells handle = at(op.getImage()), coord = at(op.getCoord());
  Cells sample = at(op.getSample());
  Cells result = at(op->getNumResults() ? op->getResult(0) : Value());
  Cells value = at(isLoad ? Value() : op->getOperand(0));
  auto visit = [&](unsigned lane, const ImageView &image, TexelCoord where) {
    Doubt doubt = std::max({getDoubt(handle, lane), getDoubt(coord, lane),
                            getDoubt(sample, lane)});
    uint8_t *texel = image.at(where);
    bool isSkipped = !isLoad && invocations[lane].isHelper;
    Region &region = tracking.findBuffer(image.levels[0].data);
    if (!isLoad && !isSkipped && doubt != Doubt::None) {
      if (getDoubt(handle, lane) != Doubt::None)
        misbehave(op, "writes to a descriptor that is in doubt");
      region.clobber(0, UINT64_MAX, doubt);
    }
    // A store outside an image has no effect.
    if (doubt != Doubt::None || !texel || isSkipped) {
      if (result)
        setAny(result, lane, doubt == Doubt::None ? Doubt::Undefined : doubt);
      return;
    }

    uint64_t offset = texel - region.getBytes().data();
    Accessor by{tracking.clock, lane, Storage::Image, op, getWriteDoubt(lane)};
    if constexpr (isLoad) {
      setTexel(result, lane,
               loadTexel(region, offset, image.format, by, isOtherDevice),
               op.getFlags());
    } else if constexpr (std::is_same_v<OpT, ImageStoreOp>) {
      bool isInteger = image.format.isInteger();
      TexelEstimate written = getAnyTexel({}, isInteger, Doubt::Undefined);
      for (unsigned i = 0; i != value.numElements; ++i) {
        if (isFloat(value.type) == isInteger)
          break;
        written[i] = get(value, lane, i)
                         .convert(written[i].type,
                                  has(op.getFlags(), ImageFlags::Signed));
        if (has(op.getFlags(), ImageFlags::Relaxed))
          written[i] = written[i].relax();
      }
      storeTexel(region, offset, image.format, written, {op, op, op, op}, by,
                 isOtherDevice);
    } else if (image.format.size != getByteSize(op.getType())) {
      fail(op, "does not fit the format " + image.format.name);
    } else {
      Cells comparator = at(op.getComparator());
      Estimate expected = comparator ? get(comparator, lane) : Estimate();
      set(result, lane, 0,
          region.update(offset, op.getKind(), get(value, lane),
                        comparator ? &expected : nullptr, !op->use_empty(),
                        by));
    }
  };
  actOn(value);
  actOn(isLoad ? Cells() : coord);
  for (unsigned lane : active)
    if (!getImage(op, handle(lane)))
      return cutShort(op, "uses a descriptor that is not bound");
  forEachTexel(op, visit);
}

template void TrackedWave::trackImageOp(ImageLoadOp);
template void TrackedWave::trackImageOp(ImageStoreOp);
template void TrackedWave::trackImageOp(ImageAtomicOp);
