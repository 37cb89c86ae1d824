//===- Derivatives.cpp - Derivatives from shuffles ------------------------===//
//
// A target whose compute shaders cannot take derivatives can still subtract the
// values of neighbouring lanes, since each four lanes of a subgroup are a quad.
//
// Ensures: in a compute shader, only `query_lod` takes derivatives.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

static bool hasComputeQuads(Operation *op) {
  const ShaderInfo &info = getShaderInfo(op);
  return info.stage == Stage::Compute &&
         info.derivativeGroup != DerivativeGroup::None;
}

static Value expandDerivative(Builder &b, DerivativeOp op) {
  using enum DerivativeKind;
  DerivativeKind kind = op.getKind();
  Value lane = b.systemValue(SystemValue::SubgroupInvocation, b.getI32Type());
  auto isFirst = [&](unsigned step) { return b.ieq(b.iand(lane, step), 0); };
  auto readAcross = [&](Value x, unsigned step) -> Value {
    return ShuffleOp::create(b, ShuffleKind::Xor, x, b.i32(step));
  };

  unsigned step = kind == X || kind == XFine || kind == XCoarse ? 1 : 2;
  Value own = op.getInput(), other = readAcross(own, step);
  Value first = isFirst(step), forward = b.fsub(other, own);
  Value fine = b.select(first, forward, b.fsub(own, other));
  if (kind == XFine || kind == YFine)
    return fine;
  // The whole quad takes the difference in its first row or column.
  Value beside = readAcross(fine, step ^ 3);
  return b.select(isFirst(step ^ 3), fine, beside);
}

static bool choosesLevel(TexOp op) {
  return (op.getKind() == TexKind::Sample ||
          op.getKind() == TexKind::SampleBias) &&
         hasComputeQuads(op);
}

/// A bias of one level is the same as gradients that are twice as long.
static Value giveGradients(Builder &b, TexOp op) {
  SmallVector<Value, 4> coords = b.elements(op.getCoord());
  if (has(op.getFlags(), ImageFlags::Array))
    coords.pop_back();
  Value scale = op.getLod() ? b.fexp2(b.f2f(op.getLod(), 32)) : Value();
  auto getGradient = [&](DerivativeKind kind) {
    SmallVector<Value, 4> parts;
    for (Value x : coords) {
      Value part = DerivativeOp::create(b, kind, x);
      parts.push_back(
          scale ? b.fmul(part, b.f2f(scale, getBitWidth(x.getType()))) : part);
    }
    return b.vec(parts);
  };
  Value ddx = getGradient(DerivativeKind::X);
  Value ddy = getGradient(DerivativeKind::Y);

  TexOp copy = cloneAs(b, op, op.getType());
  copy.setKind(TexKind::SampleGrad);
  copy.getLodMutable().clear();
  copy.getDdxMutable().assign(ddx);
  copy.getDdyMutable().assign(ddy);
  return copy;
}

void nir::populateDerivativePatterns(RewritePatternSet &patterns) {
  addExpansion<DerivativeOp>(patterns, "expand-derivative", hasComputeQuads,
                             expandDerivative);
  addExpansion<TexOp>(
      patterns, "give-gradients",
      [](TexOp op) { return choosesLevel(op) && !op.getProjector(); },
      giveGradients);
}
