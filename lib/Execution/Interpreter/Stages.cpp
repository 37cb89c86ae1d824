//===- Stages.cpp - System values, inputs and outputs ---------------------===//
//
// Between stages every component has 32 bits, so one stage may have been
// narrowed to 16 bits and the next not.
//
//===----------------------------------------------------------------------===//

#include "Wave.h"

using namespace mlir;
using namespace nir;
using ir3::exec::Texel;
using ir3::exec::Vertex;
using ir3::exec::Wave;

static uint32_t toBits(float value) { return llvm::bit_cast<uint32_t>(value); }
static float toFloat(uint32_t bits) { return llvm::bit_cast<float>(bits); }

uint32_t ir3::exec::widenComponent(uint64_t bits, ScalarType type,
                                   bool isSigned) {
  if (type == ScalarType::F16)
    return toBits(decodeFloat(bits, type));
  return isSigned ? llvm::SignExtend64(bits, getBitWidth(type)) : bits;
}

uint64_t ir3::exec::narrowComponent(uint32_t bits, ScalarType type) {
  if (type == ScalarType::F16)
    return encodeFloat(toFloat(bits), type);
  return bits & llvm::maxUIntN(getBitWidth(type));
}

/// Words count components from the start of a vertex. Past its end is nothing.
template <typename VertexT>
static auto *findWord(VertexT &vertex, unsigned word) {
  return word / 4 < Vertex::NumSlots ? &vertex.slots[word / 4][word % 4]
                                     : nullptr;
}

static uint32_t readWord(const Vertex &vertex, unsigned word) {
  const uint32_t *found = findWord(vertex, word);
  return found ? *found : 0;
}

uint32_t ir3::exec::blend(const Quad &quad, unsigned word,
                          std::array<float, 2> weights) {
  auto vertex = [&](unsigned i) {
    return toFloat(readWord(*quad.primitive->vertices[i], word));
  };
  return toBits(vertex(0) + weights[0] * (vertex(1) - vertex(0)) +
                weights[1] * (vertex(2) - vertex(0)));
}

//===----------------------------------------------------------------------===//
// System values
//===----------------------------------------------------------------------===//

static Texel getLaneMask(unsigned begin, unsigned end) {
  Texel mask = {};
  for (unsigned lane = begin; lane < end; ++lane)
    mask[lane / 32] |= 1u << lane % 32;
  return mask;
}

Texel Wave::readFragmentValue(SystemValueOp op, unsigned lane) {
  using enum SystemValue;
  const Quad *quad = invocations[lane].quad;
  if (!quad) {
    fail(op, "reads " + stringifySystemValue(op.getKind()) +
                 ", which that stage lacks");
    return {};
  }
  const Fragment &fragment = quad->lanes[lane % 4];
  std::array<float, 2> position = {0.5, 0.5};
  if (info.sampleShading)
    position = getSamplePosition(quad->samples, quad->sampleId);

  switch (op.getKind()) {
  case FragCoord: {
    float origin = info.pixelCenterInteger ? -0.5 : 0;
    Barycentrics point =
        quad->atOffset(lane % 4, position[0] - 0.5f, position[1] - 0.5f);
    return {toBits(quad->x + lane % 2 + position[0] + origin),
            toBits(quad->y + (lane % 4 >= 2) + position[1] + origin),
            toBits(point.depth), toBits(point.inverseW)};
  }
  case FrontFacing:
    return {quad->primitive->frontFacing};
  case PointCoord:
    return {blend(*quad, 4 * Vertex::PointCoord, fragment.center.linear),
            blend(*quad, 4 * Vertex::PointCoord + 1, fragment.center.linear)};
  case PrimitiveId:
    return quad->primitive->vertices[0]->slots[Vertex::PrimitiveId];
  case SampleId:
    return {quad->sampleId};
  case SamplePosition:
    return {toBits(position[0]), toBits(position[1])};
  case SampleMaskIn:
    return {fragment.coverage};
  case HelperInvocation:
    return {!fragment.coverage};
  case FragSize:
  case FragInvocationCount:
    return {1, 1};
  default:
    return {};
  }
}

