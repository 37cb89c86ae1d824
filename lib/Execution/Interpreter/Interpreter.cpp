//===- Interpreter.cpp - The stages of a pipeline, in nir -----------------===//
//
// Turns each call of the device into invocations for the stages' waves, and
// keeps what passes between stages that have no fixed function between them.
//
//===----------------------------------------------------------------------===//

#include "Wave.h"

using namespace ir3::exec;
using llvm::ArrayRef;
using llvm::Error;
using llvm::MutableArrayRef;
using nir::Stage;

/// A whole number of subgroups of any size, and so of quads.
static constexpr size_t batchSize = 128;

namespace {
class Interpreter : public Executor {
public:
  Error addStage(mlir::ModuleOp module, const InterpreterOptions &options,
                 WaveFactory createWave);
  void own(mlir::OwningOpRef<mlir::ModuleOp> module) {
    modules.push_back(std::move(module));
  }

  Error dispatch(const Resources &resources,
                 std::array<uint32_t, 3> groupCount) override;
  llvm::Expected<GraphicsInfo> beginDraw(const Resources &resources,
                                         const DrawInfo &draw) override;
  Error shadeVertices(ArrayRef<VertexInput> inputs,
                      MutableArrayRef<Vertex> outputs) override;
  Error shadePatches(ArrayRef<VertexInput> controlPoints,
                     uint32_t firstPrimitiveId,
                     MutableArrayRef<TessLevels> levels) override;
  Error shadeDomainPoints(ArrayRef<DomainPoint> points,
                          MutableArrayRef<Vertex> outputs) override;
  Error shadePrimitives(ArrayRef<VertexInput> inputs,
                        unsigned verticesPerPrimitive,
                        uint32_t firstPrimitiveId,
                        std::vector<EmittedVertex> &emitted) override;
  Error shadePrimitives(ArrayRef<DomainPoint> points,
                        unsigned verticesPerPrimitive,
                        std::vector<EmittedVertex> &emitted) override;
  Error shadeQuads(MutableArrayRef<Quad> quads) override;

private:
  struct Patch {
    uint32_t primitiveId;
    std::vector<Vertex> vertices;
    Vertex values;
  };

  std::unique_ptr<Wave> &getWave(Stage stage) {
    return waves[static_cast<size_t>(stage)];
  }
  Error run(Stage stage, MutableArrayRef<Invocation> invocations,
            size_t lanesAtOnce = batchSize);
  Error shadeGeometry(ArrayRef<Vertex> vertices, unsigned verticesPerPrimitive,
                      llvm::function_ref<uint32_t(size_t)> getPrimitiveId,
                      std::vector<EmittedVertex> &emitted);

  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
  std::array<std::unique_ptr<Wave>, unsigned(nir::Stage::Compute) + 1> waves;
  Launch launch;
  std::vector<Patch> patches;
};
} // namespace

Error Interpreter::addStage(mlir::ModuleOp module,
                            const InterpreterOptions &options,
                            WaveFactory createWave) {
  const nir::ShaderInfo &info = nir::getShaderInfo(module);
  mlir::func::FuncOp entry = nir::getEntryPoint(module);
  if (!entry || entry.getNumArguments())
    return llvm::createStringError(
        "the interpreter needs nir with a function '" + info.entry +
        "' that has no arguments");
  unsigned size = info.subgroupSize ? info.subgroupSize : options.subgroupSize;
  if (!llvm::isPowerOf2_32(size) || size < 4 || size > batchSize)
    return ir3::unsupported("a subgroup size of " + llvm::Twine(size));
  getWave(info.stage) = createWave(module);
  return Error::success();
}

Error Interpreter::run(Stage stage, MutableArrayRef<Invocation> invocations,
                       size_t lanesAtOnce) {
  std::unique_ptr<Wave> &wave = getWave(stage);
  if (!wave)
    return llvm::createStringError("the pipeline has no " +
                                   nir::stringifyStage(stage) + " shader");
  for (size_t i = 0; i < invocations.size(); i += lanesAtOnce)
    if (Error error = wave->run(
            launch, invocations.drop_front(i).take_front(lanesAtOnce)))
      return error;
  return Error::success();
}

