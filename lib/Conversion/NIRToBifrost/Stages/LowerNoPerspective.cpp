//===- LowerNoPerspective.cpp - Linear interpolation, from perspective ----===//
//
// With weights b on the screen, the hardware interpolates a value v as
// sum(b v / w) / sum(b / w). Given v w in its place, the top is the linear
// interpolation of v, and the bottom is FragCoord.w, by which selection
// multiplies. The idea is from Mesa's pan_nir_lower_noperspective.
//
// Requires: outputs that are stored outside all branches, as the importer does.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_LOWERNOPERSPECTIVEPASS
#include "Conversion/NIRToBifrost/Stages/Passes.h.inc"

static void multiplyByW(mlir::Block &body, uint32_t locations) {
  nir::Builder b(body.getTerminator());
  Value w;
  SmallVector<StoreOutputOp> linear;
  for (StoreOutputOp store : body.getOps<StoreOutputOp>()) {
    mlir::Type type = store.getValue().getType();
    if (!nir::isFloatLike(type))
      continue;
    if (store.getBuiltin() == Builtin::Position &&
        store.getComponent() + nir::getNumElements(type) == 4)
      w = b.f2f(b.extract(store.getValue(), 3 - store.getComponent()), 32);
    else if (store.getBuiltin() == Builtin::None && store.getLocation() < 32 &&
             locations >> store.getLocation() & 1)
      linear.push_back(store);
  }
  // Selection then gives the position a w of 1.
  if (!w)
    return;
  for (StoreOutputOp store : linear) {
    b.setLoc(store.getLoc());
    SmallVector<Value, 4> elements = b.elements(store.getValue());
    for (Value &element : elements)
      element = b.fmul(b.f2f(element, 32), w);
    store.getValueMutable().set(b.vec(elements));
    store->moveBefore(body.getTerminator());
  }
}

namespace {
struct LowerNoPerspective
    : impl::LowerNoPerspectivePassBase<LowerNoPerspective> {
  void runOnOperation() override {
    FuncOp entry = getEntryOfStage(getOperation(), Stage::Vertex);
    if (!entry)
      return;
    mlir::FailureOr<int64_t> locations =
        getSetting(getOperation(), "no_perspective");
    if (failed(locations))
      return signalPassFailure();
    if (*locations)
      multiplyByW(entry.front(), *locations);
  }
};
} // namespace
} // namespace ir3::bifrost
