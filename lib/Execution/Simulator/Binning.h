//===- Binning.h - Checks a vertex shader's binning variant ---------------===//
//
// Adreno sorts primitives into tiles by the positions that the binning variant
// computes, and then draws each tile with the full shader. If the two disagree,
// parts of a primitive go missing. So both run on every vertex.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BINNING_H
#define IR3_LIB_EXECUTION_SIMULATOR_BINNING_H

#include "Geometry.h"

namespace ir3::exec::sim {

class BinningPass {
public:
  /// `full` has a binning variant.
  static llvm::Expected<std::unique_ptr<BinningPass>>
  load(const adreno::Program &full, const SimulatorOptions &options);

  BinningPass(Shader variant, const adreno::ProgramInfo &full,
              const SimulatorOptions &options);

  llvm::Error beginDraw(const Resources &resources, const DrawInfo &draw);
  void endDraw() { stages.reset(); }

  /// Runs the variant, undoes its stores, has `full` fill `outputs`, and fails
  /// if the two differ.
  llvm::Error shadeVertices(GeometryStages &full,
                            llvm::ArrayRef<VertexInput> inputs,
                            llvm::MutableArrayRef<Vertex> outputs);

private:
  Shader variant;
  /// What the binning pass uses of the full shader's outputs.
  VertexMask needed;
  /// The variant is neither counted nor traced.
  SimulatorOptions options;
  Wave wave;
  Memory *memory = nullptr;
  std::optional<GeometryStages> stages;
};

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_BINNING_H