static std::vector<Invocation> layOutWorkgroup(const nir::ShaderInfo &info,
                                               std::array<uint32_t, 3> size) {
  auto [width, height, depth] = size;
  std::vector<Invocation> invocations(size_t(width) * height * depth);
  for (uint32_t i = 0; i != invocations.size(); ++i) {
    uint32_t x = i % width, y = i / width % height;
    if (auto tile = info.getLaunchTile()) {
      auto [tileWidth, tileHeight] = *tile;
      uint32_t area = tileWidth * tileHeight, quad = i % area / 4;
      x = i / area % (width / tileWidth) * tileWidth +
          quad % (tileWidth / 2) * 2 + i % 2;
      y = y / tileHeight * tileHeight + quad / (tileWidth / 2) * 2 + i / 2 % 2;
    }
    invocations[i].localId = {x, y, i / (width * height)};
  }
  return invocations;
}

Error Interpreter::dispatch(const Resources &resources,
                            std::array<uint32_t, 3> groupCount) {
  if (!getWave(Stage::Compute))
    return run(Stage::Compute, {});
  const nir::ShaderInfo &info = getWave(Stage::Compute)->getInfo();
  launch = {.resources = &resources, .groupCount = groupCount};
  if (Error error = resources.getWorkgroupSize(info.workgroupSize)
                        .moveInto(launch.workgroupSize))
    return error;
  std::vector<Invocation> invocations =
      layOutWorkgroup(info, launch.workgroupSize);
  auto &[x, y, z] = launch.groupId;
  for (z = 0; z != groupCount[2]; ++z)
    for (y = 0; y != groupCount[1]; ++y)
      for (x = 0; x != groupCount[0]; ++x)
        if (Error error = run(Stage::Compute, invocations, invocations.size()))
          return error;
  return Error::success();
}

void ir3::exec::mergeModes(TessellationInfo &modes,
                           const nir::ShaderInfo &info) {
  if (info.getTessDomain() != ir3::TessDomain::None)
    modes.domain = info.getTessDomain();
  if (info.spacing == nir::TessSpacing::FractionalEven)
    modes.spacing = ir3::TessSpacing::FractionalEven;
  if (info.spacing == nir::TessSpacing::FractionalOdd)
    modes.spacing = ir3::TessSpacing::FractionalOdd;
  modes.clockwise |= info.winding == nir::Winding::Cw;
  modes.pointMode |= info.pointMode;
}

static FragmentInfo describeFragmentShader(const Wave &wave) {
  FragmentInfo fragment{.earlyFragmentTests = wave.getInfo().earlyFragmentTests,
                        .perSample = wave.getInfo().sampleShading,
                        .postDepthCoverage = wave.getInfo().postDepthCoverage};
  wave.getModule().walk([&](nir::StoreOutputOp op) {
    nir::Builtin builtin = op.getBuiltin();
    fragment.writesDepth |= builtin == nir::Builtin::FragDepth;
    fragment.writesSampleMask |= builtin == nir::Builtin::SampleMask;
    fragment.writesStencilReference |= builtin == nir::Builtin::FragStencilRef;
    unsigned first =
        op.getLocation() + nir::has(op.getFlags(), nir::IOFlags::DualSource);
    for (unsigned i = first; i < maxColorAttachments; ++i)
      if (builtin == nir::Builtin::None && i - first < op.getNumLocations())
        fragment.colorMask |= 1 << i;
  });
  return fragment;
}

/// Only the distances that a shader writes take part.
static void describeLastStage(GraphicsInfo &graphics, const Wave &wave,
                              unsigned firstCull) {
  graphics.captures = getCaptures(wave.getInfo(), firstCull);
  auto getMask = [](unsigned count) { return (1u << std::min(count, 8u)) - 1; };
  wave.getModule().walk([&](nir::StoreOutputOp op) {
    graphics.writesPointSize |= op.getBuiltin() == nir::Builtin::PointSize;
    if (op.getBuiltin() == nir::Builtin::ClipDistance)
      graphics.clipMask = getMask(wave.getInfo().clipDistances);
    if (op.getBuiltin() == nir::Builtin::CullDistance)
      graphics.cullMask = getMask(wave.getInfo().cullDistances)
                          << std::min(firstCull, 8u);
  });
}

