//===- Fragment.cpp - Launch fragment waves and collect their outputs -----===//

#include "Fragment.h"

#include "Descriptors.h"
#include "Float.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

FragmentInfo sim::getFragmentInfo(const ProgramInfo &info) {
  FragmentInfo result;
  result.earlyFragmentTests = info.fragment.earlyFragmentTests;
  result.perSample = info.fragment.perSample;
  result.postDepthCoverage = info.fragment.postDepthCoverage;
  for (const RegisterOutput &output : info.outputs) {
    if (output.semantic == Semantic::Color &&
        output.location + output.index < maxColorAttachments)
      result.colorMask |= 1u << (output.location + output.index);
    result.writesDepth |= output.semantic == Semantic::Depth;
    result.writesSampleMask |= output.semantic == Semantic::SampleMask;
    result.writesStencilReference |= output.semantic == Semantic::StencilRef;
  }
  return result;
}

static void preloadBarycentrics(Wave &wave, SystemValue perspective,
                                SystemValue linear,
                                function_ref<Barycentrics(unsigned)> locate) {
  wave.preload(perspective, [&](unsigned lane, unsigned index) {
    return asBits(locate(lane).perspective[index]);
  });
  wave.preload(linear, [&](unsigned lane, unsigned index) {
    return asBits(locate(lane).linear[index]);
  });
}

static void preloadSystemValues(Wave &wave, ArrayRef<Quad> quads) {
  bool perSample = wave.getInfo().fragment.perSample;
  auto atCenter = [&](unsigned lane) {
    return quads[lane / 4].lanes[lane % 4].center;
  };
  auto atSample = [&](unsigned lane) {
    const Quad &quad = quads[lane / 4];
    return quad.atSample(lane % 4, quad.sampleId);
  };
  preloadBarycentrics(wave, SystemValue::PerspectivePixel,
                      SystemValue::LinearPixel, atCenter);
  preloadBarycentrics(wave, SystemValue::PerspectiveSample,
                      SystemValue::LinearSample, atSample);
  preloadBarycentrics(
      wave, SystemValue::PerspectiveCentroid, SystemValue::LinearCentroid,
      [&](unsigned lane) { return quads[lane / 4].atCentroid(lane % 4); });

  wave.preload(SystemValue::FragCoordXY, [&](unsigned lane, unsigned axis) {
    const Quad &quad = quads[lane / 4];
    unsigned pixel = axis ? quad.y + lane % 4 / 2 : quad.x + lane % 2;
    float within =
        perSample ? getSamplePosition(quad.samples, quad.sampleId)[axis] : 0.5f;
    return 16 * pixel + unsigned(16 * within);
  });
  wave.preload(SystemValue::FragCoordZW, [&](unsigned lane, unsigned index) {
    Barycentrics point = perSample ? atSample(lane) : atCenter(lane);
    return asBits(index ? point.inverseW : point.depth);
  });
  wave.preload(SystemValue::CenterRhw, [&](unsigned lane, unsigned) {
    return asBits(1 / atCenter(lane).inverseW);
  });
  wave.preload(SystemValue::Facing, [&](unsigned lane, unsigned) {
    return quads[lane / 4].primitive->frontFacing ? 0 : ~0u;
  });
  wave.preload(SystemValue::SampleId, [&](unsigned lane, unsigned) {
    return quads[lane / 4].sampleId;
  });
  wave.preload(SystemValue::SampleMaskIn, [&](unsigned lane, unsigned) {
    return quads[lane / 4].lanes[lane % 4].coverage;
  });
}

