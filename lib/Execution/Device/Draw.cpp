//===- Draw.cpp - Feeds vertices through the stages before rasterization --===//

#include "Execution/Device/Draw.h"
#include "Rasterizer.h"
#include "Recorder.h"
#include "Tessellator.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cstring>

using namespace ir3::exec;
using llvm::ArrayRef;
using llvm::Error;

constexpr size_t primitivesPerBatch = 1024;
constexpr size_t patchesPerBatch = 32;

/// The primitives of one instance, as vertex indices.
static Primitives assembleInputs(const DrawCall &call,
                                 const GraphicsState &state) {
  const DrawRange &range = call.range;
  Primitives primitives{
      getVerticesPerPrimitive(range.topology, state.patchControlPoints)};
  std::vector<uint32_t> run;
  for (size_t place = 0; place < range.count; ++place) {
    uint32_t index = place;
    if (call.indexSize != 0) {
      index = 0;
      std::memcpy(&index, &call.indices[place * call.indexSize],
                  call.indexSize);
      if (state.primitiveRestart &&
          index == llvm::maxUIntN(8 * call.indexSize)) {
        assemble(range.topology, std::exchange(run, {}), primitives);
        continue;
      }
    }
    run.push_back(range.first + index);
  }
  assemble(range.topology, run, primitives);
  return primitives;
}

namespace {

/// Each `draw...` takes a batch of primitives as vertex indices, and the id of
/// the first.
class GeometryPipe {
public:
  GeometryPipe(Executor &executor, const GraphicsInfo &info,
               const DrawCall &call, Rasterizer &rasterizer, Recorder *recorder,
               unsigned verticesEach)
      : executor(executor), info(info), call(call), rasterizer(rasterizer),
        recorder(recorder), verticesEach(verticesEach) {}

  Error drawInstance(const Primitives &primitives, uint32_t instanceIndex);

private:
  std::vector<VertexInput> fetch(ArrayRef<uint32_t> indices) const;
  Error drawVertices(ArrayRef<uint32_t> indices, uint32_t firstId);
  Error drawGeometry(ArrayRef<uint32_t> indices, uint32_t firstId);
  Error drawPatches(ArrayRef<uint32_t> indices, uint32_t firstId);
  Error drawTessellated(const TessellatedPatch &patch, uint32_t id);
  Error drawEmitted(ArrayRef<EmittedVertex> emitted);
  Error drawStream(ArrayRef<EmittedVertex> emitted, unsigned stream);
  Error output(ArrayRef<const Vertex *> corners, std::optional<uint32_t> id,
               unsigned stream = 0);

  Executor &executor;
  const GraphicsInfo &info;
  const DrawCall &call;
  Rasterizer &rasterizer;
  /// Null in a view that the mask lacks.
  Recorder *recorder;
  unsigned verticesEach;
  uint32_t instance = 0;
};

} // namespace

std::vector<VertexInput> GeometryPipe::fetch(ArrayRef<uint32_t> indices) const {
  static constexpr std::array<uint8_t, 4 * sizeof(uint64_t)> zeros = {};
  std::vector<VertexInput> inputs;
  for (uint32_t index : indices) {
    VertexInput &input = inputs.emplace_back(VertexInput{index, instance});
    for (const VertexAttribute &attribute : call.attributes) {
      uint64_t offset =
          uint64_t(attribute.perInstance ? instance : index) * attribute.stride;
      bool inRange = offset + attribute.format.size <= attribute.bytes.size();
      input.attributes[attribute.location] = attribute.format.decode(
          inRange ? &attribute.bytes[offset] : zeros.data());
    }
  }
  return inputs;
}

Error GeometryPipe::output(ArrayRef<const Vertex *> corners,
                           std::optional<uint32_t> id, unsigned stream) {
  if (recorder)
    recorder->add(corners, stream, info.captures);
  return stream == 0 ? rasterizer.add(corners, id) : Error::success();
}

Error GeometryPipe::drawVertices(ArrayRef<uint32_t> indices, uint32_t firstId) {
  // A vertex that primitives of the batch share is shaded once.
  llvm::DenseMap<uint64_t, uint32_t> places;
  std::vector<uint32_t> distinct;
  for (uint32_t index : indices)
    if (places.try_emplace(index, distinct.size()).second)
      distinct.push_back(index);
  std::vector<Vertex> outputs(distinct.size());
  if (Error error = executor.shadeVertices(fetch(distinct), outputs))
    return error;

  for (uint32_t id = firstId; !indices.empty();
       ++id, indices = indices.drop_front(verticesEach)) {
    auto at = [&](unsigned place) -> const Vertex * {
      return &outputs[places.at(indices[place])];
    };
    // Only a geometry shader sees the adjacent vertices.
    llvm::SmallVector<const Vertex *, 3> corners;
    if (verticesEach == 6)
      corners = {at(0), at(2), at(4)};
    else if (verticesEach == 4)
      corners = {at(1), at(2)};
    else
      llvm::append_range(corners, llvm::map_range(llvm::seq(verticesEach), at));
    if (Error error = output(corners, id))
      return error;
  }
  return Error::success();
}

Error GeometryPipe::drawEmitted(ArrayRef<EmittedVertex> emitted) {
  for (unsigned stream = 0; stream < maxVertexStreams; ++stream)
    if (Error error = drawStream(emitted, stream))
      return error;
  return Error::success();
}

