//===- Runner.cpp - Carries out a script's commands -----------------------===//

#include "Execution/Amber/Runner.h"
#include "Expectations.h"

#include "Execution/Amber/Driver.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

#include <bit>

using namespace ir3::exec;
using namespace ir3::exec::amber;
using llvm::Error;

/// Failed expectations after this many are counted and not described.
constexpr unsigned maxReportedFailures = 10;

Runner::Runner(const Script &script) : script(script) {
  for (const Buffer &buffer : script.buffers) {
    allocations.push_back(memory.allocate(buffer.getSize()));
    llvm::copy(buffer.initializer, allocations.back().bytes.begin());
  }
}

/// Amber fills every level of an image from the start of the one buffer, and
/// reads each back to there. So here the levels share those bytes.
ImageView Runner::getImage(const Buffer &buffer, uint32_t baseLevel) const {
  ImageView image{*buffer.type.format, buffer.dim, {}, buffer.samples};
  uint32_t width = buffer.width != 0 ? buffer.width : buffer.elements;
  for (uint32_t level = baseLevel; level < buffer.mipLevels; ++level) {
    auto shrink = [&](uint32_t size) { return std::max(size >> level, 1u); };
    image.levels.push_back({allocations[buffer.index].bytes.data(),
                            shrink(width), shrink(buffer.height),
                            shrink(buffer.depth) * buffer.getLayerCount()});
  }
  return image;
}

class Runner::Execution {
public:
  Execution(Runner &runner, ExecutorSource getExecutor)
      : runner(runner), getExecutor(getExecutor) {}

  Error run() {
    Error fatal = execute(runner.script.commands);
    if (failureCount > maxReportedFailures)
      failures =
          llvm::joinErrors(std::move(failures),
                           llvm::createStringError(
                               runner.script.fileName + ": " +
                               llvm::Twine(failureCount - maxReportedFailures) +
                               " more expectations failed"));
    return llvm::joinErrors(std::move(failures), std::move(fatal));
  }

private:
  llvm::MutableArrayRef<uint8_t> getBytes(const Buffer *buffer) const {
    return runner.allocations[buffer->index].bytes;
  }

  Error execute(llvm::ArrayRef<Command> commands) {
    for (const Command &command : commands) {
      line = command.line;
      if (Error error =
              std::visit([&](const auto &action) { return perform(action); },
                         command.action))
        return runner.script.locate(std::move(error), command.line);
    }
    return Error::success();
  }

  /// Notes the outcome of an expectation, which never stops the script.
  Error record(Error outcome) {
    if (outcome && ++failureCount <= maxReportedFailures)
      failures = llvm::joinErrors(
          std::move(failures), runner.script.locate(std::move(outcome), line));
    else
      llvm::consumeError(std::move(outcome));
    return Error::success();
  }

  Descriptor getDescriptor(const DescriptorBinding &binding,
                           const DescriptorBinding::Element &element) const;
  void storeAddresses();
  Resources bindResources(const Pipeline &pipeline);
  llvm::Expected<Framebuffer> getFramebuffer(const Pipeline &pipeline) const;
  ImageView getAttachment(const Pipeline &pipeline, const Buffer *buffer) const;
  void resolveAll(const Pipeline &pipeline, const Framebuffer &framebuffer);
  DrawCall getDrawCall(const DrawCommand &command) const;

  template <typename Run>
  Error drive(Executor &executor, const Run &command) {
    storeAddresses();
    return static_cast<Driver &>(executor).perform(command, runner.allocations);
  }

  Error perform(const DispatchCommand &command);
  Error perform(const DrawCommand &command);
  Error perform(const ClearCommand &command);
  Error perform(const SetClearCommand &command);
  Error perform(const CopyCommand &command);
  Error perform(const RepeatCommand &command);
  Error perform(const ExpectPixels &expect);

