//===- Images.cpp - Textures and storage images ---------------------------===//
//
// Gathers an op's operands for the device's sampler, which the simulator
// shares.
//
//===----------------------------------------------------------------------===//

#include "Wave.h"

using namespace mlir;
using namespace nir;
using ir3::exec::getNumCoords;
using ir3::exec::ImageView;
using ir3::exec::Texel;
using ir3::exec::Wave;

unsigned ir3::exec::getNumCoords(Dim dim) {
  if (dim == Dim::Dim1d || dim == Dim::Buffer)
    return 1;
  return dim == Dim::Dim3d || dim == Dim::Cube ? 3 : 2;
}

const ImageView *Wave::getImage(Operation *op, uint64_t handle) {
  const Descriptor *descriptor = getDescriptor(op, handle);
  if (descriptor && descriptor->image)
    return &*descriptor->image;
  fail(op, "uses a descriptor that has no image");
  return nullptr;
}

/// Integer coordinates, with the layer moved to z.
template <typename Cells>
static ir3::exec::TexelCoord getTexelCoord(Dim dim, ImageFlags flags,
                                           Cells coord, Cells sample,
                                           unsigned lane) {
  int32_t xyz[3] = {};
  unsigned count = getNumCoords(dim);
  for (unsigned i = 0; i != count; ++i)
    xyz[i] = coord.getSigned(lane, i);
  if (has(flags, ImageFlags::Array) && count < 3)
    xyz[2] = coord.getSigned(lane, count);
  return {xyz[0], xyz[1], xyz[2], 0, sample ? int32_t(sample(lane)) : 0};
}

ir3::exec::TexelCoord Wave::getFetchCoord(TexOp op, unsigned lane) {
  TexelCoord texel = getTexelCoord(op.getDim(), op.getFlags(),
                                   at(op.getCoord()), at(op.getSample()), lane);
  Cells lod = at(op.getLod()), offset = at(op.getOffset());
  texel.level = lod ? lod.getSigned(lane) : 0;
  int32_t *axes[] = {&texel.x, &texel.y, &texel.z};
  for (unsigned i = 0; i != std::min(offset.numElements, 3u); ++i)
    *axes[i] += offset.getSigned(lane, i);
  return texel;
}

Texel Wave::queryTexture(TexOp op, const ImageView &image, unsigned lane) {
  Cells lod = at(op.getLod());
  int32_t level = lod ? lod.getSigned(lane) : 0;
  switch (op.getKind()) {
  case TexKind::QueryLevels:
    return {uint32_t(image.levels.size())};
  case TexKind::QuerySamples:
    return {image.samples};
  case TexKind::QuerySize: {
    auto [width, height, depth] = image.getSize(level);
    return {width, op.getDim() == Dim::Dim1d ? depth : height, depth};
  }
  default:
    return image.fetch(getFetchCoord(op, lane));
  }
}

Texel Wave::sampleTexture(TexOp op, const ImageView &image, unsigned lane) {
  const Descriptor *descriptor = getDescriptor(op, at(op.getSampler())(lane));
  if (!descriptor || !descriptor->sampler) {
    fail(op, "uses a descriptor that has no sampler");
    return {};
  }
  const Sampler &sampler = *descriptor->sampler;
  unsigned count = getNumCoords(op.getDim());
  Cells coord = at(op.getCoord()), projector = at(op.getProjector());
  auto read = [&](Cells cells, unsigned from, Cells divisor = {}) {
    Vec3 vector = {};
    for (unsigned i = 0; i != std::min(count, cells.numElements); ++i)
      vector[i] =
          cells.getFloat(from, i) / (divisor ? divisor.getFloat(from) : 1);
    return vector;
  };

  SamplePoint point{read(coord, lane, projector)};
  if (has(op.getFlags(), ImageFlags::Array) && count < coord.numElements)
    point.layer = std::fmin(
        std::fmax(std::nearbyint(coord.getFloat(lane, count)), 0), 0x1p20);
  Cells offset = at(op.getOffset());
  for (unsigned i = 0; i != std::min(offset.numElements, 3u); ++i)
    point.offset[i] = offset.getSigned(lane, i);
  if (Cells comparator = at(op.getComparator()))
    point.depthReference = read(comparator, lane, projector)[0];
  if (op.getKind() == TexKind::Gather)
    return gather(image, sampler, point, op.getComponent());

  float lod = 0;
  bool hasQuads = info.stage == Stage::Fragment ||
                  info.derivativeGroup != DerivativeGroup::None;
  if (op.getKind() == TexKind::SampleGrad) {
    lod = computeLod(image, sampler, point.coords, read(at(op.getDdx()), lane),
                     read(at(op.getDdy()), lane));
  } else if (op.takesDerivatives() && hasQuads &&
             (lane | 3) < invocations.size()) {
    unsigned corner = lane & ~3u;
    Vec3 origin = read(coord, corner, projector);
    Vec3 ddx = read(coord, corner + 1, projector);
    Vec3 ddy = read(coord, corner + 2, projector);
    for (unsigned i = 0; i != 3; ++i) {
      ddx[i] -= origin[i];
      ddy[i] -= origin[i];
    }
    lod = computeLod(image, sampler, point.coords, ddx, ddy);
  }
  if (Cells given = at(op.getLod()))
    lod += given.getFloat(lane);
  if (Cells least = at(op.getMinLod()))
    lod = std::fmax(lod, least.getFloat(lane));

  if (op.getKind() == TexKind::QueryLod)
    return {llvm::bit_cast<uint32_t>(selectLevel(image, sampler, lod)),
            llvm::bit_cast<uint32_t>(lod)};
  return sample(image, sampler, point, lod);
}

