//===- Varyings.cpp - A fragment shader's interpolated inputs -------------===//

#include "../Core/Varyings.h"
#include "Components.h"
#include "Semantics.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

namespace {
/// Where each lane interpolates.
struct Points {
  std::array<Barycentrics, maxLanes> lanes;
  /// Undefined where that is.
  Value doubt = splat(0);
};
} // namespace

/// The sample that is being shaded, or else the centre of the pixel.
static Points getShadingPoints(Warp &warp) {
  Points points;
  forEachLane(warp.getLanes(), [&](unsigned lane) {
    const Quad &quad = warp.fragment.getQuad(lane);
    points.lanes[lane] = warp.getInfo().fragment.perSample
                             ? quad.atSample(lane % 4, quad.sampleId)
                             : warp.fragment[lane].center;
  });
  return points;
}

static Barycentrics locate(Warp &warp, Sample where, unsigned lane,
                           uint32_t source) {
  const Quad &quad = warp.fragment.getQuad(lane);
  switch (where) {
  case Sample::Centroid:
    if (hasLane(warp.getStoringLanes(), lane) &&
        (source & 0xffff) != warp.fragment[lane].coverage)
      warp.fail("a centroid needs the coverage that r61 has at launch");
    return quad.atCentroid(lane % 4);
  case Sample::Sample:
    return quad.atSample(lane % 4, (source >> 16 & 31) % quad.samples);
  case Sample::Explicit:
    return quad.atOffset(lane % 4, int16_t(source) / 256.0f - 0.5f,
                         int16_t(source >> 16) / 256.0f - 0.5f);
  default:
    return warp.fragment[lane].center;
  }
}

static Points getPoints(Warp &warp, const Step &step) {
  FragmentLanes &fragment = warp.fragment;
  LaneMask lanes = warp.getLanes();
  Update update = step.modifiers().update();
  Sample where = step.modifiers().sample();
  Points points;
  if (update == Update::Retrieve) {
    if (lanes & ~fragment.hasStored)
      warp.fail("no sample position has been stored");
    else
      points.lanes = fragment.stored;
    return points;
  }
  if (where == Sample::None)
    warp.fail("it names no sample position");

  Value source = splat(0);
  if (where != Sample::Center && step.numOperands) {
    source = warp.read(step, 0);
    source.undefined &= where == Sample::Centroid ? bytesOf(allLanes, 0, 2)
                        : where == Sample::Sample ? bytesOf(allLanes, 2, 1)
                                                  : allBytes;
    spoil(points.doubt, source);
  }
  forEachLane(lanes, [&](unsigned lane) {
    fragment.stored[lane] = points.lanes[lane] =
        locate(warp, where, lane, source[lane]);
  });
  fragment.hasStored = update == Update::Store ? fragment.hasStored | lanes
                                               : fragment.hasStored & ~lanes;
  return points;
}

/// Without `points`, the provoking vertex's value.
static Run fetch(Warp &warp, const Value &indices, unsigned count,
                 const Points *points) {
  ArrayRef<VaryingSlot> slots = warp.getInfo().varyings;
  Run components(count, points ? points->doubt : splat(0));
  for (Value &component : components)
    spoil(component, indices);
  forEachLane(
      warp.getLanes() & ~lanesOf(indices.undefined), [&](unsigned lane) {
        uint32_t index = indices[lane];
        std::optional<unsigned> slot =
            index < slots.size() ? getVertexSlot(slots[index]) : std::nullopt;
        if (!slot)
          return warp.failUnlessExpected(
              formatv("the record lacks varying {0}", index));
        if (points && slots[index].format == VaryingFormat::Raw)
          warp.fail(formatv("varying {0} is not declared as floats", index));
        if (warp.hasFailed())
          return;
        const RasterPrimitive &primitive =
            *warp.fragment.getQuad(lane).primitive;
        for (auto [number, component] : enumerate(components)) {
          if (number >= slots[index].components)
            warp.undefine(component, bytesOf(laneBit(lane)),
                          "loads a component that the record lacks");
          else if (points)
            component[lane] = interpolateWord(
                primitive, *slot, number, points->lanes[lane].perspective[0],
                points->lanes[lane].perspective[1]);
          else
            component[lane] = primitive.vertices[0]->slots[*slot][number];
        }
      });
  return components;
}

Run mali::interpolateVarying(Warp &warp, const Step &step, unsigned index,
                             unsigned count) {
  Points points = getPoints(warp, step);
  return fetch(warp, splat(index), count, &points);
}

Run mali::loadVaryingEarly(Warp &warp, const MessagePreload &message) {
  Points points = getShadingPoints(warp);
  return fetch(warp, splat(message.varying),
               message.texture ? 2 : message.components, &points);
}

static void deliver(Warp &warp, const Step &step, const Run &components) {
  warp.writeStaging(step, packComponents(warp, components,
                                         step.modifiers().registerFormat()));
  warp.send(step);
}

static void executeLoadVarying(Warp &warp, const Step &step) {
  using enum Family;
  if (!warp.requireStage(Stage::Fragment))
    return;
  Family family = step.family();
  Value indices = family == LD_VAR || family == LD_VAR_FLAT
                      ? warp.read(step, step.numOperands - 1)
                      : splat(step.modifiers().index());
  unsigned count = step.modifiers().components();
  if (family == LD_VAR_FLAT || family == LD_VAR_FLAT_IMM)
    return deliver(warp, step, fetch(warp, indices, count, nullptr));
  Points points = getPoints(warp, step);
  deliver(warp, step, fetch(warp, indices, count, &points));
}

static void executeLoadSpecial(Warp &warp, const Step &step) {
  if (!warp.requireStage(Stage::Fragment))
    return;
  SpecialVarying name = step.modifiers().specialVarying();
  Points points = getPoints(warp, step);
  if (warp.hasFailed())
    return;
  // Mesa relies on this for FragCoord under sample shading.
  if (name != SpecialVarying::Point &&
      step.modifiers().sample() == Sample::Center)
    points = getShadingPoints(warp);
  Run components(step.modifiers().components(), points.doubt);
  forEachLane(warp.getLanes(), [&](unsigned lane) {
    const Barycentrics &point = points.lanes[lane];
    for (auto [index, component] : enumerate(components))
      component[lane] =
          name == SpecialVarying::Point
              ? interpolateWord(*warp.fragment.getQuad(lane).primitive,
                                Vertex::PointCoord, index, point.perspective[0],
                                point.perspective[1])
              : asBits(name == SpecialVarying::FragZ ? point.depth
                                                     : point.inverseW);
  });
  deliver(warp, step, components);
}

bool mali::prepareVarying(Step &step) {
  using enum Family;
  switch (step.family()) {
  case LD_VAR:
  case LD_VAR_IMM:
  case LD_VAR_FLAT:
  case LD_VAR_FLAT_IMM:
    return use(step, executeLoadVarying);
  case LD_VAR_SPECIAL:
    return use(step, executeLoadSpecial);
  default:
    return false;
  }
}