  Error perform(const WriteCommand &command) {
    llvm::copy(command.bytes, &getBytes(command.buffer)[command.offset]);
    return Error::success();
  }
  Error perform(const ExpectValues &expect) {
    return record(check(expect, getBytes(expect.buffer)));
  }
  Error perform(const ExpectBuffers &expect) {
    return record(
        check(expect, getBytes(expect.actual), getBytes(expect.expected)));
  }

  Runner &runner;
  ExecutorSource getExecutor;
  unsigned line = 0;
  /// By the name of the pipeline.
  llvm::StringMap<ClearValues> clearValues;
  Error failures = Error::success();
  uint64_t failureCount = 0;
};

Error Runner::run(ExecutorSource getExecutor) {
  return Execution(*this, getExecutor).run();
}

Descriptor Runner::Execution::getDescriptor(
    const DescriptorBinding &binding,
    const DescriptorBinding::Element &element) const {
  Descriptor descriptor;
  descriptor.sampler = element.sampler;
  const Buffer *buffer = element.buffer;
  if (!buffer)
    return descriptor;

  BufferRange range = runner.allocations[buffer->index].slice(
      element.offset, element.getSize());
  if (isBuffer(binding.type)) {
    descriptor.buffer = range;
  } else if (isTexelBuffer(binding.type)) {
    const Format &format = *buffer->type.format;
    uint32_t texels = range.bytes.size() / format.size;
    descriptor.image = {
        format, ImageDim::Buffer, {{range.bytes.data(), texels}}};
  } else {
    descriptor.image = runner.getImage(*buffer, binding.baseMipLevel);
  }
  return descriptor;
}

void Runner::Execution::storeAddresses() {
  for (auto [buffer, target, offset] : runner.script.addressStores)
    llvm::support::endian::write64le(&getBytes(target)[offset],
                                     runner.allocations[buffer->index].address);
}

Resources Runner::Execution::bindResources(const Pipeline &pipeline) {
  storeAddresses();
  Resources resources{&runner.memory};
  for (const DescriptorBinding &binding : pipeline.bindings) {
    resources.bindings.push_back({binding.set, binding.binding, binding.type});
    for (const DescriptorBinding::Element &element : binding.elements)
      resources.bindings.back().elements.push_back(
          getDescriptor(binding, element));
  }
  if (pipeline.pushConstants)
    resources.pushConstants = getBytes(pipeline.pushConstants).vec();
  // Vulkan pushes whole words.
  resources.pushConstants.resize(
      llvm::alignTo(resources.pushConstants.size(), 4));
  return resources;
}

ImageView Runner::Execution::getAttachment(const Pipeline &pipeline,
                                           const Buffer *buffer) const {
  return {*buffer->type.format,
          ImageDim::Dim2D,
          {{getBytes(buffer).data(), pipeline.width, pipeline.height,
            buffer->getLayerCount()}},
          buffer->samples};
}

llvm::Expected<Framebuffer>
Runner::Execution::getFramebuffer(const Pipeline &pipeline) const {
  Framebuffer framebuffer{pipeline.width, pipeline.height};
  bool isFirst = true, mixed = false;
  auto attach = [&](const Attachment &attachment,
                    std::optional<ImageView> &view) {
    if (!attachment.buffer)
      return;
    view = getAttachment(pipeline, attachment.buffer);
    mixed |= !isFirst && framebuffer.samples != view->samples;
    framebuffer.samples = view->samples;
    uint32_t layers = attachment.buffer->getLayerCount();
    framebuffer.layers =
        isFirst ? layers : std::min(framebuffer.layers, layers);
    isFirst = false;
  };
  for (auto [color, view] : llvm::zip(pipeline.colors, framebuffer.colors))
    attach(color, view);
  attach(pipeline.depthStencil, framebuffer.depthStencil);
  if (mixed)
    return llvm::createStringError("the attachments of '" + pipeline.name +
                                   "' differ in their numbers of samples");
  return framebuffer;
}

void Runner::Execution::resolveAll(const Pipeline &pipeline,
                                   const Framebuffer &framebuffer) {
  llvm::ArrayRef<Attachment> targets = pipeline.resolveTargets;
  for (const std::optional<ImageView> &color : framebuffer.colors)
    if (color && color->samples > 1 && !targets.empty())
      resolve(*color, getAttachment(pipeline, targets.consume_front().buffer));
}