void Wave::executeTex(TexOp op) {
  Cells texture = at(op.getTexture()), result = at(op.getResult());
  bool samples =
      op.getKind() <= TexKind::QueryLod && op.getKind() != TexKind::Fetch;
  for (unsigned lane : active) {
    const ImageView *image = getImage(op, texture(lane));
    if (!image)
      return;
    Texel texel = samples ? sampleTexture(op, *image, lane)
                          : queryTexture(op, *image, lane);
    for (unsigned i = 0; i != result.numElements; ++i)
      result(lane, i) = narrowComponent(texel[i], result.type);
  }
}

template <typename OpT>
void Wave::forEachTexel(
    OpT op, function_ref<void(unsigned, const ImageView &, TexelCoord)> visit) {
  Cells handle = at(op.getImage()), coord = at(op.getCoord());
  Cells sample = at(op.getSample());
  for (unsigned lane : active) {
    const ImageView *image = getImage(op, handle(lane));
    if (!image)
      return;
    TexelCoord texel =
        getTexelCoord(op.getDim(), op.getFlags(), coord, sample, lane);
    const Quad *quad = invocations[lane].quad;
    if (op.getDim() == Dim::Subpass && quad) {
      texel.x += quad->x + lane % 2;
      texel.y += quad->y + lane / 2 % 2;
      texel.z = quad->primitive->layer;
    }
    visit(lane, *image, texel);
  }
}

using Visitor =
    function_ref<void(unsigned, const ImageView &, ir3::exec::TexelCoord)>;
template void Wave::forEachTexel(ImageLoadOp, Visitor);
template void Wave::forEachTexel(ImageStoreOp, Visitor);
template void Wave::forEachTexel(ImageAtomicOp, Visitor);

void Wave::executeImageOp(Operation *op) {
  if (auto load = dyn_cast<ImageLoadOp>(op)) {
    Cells result = at(load.getResult());
    return forEachTexel(
        load, [&](unsigned lane, const ImageView &image, TexelCoord coord) {
          Texel texel = image.fetch(coord);
          for (unsigned i = 0; i != result.numElements; ++i)
            result(lane, i) = narrowComponent(texel[i], result.type);
        });
  }

  if (auto store = dyn_cast<ImageStoreOp>(op)) {
    Cells value = at(store.getValue());
    bool isSigned = has(store.getFlags(), ImageFlags::Signed);
    return forEachTexel(
        store, [&](unsigned lane, const ImageView &image, TexelCoord coord) {
          Texel texel = {};
          for (unsigned i = 0; i != value.numElements; ++i)
            texel[i] = widenComponent(value(lane, i), value.type, isSigned);
          if (!invocations[lane].isHelper)
            image.store(coord, texel);
        });
  }

  auto atomic = cast<ImageAtomicOp>(op);
  Cells value = at(atomic.getValue()), result = at(atomic.getResult());
  Cells comparator = at(atomic.getComparator());
  unsigned size = getByteSize(atomic.getType());
  forEachTexel(
      atomic, [&](unsigned lane, const ImageView &image, TexelCoord coord) {
        uint64_t &old = result(lane) = 0;
        uint8_t *bytes = image.at(coord);
        if (!bytes || invocations[lane].isHelper)
          return;
        if (image.format.size != size)
          return fail(op, "does not fit the format " + image.format.name);
        std::memcpy(&old, bytes, size);
        uint64_t updated =
            evaluateAtomic(atomic.getKind(), value.type, old, value(lane),
                           comparator ? comparator(lane) : 0);
        std::memcpy(bytes, &updated, size);
      });
}
