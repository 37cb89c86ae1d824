//===- Bench.cpp - What the tests of any simulator run against ------------===//

#include "Bench.h"

#include <cstring>

using namespace ir3::exec;
using namespace llvm;

testing::AssertionResult ir3::exec::contains(StringRef text, StringRef part) {
  if (text.contains(part))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the text is: " << text.str();
}

Bench::Bench() {
  resources.memory = &memory;
  output = makeBuffer(Words(256));
  corners[0].slots[Vertex::Location0][0] = bits(1);
  corners[1].slots[Vertex::Location0][0] = bits(2);
  corners[2].slots[Vertex::Location0][0] = bits(5);
  corners[0].slots[Vertex::Location0 + 1][0] = 77;
  triangle.vertices = {&corners[0], &corners[1], &corners[2]};
  quad = {.primitive = &triangle, .x = 2};
  for (unsigned lane = 0; lane < 4; ++lane) {
    quad.lanes[lane].coverage = lane != 3;
    quad.lanes[lane].center.perspective = {float(lane & 1), float(lane >> 1)};
  }
}

BufferRange Bench::makeBuffer(const Words &words) {
  BufferRange buffer = memory.allocate(4 * words.size());
  std::memcpy(buffer.bytes.data(), words.data(), buffer.bytes.size());
  return buffer;
}

ImageView Bench::makeImage(StringRef format, uint32_t size, const Words &words,
                           unsigned levels) {
  ImageView image{Format::parse(format).value_or(Format())};
  uint8_t *data = makeBuffer(words).bytes.data();
  for (unsigned level = 0; level < levels; ++level, size /= 2) {
    image.levels.push_back({data, size, size});
    data += size_t(size) * size * image.format.size;
  }
  return image;
}
