//===- Geometry.h - The stages before the rasterizer ------------*- C++ -*-===//
//
// A stage that feeds a tessellation control or geometry shader stores its
// outputs to on-chip memory, and a control shader stores its own to two
// buffers. The shaders compute every address themselves, from a header in each
// lane and from strides and offsets that the driver supplies.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_GEOMETRY_H
#define IR3_LIB_EXECUTION_SIMULATOR_GEOMETRY_H

#include "Wave.h"

#include <bitset>

namespace ir3::exec::sim {

/// Null for the stages that the pipeline lacks.
struct GeometryShaders {
  const Shader *vertex = nullptr;
  const Shader *control = nullptr;
  const Shader *evaluation = nullptr;
  const Shader *geometry = nullptr;

  /// Checks that each stage hands over to the next.
  llvm::Error validate() const;
  GraphicsInfo getGraphicsInfo() const;
};

/// A bit for each word of a `Vertex`.
using VertexMask = std::bitset<size_t(4) * Vertex::NumSlots>;

/// The state of one draw. The methods are those of `Executor`.
class GeometryStages {
public:
  GeometryStages(const GeometryShaders &shaders, const Resources &resources,
                 const DrawInfo &draw, Wave &wave);

  llvm::Error runEarlyPreambles();
  /// `defined`, unless it is empty, learns which outputs have defined values.
  llvm::Error shadeVertices(llvm::ArrayRef<VertexInput> inputs,
                            llvm::MutableArrayRef<Vertex> outputs,
                            llvm::MutableArrayRef<VertexMask> defined = {});
  llvm::Error shadePatches(llvm::ArrayRef<VertexInput> controlPoints,
                           uint32_t firstPrimitiveId,
                           llvm::MutableArrayRef<TessLevels> levels);
  llvm::Error shadeDomainPoints(llvm::ArrayRef<DomainPoint> points,
                                llvm::MutableArrayRef<Vertex> outputs);
  llvm::Error shadePrimitives(llvm::ArrayRef<VertexInput> inputs,
                              unsigned verticesPerPrimitive,
                              uint32_t firstPrimitiveId,
                              std::vector<EmittedVertex> &emitted);
  llvm::Error shadePrimitives(llvm::ArrayRef<DomainPoint> points,
                              unsigned verticesPerPrimitive,
                              std::vector<EmittedVertex> &emitted);

private:
  /// A group of primitives whose vertices fill at most one wave.
  struct Group {
    unsigned size;
    unsigned verticesPerPrimitive;
    /// The patch number of the first, in the tessellation buffers.
    unsigned firstPatch;
    llvm::function_ref<uint32_t(unsigned)> getPrimitiveId;
  };

  void launch(llvm::ArrayRef<VertexInput> inputs);
  void launch(llvm::ArrayRef<DomainPoint> points);
  template <typename Input>
  llvm::Error shade(llvm::ArrayRef<Input> inputs,
                    llvm::MutableArrayRef<Vertex> outputs,
                    llvm::MutableArrayRef<VertexMask> defined = {});
  template <typename Input>
  llvm::Error amplify(llvm::ArrayRef<Input> inputs,
                      unsigned verticesPerPrimitive,
                      llvm::function_ref<uint32_t(unsigned)> getPrimitiveId,
                      std::vector<EmittedVertex> &emitted);

  /// Runs the launched wave, which stores its vertices for `consumer`.
  llvm::Error runProducer(const Group &group, const StageState &consumer);
  llvm::Error runControl(const Group &group);
  llvm::Error runGeometry(const Group &group,
                          std::vector<EmittedVertex> &emitted);
  uint32_t getFactor(unsigned patch, unsigned index) const;

  GeometryShaders shaders;
  DrawInfo draw;
  Wave &wave;
  std::optional<StageState> vertex, control, evaluation, geometry;
  TrackedMemory interStageMemory;
  /// The parameter buffer and the factor buffer.
  std::array<std::vector<uint8_t>, 2> tessellationBytes;
  std::array<BufferRange, 2> tessellationBuffers;
};

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_GEOMETRY_H
