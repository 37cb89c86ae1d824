//===- Bench.h - What the tests of any simulator run against ----*- C++ -*-===//

#ifndef IR3_UNITTESTS_SIMULATOR_BENCH_H
#define IR3_UNITTESTS_SIMULATOR_BENCH_H

#include "Execution/Device/Executor.h"
#include "Execution/Simulator/Options.h"

#include <bit>
#include <gtest/gtest.h>

namespace ir3::exec {

using Words = std::vector<uint32_t>;

inline uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

testing::AssertionResult contains(llvm::StringRef text, llvm::StringRef part);

class Bench : public testing::Test {
protected:
  Bench();

  BufferRange makeBuffer(const Words &words);
  /// A square image, whose texels in each level follow those of the last.
  ImageView makeImage(llvm::StringRef format, uint32_t size, const Words &words,
                      unsigned levels = 1);

  SimulatorOptions options;
  uint32_t groups = 1;
  Memory memory;
  Resources resources;
  /// Zeroed.
  BufferRange output;

  /// In the quad, location 0 is 1 + x + 4 y and location 1 is a flat 77. The
  /// last pixel is not covered.
  std::array<Vertex, 3> corners;
  RasterPrimitive triangle;
  Quad quad;
};

} // namespace ir3::exec

#define EXPECT_FAULT(error, text) EXPECT_TRUE(contains(error, text))

#endif // IR3_UNITTESTS_SIMULATOR_BENCH_H
