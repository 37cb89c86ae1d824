//===- Fragment.cpp - Varyings, derivatives and discards ------------------===//
//
// A fragment shader chooses where each of its varyings lies, and the driver
// routes the last stage's outputs there. `bary.f` interpolates one component
// from a pair of barycentric coordinates, and `flat.b` or `ldlv` copies one.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Conversion/Selection/Idioms.h"
#include "Support/Walk.h"

using namespace ir3;
using adreno::HelperLanes;
using adreno::VaryingInput;
using nir::Sampling;
using Kind = nir::SystemValue;

//===----------------------------------------------------------------------===//
// Where varyings lie
//===----------------------------------------------------------------------===//

static VaryingInput &getVarying(Selector &s, const IOSlot &slot) {
  for (VaryingInput &varying : s.info.varyings)
    if (varying.semantic == slot.semantic && varying.location == slot.location)
      return varying;
  return s.info.varyings.emplace_back(
      VaryingInput{slot.semantic, slot.location, 0, /*mask=*/0});
}

static void declare(Selector &s, const IOSlot &slot, bool flat) {
  VaryingInput &varying = getVarying(s, slot);
  varying.mask |= 1 << slot.component;
  varying.flat |= flat;
}

static bool isFlat(nir::LoadInputOp op) {
  return op.getInterpolation() == nir::Interpolation::Flat;
}

static std::optional<IOSlot> getSlot(nir::LoadInputOp op, Selector &s,
                                     unsigned element) {
  return getIOSlot(s.shader, op.getBuiltin(), op.getLocation(),
                   op.getComponent() + element);
}

/// Multiview draws each view to the layer of the same number.
static IOSlot getLayerSlot(Selector &s) {
  return {s.target.options.viewMask ? Semantic::ViewIndex : Semantic::Layer};
}

static void declareReads(Operation *op, Selector &s) {
  bool &perSample = s.info.fragment.perSample;
  if (auto input = llvm::dyn_cast<nir::LoadInputOp>(op)) {
    perSample |= input.getSampling() == Sampling::Sample;
    for (unsigned i = 0; i < nir::getNumElements(input.getType()); ++i)
      if (std::optional<IOSlot> slot = getSlot(input, s, i))
        declare(s, *slot, isFlat(input));
  } else if (auto load = llvm::dyn_cast<nir::ImageLoadOp>(op)) {
    if (load.getDim() == nir::Dim::Subpass)
      declare(s, getLayerSlot(s), true);
  } else if (auto value = llvm::dyn_cast<nir::SystemValueOp>(op)) {
    Kind kind = value.getKind();
    perSample |= kind == Kind::SampleId || kind == Kind::SamplePosition;
    if (kind == Kind::PrimitiveId)
      declare(s, {Semantic::PrimitiveId}, true);
    if (kind == Kind::ViewIndex)
      declare(s, {Semantic::ViewIndex}, true);
    if (kind == Kind::PointCoord)
      getVarying(s, {Semantic::PointCoord}).mask = 0b11;
  }
}

static void layOutVaryings(Selector &s) {
  unsigned numComponents = 4 * s.gpu.maxVaryings;
  if (s.info.stage != Stage::Fragment)
    return;
  s.info.fragment.earlyFragmentTests = s.shader.earlyFragmentTests;
  s.info.fragment.postDepthCoverage = s.shader.postDepthCoverage;
  s.info.fragment.perSample =
      s.shader.sampleShading || s.target.options.sampleShading;
  forEachOp(s.function, [&](Operation *op) { declareReads(op, s); });

  llvm::sort(s.info.varyings, [](const auto &a, const auto &b) {
    return std::tie(a.semantic, a.location) < std::tie(b.semantic, b.location);
  });
  unsigned offset = 0;
  for (VaryingInput &varying : s.info.varyings) {
    if (!s.gpu.hasGeometryStages &&
        llvm::is_contained(
            {Semantic::PrimitiveId, Semantic::Layer, Semantic::ViewportIndex},
            varying.semantic))
      (void)s.unsupported("the input " + getName(varying.semantic));
    // The clipper reads its distances from here too.
    if (varying.semantic == Semantic::ClipCullDistance)
      varying.mask |=
          (s.info.clipMask | s.info.cullMask) >> 4 * varying.location & 0xf;
    varying.offset = offset;
    offset += llvm::bit_width(varying.mask);
  }
  if (offset > numComponents)
    (void)s.unsupported("more than " + llvm::Twine(numComponents) +
                        " components of fragment input");
}

