//===- Geometry.cpp - The stages before the rasterizer --------------------===//

#include "Geometry.h"

#include "Float.h"
#include "Fragment.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

/// Far from the device's allocations, and just below a carry like them.
static constexpr uint64_t tessParamAddress = 0x7e00'ffff'ff00;
static constexpr uint64_t tessFactorAddress = 0x7f00'ffff'ff00;

/// The header has five bits for a vertex or an invocation, ten for a thread.
static constexpr unsigned maxHeaderIndex = 32;
static constexpr unsigned maxGeometryThreads = 1024;
static constexpr unsigned vertexShift = 6, invocationShift = 11,
                          upperShift = 16;

namespace {
struct LevelCounts {
  unsigned outer, inner;
  unsigned getStride() const { return 1 + outer + inner; }
};
} // namespace

static LevelCounts getLevelCounts(TessDomain domain) {
  if (domain == TessDomain::Quads)
    return {4, 2};
  return domain == TessDomain::Isolines ? LevelCounts{2, 0} : LevelCounts{3, 1};
}

/// Either stage may declare each mode.
static TessellationState getTessellation(const GeometryShaders &shaders) {
  TessellationState merged = shaders.evaluation->info.tessellation;
  const TessellationState &other = shaders.control->info.tessellation;
  if (merged.domain == TessDomain::None)
    merged.domain = other.domain;
  if (merged.spacing == TessSpacing::Unspecified)
    merged.spacing = other.spacing;
  if (merged.winding == TessWinding::Unspecified)
    merged.winding = other.winding;
  if (other.outputVertices)
    merged.outputVertices = other.outputVertices;
  merged.pointMode |= other.pointMode;
  return merged;
}

//===----------------------------------------------------------------------===//
// Linking

Error GeometryShaders::validate() const {
  if (!vertex)
    return createStringError("the pipeline has no vertex shader");
  if (!control != !evaluation)
    return createStringError("the pipeline has only one tessellation stage");
  for (auto [shader, next] : {std::pair(vertex, control ? control : geometry),
                              std::pair(evaluation, geometry)}) {
    std::optional<Stage> expected;
    if (next)
      expected = next->info.stage;
    if (shader && shader->info.chainsTo != expected)
      return shader->makeError(
          std::nullopt, "it was compiled to be followed by another stage");
  }
  if (control && (getTessellation(*this).outputVertices - 1 >= maxHeaderIndex ||
                  getTessellation(*this).domain == TessDomain::None))
    return control->makeError(std::nullopt,
                              "it has no valid domain or patch size");
  if (geometry && (geometry->info.geometry.invocations > maxHeaderIndex ||
                   geometry->info.geometry.maxVertices > maxGeometryThreads))
    return geometry->makeError(std::nullopt,
                               "it has too many invocations or vertices");
  return Error::success();
}

GraphicsInfo GeometryShaders::getGraphicsInfo() const {
  GraphicsInfo result;
  if (control) {
    TessellationState state = getTessellation(*this);
    result.tessellation = {
        state.domain,
        state.spacing == TessSpacing::Unspecified ? TessSpacing::Equal
                                                  : state.spacing,
        state.winding == TessWinding::Clockwise, state.pointMode};
  }
  if (geometry) {
    GeometryOutput output = geometry->info.geometry.output;
    result.geometry = {output == GeometryOutput::Points      ? 1u
                       : output == GeometryOutput::LineStrip ? 2u
                                                             : 3u};
  }
  const ProgramInfo &last = (geometry     ? geometry
                             : evaluation ? evaluation
                                          : vertex)
                                ->info;
  result.clipMask = last.clipMask;
  result.cullMask = last.cullMask;
  result.writesPointSize = any_of(last.outputs, [](const RegisterOutput &out) {
    return out.semantic == Semantic::PointSize;
  });
  for (const CapturedComponent &capture : last.captures)
    if (auto slot = getVertexSlot(capture.semantic, capture.location))
      result.captures.push_back({4 * *slot + capture.component, capture.stream,
                                 capture.buffer, capture.offset,
                                 capture.stride});
  return result;
}