Texel Wave::readSystemValue(SystemValueOp op, unsigned lane) {
  using enum SystemValue;
  const Invocation &invocation = invocations[lane];
  auto triple = [](std::array<uint32_t, 3> v) {
    return Texel{v[0], v[1], v[2]};
  };
  auto [size, id] = std::tie(launch->workgroupSize, invocation.localId);
  const DrawInfo &draw = launch->draw;
  const VertexInput *vertex = invocation.attributes;
  unsigned inSubgroup = lane % subgroupSize;

  switch (op.getKind()) {
  case LocalInvocationId:
    return triple(id);
  case LocalInvocationIndex:
    return {(id[2] * size[1] + id[1]) * size[0] + id[0]};
  case GlobalInvocationId: {
    Texel global = {};
    for (unsigned i = 0; i != 3; ++i)
      global[i] = launch->groupId[i] * size[i] + id[i];
    return global;
  }
  case WorkgroupId:
    return triple(launch->groupId);
  case NumWorkgroups:
    return triple(launch->groupCount);
  case WorkgroupSize:
    return triple(size);

  case SubgroupSize:
    return {subgroupSize};
  case SubgroupInvocation:
    return {inSubgroup};
  case SubgroupId:
    return {lane / subgroupSize};
  case NumSubgroups:
    return {uint32_t(llvm::divideCeil(invocations.size(), subgroupSize))};
  case SubgroupEqMask:
    return getLaneMask(inSubgroup, inSubgroup + 1);
  case SubgroupGeMask:
    return getLaneMask(inSubgroup, subgroupSize);
  case SubgroupGtMask:
    return getLaneMask(inSubgroup + 1, subgroupSize);
  case SubgroupLeMask:
    return getLaneMask(0, inSubgroup + 1);
  case SubgroupLtMask:
    return getLaneMask(0, inSubgroup);

  case VertexIndex:
    return {vertex ? vertex->vertexIndex : 0};
  case VertexId:
    return {vertex ? vertex->vertexIndex - draw.baseVertex : 0};
  case InstanceIndex:
    return {vertex ? vertex->instanceIndex : 0};
  case InstanceId:
    return {vertex ? vertex->instanceIndex - draw.baseInstance : 0};
  case BaseVertex:
    return {draw.baseVertex};
  case BaseInstance:
    return {draw.baseInstance};
  case ViewIndex:
    return {draw.viewIndex};
  case BaseWorkgroupId:
  case DrawIndex:
  case DeviceIndex:
    return {};

  case InvocationId:
    return {invocation.invocationId};
  case OutputVertex:
    return {invocation.outputVertex};
  case PatchVertices:
    return {uint32_t(invocation.inputs.size())};
  case TessCoord: {
    float u = invocation.point.u, v = invocation.point.v;
    return {toBits(u), toBits(v),
            toBits(launch->hasTriangleDomain ? 1 - u - v : 0)};
  }
  case PrimitiveId:
    if (!invocation.quad)
      return {invocation.primitiveId};
    [[fallthrough]];
  default:
    return readFragmentValue(op, lane);
  }
}

void Wave::executeSystemValue(SystemValueOp op) {
  Cells result = at(op.getResult());
  for (unsigned lane : active) {
    Texel value = readSystemValue(op, lane);
    for (unsigned i = 0; i != result.numElements; ++i)
      result(lane, i) = value[i];
    if (result.type == ScalarType::I64)
      result(lane) = llvm::Make_64(value[1], value[0]);
  }
}

//===----------------------------------------------------------------------===//
// Inputs and outputs
//===----------------------------------------------------------------------===//

static unsigned getFirstWord(Builtin builtin, unsigned numClipDistances) {
  switch (builtin) {
  case Builtin::None:
    return 4 * Vertex::Location0;
  case Builtin::Position:
    return 4 * Vertex::Position;
  case Builtin::PointSize:
    return 4 * Vertex::PointSize;
  case Builtin::ClipDistance:
    return 4 * Vertex::Distances0;
  case Builtin::CullDistance:
    return 4 * Vertex::Distances0 + numClipDistances;
  case Builtin::Layer:
    return 4 * Vertex::Layer;
  case Builtin::ViewportIndex:
    return 4 * Vertex::ViewportIndex;
  case Builtin::PrimitiveId:
    return 4 * Vertex::PrimitiveId;
  case Builtin::VertexFlags:
    return 4 * ir3::exec::vertexFlagsSlot;
  case Builtin::TessLevelOuter:
    return 4 * ir3::exec::outerLevelsSlot;
  case Builtin::TessLevelInner:
    return 4 * ir3::exec::innerLevelsSlot;
  default:
    return 4 * Vertex::NumSlots;
  }
}

std::vector<ir3::exec::Capture>
ir3::exec::getCaptures(const ShaderInfo &info, unsigned numClipDistances) {
  std::vector<Capture> captures;
  for (const CapturedOutput &run : info.capturedOutputs)
    for (uint32_t i = 0; i != std::min(run.numComponents, 4u); ++i)
      captures.push_back({getFirstWord(run.builtin, numClipDistances) +
                              4 * run.location + run.component + i,
                          run.stream, run.buffer, run.offset + 4 * i,
                          run.stride});
  return captures;
}

template <typename OpT>
unsigned Wave::getWordIndex(OpT op, unsigned lane, unsigned element) {
  Cells offset = at(op.getOffset());
  return getFirstWord(op.getBuiltin(), launch->numClipDistances) +
         4 * (op.getLocation() + (offset ? offset(lane) : 0)) +
         op.getComponent() + element;
}