/// Where every lane must pass the last fetch, all of them go before the first
/// kill or branch.
static void moveBeforeDivergence(Selector &s) {
  Block &entry = s.result.getBody().front();
  if (s.info.fragment.hasKill)
    for (InstOp inst : entry.getOps<InstOp>())
      if (inst.getOpcode() == Opcode::Kill)
        return s.builder.setInsertionPoint(inst);
  if (s.builder.getInsertionBlock() != &entry)
    s.builder.setInsertionPoint(&entry.back());
}

/// Interpolates at the pair `ij`, or without it reads a flat value.
static Value readVarying(Selector &s, const IOSlot &slot,
                         ArrayRef<Value> ij = {}) {
  Value offset = s.imm(getVarying(s, slot).offset + slot.component);
  mlir::OpBuilder::InsertionGuard guard(s.builder);
  if (s.gpu.endInputQuirk)
    moveBeforeDivergence(s);
  if (!ij.empty())
    return s.alu(Opcode::BaryF, {offset, ij});
  if (hasOpcode(s.gpu, Opcode::FlatB))
    return s.alu(Opcode::FlatB, {offset, offset});
  if (s.gpu.flatBypass)
    return s.alu(Opcode::Ldlv, {offset});
  // The record marks it flat, and its bits then pass unchanged.
  Values pixel(s.systemValue(SystemValue::PerspectivePixel));
  return s.alu(Opcode::BaryF, {offset, pixel});
}

//===----------------------------------------------------------------------===//
// Interpolation
//===----------------------------------------------------------------------===//

static Value differentiate(Selector &s, Opcode opcode, Value value) {
  bool isCoarse = opcode == Opcode::Dsx || opcode == Opcode::Dsy;
  s.needHelpers(isCoarse ? HelperLanes::Coarse : HelperLanes::FullQuad);
  return s.alu(opcode, {value}, {.type = Type::F32});
}

/// Where a sample lies, relative to the centre of its pixel.
static Values getSampleOffset(Selector &s, Value sample) {
  return Values(s.inst(Opcode::Rgetpos, fullReg, 2, {sample},
                       {.type = Type::F32, .writeMask = 0b11})
                    .getDsts());
}

/// The w at the pixel's centre. It is taken before any branch, whose delay then
/// hides the wait for it.
static Value getCentreW(Selector &s) {
  Value inverse = s.systemValue(SystemValue::CenterRhw)[0];
  mlir::OpBuilder::InsertionGuard guard(s.builder);
  Block &entry = s.result.getBody().front();
  if (s.builder.getInsertionBlock() != &entry)
    s.builder.setInsertionPoint(&entry.back());
  return s.alu(Opcode::Rcp, {inverse});
}

/// Moves the pixel's pair along its derivatives. Under perspective it is not
/// linear on the screen, but its product with w is.
static Values moveBarycentrics(Selector &s, Values ij, ArrayRef<Value> offset,
                               bool perspective) {
  auto move = [&](Value value) {
    Value dx = differentiate(s, Opcode::Dsx, value);
    Value dy = differentiate(s, Opcode::Dsy, value);
    value = s.alu(Opcode::MadF32, {offset[0], dx, value});
    return s.alu(Opcode::MadF32, {offset[1], dy, value});
  };
  if (!perspective)
    return {move(ij[0]), move(ij[1])};
  Value w = getCentreW(s);
  Value scale = s.alu(Opcode::Rcp, {move(w)});
  for (Value &coordinate : ij)
    coordinate = s.alu(Opcode::MulF,
                       {move(s.alu(Opcode::MulF, {coordinate, w})), scale});
  return ij;
}

namespace {
/// The last pair that was moved. The components of a vector come one by one,
/// and nothing merges derivatives later.
struct MovedPair {
  nir::LoadInputOp op;
  Values ij;
};
} // namespace

