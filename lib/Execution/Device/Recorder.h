//===- Recorder.h - Stores primitives before they are clipped -------------===//

#ifndef IR3_LIB_EXECUTION_DEVICE_RECORDER_H
#define IR3_LIB_EXECUTION_DEVICE_RECORDER_H

#include "Execution/Device/Draw.h"

namespace ir3::exec {

/// Fills a draw's `vertices` and its buffers of transform feedback.
class Recorder {
public:
  explicit Recorder(const DrawCall &call);

  void add(llvm::ArrayRef<const Vertex *> primitive, unsigned stream,
           llvm::ArrayRef<Capture> captures);

private:
  void storeVertex(const Vertex &vertex);
  void feedBack(llvm::ArrayRef<const Vertex *> primitive, unsigned stream,
                llvm::ArrayRef<Capture> captures);

  const DrawCall &call;
  uint32_t vertexCount = 0;
  /// The vertices that transform feedback has written of each stream.
  std::array<uint64_t, maxVertexStreams> fedBack = {};
};

} // namespace ir3::exec

#endif // IR3_LIB_EXECUTION_DEVICE_RECORDER_H
