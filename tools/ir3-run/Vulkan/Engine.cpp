//===- Engine.cpp - Runs scripts on a Vulkan driver -----------------------===//
//
// A referee that shares nothing with the compiler but the script, and nothing
// with our device but its clears. What the driver lacks is unsupported.
//
//===----------------------------------------------------------------------===//

#include "../Engine.h"
#include "Draw.h"

#include "Execution/Amber/Driver.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::exec;
using namespace ir3::run;
using namespace ir3::run::vulkan;

namespace {

class VulkanExecutor : public amber::Driver {
public:
  VulkanExecutor(const Device &device, const amber::Script &script)
      : script(script), lasting(device) {}

  Error load(const Job &job, const amber::Pipeline &pipeline);

  Error perform(const amber::DispatchCommand &command,
                ArrayRef<BufferRange> contents) override;
  Error perform(const amber::DrawCommand &command,
                ArrayRef<BufferRange> contents) override;

private:
  const amber::Script &script;
  Scope lasting;
  Shaders shaders;
  std::optional<vulkan::Layout> layout;
  VkPipeline compute = VK_NULL_HANDLE;
  /// By topology, whether the draw has positions of its own, and view.
  std::map<std::tuple<Topology, bool, std::optional<uint32_t>>,
           GraphicsPipeline>
      graphics;
};

class VulkanEngine : public Engine {
public:
  VulkanEngine(const Job &job, const Device &device)
      : job(job), device(device) {}

  ExecutorOrError createExecutor(const amber::Pipeline &pipeline,
                                 unsigned line) override {
    auto executor = std::make_unique<VulkanExecutor>(device, job.script);
    if (Error error = executor->load(job, pipeline))
      return error;
    return executor;
  }

private:
  const Job &job;
  const Device &device;
};

} // namespace

Error VulkanExecutor::load(const Job &job, const amber::Pipeline &pipeline) {
  for (const amber::AttachedShader &attached : pipeline.shaders) {
    auto constants = readSpecFile(job, *attached.shader);
    if (!constants)
      return constants.takeError();
    Expected<std::string> spirv = compileToSPIRV(attached, job.frontEnd);
    if (!spirv)
      return spirv.takeError();
    if (attached.shader->source.language == SourceLanguage::MLIR &&
        !isSPIRV(*spirv))
      return unsupported("nir or ir3 at this level");
    Expected<Module> module = Module::parse(*spirv);
    if (!module)
      return createStringError("shader '" + attached.shader->name +
                               "': " + toString(module.takeError()));
    shaders.emplace_back(lasting, attached, std::move(*module), *constants);
    if (lasting.failed())
      return lasting.getError();
  }
  layout.emplace(lasting, pipeline, shaders);
  return lasting.getError();
}

Error VulkanExecutor::perform(const amber::DispatchCommand &command,
                              ArrayRef<BufferRange> contents) {
  lasting.need(command.workgroupSize[0] == 0,
               "workgroup sizes that a dispatch gives");
  if (!compute)
    compute = lasting.makePipeline(VkComputePipelineCreateInfo{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = shaders.front().makeStage(lasting, shaders.front().module),
        .layout = layout->handle});
  if (lasting.failed())
    return lasting.getError();

  Scope scope(lasting.device);
  Mirrors mirrors(scope, script, contents);
  auto bindResources = layout->prepare(mirrors);
  scope.execute([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute);
    bindResources(commands);
    auto [x, y, z] = command.groups;
    vkCmdDispatch(commands, x, y, z);
  });
  mirrors.copyBack();
  return scope.getError();
}

Error VulkanExecutor::perform(const amber::DrawCommand &command,
                              ArrayRef<BufferRange> contents) {
  const amber::Pipeline &pipeline = *command.pipeline;
  Scope scope(lasting.device);
  Mirrors mirrors(scope, script, contents);
  SmallVector<std::optional<uint32_t>> views;
  if (pipeline.vertices) {
    fill(mirrors.getBuffer(*pipeline.vertices).bytes.take_front(sizeof(Texel)),
         0);
    for (uint32_t view = 0; view < maxViews; ++view)
      if (pipeline.state.viewMask >> view & 1)
        views.emplace_back(view);
  }
  if (views.empty())
    views.emplace_back();

  for (std::optional<uint32_t> view : views) {
    auto [entry, isNew] = graphics.try_emplace(
        {command.range.topology, command.positions.has_value(), view}, lasting,
        command, shaders, *layout, view);
    if (lasting.failed())
      return lasting.getError();
    entry->second.draw(mirrors, command);
  }
  mirrors.copyBack();
  return scope.getError();
}

EngineOrError run::createVulkanEngine(const Job &job) {
  Expected<const Device &> device = Device::get();
  if (!device)
    return device.takeError();
  for (const auto &[name, line] : job.script.requirements)
    if (!device->meets(name))
      return job.script.locate(unsupported("the Vulkan driver lacks " + name),
                               line);
  return std::make_unique<VulkanEngine>(job, *device);
}

Expected<unsigned> run::getVulkanSubgroupSize() {
  Expected<const Device &> device = Device::get();
  if (!device)
    return device.takeError();
  return device->properties11.subgroupSize;
}
