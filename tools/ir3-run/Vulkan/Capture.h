//===- Capture.h - `AS vertices`, by transform feedback -------------------===//
//
// The last stage before the rasterizer is decorated so that the driver writes
// its outputs one after another. The host then moves each to its slot.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_CAPTURE_H
#define IR3_TOOLS_IR3_RUN_VULKAN_CAPTURE_H

#include "Shader.h"

namespace ir3::run::vulkan {

class Capture {
public:
  /// Decorates `module`, to keep the built-ins and the first `locations`.
  Capture(Scope &scope, Module &module, uint32_t locations);

  /// The bytes for which the driver needs room, to fill `vertices`.
  uint64_t getRoom(llvm::ArrayRef<uint8_t> vertices) const;
  /// Adds `count` to the header of `vertices`, and appends as many as fit.
  void append(llvm::MutableArrayRef<uint8_t> vertices,
              llvm::ArrayRef<uint8_t> captured, uint32_t count) const;

private:
  uint64_t getVertexSize() const;

  uint32_t locations;
  /// For each word that is captured, the word of an exec::Vertex that it is.
  std::vector<uint32_t> places;
};

/// Transform feedback cannot go with multiview. So each view is drawn alone,
/// by shaders in which this has made ViewIndex a constant.
void fixViewIndex(Module &module, uint32_t view);

/// The vertices in each primitive that reaches the rasterizer.
unsigned countCorners(const Shaders &shaders, exec::Topology topology);

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_CAPTURE_H
