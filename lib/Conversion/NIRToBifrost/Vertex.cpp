//===- Vertex.cpp - Attributes, ids and the outputs of a vertex shader ----===//
//
// The hardware takes a position that is already on the screen, with 1/w as its
// fourth component. Every other output is stored as 32-bit words, which the
// driver's descriptor converts to the format that the fragment shader wants.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

using nir::Builtin;

/// Both the attributes that there are, and the indices that fit an immediate.
static constexpr unsigned numAttributes = 16;

namespace {
/// The position is stored last, since it depends on the layer.
struct Placement {
  Values position;
  Value layer;
};
} // namespace

static Builder::Pair getIds(Selector &s) {
  return {s.preload(launch_register::vertexId),
          s.preload(launch_register::instanceId)};
}

static LogicalResult selectAttribute(nir::LoadInputOp op, Selector &s) {
  unsigned count = op.getComponent() + countUsedElements(op);
  if (s.info.stage != Stage::Vertex || op.getOffset() || count > 4 ||
      op.getBuiltin() != Builtin::None || !hasRegisterFormat(op.getType()))
    return s.refuse("it is no direct read of an attribute");
  if (op.getLocation() >= numAttributes)
    return s.unsupported("vertex attribute " + llvm::Twine(op.getLocation()));
  s.info.vertex.attributes |= 1 << op.getLocation();
  auto [vertex, instance] = getIds(s);
  // `auto` leaves an integer's bits alone, whatever its sign.
  Values words = s.message(Opcode::LD_ATTR_IMM, count, {vertex, instance}, {},
                           Modifiers()
                               .setAttributeIndex(op.getLocation())
                               .setComponents(count)
                               .setRegisterFormat(nir::isFloatLike(op.getType())
                                                      ? RegisterFormat::F32
                                                      : RegisterFormat::Auto))
                     ->getResults();
  return defineFromWords(s, op, ArrayRef(words).drop_front(op.getComponent()));
}

static LogicalResult selectVertexValue(nir::SystemValueOp op, Selector &s) {
  using Kind = nir::SystemValue;
  if (s.info.stage != Stage::Vertex)
    return s.refuse("this is no vertex shader");
  auto getVertexIndex = [&] {
    return s.add(s.preload(launch_register::vertexId),
                 s.driverWord(driver_block::firstVertex));
  };
  switch (op.getKind()) {
  case Kind::VertexIndex:
    return s.define(op, getVertexIndex());
  case Kind::VertexId: {
    Value index = getVertexIndex();
    return s.define(
        op, s.subtract(index, s.driverWord(driver_block::apiBaseVertex)));
  }
  case Kind::InstanceIndex:
    return s.define(op, s.add(s.preload(launch_register::instanceId),
                              s.driverWord(driver_block::baseInstance)));
  case Kind::InstanceId:
    return s.define(op, s.preload(launch_register::instanceId));
  case Kind::BaseVertex:
    return s.define(op, s.driverWord(driver_block::apiBaseVertex));
  case Kind::BaseInstance:
    return s.define(op, s.driverWord(driver_block::baseInstance));
  case Kind::DrawIndex:
    return s.define(op, s.driverWord(driver_block::drawIndex));
  case Kind::ViewIndex:
    return s.define(op, s.driverWord(driver_block::viewIndex));
  default:
    return s.refuse("it is another system value");
  }
}

//===----------------------------------------------------------------------===//
// Outputs
//===----------------------------------------------------------------------===//

/// `place` is an address and a conversion descriptor.
static void storeOutput(Selector &s, ValueRange place, ArrayRef<Value> words,
                        RegisterFormat format) {
  InstOp store = s.message(
      Opcode::ST_CVT, 0, {place[0], place[1], place[2]}, words,
      Modifiers().setComponents(words.size()).setRegisterFormat(format));
  store.desc().reorderable = true;
}

static void storeVarying(Selector &s, VaryingSlot slot, ArrayRef<Value> words) {
  slot.components = words.size();
  unsigned index = declareVarying(s, slot);
  auto [vertex, instance] = getIds(s);
  Modifiers raw = Modifiers().setRegisterFormat(RegisterFormat::Auto);
  InstOp place = index < numAttributes
                     ? s.message(Opcode::LEA_ATTR_IMM, 3, {vertex, instance},
                                 {}, raw.setAttributeIndex(index))
                     : s.message(Opcode::LEA_ATTR, 3,
                                 {vertex, instance, s.imm(index)}, {}, raw);
  storeOutput(s, place->getResults(), words, RegisterFormat::Auto);
}

static bool isZero(Value word) {
  return isUndef(word) || getImmediate(word) == 0u;
}

