//===- Simulator.cpp - The executor that runs Bifrost code ----------------===//

#include "Execution/Device/ComputeExecutor.h"
#include "Stages.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

static constexpr std::pair<StringLiteral, uint64_t BifrostCounts::*> columns[] =
    {{"warps", &BifrostCounts::warps},
     {"instrs", &BifrostCounts::instrs},
     {"tuples", &BifrostCounts::tuples},
     {"clauses", &BifrostCounts::clauses},
     {"arith", &BifrostCounts::arith},
     {"ldst", &BifrostCounts::ldst},
     {"varying", &BifrostCounts::varying},
     {"texture", &BifrostCounts::texture}};

BifrostCounts &BifrostCounts::operator+=(const BifrostCounts &other) {
  for (auto [name, member] : columns)
    this->*member += other.*member;
  return *this;
}

json::Value exec::toJSON(const BifrostCounts &counts) {
  json::Object object;
  for (auto [name, member] : columns)
    object[name] = counts.*member;
  return object;
}

namespace {

/// Its base refuses tessellation and geometry, which Bifrost lacks.
class Simulator : public ComputeExecutor {
public:
  explicit Simulator(const SimulatorOptions &options)
      : options(options), fragmentWarp(this->options) {}

  Error load(ArrayRef<Program> programs);

  Error dispatch(const Resources &resources, Extent groupCount) override;
  Expected<GraphicsInfo> beginDraw(const Resources &resources,
                                   const DrawInfo &draw) override;
  void endDraw() override {
    vertex.reset();
    fragment.reset();
  }
  Error shadeVertices(ArrayRef<VertexInput> inputs,
                      MutableArrayRef<Vertex> outputs) override {
    return vertex->shade(inputs, outputs);
  }
  Error shadeQuads(MutableArrayRef<Quad> quads) override {
    if (fragment)
      return runFragmentStage(fragmentWarp, *fragment, quads);
    return shaders[Stage::Vertex]->info.vertex.clipMask
               ? unsupported("clip distances without a fragment shader")
               : Error::success();
  }

private:
  SimulatorOptions options;
  std::map<Stage, std::unique_ptr<Shader>> shaders;

  // The current draw.
  std::optional<VertexStage> vertex;
  std::optional<StageState> fragment;
  Warp fragmentWarp;
};

} // namespace

Error Simulator::load(ArrayRef<Program> programs) {
  for (const Program &program : programs) {
    std::unique_ptr<Shader> &shader = shaders[program.info.stage];
    if (shader)
      return createStringError("the pipeline has two " +
                               getName(program.info.stage) + " shaders");
    if (Error error = Shader::load(program).moveInto(shader))
      return error;
    if (program.gpu != programs.front().gpu)
      return shader->makeError(std::nullopt,
                               "it is for another GPU than the other stages");
  }
  return Error::success();
}

/// Lanes take the invocations from `first` on, in the order of their index.
static void preloadIds(Warp &warp, unsigned first, Extent size, Extent group) {
  namespace reg = launch_register;
  auto getLocal = [&](unsigned lane, unsigned axis) {
    return getCoordinate(first + lane, size, axis);
  };
  warp.preload(reg::localIdXY, [&](unsigned lane) {
    return getLocal(lane, 0) | getLocal(lane, 1) << 16;
  });
  warp.preload(reg::localIdZ, [&](unsigned lane) {
    constexpr uint32_t garbage = 0xa5a50000;
    return garbage | getLocal(lane, 2);
  });
  for (unsigned axis = 0; axis < 3; ++axis) {
    warp.preload(reg::workgroupId + axis,
                 [&](unsigned) { return group[axis]; });
    warp.preload(reg::globalId + axis, [&](unsigned lane) {
      return group[axis] * size[axis] + getLocal(lane, axis);
    });
  }
}

Error Simulator::dispatch(const Resources &resources, Extent groupCount) {
  const Shader *shader = shaders[Stage::Compute].get();
  if (!shader)
    return createStringError("the pipeline has no compute shader");
  const ComputeState &compute = shader->info.compute;
  Extent size;
  if (Error error = getWorkgroupSize(compute.workgroupSize,
                                     compute.variableWorkgroupSize, resources)
                        .moveInto(size))
    return error;
  if (shader->info.entries.empty())
    return Error::success();
  uint64_t invocations = getVolume(size);
  if (!invocations ||
      invocations >
          threadsPerCore(shader->gpu, shader->info.entries[0].registers))
    return unsupported("a core of the " + shader->gpu.name +
                       " cannot hold this workgroup of " + Twine(invocations) +
                       " invocations");

  StageState state(*shader, resources);
  state.setWords(driver_block::baseWorkgroup, {0, 0, 0});
  state.setWords(driver_block::numWorkgroups, groupCount);
  state.setWords(driver_block::workgroupSize, size);
  state.pushUniforms();
  unsigned warpSize = shader->gpu.warpSize;
  std::vector<Warp> warps(divideCeil(invocations, warpSize), Warp(options));
  SmallVector<WaveBase *> workgroup(make_pointer_range(warps));

  for (uint64_t index = 0; index < getVolume(groupCount); ++index) {
    state.workgroupMemory.reset(
        std::max(compute.sharedBytes, resources.workgroupBytes));
    Extent group;
    for (unsigned axis = 0; axis < 3; ++axis)
      group[axis] = getCoordinate(index, groupCount, axis);
    for (auto [number, warp] : enumerate(warps)) {
      unsigned first = number * warpSize;
      warp.launch(state, 0,
                  firstLanes(std::min<uint64_t>(invocations - first, warpSize)),
                  index * invocations + first);
      preloadIds(warp, first, size, group);
    }
    if (Error error = runWorkgroup(workgroup))
      return error;
  }
  return Error::success();
}

Expected<GraphicsInfo> Simulator::beginDraw(const Resources &resources,
                                            const DrawInfo &draw) {
  const Shader *shader = shaders[Stage::Vertex].get();
  if (!shader)
    return createStringError("the pipeline has no vertex shader");
  GraphicsInfo result;
  result.writesPointSize =
      any_of(shader->info.varyings, [](const VaryingSlot &slot) {
        return slot.semantic == VaryingSemantic::PointSize;
      });
  if (result.writesPointSize && !shader->info.entries.empty() &&
      shader->info.entries[0].role != EntryRole::Main)
    return shader->makeError(
        std::nullopt,
        "a shader that writes the point size has one entry point");

  ArrayRef<VaryingSlot> inputs;
  if (const Shader *next = shaders[Stage::Fragment].get()) {
    inputs = next->info.varyings;
    if (next->info.fragment.clipMask != shader->info.vertex.clipMask)
      return next->makeError(std::nullopt,
                             "it does not discard by the clip distances that "
                             "the vertex shader writes");
    setUpDraw(fragment.emplace(*next, resources), draw);
    result.fragment = getFragmentInfo(next->info);
  }
  if (Error error =
          vertex.emplace(*shader, resources, draw, inputs, options).link())
    return error;
  return result;
}

Expected<std::unique_ptr<Executor>>
exec::createSimulator(ArrayRef<Program> stages,
                      const SimulatorOptions &options) {
  auto simulator = std::make_unique<Simulator>(options);
  if (Error error = simulator->load(stages))
    return error;
  return simulator;
}
