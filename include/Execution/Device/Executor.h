//===- Executor.h - Runs the shaders of one pipeline ----------------------===//
//
// The device does the fixed-function work of a draw and calls an executor for
// the rest. Stages with no fixed function between them are run by one call, so
// how a vertex shader's outputs reach a tessellation control or geometry shader
// is the executor's own affair:
//
//   stages                calls
//   VS                    shadeVertices
//   VS, GS                shadePrimitives(vertices)
//   VS, TCS, TES          shadePatches, then shadeDomainPoints
//   VS, TCS, TES, GS      shadePatches, then shadePrimitives(points)
//
// A batch has any size from one up; the executor cuts it into waves.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_EXECUTOR_H
#define IR3_EXECUTION_DEVICE_EXECUTOR_H

#include "Execution/Device/Resources.h"
#include "Execution/Device/StageIO.h"
#include "Shader/Stage.h"
#include "Support/Unsupported.h"

namespace ir3::exec {

/// The execution modes of both tessellation stages, merged.
struct TessellationInfo {
  TessDomain domain = TessDomain::Triangles;
  TessSpacing spacing = TessSpacing::Equal;
  bool clockwise = false;
  bool pointMode = false;
};

struct GeometryInfo {
  /// 1, 2 or 3: the shader emits points, line strips or triangle strips.
  unsigned verticesPerOutputPrimitive = 3;
};

struct FragmentInfo {
  /// Bit n is set if the shader writes the colour at location n.
  uint32_t colorMask = 0;
  bool writesDepth = false;
  bool writesSampleMask = false;
  bool writesStencilReference = false;
  bool earlyFragmentTests = false;
  bool perSample = false;
  bool postDepthCoverage = false;
};

/// A component of an output that transform feedback writes to a buffer.
struct Capture {
  /// Four times its slot in a `Vertex`, plus its component.
  uint32_t word = 0;
  uint32_t stream = 0, buffer = 0;
  /// In bytes: its place in a vertex, and the distance between vertices.
  uint32_t offset = 0, stride = 0;
};

/// What the fixed functions need to know about a pipeline's shaders.
struct GraphicsInfo {
  std::optional<TessellationInfo> tessellation;
  std::optional<GeometryInfo> geometry;
  std::optional<FragmentInfo> fragment;
  /// Which of a `Vertex`'s eight distances clip, and which cull.
  uint8_t clipMask = 0;
  uint8_t cullMask = 0;
  bool writesPointSize = false;
  std::vector<Capture> captures;
};

struct DrawInfo {
  /// BaseVertex: the first vertex, or an indexed draw's vertex offset.
  uint32_t baseVertex = 0;
  uint32_t baseInstance = 0;
  bool indexed = false;
  uint32_t patchControlPoints = 3;
  uint32_t samples = 1;
  /// Bit n is set if colour attachment n holds integers of that kind.
  uint8_t unsignedColors = 0, signedColors = 0;
  /// Under multiview, each view is a draw of its own.
  uint32_t viewMask = 0, viewIndex = 0;
};

class Executor {
public:
  virtual ~Executor() = default;
  /// Whether it is an `amber::Driver`.
  virtual bool isDriver() const { return false; }

  virtual llvm::Error dispatch(const Resources &resources,
                               std::array<uint32_t, 3> groupCount) = 0;

  /// Whether the views below the last one are drawn even if the mask lacks
  /// them, which leaves it to the shader to hide its vertices.
  virtual bool drawsMaskedViews() const { return false; }

  /// Starts a draw. `resources` stays valid for all the calls that follow, up
  /// to `endDraw`.
  virtual llvm::Expected<GraphicsInfo> beginDraw(const Resources &resources,
                                                 const DrawInfo &draw) = 0;
  virtual void endDraw() {}

  /// `outputs` is as long as `inputs`, and zeroed.
  virtual llvm::Error shadeVertices(llvm::ArrayRef<VertexInput> inputs,
                                    llvm::MutableArrayRef<Vertex> outputs) = 0;

  /// Runs the vertex and control shaders on `levels.size()` patches, whose
  /// primitive ids count up from `firstPrimitiveId`. The executor keeps the
  /// other outputs of these patches until the next call.
  virtual llvm::Error
  shadePatches(llvm::ArrayRef<VertexInput> controlPoints,
               uint32_t firstPrimitiveId,
               llvm::MutableArrayRef<TessLevels> levels) = 0;

  /// `outputs` is as long as `points`, and zeroed.
  virtual llvm::Error
  shadeDomainPoints(llvm::ArrayRef<DomainPoint> points,
                    llvm::MutableArrayRef<Vertex> outputs) = 0;

  /// Runs the vertex shader on the `verticesPerPrimitive` consecutive inputs of
  /// each primitive, then every invocation of the geometry shader. Appends to
  /// `emitted` in order of primitive, invocation and emission.
  virtual llvm::Error shadePrimitives(llvm::ArrayRef<VertexInput> inputs,
                                      unsigned verticesPerPrimitive,
                                      uint32_t firstPrimitiveId,
                                      std::vector<EmittedVertex> &emitted) = 0;

  /// The same after the evaluation shader. A primitive has its patch's id.
  virtual llvm::Error shadePrimitives(llvm::ArrayRef<DomainPoint> points,
                                      unsigned verticesPerPrimitive,
                                      std::vector<EmittedVertex> &emitted) = 0;

  /// The quads of a batch may belong to different primitives.
  virtual llvm::Error shadeQuads(llvm::MutableArrayRef<Quad> quads) = 0;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_EXECUTOR_H