static std::vector<uint32_t> getPrimitiveMap(const Shader &producer) {
  std::vector<uint32_t> map(
      *getPrimitiveMapIndex(Semantic::Generic, maxVaryingLocations));
  for (const MemoryOutput &output : producer.info.memoryOutputs)
    if (auto index = getPrimitiveMapIndex(output.semantic, output.location);
        index && *index < map.size())
      map[*index] = output.offset;
  return map;
}

/// The strides of inter-stage memory that holds `producer`'s vertices.
static std::vector<uint32_t> getStrides(const Shader &producer,
                                        unsigned verticesPerPrimitive) {
  uint32_t vertexBytes = 4 * producer.info.memoryOutputDwords;
  return {vertexBytes * verticesPerPrimitive, vertexBytes};
}

GeometryStages::GeometryStages(const GeometryShaders &shaders,
                               const Resources &resources, const DrawInfo &draw,
                               Wave &wave)
    : shaders(shaders), draw(draw), wave(wave) {
  unsigned geometryVertices =
      shaders.geometry ? shaders.geometry->info.geometry.inputVertices : 0;
  auto start = [&](std::optional<StageState> &state, const Shader &shader,
                   const DriverValues &values) {
    state.emplace(shader, resources, values);
    state->localMemory = &interStageMemory;
    state->driverBuffers = tessellationBuffers;
  };

  std::vector<uint32_t> drawParams(driver_param::isIndexedDraw + 1);
  drawParams[driver_param::baseVertex] = draw.baseVertex;
  drawParams[driver_param::baseInstance] = draw.baseInstance;
  drawParams[driver_param::isIndexedDraw] = draw.indexed ? ~0u : 0;
  start(vertex, *shaders.vertex,
        {drawParams,
         getStrides(*shaders.vertex, shaders.control ? draw.patchControlPoints
                                                     : geometryVertices)});

  if (shaders.control) {
    auto getParams = [&](std::vector<uint32_t> params, uint32_t patchVertices) {
      params.insert(params.end(),
                    {shaders.control->info.memoryOutputDwords, patchVertices,
                     Lo_32(tessParamAddress), Hi_32(tessParamAddress),
                     Lo_32(tessFactorAddress), Hi_32(tessFactorAddress)});
      return params;
    };
    start(control, *shaders.control,
          {{},
           getParams(getStrides(*shaders.vertex, draw.patchControlPoints),
                     draw.patchControlPoints),
           getPrimitiveMap(*shaders.vertex)});
    start(evaluation, *shaders.evaluation,
          {{},
           getParams(getStrides(*shaders.evaluation, geometryVertices),
                     getTessellation(shaders).outputVertices),
           getPrimitiveMap(*shaders.control)});
  }
  if (shaders.geometry) {
    const Shader &producer =
        shaders.evaluation ? *shaders.evaluation : *shaders.vertex;
    start(geometry, *shaders.geometry,
          {{},
           getStrides(producer, geometryVertices),
           getPrimitiveMap(producer)});
  }
}