DrawCall Runner::Execution::getDrawCall(const DrawCommand &command) const {
  const Pipeline &pipeline = *command.pipeline;
  DrawCall call{command.range};
  for (const VertexData &data : command.positions
                                    ? llvm::ArrayRef(*command.positions)
                                    : llvm::ArrayRef(pipeline.vertexData)) {
    llvm::ArrayRef<uint8_t> bytes = getBytes(data.buffer);
    call.attributes.push_back(
        {data.location, data.format,
         bytes.drop_front(std::min<size_t>(data.offset, bytes.size())),
         data.stride, data.perInstance});
  }
  if (command.indexed) {
    call.indexSize = pipeline.indices->type.getStride();
    call.indices = getBytes(pipeline.indices);
  }
  if (pipeline.vertices)
    call.vertices = getBytes(pipeline.vertices);
  call.vertexLocations = pipeline.vertexLocations;
  for (auto [buffer, bytes] : llvm::zip_equal(pipeline.feedback, call.feedback))
    if (buffer)
      bytes = getBytes(buffer);
  return call;
}

Error Runner::Execution::perform(const DispatchCommand &command) {
  llvm::Expected<Executor &> executor = getExecutor(*command.pipeline, line);
  if (!executor)
    return executor.takeError();
  if (executor->isDriver())
    return drive(*executor, command);
  Resources resources = bindResources(*command.pipeline);
  resources.workgroupSize = command.workgroupSize;
  return executor->dispatch(resources, command.groups);
}

Error Runner::Execution::perform(const DrawCommand &command) {
  const Pipeline &pipeline = *command.pipeline;
  llvm::Expected<Framebuffer> framebuffer = getFramebuffer(pipeline);
  if (!framebuffer)
    return framebuffer.takeError();
  llvm::Expected<Executor &> executor = getExecutor(pipeline, line);
  if (!executor)
    return executor.takeError();
  if (executor->isDriver())
    return drive(*executor, command);
  if (Error error = draw(*executor, bindResources(pipeline), pipeline.state,
                         *framebuffer, getDrawCall(command)))
    return error;
  resolveAll(pipeline, *framebuffer);
  return Error::success();
}

Error Runner::Execution::perform(const ClearCommand &command) {
  llvm::Expected<Framebuffer> framebuffer = getFramebuffer(*command.pipeline);
  if (!framebuffer)
    return framebuffer.takeError();
  clear(*framebuffer, clearValues[command.pipeline->name]);
  resolveAll(*command.pipeline, *framebuffer);
  return Error::success();
}

Error Runner::Execution::perform(const SetClearCommand &command) {
  ClearValues &values = clearValues[command.pipeline->name];
  // As in Amber, an integer attachment is given the bits of the floats.
  if (command.color)
    values.color = std::bit_cast<Texel>(*command.color);
  values.depth = command.depth.value_or(values.depth);
  values.stencil = command.stencil.value_or(values.stencil);
  return Error::success();
}

Error Runner::Execution::perform(const CopyCommand &command) {
  if (command.from->getSize() != command.to->getSize())
    return llvm::createStringError("buffers '" + command.from->name +
                                   "' and '" + command.to->name +
                                   "' differ in size");
  llvm::copy(getBytes(command.from), getBytes(command.to).begin());
  return Error::success();
}

Error Runner::Execution::perform(const RepeatCommand &command) {
  for (uint32_t trip = 0; trip < command.count; ++trip)
    if (Error error = execute(command.body))
      return error;
  return Error::success();
}

Error Runner::Execution::perform(const ExpectPixels &expect) {
  const Buffer &buffer = *expect.buffer;
  if (!buffer.type.format || buffer.type.format->isDepthOrStencil() ||
      buffer.elements == 0)
    return llvm::createStringError("buffer '" + buffer.name +
                                   "' has no colour pixels");
  return record(check(expect, runner.getImage(buffer)));
}
