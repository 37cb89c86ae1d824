//===- Stages.h - Launch the warps of a draw --------------------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_STAGES_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_STAGES_H

#include "Warp.h"

namespace ir3::exec::mali {

/// Fills the driver block for a draw, and pushes the uniforms.
void setUpDraw(StageState &state, const DrawInfo &draw);

class VertexStage {
public:
  VertexStage(const Shader &shader, const Resources &resources,
              const DrawInfo &draw, llvm::ArrayRef<VaryingSlot> consumer,
              const SimulatorOptions &options);

  /// Fails if the shader cannot give what the fragment shader expects.
  llvm::Error link() const;
  llvm::Error shade(llvm::ArrayRef<VertexInput> inputs,
                    llvm::MutableArrayRef<Vertex> outputs);

private:
  llvm::Error runEntries(Warp &warp, llvm::ArrayRef<VertexInput> inputs,
                         llvm::MutableArrayRef<Vertex> outputs);
  llvm::Error checkViewport(llvm::ArrayRef<VertexInput> inputs,
                            llvm::ArrayRef<Vertex> outputs);
  llvm::Error shadeInLayer(const VertexInput &input, Vertex &output);

  StageState state;
  DrawInfo draw;
  llvm::ArrayRef<VaryingSlot> consumer;
  /// A second run of some vertices is neither counted nor traced.
  SimulatorOptions quietOptions;
  Warp warp, quietWarp;
};

FragmentInfo getFragmentInfo(const ProgramInfo &info);

llvm::Error runFragmentStage(Warp &warp, StageState &state,
                             llvm::MutableArrayRef<Quad> quads);

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_STAGES_H
