//===- OutputMerger.h - Depth, stencil and blending -----------------------===//

#ifndef IR3_LIB_EXECUTION_DEVICE_OUTPUTMERGER_H
#define IR3_LIB_EXECUTION_DEVICE_OUTPUTMERGER_H

#include "Execution/Device/Draw.h"

namespace ir3::exec {

class OutputMerger {
public:
  OutputMerger(const GraphicsState &state, const Framebuffer &framebuffer,
               llvm::ArrayRef<Viewport> viewports, const FragmentInfo &shader);

  /// Before shading: runs the early tests, if the shader asks for them.
  /// Returns whether any sample is left.
  bool testEarly(Quad &quad) const;
  /// After shading: runs the other tests and stores the colours.
  void merge(const Quad &quad) const;

  /// The smallest step of the depth attachment at `depth`.
  double getDepthResolution(double depth) const;

private:
  /// Returns the samples of `coverage` that pass.
  uint32_t test(const Quad &quad, unsigned lane, uint32_t coverage,
                bool shaded) const;
  bool testSample(uint8_t *texel, float depth, const StencilFace &face) const;
  void storeColor(const Format &format, uint8_t *texel, const Texel &color,
                  const Texel &secondColor) const;

  const GraphicsState &state;
  const Framebuffer &framebuffer;
  llvm::ArrayRef<Viewport> viewports;
  FragmentInfo shader;
  const Channel *depthChannel = nullptr;
  /// Null also when the stencil test is off.
  const Channel *stencilChannel = nullptr;
};

} // namespace ir3::exec

#endif // IR3_LIB_EXECUTION_DEVICE_OUTPUTMERGER_H