llvm::Expected<GraphicsInfo> Interpreter::beginDraw(const Resources &resources,
                                                    const DrawInfo &draw) {
  launch = {.resources = &resources, .draw = draw};
  GraphicsInfo graphics;
  const Wave *last = nullptr;
  for (const std::unique_ptr<Wave> &wave : waves) {
    if (!wave)
      continue;
    const nir::ShaderInfo &info = wave->getInfo();
    if (info.stage == Stage::Fragment) {
      graphics.fragment = describeFragmentShader(*wave);
      break;
    }
    last = &*wave;
    launch.numClipDistances =
        std::max(launch.numClipDistances, info.clipDistances);
    if (info.stage == Stage::TessControl || info.stage == Stage::TessEval) {
      graphics.tessellation =
          graphics.tessellation.value_or(TessellationInfo());
      mergeModes(*graphics.tessellation, info);
      launch.hasTriangleDomain =
          graphics.tessellation->domain == ir3::TessDomain::Triangles;
    }
    if (info.stage == Stage::Geometry)
      graphics.geometry = GeometryInfo{
          info.outputPrimitive == nir::Primitive::Points      ? 1u
          : info.outputPrimitive == nir::Primitive::LineStrip ? 2u
                                                              : 3u};
  }
  if (last)
    describeLastStage(graphics, *last, launch.numClipDistances);
  return graphics;
}

Error Interpreter::shadeVertices(ArrayRef<VertexInput> inputs,
                                 MutableArrayRef<Vertex> outputs) {
  std::vector<Invocation> invocations;
  for (auto [input, output] : llvm::zip_equal(inputs, outputs))
    invocations.push_back({.attributes = &input, .outputs = output});
  return run(Stage::Vertex, invocations);
}

Error Interpreter::shadePatches(ArrayRef<VertexInput> controlPoints,
                                uint32_t firstPrimitiveId,
                                MutableArrayRef<TessLevels> levels) {
  std::vector<Vertex> vertices(controlPoints.size());
  if (Error error = shadeVertices(controlPoints, vertices))
    return error;
  uint32_t numOutputs = 1;
  for (Stage stage : {Stage::TessControl, Stage::TessEval})
    if (getWave(stage))
      numOutputs =
          std::max(numOutputs, getWave(stage)->getInfo().outputVertices);

  size_t numInputs = controlPoints.size() / levels.size();
  patches.assign(levels.size(), {0, std::vector<Vertex>(numOutputs)});
  for (auto [i, patch] : llvm::enumerate(patches)) {
    patch.primitiveId = firstPrimitiveId + i;
    std::vector<Invocation> invocations;
    for (uint32_t id = 0; id != numOutputs; ++id)
      invocations.push_back(
          {.invocationId = id,
           .primitiveId = patch.primitiveId,
           .inputs = ArrayRef(vertices).slice(i * numInputs, numInputs),
           .outputs = patch.vertices,
           .patch = &patch.values});
    if (Error error = run(Stage::TessControl, invocations, numOutputs))
      return error;
    auto inner = llvm::bit_cast<Vec4>(patch.values.slots[innerLevelsSlot]);
    levels[i] = {llvm::bit_cast<Vec4>(patch.values.slots[outerLevelsSlot]),
                 {inner[0], inner[1]}};
  }
  return Error::success();
}

Error Interpreter::shadeDomainPoints(ArrayRef<DomainPoint> points,
                                     MutableArrayRef<Vertex> outputs) {
  std::vector<Invocation> invocations;
  for (auto [point, output] : llvm::zip_equal(points, outputs)) {
    Patch &patch = patches[point.patch];
    invocations.push_back({.primitiveId = patch.primitiveId,
                           .point = point,
                           .inputs = patch.vertices,
                           .outputs = output,
                           .patch = &patch.values});
  }
  return run(Stage::TessEval, invocations);
}

/// Whether the geometry shader has been through `nir-lower-geometry`.
static bool handsOverOneVertex(const Wave &wave) {
  bool hasFlags = false;
  wave.getModule().walk([&](nir::StoreOutputOp op) {
    hasFlags |= op.getBuiltin() == nir::Builtin::VertexFlags;
  });
  return hasFlags;
}

