//===- Varyings.cpp - The inputs of a fragment shader ---------------------===//
//
// One message interpolates a varying from its first component on, always with
// perspective. The record lists the varyings by the index that it names, and
// the driver finds the vertex shader's output for each.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

using nir::Builtin;
using nir::Interpolation;
using nir::Sampling;

/// Higher indices go in a source.
static constexpr unsigned numImmediateVaryings = 20;

static bool isVarying(nir::LoadInputOp load) {
  return (load.getBuiltin() == Builtin::None ||
          load.getBuiltin() == Builtin::ClipDistance) &&
         !load.getOffset() && !load.getVertex() &&
         hasRegisterFormat(load.getType()) &&
         load.getComponent() + nir::getNumElements(load.getType()) <= 4;
}

static bool isFlat(nir::LoadInputOp load) {
  return load.getInterpolation() == Interpolation::Flat;
}

static bool forEachSample(Value value,
                          llvm::function_ref<void(nir::TexOp)> visit) {
  bool isAll = true;
  for (Operation *user : value.getUsers()) {
    if (llvm::isa<nir::ExtractOp, nir::VecOp>(user))
      isAll &= forEachSample(user->getResult(0), visit);
    else if (auto tex = llvm::dyn_cast<nir::TexOp>(user);
             tex && tex.getCoord() == value)
      visit(tex);
    else
      isAll = false;
  }
  return isAll;
}

bool forEachSampleAt(nir::LoadInputOp load,
                     llvm::function_ref<void(nir::TexOp)> visit) {
  return forEachSample(load, visit);
}

/// Halves would be too coarse for a texture coordinate, and too small for a
/// value that has been multiplied by w.
static VaryingFormat chooseFormat(nir::LoadInputOp load) {
  if (isFlat(load))
    return VaryingFormat::Raw;
  bool isHalf = nir::has(load.getFlags(), nir::IOFlags::Relaxed) &&
                load.getInterpolation() == Interpolation::Smooth;
  if (isHalf)
    forEachSampleAt(load, [&](nir::TexOp) { isHalf = false; });
  return isHalf ? VaryingFormat::Float16 : VaryingFormat::Float32;
}

VaryingSlot describeVarying(nir::LoadInputOp load) {
  return {load.getBuiltin() == Builtin::None
              ? VaryingSemantic::Generic
              : VaryingSemantic::ClipCullDistance,
          load.getLocation(), chooseFormat(load),
          load.getComponent() + countUsedElements(load),
          load.getInterpolation() == Interpolation::NoPerspective};
}

Sample getSampling(Selector &s, nir::LoadInputOp load) {
  switch (load.getSampling()) {
  case Sampling::Center:
    return s.target.options.sampleShading ? Sample::Sample : Sample::Center;
  case Sampling::Centroid:
    return Sample::Centroid;
  case Sampling::AtOffset:
    return Sample::Explicit;
  default:
    return Sample::Sample;
  }
}

/// A place in the pixel: x and y in 256ths from its corner, in 16 bits each.
static Value getExplicitPlace(Selector &s, Value offset) {
  // The last bit of a float of this size is worth 1/256.
  constexpr float toFixedPoint = 0x1.8p15f;
  Values axes = getWords(s, offset);
  axes.resize(2, s.imm(0));
  for (Value &axis : axes)
    axis = s.fadd(axis, s.floatImm(toFixedPoint + 0.5f));
  return s.pack(axes, 16)[0];
}

/// The source that tells LD_VAR where to interpolate.
static Value getPlace(Selector &s, nir::LoadInputOp load) {
  if (load.getSampling() == Sampling::AtOffset)
    return getExplicitPlace(s, load.getAt());
  if (load.getSampling() == Sampling::AtSample)
    return s.shift(s.get(load.getAt()), 16);
  return getSampling(s, load) == Sample::Center
             ? s.undef()
             : s.preload(launch_register::sample);
}

static Values loadFlat(Selector &s, unsigned index, unsigned count) {
  Modifiers modifiers =
      Modifiers().setComponents(count).setRegisterFormat(RegisterFormat::U32);
  if (index >= numImmediateVaryings)
    return s.message(Opcode::LD_VAR_FLAT, count, {s.imm(index)}, {}, modifiers)
        ->getResults();
  return s
      .message(Opcode::LD_VAR_FLAT_IMM, count, {}, {},
               modifiers.setIndex(index))
      ->getResults();
}