/// Whether the two are interpolated in the same way, in one block.
static bool sharesPlace(nir::LoadInputOp first, nir::LoadInputOp second) {
  return first && first.getAt() == second.getAt() &&
         first.getSampling() == second.getSampling() &&
         first.getInterpolation() == second.getInterpolation() &&
         first->getBlock() == second->getBlock();
}

static Values getBarycentrics(nir::LoadInputOp op, Selector &s) {
  bool perspective = op.getInterpolation() == nir::Interpolation::Smooth;
  Sampling sampling = op.getSampling();
  SystemValue pair =
      perspective ? SystemValue::PerspectivePixel : SystemValue::LinearPixel;
  if (sampling == Sampling::Sample ||
      (sampling == Sampling::Center && s.target.options.sampleShading))
    pair = perspective ? SystemValue::PerspectiveSample
                       : SystemValue::LinearSample;
  else if (sampling == Sampling::Centroid)
    pair = perspective ? SystemValue::PerspectiveCentroid
                       : SystemValue::LinearCentroid;
  Values ij(s.systemValue(pair));
  if (!op.getAt())
    return ij;

  auto &last = s.getState<MovedPair>();
  if (sharesPlace(last.op, op))
    return last.ij;
  Values at(s.getAll(op.getAt()));
  for (Value &value : at)
    value = widenIO(s, value, op.getAt().getType(), /*isSigned=*/false);
  if (sampling == Sampling::AtSample)
    at = getSampleOffset(s, at[0]);
  last = {op, moveBarycentrics(s, ij, at, perspective)};
  return last.ij;
}

static LogicalResult selectVarying(nir::LoadInputOp op, Selector &s) {
  if (s.info.stage != Stage::Fragment || op.getOffset() || op.getVertex() ||
      nir::getBitWidth(op.getType()) > 32)
    return s.refuse("it is no direct read of a varying");
  if (!s.gpu.hasSampleShading &&
      (op.getAt() || op.getSampling() == Sampling::Sample))
    return s.unsupported("interpolation at a sample or an offset");
  Values ij = isFlat(op) ? Values() : getBarycentrics(op, s);
  Values components;
  for (unsigned i = 0; i < nir::getNumElements(op.getType()); ++i) {
    std::optional<IOSlot> slot = getSlot(op, s, i);
    if (!slot)
      return s.unsupported("input location " + llvm::Twine(op.getLocation()));
    components.push_back(narrowIO(s, readVarying(s, *slot, ij), op.getType()));
  }
  return s.define(op, components);
}

static LogicalResult selectDerivative(nir::DerivativeOp op, Selector &s) {
  // In the order of nir::DerivativeKind.
  constexpr Opcode opcodes[] = {Opcode::Dsx,    Opcode::Dsy, Opcode::Dsxpp1,
                                Opcode::Dsypp1, Opcode::Dsx, Opcode::Dsy};
  if (!op.getType().isF32() && !op.getType().isF16())
    return s.refuse("the widths are not native");
  Value input = widenIO(s, s.get(op.getInput()), op.getType(), false);
  Value difference = differentiate(s, opcodes[unsigned(op.getKind())], input);
  return s.define(op, narrowIO(s, difference, op.getType()));
}

//===----------------------------------------------------------------------===//
// System values and discards
//===----------------------------------------------------------------------===//

Values ir3::getPixelAndLayer(Selector &s) {
  mlir::ResultRange xy = s.systemValue(SystemValue::FragCoordXY);
  return {s.shift(xy[0], -4), s.shift(xy[1], -4),
          readVarying(s, getLayerSlot(s))};
}

static Values getFragCoord(Selector &s) {
  Values coord;
  for (Value sixteenths : s.systemValue(SystemValue::FragCoordXY))
    coord.push_back(
        s.alu(Opcode::MulF,
              {s.cov(sixteenths, Type::U32, Type::F32), s.floatImm(1.0 / 16)}));
  if (s.shader.pixelCenterInteger)
    for (Value &axis : coord)
      axis = s.alu(Opcode::AddF, {axis, s.floatImm(-0.5)});
  llvm::append_range(coord, s.systemValue(SystemValue::FragCoordZW));
  return coord;
}