template <typename OpT>
uint32_t *Wave::findOutput(OpT op, unsigned lane, unsigned element) {
  Invocation &invocation = invocations[lane];
  unsigned word = getWordIndex(op, lane, element);
  if (!invocation.quad) {
    if (isPerPatch(op))
      return invocation.patch ? findWord(*invocation.patch, word) : nullptr;
    Cells vertex = at(op.getVertex());
    uint64_t index = vertex ? vertex(lane) : 0;
    return index < invocation.outputs.size()
               ? findWord(invocation.outputs[index], word)
               : nullptr;
  }

  Fragment &fragment = invocation.quad->lanes[lane % 4];
  switch (op.getBuiltin()) {
  case Builtin::FragDepth:
    return reinterpret_cast<uint32_t *>(&fragment.depth);
  case Builtin::FragStencilRef:
    return &fragment.stencilReference;
  case Builtin::SampleMask:
    return op.getComponent() + element ? nullptr : &fragment.sampleMask;
  default: {
    unsigned target =
        word / 4 - Vertex::Location0 + has(op.getFlags(), IOFlags::DualSource);
    return target < maxColorAttachments ? &fragment.colors[target][word % 4]
                                        : nullptr;
  }
  }
}

template unsigned Wave::getWordIndex(LoadInputOp, unsigned, unsigned);
template uint32_t *Wave::findOutput(LoadOutputOp, unsigned, unsigned);
template uint32_t *Wave::findOutput(StoreOutputOp, unsigned, unsigned);

uint32_t Wave::interpolate(LoadInputOp op, unsigned lane, unsigned word) {
  const Quad &quad = *invocations[lane].quad;
  if (op.getInterpolation() == Interpolation::Flat)
    return readWord(*quad.primitive->vertices[0], word);

  Cells where = at(op.getAt());
  unsigned pixel = lane % 4;
  Barycentrics point = quad.lanes[pixel].center;
  if (op.getSampling() == Sampling::Centroid)
    point = quad.atCentroid(pixel);
  else if (op.getSampling() == Sampling::Sample)
    point = quad.atSample(pixel, quad.sampleId);
  else if (op.getSampling() == Sampling::AtSample)
    point = quad.atSample(pixel, where(lane) % quad.samples);
  else if (op.getSampling() == Sampling::AtOffset && where.numElements == 2)
    point =
        quad.atOffset(pixel, where.getFloat(lane, 0), where.getFloat(lane, 1));
  return blend(quad, word,
               op.getInterpolation() == Interpolation::Smooth
                   ? point.perspective
                   : point.linear);
}

uint32_t Wave::readInput(LoadInputOp op, unsigned lane, unsigned element) {
  const Invocation &invocation = invocations[lane];
  unsigned word = getWordIndex(op, lane, element);
  if (invocation.quad)
    return interpolate(op, lane, word);
  if (invocation.attributes) {
    unsigned location = word / 4 - Vertex::Location0;
    return location < maxVertexAttributes
               ? invocation.attributes->attributes[location][word % 4]
               : 0;
  }
  if (isPerPatch(op))
    return invocation.patch ? readWord(*invocation.patch, word) : 0;
  Cells vertex = at(op.getVertex());
  uint64_t index = vertex ? vertex(lane) : 0;
  return index < invocation.inputs.size()
             ? readWord(invocation.inputs[index], word)
             : 0;
}

void Wave::executeStageOp(Operation *op) {
  if (auto load = dyn_cast<LoadInputOp>(op)) {
    ScalarType type = getScalarType(load.getType());
    return produce(load, [&](unsigned lane, unsigned i) {
      return narrowComponent(readInput(load, lane, i), type);
    });
  }
  if (auto load = dyn_cast<LoadOutputOp>(op)) {
    ScalarType type = getScalarType(load.getType());
    return produce(load, [&](unsigned lane, unsigned i) {
      uint32_t bits = 0;
      if (const uint32_t *word = findOutput(load, lane, i))
        std::memcpy(&bits, word, sizeof(bits));
      return narrowComponent(bits, type);
    });
  }
  if (isa<IsHelperOp>(op))
    return produce(op->getResult(0), [&](unsigned lane, unsigned) {
      return invocations[lane].isHelper;
    });

  Cells operand = at(op->getNumOperands() ? op->getOperand(0) : Value());
  for (unsigned lane : active) {
    Invocation &invocation = invocations[lane];
    if (auto store = dyn_cast<StoreOutputOp>(op)) {
      bool isSigned = has(store.getFlags(), IOFlags::Signed);
      for (unsigned i = 0; i != operand.numElements; ++i) {
        uint32_t bits =
            widenComponent(operand(lane, i), operand.type, isSigned);
        if (uint32_t *word = findOutput(store, lane, i))
          std::memcpy(word, &bits, sizeof(bits));
      }
    } else if (auto emit = dyn_cast<EmitVertexOp>(op)) {
      uint8_t stream = emit.getStream() % maxVertexStreams;
      if (invocation.emitted.size() < info.outputVertices &&
          !invocation.outputs.empty())
        invocation.emitted.push_back(
            {invocation.outputs[0],
             std::exchange(invocation.startsStrip[stream], false), stream});
    } else if (auto end = dyn_cast<EndPrimitiveOp>(op)) {
      invocation.startsStrip[end.getStream() % maxVertexStreams] = true;
    } else if (operand(lane)) {
      invocation.isHelper = true;
      if (invocation.quad)
        invocation.quad->lanes[lane % 4].killed = true;
    }
  }
  if (isa<TerminateOp>(op))
    llvm::erase_if(active, [&](uint32_t lane) { return operand(lane); });
}
