//===- Textures.cpp - Texture operands that samplers lack -----------------===//
//
// Ensures: no sample has a minimum level, or a projector that the target lacks,
//          and only stages with quads take derivatives.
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

/// How fast a sample moves across the face of a cube that `direction` meets,
/// but for the signs. The face reaches from 0 to 1.
static Value projectOnFace(Builder &b, Value direction, Value gradient) {
  SmallVector<Value, 4> sizes = b.elements(b.fabs(direction));
  Value isZ = b.fge(sizes[2], b.fmax(sizes[0], sizes[1]));
  Value isY = b.iand(b.inot(isZ), b.fge(sizes[1], sizes[0]));
  auto putMajorAxisLast = [&](Value vector) {
    SmallVector<Value, 4> v = b.elements(vector);
    return std::array{b.select(b.ior(isZ, isY), v[0], v[2]),
                      b.select(isY, v[2], v[1]),
                      b.select(isZ, v[2], b.select(isY, v[1], v[0]))};
  };
  std::array p = putMajorAxisLast(direction), d = putMajorAxisLast(gradient);
  Value scale = b.frcp(p[2]), growth = b.fmul(d[2], scale);
  Value halfScale = b.fmul(scale, 0.5);
  // The quotient rule, for p[i] / p[2].
  auto along = [&](unsigned i) {
    return b.fmul(b.fsub(d[i], b.fmul(p[i], growth)), halfScale);
  };
  return b.vec({along(0), along(1)});
}

/// log2 of the longer gradient, in texels.
static Value getLevelOfGradients(Builder &b, TexOp op) {
  bool isCube = op.getDim() == Dim::Cube;
  Type sizeType = isCube ? getVectorOf(b.getI32Type(), 2)
                         : getIntLike(op.getDdx().getType(), 32);
  Value size =
      b.u2f(query(b, op, TexKind::QuerySize, sizeType, {}, {}, b.i32(0)), 32);
  auto squaredLength = [&](Value gradient) {
    gradient = b.f2f(gradient, 32);
    if (isCube) {
      SmallVector<Value, 4> coords = b.elements(b.f2f(op.getCoord(), 32));
      gradient =
          projectOnFace(b, b.vec(ArrayRef(coords).take_front(3)), gradient);
    }
    Value sum = b.f32(0);
    for (Value x : b.elements(b.fmul(gradient, size)))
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
  return op.getMinLod() && op.getKind() <= TexKind::SampleGrad;
}

static bool isPlain2D(TexOp op) {
  return op.getDim() == Dim::Dim2d && !getNumLayerCoords(op) &&
         !op.getMinLod() && !op.getDdx() && op.getKind() != TexKind::Gather;
}

void nir::populateTexturePatterns(RewritePatternSet &patterns,
                                  bool hasProjection) {
  addExpansion<TexOp>(
      patterns, "apply-projector",
      [=](TexOp op) {
        return op.getProjector() && !(hasProjection && isPlain2D(op));
      },
      applyProjector);
  addExpansion<TexOp>(
      patterns, "sample-at-level-zero", lacksDerivatives,
      [](Builder &b, TexOp op) { return sampleAtLevel(b, op, b.f32(0)); });
  addExpansion<TexOp>(patterns, "apply-min-level", hasMinLevel, applyMinLevel);
}

void nir::populateCubeGradientPatterns(RewritePatternSet &patterns) {
  addExpansion<TexOp>(
      patterns, "level-of-cube-gradients",
      [](TexOp op) {
        return op.getKind() == TexKind::SampleGrad && op.getDim() == Dim::Cube;
      },
      [](Builder &b, TexOp op) {
        return sampleAtLevel(b, op, getLevelOfGradients(b, op));
      });
}