/// f2i(FragCoord.x) -> the sixteenths, shifted
static LogicalResult selectPixel(Operation *op, Selector &s) {
  std::optional<unsigned> axis = getPixelAxis(op, s.shader);
  if (!axis)
    return s.refuse("it does not convert FragCoord.x or .y");
  return s.define(op,
                  s.shift(s.systemValue(SystemValue::FragCoordXY)[*axis], -4));
}

static Value getSampleId(Selector &s) {
  return s.resize(s.systemValue(SystemValue::SampleId)[0], false);
}

/// A helper covers none of the samples that it runs for.
static Value isHelper(Selector &s) {
  Value covered = s.systemValue(SystemValue::SampleMaskIn)[0];
  if (s.info.fragment.perSample)
    covered = s.alu(Opcode::AndB,
                    {s.alu(Opcode::ShrB, {covered, getSampleId(s)}), s.imm(1)});
  return s.compare(Opcode::CmpsS, Condition::EQ, covered, s.imm(0));
}

static LogicalResult selectFragmentValue(nir::SystemValueOp op, Selector &s) {
  namespace param = adreno::driver_param;
  if (s.info.stage != Stage::Fragment)
    return s.refuse("this is no fragment shader");
  if (!s.gpu.hasMultisampling &&
      llvm::is_contained({Kind::SampleMaskIn, Kind::HelperInvocation},
                         op.getKind()))
    return s.unsupported("the input " + nir::stringifyEnum(op.getKind()));
  switch (op.getKind()) {
  case Kind::FragCoord:
    return s.define(op, getFragCoord(s));
  case Kind::FrontFacing:
    return s.define(op, s.compare(Opcode::CmpsS, Condition::EQ,
                                  s.systemValue(SystemValue::Facing)[0],
                                  s.imm(0, true)));
  case Kind::PointCoord: {
    Values ij(s.systemValue(SystemValue::PerspectivePixel));
    return s.define(op, {readVarying(s, {Semantic::PointCoord, 0, 0}, ij),
                         readVarying(s, {Semantic::PointCoord, 0, 1}, ij)});
  }
  case Kind::PrimitiveId:
    return s.define(op, readVarying(s, {Semantic::PrimitiveId}));
  case Kind::ViewIndex:
    return s.define(op, readVarying(s, {Semantic::ViewIndex}));
  case Kind::SampleId:
    return s.define(op, getSampleId(s));
  case Kind::SamplePosition: {
    Values position = getSampleOffset(s, getSampleId(s));
    for (Value &coordinate : position)
      coordinate = s.alu(Opcode::AddF, {coordinate, s.floatImm(0.5)});
    return s.define(op, position);
  }
  case Kind::SampleMaskIn:
    return s.define(op, s.systemValue(SystemValue::SampleMaskIn));
  case Kind::HelperInvocation:
    return s.define(op, isHelper(s));
  case Kind::FragSize:
    return s.define(op, {s.driverParam(param::fragmentSize),
                         s.driverParam(param::fragmentSize + 1)});
  case Kind::FragInvocationCount:
    return s.define(op, s.driverParam(param::fragmentInvocationCount));
  case Kind::ShadingRate:
    return s.unsupported("the fragment shading rate");
  default:
    return s.refuse("it is another system value");
  }
}

static LogicalResult selectKill(Operation *op, Selector &s) {
  if (s.info.stage != Stage::Fragment)
    return s.error("only a fragment shader can discard");
  if (!s.gpu.hasDemote && llvm::isa<nir::DemoteOp>(op))
    return s.unsupported("demoting a fragment to a helper");
  Source predicate = s.getPredicate(op->getOperand(0));
  s.create(Opcode::Kill, {}, predicate,
           {.terminates = llvm::isa<nir::TerminateOp>(op)});
  s.info.fragment.hasKill = true;
  return success();
}

void ir3::populateFragmentPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(layOutVaryings);
  patterns.add("select-varying", selectVarying);
  patterns.add("select-derivative", selectDerivative);
  patterns.add("select-fragment-value", selectFragmentValue);
  patterns.addFor<nir::F2IOp, nir::F2UOp>("select-pixel", selectPixel);
  patterns.addFor<nir::DemoteOp, nir::TerminateOp>("select-kill", selectKill);
}
