//===- LowerClipping.cpp - Clip distances, in the fragment shader ---------===//
//
// Clip distances are plain varyings on a Mali. Testing them once for a pixel
// would leave jagged edges under multisampling, so a loop tests each covered
// sample. What remains stands for the coverage in all of the shader.
//
// Requires: inlined functions; that nir-lower-is-helper is yet to run.
// Cost:     one walk of a shader that clips.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/Lowering/Expansion.h"
#include "Support/Diagnostics.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_LOWERCLIPPINGPASS
#include "Conversion/NIRToBifrost/Stages/Passes.h.inc"

static Value isClipped(nir::Builder &b, uint8_t clipMask, Value sample) {
  Value any;
  for (unsigned i = 0; i != 8; ++i) {
    if (!(clipMask >> i & 1))
      continue;
    Value distance = LoadInputOp::create(
        b, b.getF32Type(), /*vertex=*/Value(), /*offset=*/Value(), sample,
        Builtin::ClipDistance, i / 4, i % 4, /*numLocations=*/1,
        nir::IOFlags::None, nir::Interpolation::Smooth,
        nir::Sampling::AtSample);
    Value isOutside = b.flt(distance, 0.0);
    any = any ? b.ior(any, isOutside) : isOutside;
  }
  return any;
}

static Value getKeptSamples(nir::Builder &b, uint8_t clipMask) {
  Value covered = b.systemValue(nir::SystemValue::SampleMaskIn, b.getI32Type());
  return nir::buildLoop(
      b, b.getI32Type(), {covered, covered}, [&](mlir::ValueRange carried) {
        Value rest = carried[0], kept = carried[1];
        nir::breakIf(b, b.ieq(rest, 0), kept);
        Value sample = b.ufindMsb(rest), bit = b.ishl(1, sample);
        Value dropped = b.select(isClipped(b, clipMask, sample), bit, 0);
        return SmallVector<Value>{b.ixor(rest, bit), b.ixor(kept, dropped)};
      });
}

static void clip(FuncOp entry, uint8_t clipMask) {
  SmallVector<nir::SystemValueOp> reads;
  SmallVector<StoreOutputOp> masks;
  entry.walk([&](Operation *op) {
    if (auto read = dyn_cast<nir::SystemValueOp>(op))
      reads.push_back(read);
    else if (auto store = dyn_cast<StoreOutputOp>(op);
             store && store.getBuiltin() == Builtin::SampleMask &&
             store.getValue().getType().isInteger(32))
      masks.push_back(store);
  });

  nir::Builder b(&entry.front().front());
  Value kept = getKeptSamples(b, clipMask), isGone = b.ieq(kept, 0);
  nir::DemoteOp::create(b, isGone);
  for (nir::SystemValueOp read : reads) {
    if (read.getKind() == nir::SystemValue::SampleMaskIn)
      read.replaceAllUsesWith(kept);
    else if (read.getKind() == nir::SystemValue::HelperInvocation)
      read.replaceAllUsesWith(isGone);
  }
  for (StoreOutputOp mask : masks) {
    b.moveBefore(mask);
    mask.getValueMutable().set(b.iand(mask.getValue(), kept));
  }
  if (!masks.empty())
    return;
  b.moveBefore(entry.front().getTerminator());
  StoreOutputOp::create(b, kept, /*vertex=*/Value(), /*offset=*/Value(),
                        Builtin::SampleMask);
}

namespace {
struct LowerClipping : impl::LowerClippingPassBase<LowerClipping> {
  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    FuncOp entry = getEntryOfStage(module, Stage::Fragment);
    if (!entry)
      return;
    mlir::FailureOr<int64_t> clipMask = getSetting(module, "clip_mask");
    if (failed(clipMask))
      return signalPassFailure();
    if (!uint8_t(*clipMask))
      return;
    if (nir::getShaderInfo(module).earlyFragmentTests) {
      emitRefusal(entry.getLoc())
          << "unsupported use of clip distances with early fragment tests: a "
             "Mali clips in the fragment shader, after depth has been written";
      return signalPassFailure();
    }
    clip(entry, *clipMask);
  }
};
} // namespace
} // namespace ir3::bifrost
