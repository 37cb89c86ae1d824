//===- Textures.cpp - Texture operands that samplers lack -----------------===//
//
// Ensures: no sample has a projector or a minimum level (but for a cube with
//          gradients), and only stages with quads take derivatives.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

static unsigned getNumLayerCoords(TexOp op) {
  return has(op.getFlags(), ImageFlags::Array);
}

static Value applyProjector(Builder &b, TexOp op) {
  Value scale = b.frcp(op.getProjector());
  auto project = [&](Value x) {
    return b.fmul(x, b.f2f(scale, getBitWidth(x.getType())));
  };
  SmallVector<Value, 4> coords = b.elements(op.getCoord());
  for (Value &x : llvm::drop_end(coords, getNumLayerCoords(op)))
    x = project(x);
  Value coord = b.vec(coords);
  Value comparator = op.getComparator() ? project(op.getComparator()) : Value();

  TexOp copy = cloneAs(b, op, op.getType());
  copy.getProjectorMutable().clear();
  copy.getCoordMutable().assign(coord);
  if (comparator)
    copy.getComparatorMutable().assign(comparator);
  return copy;
}

/// The sample `op` at a level, which is raised to its minimum if it has one.
static Value sampleAtLevel(Builder &b, TexOp op, Value level) {
  if (op.getKind() == TexKind::SampleBias)
    level = b.fadd(level, b.f2f(op.getLod(), 32));
  if (op.getMinLod())
    level = b.fmax(level, b.f2f(op.getMinLod(), 32));
  TexOp copy = cloneAs(b, op, op.getType());
  copy.setKind(TexKind::SampleLod);
  copy.getLodMutable().assign(level);
  copy.getMinLodMutable().clear();
  copy.getDdxMutable().clear();
  copy.getDdyMutable().clear();
  return copy;
}

static bool lacksDerivatives(TexOp op) {
  if (op.getKind() != TexKind::Sample && op.getKind() != TexKind::SampleBias)
    return false;
  const ShaderInfo &info = getShaderInfo(op);
  return info.stage != Stage::Fragment &&
         info.derivativeGroup == DerivativeGroup::None;
}

static Value query(Builder &b, TexOp op, TexKind kind, Type type, Value sampler,
                   Value coord, Value level) {
  Value none;
  return TexOp::create(b, type, kind, op.getDim(), op.getTexture(), sampler,
                       coord, /*projector=*/none, /*comparator=*/none, level,
                       /*minLod=*/none, /*ddx=*/none, /*ddy=*/none,
                       /*offset=*/none, /*sample=*/none);
}

/// log2 of the longer gradient, in texels.
static Value getLevelOfGradients(Builder &b, TexOp op) {
  Type sizeType = getIntLike(op.getDdx().getType(), 32);
  Value size =
      b.u2f(query(b, op, TexKind::QuerySize, sizeType, {}, {}, b.i32(0)), 32);
  auto squaredLength = [&](Value gradient) {
    Value sum = b.f32(0);
    for (Value x : b.elements(b.fmul(b.f2f(gradient, 32), size)))
      sum = b.ffma(x, x, sum);
    return sum;
  };
  Value x = squaredLength(op.getDdx());
  return b.fmul(b.flog2(b.fmax(x, squaredLength(op.getDdy()))), 0.5);
}

static Value applyMinLevel(Builder &b, TexOp op) {
  if (op.getKind() == TexKind::SampleLod)
    return sampleAtLevel(b, op, b.f2f(op.getLod(), 32));
  if (op.getKind() == TexKind::SampleGrad)
    return sampleAtLevel(b, op, getLevelOfGradients(b, op));
  SmallVector<Value, 4> coords = b.elements(op.getCoord());
  Value levels = query(
      b, op, TexKind::QueryLod, getVectorOf(b.getF32Type(), 2), op.getSampler(),
      b.vec(ArrayRef(coords).drop_back(getNumLayerCoords(op))), {});
  return sampleAtLevel(b, op, b.extract(levels, 1));
}

static bool hasMinLevel(TexOp op) {
  if (!op.getMinLod())
    return false;
  if (op.getKind() == TexKind::SampleGrad)
    return op.getDim() != Dim::Cube;
  return op.getKind() == TexKind::Sample ||
         op.getKind() == TexKind::SampleBias ||
         op.getKind() == TexKind::SampleLod;
}

void nir::populateTexturePatterns(RewritePatternSet &patterns) {
  addExpansion<TexOp>(
      patterns, "apply-projector",
      [](TexOp op) { return bool(op.getProjector()); }, applyProjector);
  addExpansion<TexOp>(
      patterns, "sample-at-level-zero", lacksDerivatives,
      [](Builder &b, TexOp op) { return sampleAtLevel(b, op, b.f32(0)); });
  addExpansion<TexOp>(patterns, "apply-min-level", hasMinLevel, applyMinLevel);
}
