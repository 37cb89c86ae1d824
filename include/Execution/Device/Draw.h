//===- Draw.h - From vertex buffers to pixels -----------------------------===//
//
// All the fixed functions of a Vulkan graphics pipeline, around the shaders
// that an executor runs.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_DRAW_H
#define IR3_EXECUTION_DEVICE_DRAW_H

#include "Execution/Device/Executor.h"
#include "Execution/Device/GraphicsState.h"

namespace ir3::exec {

struct VertexAttribute {
  uint32_t location = 0;
  Format format;
  /// From the first element on. An element beyond these reads as zeros.
  llvm::ArrayRef<uint8_t> bytes;
  uint32_t stride = 0;
  bool perInstance = false;
};

/// The vertices, or the indices, and the instances that a draw covers.
struct DrawRange {
  Topology topology = Topology::TriangleList;
  /// An indexed draw starts at index 0, and adds `first` to each.
  uint32_t first = 0, count = 0;
  uint32_t firstInstance = 0, instanceCount = 1;
};

struct DrawCall {
  DrawRange range;
  std::vector<VertexAttribute> attributes;
  /// 1, 2 or 4 bytes; 0 for a draw without indices.
  unsigned indexSize = 0;
  /// Holds at least the indices of `range`.
  llvm::ArrayRef<uint8_t> indices;

  /// Receives what the last stage before the rasterizer wrote, for each vertex
  /// of each primitive in order, view after view. Four words of header hold the
  /// number of vertices and zeros. Each vertex that fits follows, as its slots
  /// below `Vertex::Location0 + vertexLocations`.
  llvm::MutableArrayRef<uint8_t> vertices;
  uint32_t vertexLocations = 0;
  /// The buffers of transform feedback, which is written from their start.
  std::array<llvm::MutableArrayRef<uint8_t>, maxFeedbackBuffers> feedback;
};

/// Each attachment has `samples` samples and covers the whole framebuffer, in
/// all of its `layers`.
struct Framebuffer {
  uint32_t width = 0, height = 0, samples = 1, layers = 1;
  std::array<std::optional<ImageView>, maxColorAttachments> colors;
  std::optional<ImageView> depthStencil;
};

llvm::Error draw(Executor &executor, const Resources &resources,
                 const GraphicsState &state, const Framebuffer &framebuffer,
                 const DrawCall &call);

struct ClearValues {
  Texel color = {};
  float depth = 1;
  uint8_t stencil = 0;
};

void clear(const Framebuffer &framebuffer, const ClearValues &values);

/// Stores the mean of each pixel's samples, or for integers the first.
void resolve(const ImageView &multisampled, const ImageView &target);

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_DRAW_H
