//===- RegisterIO.cpp - Inputs and outputs that stay in registers ---------===//
//
// Vertex attributes are in registers when the shader starts, and the outputs
// that go to the rasterizer or the blender are read from registers at its end.
// Neither takes an instruction.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;
using nir::Builtin;

static constexpr unsigned numLocations = 32;

std::optional<IOSlot> ir3::getIOSlot(const nir::ShaderInfo &shader,
                                     Builtin builtin, unsigned location,
                                     unsigned component) {
  auto whole = [&](Semantic semantic) {
    return IOSlot{semantic, 0, component};
  };
  uint64_t element = uint64_t(4) * location + component;
  switch (builtin) {
  case Builtin::None:
    if (location >= numLocations || component >= 4)
      return std::nullopt;
    return IOSlot{Semantic::Generic, location, component};
  case Builtin::CullDistance:
    element += shader.clipDistances;
    [[fallthrough]];
  case Builtin::ClipDistance:
    if (element >= 8)
      return std::nullopt;
    return IOSlot{Semantic::ClipCullDistance, unsigned(element / 4),
                  unsigned(element % 4)};
  case Builtin::Position:
    return whole(Semantic::Position);
  case Builtin::PointSize:
    return whole(Semantic::PointSize);
  case Builtin::Layer:
    return whole(Semantic::Layer);
  case Builtin::ViewportIndex:
    return whole(Semantic::ViewportIndex);
  case Builtin::PrimitiveId:
    return whole(Semantic::PrimitiveId);
  case Builtin::VertexFlags:
    return whole(Semantic::VertexFlags);
  case Builtin::FragDepth:
    return whole(Semantic::Depth);
  case Builtin::FragStencilRef:
    return whole(Semantic::StencilRef);
  case Builtin::SampleMask:
    return whole(Semantic::SampleMask);
  default:
    return std::nullopt;
  }
}

Value ir3::widenIO(Selector &s, Value value, mlir::Type type, bool isSigned) {
  if (!isHalf(value))
    return value;
  if (nir::isFloatLike(type))
    return s.cov(value, Type::F16, Type::F32);
  return isSigned ? s.cov(value, Type::S16, Type::S32) : s.resize(value, false);
}

Value ir3::narrowIO(Selector &s, Value value, mlir::Type type) {
  if (nir::getBitWidth(type) == 32)
    return value;
  return nir::isFloatLike(type) ? s.cov(value, Type::F32, Type::F16)
                                : s.resize(value, true);
}

static LogicalResult selectAttribute(nir::LoadInputOp op, Selector &s) {
  if (s.info.stage != Stage::Vertex || op.getOffset() ||
      op.getBuiltin() != Builtin::None || nir::getBitWidth(op.getType()) > 32)
    return s.refuse("it is no direct read of an attribute");
  if (op.getLocation() >= s.gpu.maxAttributes)
    return s.unsupported("vertex attribute " + llvm::Twine(op.getLocation()));
  Values components;
  for (Value component :
       s.attribute(op.getLocation())
           .slice(op.getComponent(), nir::getNumElements(op.getType())))
    components.push_back(narrowIO(s, component, op.getType()));
  return s.define(op, components);
}

/// A GPU that cannot skip the views outside the mask draws them all, so their
/// vertices are moved to where nothing is drawn.
static Value hideInMaskedViews(Selector &s, Value position) {
  uint32_t mask = s.target.options.viewMask;
  if (s.gpu.supportsMultiviewMask || !mask || llvm::isMask_32(mask) ||
      s.info.stage != Stage::Vertex)
    return position;
  Value bits = s.alu(Opcode::ShrB,
                     {s.imm(mask), s.systemValue(SystemValue::ViewIndex)[0]});
  return s.select(s.alu(Opcode::AndB, {bits, s.imm(1)}), position, s.imm(0));
}

static LogicalResult setColor(nir::StoreOutputOp op, Selector &s, IOSlot slot,
                              Value value) {
  bool isSecond = nir::has(op.getFlags(), nir::IOFlags::DualSource);
  if (s.target.options.dualColorBlendByLocation && slot.location == 1) {
    isSecond = true;
    slot.location = 0;
  }
  if (slot.location >= s.gpu.maxColorTargets)
    return s.unsupported("colour output " + llvm::Twine(slot.location));
  if (!s.gpu.mergedRegisters)
    value = widenIO(s, value, op.getValue().getType(),
                    nir::has(op.getFlags(), nir::IOFlags::Signed));
  s.info.fragment.dualSourceBlend |= isSecond;
  s.setOutput(Semantic::Color, slot.location, slot.component, value, isSecond);
  return success();
}

static LogicalResult selectOutput(nir::StoreOutputOp op, Selector &s) {
  mlir::Type type = op.getValue().getType();
  if (s.info.chainsTo || op.getOffset() || op.getVertex() ||
      op->getParentOp() != s.function || nir::getBitWidth(type) > 32)
    return s.refuse("the output does not stay in a register");
  unsigned component = op.getComponent();
  for (Value value : s.getAll(op.getValue())) {
    std::optional<IOSlot> slot =
        getIOSlot(s.shader, op.getBuiltin(), op.getLocation(), component++);
    if (!slot && op.getBuiltin() == Builtin::None)
      return s.unsupported("output location " + llvm::Twine(op.getLocation()));
    if (!slot)
      return s.unsupported("the output " + nir::stringifyEnum(op.getBuiltin()));

    // Only colours may be left in half registers.
    if (s.info.stage == Stage::Fragment &&
        slot->semantic == Semantic::Generic) {
      if (failed(setColor(op, s, *slot, value)))
        return failure();
      continue;
    }
    value =
        widenIO(s, value, type, nir::has(op.getFlags(), nir::IOFlags::Signed));
    if (slot->semantic == Semantic::Position)
      value = hideInMaskedViews(s, value);
    s.setOutput(slot->semantic, slot->location, slot->component, value);
  }
  return success();
}

static void checkOutputCount(Selector &s) {
  if (s.info.stage != Stage::Vertex || s.gpu.maxVaryings >= numLocations)
    return;
  llvm::SmallDenseSet<unsigned, 32> locations;
  for (auto store : s.function.getOps<nir::StoreOutputOp>())
    if (store.getBuiltin() == Builtin::None &&
        store.getLocation() < numLocations)
      locations.insert(store.getLocation());
  if (locations.size() > s.gpu.maxVaryings)
    (void)s.unsupported("more than " + llvm::Twine(s.gpu.maxVaryings) +
                        " output locations");
}

/// The clipper reads a register for every distance that is declared.
static void zeroDistances(Selector &s) {
  if (s.info.stage >= Stage::Fragment || s.info.stage == Stage::TessControl)
    return;
  for (unsigned i = 0; i < s.shader.clipDistances + s.shader.cullDistances; ++i)
    s.setOutput(Semantic::ClipCullDistance, i / 4, i % 4, s.imm(0));
}

void ir3::populateRegisterIOPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(zeroDistances);
  patterns.addEpilogue(checkOutputCount);
  patterns.add("select-attribute", selectAttribute);
  patterns.add("select-output", selectOutput);
}