Error Interpreter::shadeGeometry(
    ArrayRef<Vertex> vertices, unsigned verticesPerPrimitive,
    llvm::function_ref<uint32_t(size_t)> getPrimitiveId,
    std::vector<EmittedVertex> &emitted) {
  const std::unique_ptr<Wave> &wave = getWave(Stage::Geometry);
  if (!wave)
    return run(Stage::Geometry, {});
  bool isLowered = handsOverOneVertex(*wave);
  size_t perInvocation = isLowered ? wave->getInfo().outputVertices : 1;
  size_t perPrimitive = wave->getInfo().invocations * perInvocation;
  std::vector<Vertex> outputs(vertices.size() / verticesPerPrimitive *
                              perPrimitive);
  std::vector<Invocation> invocations;
  for (auto [i, output] : llvm::enumerate(outputs)) {
    size_t primitive = i / perPrimitive;
    invocations.push_back(
        {.invocationId = uint32_t(i % perPrimitive / perInvocation),
         .primitiveId = getPrimitiveId(primitive),
         .outputVertex = uint32_t(i % perInvocation),
         .inputs = vertices.slice(primitive * verticesPerPrimitive,
                                  verticesPerPrimitive),
         .outputs = output});
  }
  if (Error error = run(Stage::Geometry, invocations))
    return error;
  for (auto [invocation, output] : llvm::zip_equal(invocations, outputs)) {
    llvm::append_range(emitted, invocation.emitted);
    uint32_t flags = output.slots[vertexFlagsSlot][0];
    if (isLowered && !invocation.isHelper)
      emitted.push_back({output, flags >= maxVertexStreams,
                         uint8_t(flags % maxVertexStreams)});
  }
  return Error::success();
}

Error Interpreter::shadePrimitives(ArrayRef<VertexInput> inputs,
                                   unsigned verticesPerPrimitive,
                                   uint32_t firstPrimitiveId,
                                   std::vector<EmittedVertex> &emitted) {
  std::vector<Vertex> vertices(inputs.size());
  if (Error error = shadeVertices(inputs, vertices))
    return error;
  return shadeGeometry(
      vertices, verticesPerPrimitive,
      [&](size_t primitive) { return firstPrimitiveId + primitive; }, emitted);
}

Error Interpreter::shadePrimitives(ArrayRef<DomainPoint> points,
                                   unsigned verticesPerPrimitive,
                                   std::vector<EmittedVertex> &emitted) {
  std::vector<Vertex> vertices(points.size());
  if (Error error = shadeDomainPoints(points, vertices))
    return error;
  return shadeGeometry(
      vertices, verticesPerPrimitive,
      [&](size_t primitive) {
        return patches[points[primitive * verticesPerPrimitive].patch]
            .primitiveId;
      },
      emitted);
}

Error Interpreter::shadeQuads(MutableArrayRef<Quad> quads) {
  std::vector<Invocation> invocations;
  for (Quad &quad : quads)
    for (const Fragment &fragment : quad.lanes)
      invocations.push_back({.quad = &quad, .isHelper = !fragment.coverage});
  return run(Stage::Fragment, invocations);
}

llvm::Expected<std::unique_ptr<Executor>> ir3::exec::createInterpreter(
    std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules,
    const InterpreterOptions &options) {
  auto interpreter = std::make_unique<Interpreter>();
  auto createWave = [&](mlir::ModuleOp module) {
    return std::make_unique<Wave>(module, options);
  };
  for (mlir::OwningOpRef<mlir::ModuleOp> &module : modules) {
    if (Error error = interpreter->addStage(*module, options, createWave))
      return error;
    interpreter->own(std::move(module));
  }
  return interpreter;
}

llvm::Expected<std::unique_ptr<Executor>>
ir3::exec::createInterpreter(ArrayRef<mlir::ModuleOp> modules,
                             const InterpreterOptions &options,
                             WaveFactory createWave) {
  auto interpreter = std::make_unique<Interpreter>();
  for (mlir::ModuleOp module : modules)
    if (Error error = interpreter->addStage(module, options, createWave))
      return error;
  return interpreter;
}
