//===- StageIO.h - What passes between shaders and fixed functions --------===//
//
// Varyings are opaque words to the device: it reads only the built-in slots,
// and clips in barycentric space, so an executor may keep 16-bit and 64-bit
// values in them however it likes.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_STAGEIO_H
#define IR3_EXECUTION_DEVICE_STAGEIO_H

#include "Execution/Device/Format.h"

namespace ir3::exec {

constexpr unsigned maxVertexAttributes = 32;
constexpr unsigned maxVaryingLocations = 32;
constexpr unsigned maxColorAttachments = 8;
constexpr unsigned maxFeedbackBuffers = 4;
constexpr unsigned maxVertexStreams = 4;

/// One invocation of the vertex shader.
struct VertexInput {
  /// Includes the base vertex.
  uint32_t vertexIndex = 0;
  /// Includes the base instance.
  uint32_t instanceIndex = 0;
  /// By location, already converted from the attribute's format.
  std::array<Texel, maxVertexAttributes> attributes = {};
};

/// The outputs of the last stage before rasterization.
struct Vertex {
  /// Scalars are in component 0.
  enum Slot : unsigned {
    Position,
    PointSize,
    /// Eight floats: the clip distances, then the cull distances.
    Distances0,
    Distances1,
    Layer,
    ViewportIndex,
    /// The device fills this in unless there is a geometry shader.
    PrimitiveId,
    /// The device fills this in for points; interpolate it like a varying.
    PointCoord,
    /// Location n is slot `Location0 + n`.
    Location0,
    NumSlots = Location0 + maxVaryingLocations,
  };

  std::array<Texel, NumSlots> slots = {};
};

struct TessLevels {
  std::array<float, 4> outer = {};
  std::array<float, 2> inner = {};
};

/// One invocation of the tessellation evaluation shader.
struct DomainPoint {
  /// An index into the patches of the latest `Executor::shadePatches`.
  uint32_t patch = 0;
  /// For triangles the third coordinate is exactly 1 - u - v.
  float u = 0;
  float v = 0;
};

/// A vertex that a geometry shader emitted.
struct EmittedVertex {
  Vertex vertex;
  /// In its stream, it is the first of its invocation or follows an
  /// EndPrimitive.
  bool startsStrip = false;
  /// Only stream 0 is rasterized.
  uint8_t stream = 0;
};

/// A varying is `v0 + i * (v1 - v0) + j * (v2 - v0)`.
struct Barycentrics {
  std::array<float, 2> perspective;
  std::array<float, 2> linear;
  /// FragCoord.z and FragCoord.w.
  float depth;
  float inverseW;
};

/// A primitive in framebuffer space. Lines and points come as triangles too.
struct RasterPrimitive {
  /// A linear function of the position relative to `origin`.
  struct Plane {
    double dx = 0, dy = 0, constant = 0;
    double at(double x, double y) const { return dx * x + dy * y + constant; }
  };

  /// Flat varyings are those of the first, the provoking vertex.
  std::array<const Vertex *, 3> vertices = {};
  bool frontFacing = true;
  /// Where it is drawn. Under multiview, the layer is the view.
  uint32_t layer = 0, view = 0, viewport = 0;

  std::array<double, 2> origin = {};
  /// The weights of vertices 1 and 2, each divided by the clip-space w.
  Plane iOverW, jOverW;
  Plane inverseW, depth;
  /// The clip-space w of vertices 1 and 2.
  std::array<double, 2> w = {1, 1};

  /// Takes framebuffer coordinates, in which pixel centres are at n + 0.5.
  Barycentrics evaluate(float x, float y) const;
};

/// One invocation of the fragment shader.
struct Fragment {
  /// The samples covered, which is SampleMaskIn. Zero in a helper lane.
  uint32_t coverage = 0;
  /// Those of them that the early tests rejected. Under post-depth coverage
  /// they are taken out of `coverage` instead.
  uint32_t rejected = 0;
  /// At the pixel's centre, in helper lanes too.
  Barycentrics center;

  /// The executor sets this for a lane that discards or demotes itself.
  bool killed = false;
  /// These are read only if `FragmentInfo` says that the shader writes them.
  float depth;
  uint32_t sampleMask;
  uint32_t stencilReference;
  /// By location, with 16-bit outputs widened to 32 bits. The second source of
  /// a dual-source blend is at location 1.
  std::array<Texel, maxColorAttachments> colors;
};

/// Lane n shades the pixel (x + n % 2, y + n / 2).
struct Quad {
  const RasterPrimitive *primitive = nullptr;
  /// Both are even.
  uint32_t x = 0;
  uint32_t y = 0;
  /// The framebuffer's samples in a pixel.
  uint8_t samples = 1;
  /// The sample being shaded, when the shader runs once for each.
  uint8_t sampleId = 0;
  std::array<Fragment, 4> lanes;

  /// At an offset from the lane's pixel centre.
  Barycentrics atOffset(unsigned lane, float dx, float dy) const;
  Barycentrics atSample(unsigned lane, unsigned sample) const;
  Barycentrics atCentroid(unsigned lane) const;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_STAGEIO_H
