//===- Varyings.cpp - A fragment shader's interpolated inputs -------------===//

#include "Core/Varyings.h"
#include "Float.h"
#include "Fragment.h"
#include "Semantics.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;

std::optional<unsigned> sim::getVertexSlot(Semantic semantic,
                                           unsigned location) {
  switch (semantic) {
  case Semantic::Generic:
    if (location >= maxVaryingLocations)
      return std::nullopt;
    return Vertex::Location0 + location;
  case Semantic::Position:
    return Vertex::Position;
  case Semantic::PointSize:
    return Vertex::PointSize;
  case Semantic::ClipCullDistance:
    return location ? Vertex::Distances1 : Vertex::Distances0;
  case Semantic::Layer:
    return Vertex::Layer;
  case Semantic::ViewportIndex:
    return Vertex::ViewportIndex;
  case Semantic::PrimitiveId:
    return Vertex::PrimitiveId;
  case Semantic::PointCoord:
    return Vertex::PointCoord;
  default:
    return std::nullopt;
  }
}

VaryingRoutes sim::routeVaryings(const ProgramInfo &info) {
  VaryingRoutes routes;
  for (const VaryingInput &input : info.varyings)
    for (uint8_t component = 0; component < 4; ++component)
      if (input.mask >> component & 1 &&
          uint64_t(input.offset) + component < routes.size())
        routes[input.offset + component] = {
            true, input.flat, getVertexSlot(input.semantic, input.location),
            component, input.semantic == Semantic::ViewIndex};
  return routes;
}

uint32_t sim::interpolate(const Wave &wave, const VaryingRoute &route,
                          unsigned lane, float i, float j) {
  const RasterPrimitive &primitive = *wave.fragment.quads[lane / 4].primitive;
  if (!route.slot)
    return route.isViewIndex ? primitive.view : 0;
  if (route.flat)
    return primitive.vertices[0]->slots[*route.slot][route.component];
  return interpolateWord(primitive, *route.slot, route.component, i, j);
}

/// Null, after failing, unless the shader may fetch this location.
static const VaryingRoute *findRoute(Wave &wave, uint32_t location) {
  const VaryingRoutes *routes = wave.fragment.routes;
  if (!routes)
    wave.fail("only a fragment shader has varyings");
  else if (wave.fragment.inputEnded)
    wave.fail("fetches a varying after (ei) has freed them");
  else if (location >= routes->size() || !(*routes)[location].isDeclared)
    wave.fail("no varying is declared at location " + llvm::Twine(location));
  else
    return &(*routes)[location];
  return nullptr;
}

static void fetchFlat(Wave &wave, uint32_t location, Value &value) {
  const VaryingRoute *route = findRoute(wave, location);
  if (!route)
    return;
  if (!route->flat)
    wave.fail("location " + llvm::Twine(location) + " is not declared flat");
  forEachLane(wave.getLanes(), [&](unsigned lane) {
    value[lane] = interpolate(wave, *route, lane, 0, 0);
  });
}

static void fetchSmooth(Wave &wave, const Instruction &instruction,
                        uint32_t location, unsigned repeat, Value &value) {
  const VaryingRoute *route = findRoute(wave, location);
  if (!route)
    return;
  Operand pair = instruction.srcs[1];
  unsigned first = pair.advance ? repeat : 0;
  Value i = wave.read(pair, first, repeat);
  // Mesa 24.3 takes a repeated instruction to read any run a register a slot.
  bool readsLate = instruction.fields.repeat && wave.followsMesaRules();
  Value j = wave.read(pair, first + 1, repeat + readsLate);
  bool half = instruction.dsts[0].half;
  forEachLane(wave.getLanes(), [&](unsigned lane) {
    uint32_t bits =
        interpolate(wave, *route, lane, asFloat(i[lane]), asFloat(j[lane]));
    value[lane] = half ? narrow(bits, true) : bits;
  });
  if (!route->flat) {
    value.inherit(i, wave.getLanes());
    value.inherit(j, wave.getLanes());
  }
}

static void executeFetch(Wave &wave, const Instruction &instruction) {
  Operand source = instruction.srcs[0];
  unsigned count =
      instruction.dsts[0].isDiscard() ? 0 : instruction.fields.repeat + 1;
  for (unsigned repeat = 0; repeat < count; ++repeat) {
    unsigned step = source.advance ? repeat : 0;
    uint32_t location = source.isImmediate()
                            ? source.value + step
                            : wave.readUniform(source, "location", step);
    Value value;
    if (instruction.opcode == Opcode::FlatB)
      fetchFlat(wave, location, value);
    else
      fetchSmooth(wave, instruction, location, repeat, value);
    if (wave.hasFailed())
      return;
    wave.write(instruction.dsts[0], repeat, value, repeat);
  }
  if (instruction.fields.ei)
    wave.fragment.inputEnded = true;
}

static void executeLoadFlat(Wave &wave, const Instruction &instruction) {
  for (unsigned index = 0; index < instruction.fields.count; ++index) {
    Value value;
    fetchFlat(wave, instruction.source(Role::Offset).value + index, value);
    if (wave.hasFailed())
      return;
    wave.write(instruction.dsts[0], index, value);
  }
}

static void executeSamplePosition(Wave &wave, const Instruction &instruction) {
  if (wave.fragment.quads.empty())
    return wave.fail("only a fragment shader has samples");
  Value sample = wave.read(instruction.source(Role::Value));
  for (unsigned axis = 0; axis < 2; ++axis) {
    Value offset = sample;
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      unsigned samples = wave.fragment.quads[lane / 4].samples;
      offset[lane] = encodeFloat(
          getSamplePosition(samples, sample[lane] % samples)[axis] - 0.5,
          instruction.dsts[0].half, Rounding::Zero);
    });
    if (instruction.fields.writeMask >> axis & 1)
      wave.write(instruction.dsts[0], axis, offset);
  }
}

Semantics sim::findVaryingSemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::BaryF:
  case Opcode::FlatB:
    return executeFetch;
  case Opcode::Ldlv:
    return executeLoadFlat;
  case Opcode::Rgetpos:
    return executeSamplePosition;
  default:
    return nullptr;
  }
}
