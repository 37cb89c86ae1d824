//===- Fragment.cpp - Launch fragment warps and take their outputs --------===//
//
// The device does the tests and the blending after the shader has ended, so
// ATEST, ZS_EMIT and BLEND only note what they are given.
//
//===----------------------------------------------------------------------===//

#include "Components.h"
#include "Semantics.h"
#include "Stages.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

FragmentInfo mali::getFragmentInfo(const ProgramInfo &info) {
  const FragmentState &state = info.fragment;
  FragmentInfo result;
  for (auto [target, type] : enumerate(state.colorTypes))
    if (type != ColorType::None)
      result.colorMask |= 1u << target;
  if (state.dualSourceType != ColorType::None)
    result.colorMask |= 2;
  result.writesDepth = state.writesDepth;
  result.writesSampleMask = state.writesCoverage;
  result.writesStencilReference = state.writesStencil;
  result.earlyFragmentTests = state.earlyFragmentTests;
  result.perSample = state.perSample;
  return result;
}

//===----------------------------------------------------------------------===//
// Outputs

/// Keeps only the samples that source `index` has, and returns that source.
static Value applyCoverage(Warp &warp, const Step &step, unsigned index) {
  Value coverage = warp.read(step, index);
  LaneMask lanes = warp.getStoringLanes();
  bool mayChange = warp.getInfo().fragment.writesCoverage;
  if (!mayChange)
    warp.requireDefined(coverage, bytesOf(lanes), "coverage");
  forEachLane(lanes, [&](unsigned lane) {
    Fragment &fragment = warp.fragment[lane];
    if (!mayChange && fragment.coverage & ~coverage[lane])
      warp.fail("the record says that the shader leaves its coverage alone");
    fragment.sampleMask &= coverage[lane];
  });
  return coverage;
}

static bool requireTested(Warp &warp) {
  if (warp.requireStage(Stage::Fragment) &&
      warp.getStoringLanes() & ~warp.fragment.tested)
    warp.fail("ATEST must come first");
  return !warp.hasFailed();
}

/// The device has no alpha-to-coverage.
static void executeAlphaTest(Warp &warp, const Step &step) {
  if (!warp.requireStage(Stage::Fragment))
    return;
  warp.requireWait(depthSlot);
  if (warp.getStoringLanes() & warp.fragment.tested)
    warp.fail("a lane may run ATEST only once");
  warp.fragment.tested |= warp.getLanes();
  Value coverage = applyCoverage(warp, step, 0);
  warp.setResult(step, coverage);
  warp.writeStaging(step, coverage);
  warp.send(step);
}

static void executeDepthStencil(Warp &warp, const Step &step) {
  if (!requireTested(warp))
    return;
  const FragmentState &state = warp.getInfo().fragment;
  if (step.modifiers().depth() != state.writesDepth ||
      step.modifiers().stencil() != state.writesStencil)
    return warp.fail("the record says otherwise of depth or stencil");
  Value depth = warp.read(step, 0), stencil = warp.read(step, 1);
  forEachLane(warp.getStoringLanes(), [&](unsigned lane) {
    warp.fragment[lane].depth = asFloat(depth[lane]);
    warp.fragment[lane].stencilReference = stencil[lane];
  });
  warp.writeStaging(step, applyCoverage(warp, step, 2));
  warp.send(step);
}

static void takeColor(Warp &warp, const Step &step, ColorType type,
                      unsigned location, unsigned firstRegister) {
  using enum RegisterFormat;
  // In the order of `ColorType`.
  constexpr RegisterFormat formats[] = {Auto, F32, F16, S32, S16, U32, U16};
  Run color =
      readComponents(warp, step, 4, formats[unsigned(type)], firstRegister);
  forEachLane(warp.getStoringLanes(), [&](unsigned lane) {
    for (auto [bits, component] :
         zip(warp.fragment[lane].colors[location], color))
      bits = component[lane];
  });
}

/// Where a blend shader must return to.
static uint32_t getReturnOffset(const Shader &shader, const Step &step) {
  const Block &block = shader.blocks[step.block];
  if (block.header.flow == Flow::End)
    return 0;
  return shader.info.entries[block.entry].offset +
         quadwordBytes * shader.code[block.entry].starts[block.clause + 1];
}

static void executeBlend(Warp &warp, const Step &step) {
  if (!requireTested(warp))
    return;
  warp.requireWait(depthSlot);
  warp.requireWait(colorSlot);
  unsigned lane = firstLane(warp.getLanes());
  uint32_t low = warp.read(step, 1)[lane], high = warp.read(step, 2)[lane];
  uint32_t target = (low - getBlendWord(0, false)) / 2;
  if (target >= maxColorTargets || low != getBlendWord(target, false) ||
      high != getBlendWord(target, true))
    return warp.fail("sources 1 and 2 are not a blend descriptor");
  const FragmentState &state = warp.getInfo().fragment;
  if (state.colorTypes[target] == ColorType::None)
    return warp.fail(formatv("the record gives target {0} no type", target));
  if (uint32_t offset = getReturnOffset(warp.getState().shader, step);
      offset != state.blendReturns[target])
    return warp.fail(formatv("a blend shader must return to offset {0}, but "
                             "the record says {1}",
                             offset, state.blendReturns[target]));

  applyCoverage(warp, step, 0);
  takeColor(warp, step, state.colorTypes[target], target, 0);
  if (target == 0 && state.dualSourceType != ColorType::None)
    takeColor(warp, step, state.dualSourceType, 1, 4);
  warp.send(step);
  const char *reason = "may call a blend shader, which overwrites it";
  warp.forget(registerRun(0, 16), reason);
  warp.undefine(warp.getResult(step), allBytes, reason);
}

