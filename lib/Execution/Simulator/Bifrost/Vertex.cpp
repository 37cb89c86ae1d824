//===- Vertex.cpp - Launch vertex warps and collect their outputs ---------===//
//
// A Bifrost vertex shader divides by w and applies the viewport itself, but the
// device clips first. So the shader is given a viewport that changes nothing,
// and its division is undone.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

static void setViewport(StageState &state, Vec3 scale, Vec3 offset) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    state.setWords(driver_block::viewportScale + 4 * axis, asBits(scale[axis]));
    state.setWords(driver_block::viewportOffset + 4 * axis,
                   asBits(offset[axis]));
  }
  state.pushUniforms();
}

/// Adding -0 keeps the sign of a zero.
static void setPlainViewport(StageState &state) {
  setViewport(state, {1, 1, 1}, {-0.0f, -0.0f, -0.0f});
}

void mali::setUpDraw(StageState &state, const DrawInfo &draw) {
  using namespace driver_block;
  state.setWords(blendConstant, {0, 0, 0, 0});
  state.setWords(firstVertex, draw.baseVertex);
  state.setWords(baseVertex, draw.indexed ? draw.baseVertex : 0);
  state.setWords(apiBaseVertex, draw.baseVertex);
  state.setWords(baseInstance, draw.baseInstance);
  state.setWords(multisampled, uint32_t(draw.samples > 1));
  state.setWords(layer, 0u);
  state.setWords(viewIndex, draw.viewIndex);
  state.setWords(drawIndex, 0u);
  state.setSamples(draw.samples);
  setPlainViewport(state);
}

VertexStage::VertexStage(const Shader &shader, const Resources &resources,
                         const DrawInfo &draw, ArrayRef<VaryingSlot> consumer,
                         const SimulatorOptions &options)
    : state(shader, resources), draw(draw), consumer(consumer),
      quietOptions{.stepLimit = options.stepLimit,
                   .isUndefinedExpected = options.isUndefinedExpected},
      warp(options), quietWarp(quietOptions) {
  setUpDraw(state, draw);
}

Error VertexStage::link() const {
  for (const VaryingSlot &output : state.shader.info.varyings)
    for (const VaryingSlot &input : consumer)
      if (getVertexSlot(input) == getVertexSlot(output) &&
          input.noPerspective != output.noPerspective)
        return state.shader.makeError(
            std::nullopt, "the two stages differ on whether location " +
                              Twine(input.location) + " has perspective");
  return Error::success();
}

Error VertexStage::runEntries(Warp &runner, ArrayRef<VertexInput> inputs,
                              MutableArrayRef<Vertex> outputs) {
  namespace reg = launch_register;
  for (auto [index, entry] : enumerate(state.shader.info.entries)) {
    runner.launch(state, index, firstLanes(inputs.size()), state.invocations);
    runner.vertex = {inputs, outputs, &draw, consumer};
    runner.preload(reg::vertexId, [&](unsigned lane) {
      return inputs[lane].vertexIndex - draw.baseVertex;
    });
    runner.preload(reg::instanceId, [&](unsigned lane) {
      return inputs[lane].instanceIndex - draw.baseInstance;
    });
    if (entry.role == EntryRole::Position)
      for (unsigned word = 0; word < 2; ++word)
        runner.preload(reg::positionAddress + word, [&](unsigned lane) {
          return Address{Address::Position, 0, lane}.encode() >> 32 * word;
        });
    if (Error error = runner.runAlone())
      return error;
  }
  return Error::success();
}

/// The plain viewport would hide a shader that ignores it, so a few vertices
/// run again under another.
Error VertexStage::checkViewport(ArrayRef<VertexInput> inputs,
                                 ArrayRef<Vertex> outputs) {
  constexpr Vec3 scale = {4, -8, 0.5}, offset = {3, 5, 0.25};
  SmallVector<Vertex, 0> moved(inputs.size());
  setViewport(state, scale, offset);
  Error error = runEntries(quietWarp, inputs, moved);
  setPlainViewport(state);
  if (error)
    return error;
  for (auto [plain, other] : zip(outputs, moved)) {
    const Texel &position = plain.slots[Vertex::Position];
    // A position that is not written, or not finite, shows nothing.
    if (!std::isnormal(asFloat(position[3])))
      continue;
    for (unsigned axis = 0; axis < 3; ++axis) {
      float scaled = asFloat(position[axis]) * scale[axis];
      float found = asFloat(other.slots[Vertex::Position][axis]);
      if (position[axis] != undefinedBits &&
          std::abs(found - scaled - offset[axis]) >
              (std::abs(scaled) + offset[axis]) / 1024)
        return state.shader.makeError(
            std::nullopt, "its position does not follow the viewport");
    }
  }
  return Error::success();
}

/// The driver draws each layer apart, and the shader hides the vertices of the
/// others. Only the draw of the vertex's own layer is run here.
Error VertexStage::shadeInLayer(const VertexInput &input, Vertex &output) {
  state.setWords(driver_block::layer, output.slots[Vertex::Layer][0]);
  state.pushUniforms();
  Error error = runEntries(quietWarp, input, output);
  state.setWords(driver_block::layer, 0u);
  state.pushUniforms();
  return error;
}

static void undoDivision(Texel &position) {
  if (position == Texel())
    return;
  double w = 1.0 / asFloat(position[3]);
  for (unsigned axis = 0; axis < 3; ++axis)
    position[axis] = asBits(asFloat(position[axis]) * w);
  position[3] = asBits(w);
}

Error VertexStage::shade(ArrayRef<VertexInput> allInputs,
                         MutableArrayRef<Vertex> allOutputs) {
  unsigned warpSize = state.shader.gpu.warpSize;
  for (size_t first = 0; first < allInputs.size(); first += warpSize) {
    ArrayRef<VertexInput> inputs = allInputs.slice(first).take_front(warpSize);
    MutableArrayRef<Vertex> outputs = allOutputs.slice(first, inputs.size());
    if (Error error = runEntries(warp, inputs, outputs))
      return error;
    if (!state.invocations && !state.shader.info.writesMemory)
      if (Error error = checkViewport(inputs, outputs))
        return error;
    state.invocations += inputs.size();
    for (auto [input, output] : zip(inputs, outputs)) {
      if (output.slots[Vertex::Layer][0] &&
          state.readsDriverWord(driver_block::layer))
        if (Error error = shadeInLayer(input, output))
          return error;
      undoDivision(output.slots[Vertex::Position]);
    }
  }
  return Error::success();
}