Error GeometryStages::runEarlyPreambles() {
  for (std::optional<StageState> *state :
       {&vertex, &control, &evaluation, &geometry})
    if (*state)
      if (Error error = wave.runEarlyPreamble(**state))
        return error;
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Vertices

void GeometryStages::launch(ArrayRef<VertexInput> inputs) {
  wave.launch(*vertex, firstLanes(inputs.size()));
  wave.preload(SystemValue::VertexIndex, [&](unsigned lane, unsigned) {
    return inputs[lane].vertexIndex;
  });
  wave.preload(SystemValue::VertexId, [&](unsigned lane, unsigned) {
    return inputs[lane].vertexIndex - draw.baseVertex;
  });
  wave.preload(SystemValue::InstanceId, [&](unsigned lane, unsigned) {
    return inputs[lane].instanceIndex - draw.baseInstance;
  });
  wave.preload(SystemValue::ViewIndex,
               [&](unsigned, unsigned) { return draw.viewIndex; });
  for (const AttributeInput &input : wave.getInfo().attributes) {
    if (input.reg.half || input.location >= maxVertexAttributes)
      return wave.fail("an attribute must have a full register and a location "
                       "below " +
                       Twine(maxVertexAttributes));
    for (unsigned component = 0; component < 4; ++component)
      if (input.mask >> component & 1)
        wave.preload(input.reg, component, [&](unsigned lane) {
          return inputs[lane].attributes[input.location][component];
        });
  }
}

void GeometryStages::launch(ArrayRef<DomainPoint> points) {
  wave.launch(*evaluation, firstLanes(points.size()));
  wave.preload(SystemValue::TessCoord, [&](unsigned lane, unsigned axis) {
    return asBits(axis ? points[lane].v : points[lane].u);
  });
  wave.preload(SystemValue::RelativePatchId,
               [&](unsigned lane, unsigned) { return points[lane].patch; });
  wave.preload(SystemValue::PrimitiveId, [&](unsigned lane, unsigned) {
    return getFactor(points[lane].patch, 0);
  });
}

static Error collectVertices(Wave &wave, LaneMask lanes,
                             function_ref<Vertex &(unsigned)> getVertex,
                             MutableArrayRef<VertexMask> defined = {}) {
  for (const RegisterOutput &output : wave.getInfo().outputs) {
    std::optional<unsigned> slot =
        getVertexSlot(output.semantic, output.location);
    if (!slot)
      continue;
    if (output.index)
      return ir3::unsupported("a position for each view");
    for (unsigned component = 0; component < 4; ++component) {
      if (!(output.mask >> component & 1))
        continue;
      Value value = wave.readOutput(output.reg, component);
      forEachLane(lanes, [&](unsigned lane) {
        getVertex(lane).slots[*slot][component] = value[lane];
        if (!defined.empty())
          defined[lane][4 * *slot + component] =
              !hasLane(value.undefined, lane);
      });
    }
  }
  return wave.takeError();
}

template <typename Input>
Error GeometryStages::shade(ArrayRef<Input> inputs,
                            MutableArrayRef<Vertex> outputs,
                            MutableArrayRef<VertexMask> defined) {
  unsigned waveSize = shaders.vertex->gpu.threadSizeBase;
  for (size_t first = 0; first < inputs.size(); first += waveSize) {
    ArrayRef<Input> batch = inputs.drop_front(first).take_front(waveSize);
    launch(batch);
    if (Error error = wave.runAlone())
      return error;
    if (Error error = collectVertices(
            wave, firstLanes(batch.size()),
            [&](unsigned lane) -> Vertex & { return outputs[first + lane]; },
            defined.drop_front(std::min(first, defined.size()))))
      return error;
  }
  return Error::success();
}

Error GeometryStages::shadeVertices(ArrayRef<VertexInput> inputs,
                                    MutableArrayRef<Vertex> outputs,
                                    MutableArrayRef<VertexMask> defined) {
  return shade(inputs, outputs, defined);
}

Error GeometryStages::shadeDomainPoints(ArrayRef<DomainPoint> points,
                                        MutableArrayRef<Vertex> outputs) {
  return shade(points, outputs);
}

//===----------------------------------------------------------------------===//
// Handing over through memory

Error GeometryStages::runProducer(const Group &group,
                                  const StageState &consumer) {
  unsigned vertices = group.verticesPerPrimitive;
  interStageMemory.reset(size_t(4) * wave.getInfo().memoryOutputDwords *
                         vertices * group.size);
  auto getValue = [&](SystemValue value, unsigned lane) -> uint32_t {
    unsigned primitive = lane / vertices;
    if (value == SystemValue::RelativePatchId)
      return group.firstPatch + primitive;
    if (value == SystemValue::PrimitiveId)
      return group.getPrimitiveId(primitive);
    return primitive | lane % vertices << vertexShift;
  };

  // These arrive in r0.x and up, and must still be there for the consumer.
  SmallVector<SystemValue, 3> carried = {SystemValue::GeometryHeader,
                                         SystemValue::PrimitiveId};
  if (consumer.shader.info.stage == Stage::TessControl)
    carried = {SystemValue::TessControlHeader, SystemValue::RelativePatchId,
               SystemValue::PrimitiveId};
  for (SystemValue value : carried)
    wave.preload(
        value, [&](unsigned lane, unsigned) { return getValue(value, lane); });
  if (Error error = wave.runAlone())
    return error;

  for (auto [id, value] : enumerate(carried)) {
    std::optional<AbiRegister> reg = consumer.shader.info.find(value);
    if (!reg)
      continue;
    if (*reg != AbiRegister{uint16_t(id)})
      return consumer.shader.makeError(
          std::nullopt,
          formatv("{0} must be in r0.{1}", getName(value), "xyz"[id]));
    Value kept = wave.readOutput(*reg, 0);
    for (unsigned lane = 0; lane < vertices * group.size; ++lane)
      if (kept[lane] != getValue(value, lane))
        wave.fail(formatv("the next stage needs {0} to be kept in r0.{1}",
                          getName(value), "xyz"[id]));
  }
  return wave.takeError();
}

//===----------------------------------------------------------------------===//
// Tessellation

uint32_t GeometryStages::getFactor(unsigned patch, unsigned index) const {
  unsigned stride = getLevelCounts(getTessellation(shaders).domain).getStride();
  return loadUniform(tessellationBuffers[1], patch * stride + index);
}

Error GeometryStages::runControl(const Group &group) {
  unsigned lanesPerPatch = std::max(group.verticesPerPrimitive,
                                    getTessellation(shaders).outputVertices);
  wave.launch(*control, firstLanes(group.size * lanesPerPatch));
  unsigned patchShift = wave.getGPU().tessUseShared ? upperShift : 0;
  wave.preload(SystemValue::TessControlHeader, [&](unsigned lane, unsigned) {
    return lane / lanesPerPatch << patchShift | lane % lanesPerPatch
                                                    << invocationShift;
  });
  wave.preload(SystemValue::RelativePatchId, [&](unsigned lane, unsigned) {
    return group.firstPatch + lane / lanesPerPatch;
  });
  wave.preload(SystemValue::PrimitiveId, [&](unsigned lane, unsigned) {
    return group.getPrimitiveId(lane / lanesPerPatch);
  });
  return wave.runAlone();
}

Error GeometryStages::shadePatches(ArrayRef<VertexInput> controlPoints,
                                   uint32_t firstPrimitiveId,
                                   MutableArrayRef<TessLevels> levels) {
  unsigned vertices = draw.patchControlPoints;
  if (vertices - 1 >= maxHeaderIndex)
    return ir3::unsupported("patches of " + Twine(vertices) +
                            " control points");
  TessellationState state = getTessellation(shaders);
  LevelCounts counts = getLevelCounts(state.domain);
  for (auto [bytes, buffer, address, dwords] :
       zip(tessellationBytes, tessellationBuffers,
           std::array{tessParamAddress, tessFactorAddress},
           std::array{shaders.control->info.memoryOutputDwords,
                      counts.getStride()})) {
    bytes.assign(4 * levels.size() * dwords, uint8_t(undefinedBits));
    buffer = {address, bytes};
  }

  unsigned patchesPerWave = shaders.control->gpu.threadSizeBase /
                            std::max(vertices, state.outputVertices);
  for (unsigned first = 0; first < levels.size(); first += patchesPerWave) {
    auto getId = [&](unsigned patch) {
      return firstPrimitiveId + first + patch;
    };
    Group group{std::min<unsigned>(patchesPerWave, levels.size() - first),
                vertices, first, getId};
    launch(controlPoints.slice(first * vertices, group.size * vertices));
    if (Error error = runProducer(group, *control))
      return error;
    if (Error error = runControl(group))
      return error;
  }

  for (auto [patch, level] : enumerate(levels)) {
    for (unsigned index = 0; index < counts.outer; ++index)
      level.outer[index] = asFloat(getFactor(patch, 1 + index));
    for (unsigned index = 0; index < counts.inner; ++index)
      level.inner[index] = asFloat(getFactor(patch, 1 + counts.outer + index));
  }
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Geometry shaders

/// One lane runs for each vertex that an invocation might emit.
Error GeometryStages::runGeometry(const Group &group,
                                  std::vector<EmittedVertex> &emitted) {
  const ProgramInfo &info = shaders.geometry->info;
  unsigned threads = std::max(info.geometry.maxVertices, 1u);
  unsigned lanesPerPrimitive = threads * info.geometry.invocations;
  unsigned total = group.size * lanesPerPrimitive;
  const auto *flagsOutput =
      find_if(ArrayRef(info.outputs), [](const RegisterOutput &output) {
        return output.semantic == Semantic::VertexFlags;
      });
  if (flagsOutput == ArrayRef(info.outputs).end())
    return shaders.geometry->makeError(std::nullopt,
                                       "it has no vertex-flags output");

  for (unsigned first = 0; first < total; first += info.waveSize) {
    LaneMask lanes = firstLanes(std::min(total - first, info.waveSize));
    wave.launch(*geometry, lanes);
    wave.preload(SystemValue::GeometryHeader, [&](unsigned lane, unsigned) {
      unsigned index = first + lane;
      return index / lanesPerPrimitive |
             index % lanesPerPrimitive / threads << invocationShift |
             index % threads << upperShift;
    });
    wave.preload(SystemValue::PrimitiveId, [&](unsigned lane, unsigned) {
      return group.getPrimitiveId((first + lane) / lanesPerPrimitive);
    });
    if (Error error = wave.runAlone())
      return error;

    constexpr uint32_t streamBits = 3, startsPrimitive = 4;
    Value flags = wave.readOutput(flagsOutput->reg, 0);
    lanes &= ~wave.getKilledLanes();
    wave.requireDefined(flags, lanes, "vertex-flags output");
    std::array<size_t, maxLanes> positions;
    forEachLane(lanes, [&](unsigned lane) {
      positions[lane] = emitted.size();
      emitted.emplace_back().startsStrip = flags[lane] & startsPrimitive;
      emitted.back().stream = flags[lane] & streamBits;
    });
    if (Error error =
            collectVertices(wave, lanes, [&](unsigned lane) -> auto & {
              return emitted[positions[lane]].vertex;
            }))
      return error;
  }
  return Error::success();
}

template <typename Input>
Error GeometryStages::amplify(ArrayRef<Input> inputs, unsigned vertices,
                              function_ref<uint32_t(unsigned)> getPrimitiveId,
                              std::vector<EmittedVertex> &emitted) {
  const Shader &shader = *shaders.geometry;
  if (vertices != shader.info.geometry.inputVertices)
    return shader.makeError(
        std::nullopt, formatv("it takes primitives of {0} vertices, not {1}",
                              shader.info.geometry.inputVertices, vertices));
  unsigned primitives = inputs.size() / vertices;
  unsigned primitivesPerWave = shader.gpu.threadSizeBase / vertices;
  for (unsigned first = 0; first < primitives; first += primitivesPerWave) {
    auto getId = [&](unsigned index) { return getPrimitiveId(first + index); };
    Group group{std::min(primitivesPerWave, primitives - first), vertices, 0,
                getId};
    launch(inputs.slice(first * vertices, group.size * vertices));
    if (Error error = runProducer(group, *geometry))
      return error;
    if (Error error = runGeometry(group, emitted))
      return error;
  }
  return Error::success();
}

Error GeometryStages::shadePrimitives(ArrayRef<VertexInput> inputs,
                                      unsigned verticesPerPrimitive,
                                      uint32_t firstPrimitiveId,
                                      std::vector<EmittedVertex> &emitted) {
  return amplify(
      inputs, verticesPerPrimitive,
      [&](unsigned primitive) { return firstPrimitiveId + primitive; },
      emitted);
}

Error GeometryStages::shadePrimitives(ArrayRef<DomainPoint> points,
                                      unsigned verticesPerPrimitive,
                                      std::vector<EmittedVertex> &emitted) {
  return amplify(
      points, verticesPerPrimitive,
      [&](unsigned primitive) {
        return getFactor(points[primitive * verticesPerPrimitive].patch, 0);
      },
      emitted);
}