bool mali::prepareOutput(Step &step) {
  switch (step.family()) {
  case Family::ATEST:
    return use(step, executeAlphaTest);
  case Family::ZS_EMIT:
    return use(step, executeDepthStencil);
  case Family::BLEND:
    return use(step, executeBlend);
  default:
    return false;
  }
}

//===----------------------------------------------------------------------===//
// Launch

static void preloadRegisters(Warp &warp) {
  namespace reg = launch_register;
  const FragmentLanes &lanes = warp.fragment;
  warp.preload(reg::primitiveId, [&](unsigned lane) {
    const Vertex &provoking = *lanes.getQuad(lane).primitive->vertices[0];
    return provoking.slots[Vertex::PrimitiveId][0];
  });
  warp.preload(reg::backFacing, [&](unsigned lane) {
    return !lanes.getQuad(lane).primitive->frontFacing;
  });
  warp.preload(reg::pixel, [&](unsigned lane) {
    const Quad &quad = lanes.getQuad(lane);
    return (quad.x + lane % 2) | (quad.y + lane % 4 / 2) << 16;
  });
  warp.preload(reg::sample, [&](unsigned lane) {
    constexpr uint32_t garbage = 0xa5e00000;
    return garbage | lanes.getQuad(lane).sampleId << 16 | lanes[lane].coverage;
  });
  Value coverage = splat(0);
  forEachLane(warp.getLanes(),
              [&](unsigned lane) { coverage[lane] = lanes[lane].coverage; });
  warp.setRegisters(reg::coverage, coverage);
}

static void preloadMessages(Warp &warp) {
  for (auto [index, message] :
       enumerate(warp.getInfo().fragment.messagePreloads)) {
    warp.setRegisters(
        4 * index, message.texture
                       ? sampleEarly(warp, message)
                       : packComponents(warp, loadVaryingEarly(warp, message),
                                        message.fp16 ? RegisterFormat::F16
                                                     : RegisterFormat::F32));
    if (BifrostCounts *counts = warp.getCounts()) {
      counts->texture += message.texture.has_value();
      counts->varying +=
          message.texture ? 4 : message.components * (message.fp16 ? 1 : 2);
    }
  }
}

static Error runWarp(Warp &warp, StageState &state,
                     MutableArrayRef<Quad> quads) {
  const FragmentState &info = state.shader.info.fragment;
  FragmentLanes &lanes = warp.fragment;
  lanes.quads = quads;
  lanes.tested = lanes.discarded = lanes.hasStored = 0;
  LaneMask all = firstLanes(4 * quads.size());
  LaneMask covered =
      filterLanes(all, [&](unsigned lane) { return lanes[lane].coverage; });
  forEachLane(covered, [&](unsigned lane) {
    Fragment &fragment = lanes[lane];
    fragment.depth = fragment.center.depth;
    fragment.sampleMask = ~0u;
    fragment.stencilReference = undefinedBits;
    for (Texel &color : fragment.colors)
      color.fill(undefinedBits);
  });
  if (!covered || state.shader.info.entries.empty())
    return Error::success();

  LaneMask helpers = info.needsHelpers ? all & ~covered : 0;
  warp.launch(state, 0, covered | helpers, state.invocations, helpers);
  state.invocations += std::popcount(covered);
  warp.waitAtLaunch(info.firstClauseWaits);
  preloadRegisters(warp);
  preloadMessages(warp);
  if (Error error = warp.runAlone())
    return error;
  if (LaneMask untested = covered & ~lanes.tested & ~lanes.discarded)
    return state.shader.makeError(
        std::nullopt,
        formatv("lane {0} ends without ATEST", firstLane(untested)));
  forEachLane(covered & lanes.discarded,
              [&](unsigned lane) { lanes[lane].killed = true; });
  return Error::success();
}

Error mali::runFragmentStage(Warp &warp, StageState &state,
                             MutableArrayRef<Quad> quads) {
  std::optional<uint32_t> layer;
  while (!quads.empty()) {
    // Each layer is a draw of its own.
    if (layer != quads[0].primitive->layer) {
      layer = quads[0].primitive->layer;
      state.setWords(driver_block::layer, *layer);
      state.pushUniforms();
    }
    MutableArrayRef<Quad> some = quads.take_front(state.shader.gpu.warpSize / 4)
                                     .take_while([&](const Quad &quad) {
                                       return quad.primitive->layer == layer;
                                     });
    if (Error error = runWarp(warp, state, some))
      return error;
    quads = quads.drop_front(some.size());
  }
  return Error::success();
}
