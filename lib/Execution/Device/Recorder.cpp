//===- Recorder.cpp - Stores primitives before they are clipped -----------===//

#include "Recorder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

#include <cstring>

using namespace ir3::exec;
using llvm::ArrayRef;
using llvm::support::endian::write32le;

constexpr size_t headerBytes = sizeof(Texel);

Recorder::Recorder(const DrawCall &call) : call(call) {
  llvm::fill(call.vertices.take_front(headerBytes), 0);
}

void Recorder::storeVertex(const Vertex &vertex) {
  size_t size = sizeof(Texel) * (Vertex::Location0 + call.vertexLocations);
  size_t offset = headerBytes + size * vertexCount++;
  write32le(call.vertices.data(), vertexCount);
  if (offset + size > call.vertices.size())
    return;
  std::memcpy(&call.vertices[offset], vertex.slots.data(), size);
  // No shader writes this, so an executor may keep what it likes there.
  std::memset(&call.vertices[offset + sizeof(Texel) * Vertex::PointCoord], 0,
              sizeof(Texel));
}

/// A primitive is written whole to all the buffers of its stream, or to none.
void Recorder::feedBack(ArrayRef<const Vertex *> primitive, unsigned stream,
                        ArrayRef<Capture> captures) {
  auto bound = llvm::make_filter_range(captures, [&](const Capture &capture) {
    return capture.stream == stream && capture.buffer < maxFeedbackBuffers &&
           capture.word / 4 < Vertex::NumSlots &&
           !call.feedback[capture.buffer].empty();
  });
  uint64_t &written = fedBack[stream];
  uint64_t last = written + primitive.size() - 1;
  for (const Capture &capture : bound)
    if (last * capture.stride +
            std::max<uint64_t>(capture.stride, capture.offset + uint64_t(4)) >
        call.feedback[capture.buffer].size())
      return;
  for (const Vertex *vertex : primitive) {
    for (auto [word, _, buffer, offset, stride] : bound)
      write32le(&call.feedback[buffer][written * stride + offset],
                vertex->slots[word / 4][word % 4]);
    ++written;
  }
}

void Recorder::add(ArrayRef<const Vertex *> primitive, unsigned stream,
                   ArrayRef<Capture> captures) {
  if (stream == 0 && call.vertices.size() >= headerBytes)
    for (const Vertex *vertex : primitive)
      storeVertex(*vertex);
  feedBack(primitive, stream, captures);
}
