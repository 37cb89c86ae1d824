//===- NarrowIO.cpp - Read and write halves without converting ------------===//
//
// Samplers, interpolators and blenders convert for free.
//
// Cost: one walk.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Support/Walk.h"
#include "llvm/ADT/MapVector.h"

using namespace nir;

/// Whether `op` narrows an element to 16 bits with any rounding.
static bool isNarrowing(Operation *op) {
  constexpr AluFlags rounding =
      AluFlags::Rte | AluFlags::Rtz | AluFlags::Rtp | AluFlags::Rtn;
  return isa<F2FOp>(op) && op->getResult(0).getType().isF16() &&
         !has(AluOp(op).getFlags(), rounding);
}

static bool isRelaxed(Operation *op) {
  if (auto tex = llvm::dyn_cast_if_present<TexOp>(op))
    return has(tex.getFlags(), ImageFlags::Relaxed);
  auto output = llvm::dyn_cast_if_present<StoreOutputOp>(op);
  return output && has(output.getFlags(), IOFlags::Relaxed);
}

/// A relaxed texel may also be widened again for some users, if that leaves
/// fewer conversions.
static void narrowRead(Value value) {
  if (!getElementType(value.getType()).isF32())
    return;
  SmallVector<Value, 4> elements;
  if (!isVector(value.getType()))
    elements.push_back(value);
  else if (llvm::all_of(value.getUsers(), llvm::IsaPred<ExtractOp>))
    for (Operation *extract : value.getUsers())
      elements.push_back(extract->getResult(0));
  unsigned narrowed = 0, wide = 0;
  for (Value element : elements) {
    narrowed += llvm::any_of(element.getUsers(), isNarrowing);
    wide += !llvm::all_of(element.getUsers(), isNarrowing);
  }
  if (elements.empty() ||
      (wide && !(narrowed > wide && isRelaxed(value.getDefiningOp()))))
    return;

  value.setType(getFloatLike(value.getType(), 16));
  for (Value element : elements) {
    element.setType(getElementType(value.getType()));
    Value widened;
    for (OpOperand *use :
         llvm::to_vector(llvm::make_pointer_range(element.getUses()))) {
      if (Operation *user = use->getOwner(); isNarrowing(user)) {
        user->getResult(0).replaceAllUsesWith(element);
        user->erase();
        continue;
      }
      if (!widened)
        widened =
            Builder(element.getDefiningOp()->getNextNode()).f2f(element, 32);
      use->set(widened);
    }
  }
}

static SmallVector<Value, 4> getKnownElements(Value value) {
  if (auto vector = value.getDefiningOp<VecOp>())
    return vector->getOperands();
  return {value};
}

/// Narrows all of the written values, or none. A relaxed colour may have some
/// that are no halves, if they are the fewer.
static void narrowWrites(ArrayRef<OpOperand *> writes) {
  SmallVector<Value, 4> elements;
  for (OpOperand *write : writes)
    llvm::append_range(elements, getKnownElements(write->get()));
  auto isHalf = [](Value value) {
    return value.getType().isF32() && holdsHalf(value);
  };
  bool mayRound =
      llvm::all_of(
          writes,
          [](OpOperand *write) { return isRelaxed(write->getOwner()); }) &&
      llvm::all_of(elements, [](Value x) { return x.getType().isF32(); });
  auto others = llvm::count_if(elements, std::not_fn(isHalf));
  if (llvm::count_if(elements, getHalfSource) <= others ||
      (others && !mayRound))
    return;
  for (OpOperand *write : writes) {
    Builder b(write->getOwner());
    write->set(
        b.vec(llvm::map_to_vector(getKnownElements(write->get()),
                                  [&](Value x) { return toHalf(b, x); })));
  }
}

void nir::narrowIO(ModuleOp module) {
  const ShaderInfo &info = getShaderInfo(module);
  SmallVector<Value> reads;
  SmallVector<OpOperand *> texels;
  llvm::SmallMapVector<uint32_t, SmallVector<OpOperand *, 4>, 4> colors;
  ir3::forEachOp(module, [&](Operation *op) {
    if (auto input = dyn_cast<LoadInputOp>(op)) {
      if (input.getInterpolation() != Interpolation::Flat)
        reads.push_back(input);
    } else if (auto tex = dyn_cast<TexOp>(op)) {
      if (tex.getKind() < TexKind::QueryLod)
        reads.push_back(tex);
    } else if (auto load = dyn_cast<ImageLoadOp>(op)) {
      reads.push_back(load);
    } else if (auto store = dyn_cast<ImageStoreOp>(op)) {
      texels.push_back(&store.getValueMutable());
    } else if (auto output = dyn_cast<StoreOutputOp>(op)) {
      if (info.stage == Stage::Fragment && output.getBuiltin() == Builtin::None)
        colors[output.getLocation()].push_back(&output.getValueMutable());
    }
  });

  if (!has(info.floatControls, FloatControls::Rte16 | FloatControls::Rtz16))
    llvm::for_each(reads, narrowRead);
  for (OpOperand *texel : texels)
    narrowWrites(texel);
  for (auto &[location, components] : colors)
    narrowWrites(components);
}