static Values interpolate(Selector &s, nir::LoadInputOp load, Value place,
                          unsigned index, unsigned count, bool isHalf) {
  Values preloaded = s.getState<EarlyMessages>().preloaded.lookup(load);
  if (!preloaded.empty())
    return preloaded;
  Modifiers modifiers = Modifiers()
                            .setComponents(count)
                            .setSample(getSampling(s, load))
                            .setRegisterFormat(isHalf ? RegisterFormat::F16
                                                      : RegisterFormat::F32);
  unsigned registers = isHalf ? (count + 1) / 2 : count;
  if (index >= numImmediateVaryings)
    return s
        .message(Opcode::LD_VAR, registers, {place, s.imm(index)}, {},
                 modifiers)
        ->getResults();
  return s
      .message(Opcode::LD_VAR_IMM, registers, {place}, {},
               modifiers.setIndex(index))
      ->getResults();
}

/// FragCoord.w at the place where a varying is interpolated.
static Value getInverseW(Selector &s, Sample sampling, Value place) {
  // Here `center` would follow the sample that is being shaded.
  if (sampling == Sample::Center && s.info.fragment.perSample) {
    sampling = Sample::Explicit;
    place = s.imm(128 << 16 | 128);
  }
  return s
      .message(Opcode::LD_VAR_SPECIAL, 1, {place}, {},
               Modifiers()
                   .setSpecialVarying(SpecialVarying::FragW)
                   .setUpdate(Update::Clobber)
                   .setSample(sampling))
      ->getResult(0);
}

static LogicalResult selectVarying(nir::LoadInputOp op, Selector &s) {
  if (s.info.stage != Stage::Fragment || !isVarying(op) ||
      (!isFlat(op) && !nir::isFloatLike(op.getType())))
    return s.refuse("it is no direct read of a varying");
  VaryingSlot slot = describeVarying(op);
  unsigned index = declareVarying(s, slot), count = slot.components;
  unsigned first = op.getComponent();
  if (isFlat(op))
    return defineFromWords(
        s, op, ArrayRef<Value>(loadFlat(s, index, count)).drop_front(first));

  bool isHalf = getWidth(op) == 16 && !slot.noPerspective;
  Value place = getPlace(s, op);
  Values run = interpolate(s, op, place, index, count, isHalf);
  if (isHalf && !first)
    return defineFromRun(s, op, run);
  Values parts;
  for (unsigned component : llvm::seq(first, count))
    parts.push_back(s.unpack(run, isHalf ? 16 : 32, component));
  if (isHalf)
    return defineFromRun(s, op, s.pack(parts, 16));
  if (slot.noPerspective) {
    Value inverseW = getInverseW(s, getSampling(s, op), place);
    for (Value &part : parts)
      part = s.fmul(part, inverseW);
  }
  return defineFromWords(s, op, parts);
}

static LogicalResult selectBuiltinInput(nir::LoadInputOp op, Selector &s) {
  if (s.info.stage != Stage::Fragment)
    return s.refuse("this is no fragment shader");
  switch (op.getBuiltin()) {
  case Builtin::Layer:
    return defineFromWords(s, op, s.driverWord(driver_block::layer));
  case Builtin::ViewportIndex:
    return defineFromWords(s, op, s.imm(0));
  case Builtin::PrimitiveId:
    return defineFromWords(s, op, s.preload(launch_register::primitiveId));
  case Builtin::None:
  case Builtin::ClipDistance:
    return s.refuse("it reads a varying");
  default:
    return s.unsupported("the input " + nir::stringifyEnum(op.getBuiltin()));
  }
}

/// Finds out whether the shader runs for each sample, which changes what is
/// known at launch.
static void surveyInputs(Selector &s) {
  if (s.info.stage != Stage::Fragment)
    return;
  bool &perSample = s.info.fragment.perSample;
  perSample = s.shader.sampleShading || s.target.options.sampleShading;
  SmallVector<nir::LoadInputOp> interpolated;
  SmallVector<nir::TexOp> samples;
  s.function.walk([&](Operation *op) {
    if (auto load = llvm::dyn_cast<nir::LoadInputOp>(op)) {
      perSample |= load.getSampling() == Sampling::Sample;
      if (isVarying(load) && !isFlat(load) && nir::isFloatLike(load.getType()))
        interpolated.push_back(load);
    } else if (auto tex = llvm::dyn_cast<nir::TexOp>(op)) {
      samples.push_back(tex);
    } else if (auto value = llvm::dyn_cast<nir::SystemValueOp>(op)) {
      perSample |= value.getKind() == nir::SystemValue::SampleId ||
                   value.getKind() == nir::SystemValue::SamplePosition;
    }
  });
  if (s.target.options.optLevel > 0)
    planEarlyMessages(s, interpolated, samples);
}

void populateVaryingPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(surveyInputs);
  patterns.add("select-builtin-input", selectBuiltinInput);
  patterns.add("select-varying", selectVarying);
}

} // namespace ir3::bifrost