Error GeometryPipe::drawStream(ArrayRef<EmittedVertex> emitted,
                               unsigned stream) {
  Primitives primitives{info.geometry->verticesPerOutputPrimitive};
  Topology topology =
      std::array{Topology::PointList, Topology::LineStrip,
                 Topology::TriangleStrip}[primitives.verticesEach - 1];
  std::vector<uint32_t> strip;
  for (auto [index, vertex] : llvm::enumerate(emitted)) {
    if (vertex.stream != stream)
      continue;
    if (vertex.startsStrip)
      assemble(topology, std::exchange(strip, {}), primitives);
    strip.push_back(index);
  }
  assemble(topology, strip, primitives);

  for (size_t primitive = 0; primitive < primitives.size(); ++primitive) {
    llvm::SmallVector<const Vertex *, 3> corners;
    for (uint32_t index : primitives.slice(primitive))
      corners.push_back(&emitted[index].vertex);
    if (Error error = output(corners, std::nullopt, stream))
      return error;
  }
  return Error::success();
}

Error GeometryPipe::drawGeometry(ArrayRef<uint32_t> indices, uint32_t firstId) {
  std::vector<EmittedVertex> emitted;
  if (Error error = executor.shadePrimitives(fetch(indices), verticesEach,
                                             firstId, emitted))
    return error;
  return drawEmitted(emitted);
}

Error GeometryPipe::drawTessellated(const TessellatedPatch &patch,
                                    uint32_t id) {
  const Primitives &primitives = patch.primitives;
  if (primitives.size() == 0)
    return Error::success();

  if (info.geometry) {
    std::vector<DomainPoint> points;
    for (uint32_t index : primitives.vertices)
      points.push_back(patch.points[index]);
    std::vector<EmittedVertex> emitted;
    if (Error error =
            executor.shadePrimitives(points, primitives.verticesEach, emitted))
      return error;
    return drawEmitted(emitted);
  }

  std::vector<Vertex> outputs(patch.points.size());
  if (Error error = executor.shadeDomainPoints(patch.points, outputs))
    return error;
  for (size_t primitive = 0; primitive < primitives.size(); ++primitive) {
    llvm::SmallVector<const Vertex *, 3> corners;
    for (uint32_t index : primitives.slice(primitive))
      corners.push_back(&outputs[index]);
    if (Error error = output(corners, id))
      return error;
  }
  return Error::success();
}

Error GeometryPipe::drawPatches(ArrayRef<uint32_t> indices, uint32_t firstId) {
  std::vector<TessLevels> levels(indices.size() / verticesEach);
  if (Error error = executor.shadePatches(fetch(indices), firstId, levels))
    return error;
  for (auto [patch, patchLevels] : llvm::enumerate(levels))
    if (Error error =
            drawTessellated(tessellate(*info.tessellation, patchLevels, patch),
                            firstId + patch))
      return error;
  return Error::success();
}

Error GeometryPipe::drawInstance(const Primitives &primitives,
                                 uint32_t instanceIndex) {
  instance = instanceIndex;
  size_t batch = info.tessellation ? patchesPerBatch : primitivesPerBatch;
  for (size_t first = 0; first < primitives.size(); first += batch) {
    ArrayRef<uint32_t> indices = primitives.slice(first, batch);
    if (Error error = info.tessellation ? drawPatches(indices, first)
                      : info.geometry   ? drawGeometry(indices, first)
                                        : drawVertices(indices, first))
      return error;
  }
  return Error::success();
}

static DrawInfo getDrawInfo(const GraphicsState &state,
                            const Framebuffer &framebuffer,
                            const DrawCall &call) {
  bool indexed = call.indexSize != 0;
  DrawInfo drawInfo{call.range.first, call.range.firstInstance, indexed,
                    state.patchControlPoints, framebuffer.samples};
  for (auto [index, color] : llvm::enumerate(framebuffer.colors))
    if (color && color->format.isInteger())
      (color->format.isSignedInteger() ? drawInfo.signedColors
                                       : drawInfo.unsignedColors) |= 1 << index;
  drawInfo.viewMask = state.viewMask;
  return drawInfo;
}

Error ir3::exec::draw(Executor &executor, const Resources &resources,
                      const GraphicsState &state,
                      const Framebuffer &framebuffer, const DrawCall &call) {
  const DrawRange &range = call.range;
  DrawInfo drawInfo = getDrawInfo(state, framebuffer, call);
  Primitives primitives = assembleInputs(call, state);
  Recorder recorder(call);
  uint32_t views = std::max(state.viewMask, 1u);
  for (uint32_t view : llvm::seq<uint32_t>(std::bit_width(views))) {
    bool isWanted = views >> view & 1;
    if (!isWanted && !executor.drawsMaskedViews())
      continue;
    drawInfo.viewIndex = view;
    llvm::Expected<GraphicsInfo> info = executor.beginDraw(resources, drawInfo);
    if (!info)
      return info.takeError();
    llvm::scope_exit end([&] { executor.endDraw(); });
    if (info->tessellation.has_value() !=
        (range.topology == Topology::PatchList))
      return llvm::createStringError(
          "patches need tessellation shaders, which draw nothing else");
    if (primitives.size() == 0)
      break;

    Rasterizer rasterizer(executor, *info, state, framebuffer, view);
    GeometryPipe pipe(executor, *info, call, rasterizer,
                      isWanted ? &recorder : nullptr, primitives.verticesEach);
    for (uint32_t instance = 0; instance < range.instanceCount; ++instance)
      if (Error error =
              pipe.drawInstance(primitives, range.firstInstance + instance))
        return error;
    if (Error error = rasterizer.flush())
      return error;
  }
  return Error::success();
}
