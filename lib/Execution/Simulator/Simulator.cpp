//===- Simulator.cpp - The executor that runs machine code ----------------===//

#include "Execution/Simulator/Simulator.h"

#include "Binning.h"
#include "Compute.h"
#include "Fragment.h"
#include "Geometry.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

json::Value ir3::exec::toJSON(const Counts &counts) {
  return json::Object{{"waves", counts.waves},
                      {"instructions", counts.instructions},
                      {"slots", counts.slots},
                      {"nops", counts.nops},
                      {"preamble_slots", counts.preambleSlots},
                      {"ss_stalls", counts.ssStalls},
                      {"sy_stalls", counts.syStalls},
                      {"cycles", counts.getCycles()},
                      {"core_cycles", counts.coreCycles}};
}

namespace {

class Simulator : public Executor {
public:
  explicit Simulator(const SimulatorOptions &options) : options(options) {}

  Error load(ArrayRef<Program> programs);

  Error dispatch(const Resources &resources,
                 std::array<uint32_t, 3> groupCount) override {
    if (!find(Stage::Compute))
      return createStringError("the pipeline has no compute shader");
    return runDispatch(*find(Stage::Compute), resources, groupCount, options);
  }

  bool drawsMaskedViews() const override {
    return find(Stage::Vertex) &&
           !find(Stage::Vertex)->gpu.supportsMultiviewMask;
  }
  Expected<GraphicsInfo> beginDraw(const Resources &resources,
                                   const DrawInfo &draw) override;
  void endDraw() override {
    geometry.reset();
    fragment.reset();
    if (binning)
      binning->endDraw();
  }

  Error shadeVertices(ArrayRef<VertexInput> inputs,
                      MutableArrayRef<Vertex> outputs) override {
    return binning ? binning->shadeVertices(*geometry, inputs, outputs)
                   : geometry->shadeVertices(inputs, outputs);
  }
  Error shadePatches(ArrayRef<VertexInput> controlPoints,
                     uint32_t firstPrimitiveId,
                     MutableArrayRef<TessLevels> levels) override {
    return geometry->shadePatches(controlPoints, firstPrimitiveId, levels);
  }
  Error shadeDomainPoints(ArrayRef<DomainPoint> points,
                          MutableArrayRef<Vertex> outputs) override {
    return geometry->shadeDomainPoints(points, outputs);
  }
  Error shadePrimitives(ArrayRef<VertexInput> inputs,
                        unsigned verticesPerPrimitive,
                        uint32_t firstPrimitiveId,
                        std::vector<EmittedVertex> &emitted) override {
    return geometry->shadePrimitives(inputs, verticesPerPrimitive,
                                     firstPrimitiveId, emitted);
  }
  Error shadePrimitives(ArrayRef<DomainPoint> points,
                        unsigned verticesPerPrimitive,
                        std::vector<EmittedVertex> &emitted) override {
    return geometry->shadePrimitives(points, verticesPerPrimitive, emitted);
  }
  Error shadeQuads(MutableArrayRef<Quad> quads) override {
    return fragment ? runFragmentStage(*wave, *fragment, drawInfo, quads)
                    : Error::success();
  }

private:
  const Shader *find(Stage stage) const {
    auto found = shaders.find(stage);
    return found == shaders.end() ? nullptr : &found->second;
  }

  SimulatorOptions options;
  std::map<Stage, Shader> shaders;
  std::unique_ptr<BinningPass> binning;

  // The current draw. Its waves run one at a time.
  DrawInfo drawInfo;
  std::unique_ptr<Wave> wave;
  std::optional<GeometryStages> geometry;
  std::optional<StageState> fragment;
};

} // namespace

Error Simulator::load(ArrayRef<Program> programs) {
  for (const Program &program : programs) {
    Expected<Shader> shader = Shader::load(program);
    if (!shader)
      return shader.takeError();
    shader->gpu.storage16Bit &= options.storage16Bit;
    if (program.gpu != programs.front().gpu)
      return shader->makeError(std::nullopt,
                               "it is for another GPU than the other stages");
    if (!shaders.try_emplace(program.info.stage, std::move(*shader)).second)
      return createStringError("the pipeline has two " +
                               getName(program.info.stage) + " shaders");
    if (program.binning && !program.info.chainsTo)
      if (Error error = BinningPass::load(program, options).moveInto(binning))
        return error;
  }
  return Error::success();
}

Expected<GraphicsInfo> Simulator::beginDraw(const Resources &resources,
                                            const DrawInfo &draw) {
  GeometryShaders stages{find(Stage::Vertex), find(Stage::TessControl),
                         find(Stage::TessEval), find(Stage::Geometry)};
  if (Error error = stages.validate())
    return error;
  // Turnip lacks these too: only a vertex shader is told its view.
  if (draw.viewMask && (stages.control || stages.geometry))
    return ir3::unsupported("multiview with tessellation or geometry shaders");
  for (const Shader *shader : {stages.vertex, find(Stage::Fragment)})
    if (shader && shader->info.viewMask != draw.viewMask)
      return shader->makeError(
          std::nullopt,
          formatv("it was compiled for the view mask {0}, not {1}",
                  shader->info.viewMask, draw.viewMask));
  if (!wave)
    wave = std::make_unique<Wave>(options);
  drawInfo = draw;
  geometry.emplace(stages, resources, draw, *wave);
  if (Error error = geometry->runEarlyPreambles())
    return error;
  if (binning)
    if (Error error = binning->beginDraw(resources, draw))
      return error;

  GraphicsInfo result = stages.getGraphicsInfo();
  if (const Shader *shader = find(Stage::Fragment)) {
    std::vector<uint32_t> params(driver_param::fragmentOffset + 2);
    params[driver_param::fragmentSubgroupSize] = shader->info.waveSize;
    params[driver_param::fragmentInvocationCount] = 1;
    std::fill_n(&params[driver_param::fragmentSize], 2, 1);
    fragment.emplace(*shader, resources, DriverValues{params});
    if (Error error = wave->runEarlyPreamble(*fragment))
      return error;
    result.fragment = getFragmentInfo(shader->info);
  }
  return result;
}

Expected<std::unique_ptr<Executor>>
ir3::exec::createSimulator(ArrayRef<Program> stages,
                           const SimulatorOptions &options) {
  auto simulator = std::make_unique<Simulator>(options);
  if (Error error = simulator->load(stages))
    return error;
  return simulator;
}
