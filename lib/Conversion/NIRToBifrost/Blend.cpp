//===- Blend.cpp - The end of a fragment shader ---------------------------===//
//
// The outputs leave in a fixed order, and each message hands the coverage to
// the next: ATEST in every shader, ZS_EMIT for depth and stencil, and a BLEND
// for each colour. So the stores only note their values.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

using nir::Builtin;

namespace {
struct Color {
  /// Four components, in four registers or in two.
  Values registers;
  RegisterFormat format = RegisterFormat::F32;

  ColorType getType() const;
};

struct Outputs {
  std::array<Color, maxColorTargets> colors;
  Color secondSource;
  Value depth, stencil, sampleMask;
};
} // namespace

ColorType Color::getType() const {
  if (registers.empty())
    return ColorType::None;
  switch (format) {
  case RegisterFormat::F32:
    return ColorType::Float32;
  case RegisterFormat::F16:
    return ColorType::Float16;
  case RegisterFormat::S32:
    return ColorType::Int32;
  case RegisterFormat::S16:
    return ColorType::Int16;
  case RegisterFormat::U32:
    return ColorType::Uint32;
  default:
    return ColorType::Uint16;
  }
}

static LogicalResult setColor(nir::StoreOutputOp op, Selector &s) {
  Outputs &outputs = s.getState<Outputs>();
  bool isSecond = nir::has(op.getFlags(), nir::IOFlags::DualSource);
  if (op.getLocation() >= (isSecond ? 1 : maxColorTargets))
    return s.unsupported(
        (isSecond ? "a second source for colour output " : "colour output ") +
        llvm::Twine(op.getLocation()));
  Color &color =
      isSecond ? outputs.secondSource : outputs.colors[op.getLocation()];
  color = {Values(s.getAll(op.getValue())),
           getRegisterFormat(op.getValue().getType(),
                             nir::has(op.getFlags(), nir::IOFlags::Signed))};
  color.registers.resize(getWidth(op.getValue()) / 8, s.undef());
  return success();
}

static LogicalResult selectOutput(nir::StoreOutputOp op, Selector &s) {
  if (s.info.stage != Stage::Fragment || op.getOffset() || op.getComponent() ||
      op->getParentOp() != s.function ||
      !hasRegisterFormat(op.getValue().getType()))
    return s.refuse("it is no store of a whole location; see bifrost-group-io");
  Outputs &outputs = s.getState<Outputs>();
  switch (op.getBuiltin()) {
  case Builtin::None:
    return setColor(op, s);
  case Builtin::FragDepth:
    outputs.depth = getWords(s, op.getValue())[0];
    return success();
  case Builtin::FragStencilRef:
    outputs.stencil = getWords(s, op.getValue())[0];
    return success();
  case Builtin::SampleMask:
    outputs.sampleMask = getWords(s, op.getValue())[0];
    return success();
  default:
    return s.unsupported("the output " + nir::stringifyEnum(op.getBuiltin()));
  }
}

/// With one sample, its bit of the mask stands for all that the hardware keeps.
static Value applySampleMask(Selector &s, Value coverage, Value mask) {
  Value spread = s.subtract(s.imm(0), s.bitAnd(mask, s.imm(1)));
  return s.bitAnd(coverage, s.select(s.driverWord(driver_block::multisampled),
                                     mask, spread));
}

/// What alpha-to-coverage takes. ATEST can read no literal or uniform, so one
/// is put in the register that BLEND needs anyway.
static Operand takeAlpha(Selector &s, Color &color) {
  bool isHalf = color.format == RegisterFormat::F16;
  if (color.registers.empty() ||
      (!isHalf && color.format != RegisterFormat::F32))
    return s.undef();
  Value &last = color.registers.back();
  if (isFree(last) && !isUndef(last))
    last = s.mov(last);
  return isHalf ? half(last, 1) : last;
}

static void sendOutputs(Selector &s) {
  if (s.info.stage != Stage::Fragment || !s.isReachable())
    return;
  Outputs &outputs = s.getState<Outputs>();
  FragmentState &state = s.info.fragment;
  state.writesCoverage = bool(outputs.sampleMask);
  // After early tests it is too late for these.
  state.writesDepth = outputs.depth && !state.earlyFragmentTests;
  state.writesStencil = outputs.stencil && !state.earlyFragmentTests;
  state.dualSourceType = outputs.secondSource.getType();
  if (!outputs.secondSource.registers.empty() &&
      outputs.colors[0].registers.empty())
    outputs.colors[0].registers.assign(4, s.undef());

  Value coverage = s.preload(launch_register::coverage);
  if (state.writesCoverage)
    coverage = applySampleMask(s, coverage, outputs.sampleMask);
  coverage =
      s.message(Opcode::ATEST, 1, {coverage, takeAlpha(s, outputs.colors[0])})
          ->getResult(0);
  if (state.writesDepth || state.writesStencil)
    coverage =
        s.message(Opcode::ZS_EMIT, 1,
                  {state.writesDepth ? outputs.depth : s.undef(),
                   state.writesStencil ? outputs.stencil : s.undef(), coverage},
                  {},
                  Modifiers()
                      .setDepth(state.writesDepth)
                      .setStencil(state.writesStencil))
            ->getResult(0);

  for (auto [target, color] : llvm::enumerate(outputs.colors)) {
    if (color.registers.empty())
      continue;
    state.colorTypes[target] = color.getType();
    Special descriptor = blendDescriptor(target);
    s.create(Opcode::BLEND, 0,
             {coverage, s.special(descriptor), s.special(descriptor, true)},
             {Modifiers().setRegisterFormat(color.format)}, color.registers,
             target ? Values() : outputs.secondSource.registers);
  }
}

static void describeTests(Selector &s) {
  if (s.info.stage != Stage::Fragment)
    return;
  if (s.shader.postDepthCoverage)
    (void)s.unsupported("post-depth coverage");
  s.info.fragment.earlyFragmentTests = s.shader.earlyFragmentTests;
  s.info.fragment.clipMask = s.target.options.get("clip_mask");
}

void populateBlendPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(describeTests);
  patterns.add("select-fragment-output", selectOutput);
  patterns.addEpilogue(sendOutputs);
}

} // namespace ir3::bifrost