static void runPrefetch(Wave &wave, const TexturePrefetch &prefetch) {
  auto inSet = [&](unsigned set) {
    return prefetch.bindless ? std::optional(set) : std::nullopt;
  };
  const ImageView *image = getSlot(wave, inSet(prefetch.textureSet),
                                   prefetch.textureSlot, Accepts::BufferOrImage)
                               .image;
  const Sampler *sampler = getSlot(wave, inSet(prefetch.samplerSet),
                                   prefetch.samplerSlot, Accepts::Sampler)
                               .sampler;
  const VaryingRoutes &routes = *wave.fragment.routes;
  uint32_t offset = prefetch.varyingOffset;
  if (!image || !sampler || offset >= routes.size() - 1 ||
      !routes[offset].isDeclared || !routes[offset + 1].isDeclared)
    return wave.fail("a texture prefetch lacks its image or its varyings");

  Run channels(4);
  for (auto [number, quad] : enumerate(wave.fragment.quads)) {
    std::array<Vec3, 4> coords = {};
    Vec3 ddx = {}, ddy = {};
    for (unsigned axis = 0; axis < 2; ++axis) {
      for (unsigned lane = 0; lane < 4; ++lane) {
        auto [i, j] = quad.lanes[lane].center.perspective;
        coords[lane][axis] =
            asFloat(interpolate(wave, routes[offset + axis], 4 * number, i, j));
      }
      ddx[axis] = coords[1][axis] - coords[0][axis];
      ddy[axis] = coords[2][axis] - coords[0][axis];
    }
    float lod = computeLod(*image, *sampler, coords[0], ddx, ddy);
    for (unsigned lane = 0; lane < 4; ++lane) {
      Texel texel = sample(*image, *sampler, {coords[lane]}, lod);
      for (auto [channel, bits] : zip(channels, texel))
        channel[4 * number + lane] =
            prefetch.reg.half ? narrow(bits, !image->format.isInteger()) : bits;
    }
  }

  Instruction equivalent;
  equivalent.opcode = Opcode::Sam;
  equivalent.fields.writeMask = prefetch.mask;
  equivalent.dsts[0] = Operand::reg(prefetch.reg.id, prefetch.reg.half);
  for (auto [index, channel] : enumerate(channels))
    if (prefetch.mask >> index & 1)
      wave.deliverPrefetch(
          wave.getRegister(prefetch.reg.id + index, prefetch.reg.half), channel,
          syLatency(equivalent, Stage::Fragment));
}

static uint32_t *findOutput(Fragment &fragment, const RegisterOutput &output,
                            unsigned component) {
  unsigned target = output.location + output.index;
  switch (output.semantic) {
  case Semantic::Color:
    return target < maxColorAttachments ? &fragment.colors[target][component]
                                        : nullptr;
  case Semantic::SampleMask:
    return &fragment.sampleMask;
  case Semantic::StencilRef:
    return &fragment.stencilReference;
  default:
    return nullptr;
  }
}

/// A half colour is converted as its attachment's format suggests.
static Type getHalfType(const RegisterOutput &output, const DrawInfo &draw) {
  if (output.semantic != Semantic::Color ||
      output.location >= maxColorAttachments)
    return Type::U16;
  return draw.signedColors >> output.location & 1     ? Type::S16
         : draw.unsignedColors >> output.location & 1 ? Type::U16
                                                      : Type::F16;
}

static void collectOutputs(Wave &wave, const DrawInfo &draw,
                           MutableArrayRef<Quad> quads, LaneMask covered) {
  auto getFragment = [&](unsigned lane) -> Fragment & {
    return quads[lane / 4].lanes[lane % 4];
  };
  forEachLane(covered & wave.getKilledLanes(),
              [&](unsigned lane) { getFragment(lane).killed = true; });
  for (const RegisterOutput &output : wave.getInfo().outputs)
    for (unsigned component = 0; component < 4; ++component) {
      if (!(output.mask >> component & 1))
        continue;
      Value value = wave.readOutput(output.reg, component);
      forEachLane(covered & ~wave.getKilledLanes(), [&](unsigned lane) {
        uint32_t bits = value[lane];
        if (output.reg.half)
          bits = widen(bits, getHalfType(output, draw));
        if (output.semantic == Semantic::Depth)
          getFragment(lane).depth = asFloat(bits);
        else if (uint32_t *to =
                     findOutput(getFragment(lane), output, component))
          *to = bits;
      });
    }
}

Error sim::runFragmentStage(Wave &wave, StageState &state, const DrawInfo &draw,
                            MutableArrayRef<Quad> allQuads) {
  const ProgramInfo &info = state.shader.info;
  VaryingRoutes routes = routeVaryings(info);
  bool keepsHelpers = info.fragment.helpers != HelperLanes::None &&
                      !info.fragment.helpersEndAfterPrefetch;
  while (!allQuads.empty()) {
    MutableArrayRef<Quad> quads = allQuads.take_front(info.waveSize / 4);
    allQuads = allQuads.drop_front(quads.size());
    LaneMask lanes = firstLanes(4 * quads.size());
    LaneMask covered = filterLanes(lanes, [&](unsigned lane) {
      return quads[lane / 4].lanes[lane % 4].coverage;
    });
    if (!covered)
      continue;

    wave.launch(state, keepsHelpers ? lanes : covered,
                keepsHelpers ? lanes & ~covered : 0);
    wave.fragment = {quads, &routes};
    preloadSystemValues(wave, quads);
    for (const TexturePrefetch &prefetch : info.prefetches)
      runPrefetch(wave, prefetch);
    if (Error error = wave.runAlone())
      return error;
    collectOutputs(wave, draw, quads, covered);
    if (Error error = wave.takeError())
      return error;
  }
  return Error::success();
}