/// The fragment shader does the clipping. A varying that is missing reads as
/// zero, which is inside, so a distance that is always zero needs no store.
static void storeClipDistances(Selector &s, unsigned location, Values words) {
  if (llvm::all_of(words, isZero))
    return;
  storeVarying(s, {VaryingSemantic::ClipCullDistance, location}, words);
  for (auto [index, word] : llvm::enumerate(words))
    s.info.vertex.clipMask |= !isZero(word) << (4 * (location & 1) + index);
}

static LogicalResult selectOutput(nir::StoreOutputOp op, Selector &s) {
  if (s.info.stage != Stage::Vertex || op.getOffset() || op.getComponent() ||
      op->getParentOp() != s.function ||
      !hasRegisterFormat(op.getValue().getType()))
    return s.refuse("it is no store of a whole location; see bifrost-group-io");
  Values words =
      getWords(s, op.getValue(), nir::has(op.getFlags(), nir::IOFlags::Signed));
  while (words.size() > 1 && isUndef(words.back()))
    words.pop_back();

  switch (op.getBuiltin()) {
  case Builtin::None:
    if (words.size() == 1 && isUndef(words[0]))
      return success();
    storeVarying(
        s,
        {.location = op.getLocation(),
         .noPerspective = bool(s.target.options.get("no_perspective") >>
                                   op.getLocation() % 32 &
                               1)},
        words);
    return success();
  case Builtin::Position:
    s.getState<Placement>().position = words;
    return success();
  case Builtin::PointSize:
    storeVarying(s, {VaryingSemantic::PointSize},
                 s.alu(Opcode::FMAX_F32, {words[0], s.floatImm(1)}));
    return success();
  case Builtin::ClipDistance:
    storeClipDistances(s, op.getLocation(), words);
    return success();
  case Builtin::Layer:
    s.getState<Placement>().layer = words[0];
    storeVarying(s, {VaryingSemantic::Layer}, words[0]);
    return success();
  case Builtin::CullDistance:
  case Builtin::ViewportIndex:
    if (llvm::all_of(words, isZero))
      return success();
    [[fallthrough]];
  default:
    return s.unsupported("the output " + nir::stringifyEnum(op.getBuiltin()));
  }
}

static Values applyViewport(Selector &s, Values position) {
  // Too small to change any w but zero, where x / w would lose the direction.
  constexpr float nudge = 0x1p-60f;
  position.resize(4, s.undef());
  Value one = s.floatImm(1), w = isUndef(position[3]) ? one : position[3];
  Value inverse = w == one ? one : s.reciprocal(s.fadd(w, s.floatImm(nudge)));
  for (unsigned axis : llvm::seq(3u)) {
    Value &x = position[axis];
    auto read = [&](unsigned first) { return s.driverWord(first + 4 * axis); };
    if (isZero(x)) {
      x = read(driver_block::viewportOffset);
      continue;
    }
    Value scale = read(driver_block::viewportScale);
    Value offset = read(driver_block::viewportOffset);
    // A sky at z = w must not be rounded past the far plane.
    if (x == w)
      x = s.fadd(scale, offset);
    else // Scaling first leaves something to do while the reciprocal is made.
      x = w == one ? s.fma(x, scale, offset)
                   : s.fma(s.fmul(x, scale), inverse, offset);
  }
  position[3] = inverse;
  return position;
}

/// The descriptor with which ST_CVT writes a position of four floats.
static uint32_t getPositionConversion(const GPU &gpu) {
  constexpr uint32_t fromFloats = 1 << 24, snapped = 0x5e << 12;
  constexpr uint32_t identitySwizzle = 0x688;
  return fromFloats | snapped | (gpu.architecture < 7 ? identitySwizzle : 0);
}

static void storePosition(Selector &s) {
  auto [written, layer] = s.getState<Placement>();
  if (written.empty() || !s.isReachable())
    return;
  Values position = applyViewport(s, written);
  // Each layer is a draw of its own, in which the others' vertices are far off.
  if (layer) {
    Value isHere = s.compare(Opcode::ICMP_I32, Condition::Eq, layer,
                             s.driverWord(driver_block::layer));
    for (auto [axis, x] : llvm::enumerate(position))
      x = s.select(isHere, x, s.floatImm(axis == 3 ? 1 : INFINITY));
  }
  if (s.role != EntryRole::Position)
    return storeVarying(s, {VaryingSemantic::Position}, position);
  storeOutput(s,
              {s.preload(launch_register::positionAddress),
               s.preload(launch_register::positionAddress + 1),
               s.imm(getPositionConversion(s.gpu))},
              position, RegisterFormat::F32);
}

static void refuseFeedback(Selector &s) {
  if (!s.shader.capturedOutputs.empty())
    (void)s.unsupported("transform feedback");
}

void populateVertexPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(refuseFeedback);
  patterns.add("select-attribute", selectAttribute);
  patterns.add("select-vertex-value", selectVertexValue);
  patterns.add("select-vertex-output", selectOutput);
  patterns.addEpilogue(storePosition);
}

} // namespace ir3::bifrost
