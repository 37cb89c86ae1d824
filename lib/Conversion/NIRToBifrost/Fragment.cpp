//===- Fragment.cpp - System values, derivatives and discards -------------===//

#include "Conversion/Selection/Idioms.h"
#include "Dialect/NIR/Analysis/Effects.h"
#include "Stages.h"

namespace ir3::bifrost {

using Kind = nir::SystemValue;

//===----------------------------------------------------------------------===//
// System values
//===----------------------------------------------------------------------===//

Builder::Pair getPixel(Selector &s) {
  Value pixel = s.preload(launch_register::pixel);
  return {s.extend(pixel, 16, false, 0), s.extend(pixel, 16, false, 1)};
}

static Value getSampleId(Selector &s) {
  return s.bitAnd(s.shift(s.preload(launch_register::sample), -16), s.imm(31));
}

static Value getCoverage(Selector &s) {
  return s.extend(s.preload(launch_register::sample), 16, /*isSigned=*/false);
}

static Values loadSpecial(Selector &s, SpecialVarying name, unsigned count) {
  return s
      .message(Opcode::LD_VAR_SPECIAL, count, {s.undef()}, {},
               Modifiers()
                   .setSpecialVarying(name)
                   .setComponents(count)
                   .setUpdate(Update::Clobber)
                   .setSample(Sample::Center))
      ->getResults();
}

/// `corner` plus the place in its pixel of the sample that is being shaded.
static Values addSamplePosition(Selector &s, Values corner) {
  InstOp entry =
      s.load(Segment::None,
             s.addToAddress({s.special(Special::SamplePositions),
                             s.special(Special::SamplePositions, true)},
                            s.shift(getSampleId(s), 2)),
             4);
  entry.desc().reorderable = true;
  for (auto [axis, x] : llvm::enumerate(corner))
    x = s.fma(s.alu(Opcode::U16_TO_F32, {half(entry->getResult(0), axis)}),
              s.floatImm(1.0 / 256), x);
  return corner;
}

static Values getFragCoord(Selector &s, uint64_t used) {
  Values coord;
  for (unsigned axis : llvm::seq(2u))
    coord.push_back(s.alu(Opcode::U16_TO_F32,
                          {half(s.preload(launch_register::pixel), axis)}));
  bool perSample = s.info.fragment.perSample;
  if (perSample)
    coord = addSamplePosition(s, coord);
  if (perSample == s.shader.pixelCenterInteger)
    for (Value &x : coord)
      x = s.fadd(x, s.floatImm(perSample ? -0.5 : 0.5));
  coord.push_back(used & 4 ? loadSpecial(s, SpecialVarying::FragZ, 1)[0]
                           : s.undef());
  coord.push_back(used & 8 ? loadSpecial(s, SpecialVarying::FragW, 1)[0]
                           : s.undef());
  return coord;
}

/// f2i(FragCoord.x) -> the pixel's column
static LogicalResult selectPixel(Operation *op, Selector &s) {
  std::optional<unsigned> axis = getPixelAxis(op, s.shader);
  if (!axis)
    return s.refuse("it does not convert FragCoord.x or .y");
  return s.define(op, getPixel(s)[*axis]);
}

static LogicalResult selectFragmentValue(nir::SystemValueOp op, Selector &s) {
  if (s.info.stage != Stage::Fragment)
    return s.refuse("this is no fragment shader");
  auto defineIsZero = [&](Value value) {
    return s.define(
        op, s.compare(Opcode::ICMP_I32, Condition::Eq, value, s.imm(0)));
  };
  switch (op.getKind()) {
  case Kind::FragCoord:
    return defineFromWords(s, op, getFragCoord(s, getUsedElements(op)));
  case Kind::FrontFacing:
    return defineIsZero(s.preload(launch_register::backFacing));
  case Kind::PointCoord:
    return defineFromWords(s, op, loadSpecial(s, SpecialVarying::Point, 2));
  case Kind::PrimitiveId:
    return s.define(op, s.preload(launch_register::primitiveId));
  case Kind::ViewIndex:
    return s.define(op, s.driverWord(driver_block::viewIndex));
  case Kind::SampleId:
    return s.define(op, getSampleId(s));
  case Kind::SamplePosition:
    return defineFromWords(s, op,
                           addSamplePosition(s, Values(2, s.floatImm(-0.0))));
  case Kind::SampleMaskIn:
    return s.define(op, getCoverage(s));
  case Kind::HelperInvocation:
    return defineIsZero(getCoverage(s));
  // There are no density maps, so a fragment is one pixel.
  case Kind::FragSize:
  case Kind::FragInvocationCount:
    return defineFromWords(s, op, {s.imm(1), s.imm(1)});
  case Kind::ShadingRate:
    return s.unsupported("the fragment shading rate");
  default:
    return s.refuse("it is another system value");
  }
}

//===----------------------------------------------------------------------===//
// Derivatives
//===----------------------------------------------------------------------===//

/// Bit 0 of a lane's number is its column in the quad, and bit 1 its row.
static LogicalResult selectDerivative(nir::DerivativeOp op, Selector &s) {
  using enum nir::DerivativeKind;
  if (s.info.stage != Stage::Fragment || !fitsInRegister(op.getType()))
    return s.refuse("this is no fragment shader, or it is too wide");
  nir::DerivativeKind kind = op.getKind();
  unsigned step = kind == X || kind == XFine || kind == XCoarse ? 1 : 2;
  Value input = s.get(op.getInput()), from = input, to;
  if (kind != XCoarse && kind != YCoarse &&
      llvm::all_of(op->getUsers(), llvm::IsaPred<nir::FAbsOp>)) {
    // The sign does not matter, as in fwidth.
    to = s.readLaneXor(input, s.imm(step), 4);
  } else {
    Value first = kind == XFine || kind == YFine
                      ? s.bitAnd(s.special(Special::LaneId), s.imm(3 - step))
                      : s.imm(0);
    from = s.readLane(input, first, 4);
    to = s.readLane(input, s.add(first, step), 4);
  }
  return s.define(
      op, s.alu(getWidth(op) == 16 ? Opcode::FADD_V2F16 : Opcode::FADD_F32,
                {to, neg(from)}, getFloatMode(s, getWidth(op))));
}

//===----------------------------------------------------------------------===//
// Discards
//===----------------------------------------------------------------------===//

static std::optional<Condition> getFloatCondition(Boolean test) {
  switch (nir::getOpcode(test.value)) {
  case nir::Opcode::FEq:
    return test.inverted ? Condition::Ne : Condition::Eq;
  case nir::Opcode::FNe:
    return test.inverted ? Condition::Eq : Condition::Ne;
  // No condition is the opposite of these two for NaN.
  case nir::Opcode::FLt:
    return test.inverted ? std::nullopt : std::optional(Condition::Lt);
  case nir::Opcode::FGe:
    return test.inverted ? std::nullopt : std::optional(Condition::Ge);
  default:
    return std::nullopt;
  }
}

/// DISCARD compares two floats. A true i1 is a NaN, and so differs from zero.
static void discardIf(Selector &s, Value condition) {
  Boolean test = Boolean{condition}.stripNegations();
  std::array<Operand, 2> sides = {s.get(test.value), s.imm(0)};
  Condition how = test.inverted ? Condition::Eq : Condition::Ne;
  if (std::optional<uint64_t> known = nir::getConstantBits(test.value)) {
    sides[0] = s.imm(0);
    how = bool(*known) != test.inverted ? Condition::Eq : Condition::Ne;
  } else if (std::optional<Condition> own = getFloatCondition(test);
             own && s.shader.floatControls == nir::FloatControls::None) {
    how = *own;
    for (auto [side, value] :
         llvm::zip(sides, test.value.getDefiningOp()->getOperands()))
      side = getAsFloat32(s, value);
  }
  s.message(Opcode::DISCARD_F32, 0, sides, {}, Modifiers().setCondition(how));
}

static bool repeats(nir::LoopOp loop) {
  return loop
      .walk([&](nir::ContinueOp jump) {
        return jump.getLoop() == loop ? mlir::WalkResult::interrupt()
                                      : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

namespace {
/// How the shader looks at other lanes.
struct LaneUses {
  explicit LaneUses(Block &body) {
    body.walk([&](Operation *op) {
      if (nir::has(nir::getEffects(op).reads, nir::State::Lanes))
        (llvm::isa<nir::DerivativeOp, nir::TexOp>(op) ? derivatives
                                                      : subgroups) = true;
    });
  }

  bool derivatives = false, subgroups = false;
};
} // namespace

/// A discarded lane runs on as a helper while anything may need one, and real
/// shaders count on its derivatives. But it would vote in subgroup ops, and
/// might never leave a loop.
static bool mustEndLane(Operation *terminate, Selector &s) {
  auto &uses = s.getState<std::optional<LaneUses>>();
  if (!uses)
    uses.emplace(s.function.front());
  if (uses->subgroups || !uses->derivatives)
    return uses->subgroups;
  auto loop = terminate->getParentOfType<nir::LoopOp>();
  while (loop && !repeats(loop))
    loop = loop->getParentOfType<nir::LoopOp>();
  return bool(loop);
}

static LogicalResult selectDiscard(Operation *op, Selector &s) {
  if (s.info.stage != Stage::Fragment)
    return s.error("only a fragment shader can discard");
  s.info.fragment.canDiscard = true;
  discardIf(s, op->getOperand(0));
  if (llvm::isa<nir::DemoteOp>(op) || !mustEndLane(op, s))
    return success();
  Block *end = s.createBlock(), *rest = s.createBlock();
  s.branch(s.get(op->getOperand(0)), {end}, {rest});
  s.startBlock(end);
  s.exit();
  s.builder.clearInsertionPoint();
  s.startBlock(rest);
  return success();
}

void populateFragmentPatterns(SelectionPatterns &patterns) {
  patterns.add("select-fragment-value", selectFragmentValue);
  patterns.addFor<nir::F2IOp, nir::F2UOp>("select-pixel", selectPixel);
  patterns.add("select-derivative", selectDerivative);
  patterns.addFor<nir::DemoteOp, nir::TerminateOp>("select-discard",
                                                   selectDiscard);
}

} // namespace ir3::bifrost
