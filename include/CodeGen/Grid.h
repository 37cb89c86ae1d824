//===- Grid.h - A bit for each unit at each program point -------*- C++ -*-===//
//
// The allocator asks of it many times for every value, so the rows lie in one
// array and the questions are inline.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_GRID_H
#define IR3_CODEGEN_GRID_H

#include "llvm/ADT/bit.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ir3::codegen {

/// The points from `start` up to `end`.
struct Segment {
  uint32_t start, end;
};

class Grid {
public:
  explicit Grid(uint32_t numPoints) : stride(numPoints / 64 + 1) {}

  /// Only these many rows may be used. New ones are clear.
  void grow(unsigned units) {
    words.resize(std::max(words.size(), units * stride));
  }
  void clear() { std::fill(words.begin(), words.end(), 0); }

  bool test(unsigned unit, uint32_t point) const {
    return words[unit * stride + point / 64] >> point % 64 & 1;
  }

  /// The first point of `segment` that is set, or else its end.
  uint32_t findFirst(unsigned unit, Segment segment) const {
    const uint64_t *row = &words[unit * stride];
    for (uint32_t at = segment.start; at < segment.end; at = (at | 63) + 1)
      if (uint64_t bits = row[at / 64] >> at % 64)
        return std::min<uint32_t>(at + llvm::countr_zero(bits), segment.end);
    return segment.end;
  }

  void set(unsigned unit, Segment segment) {
    uint64_t *row = &words[unit * stride];
    for (uint32_t at = segment.start; at < segment.end; at = (at | 63) + 1)
      row[at / 64] |= ~0ULL >> (64 - std::min(segment.end - at, 64U))
                                   << at % 64;
  }

private:
  size_t stride;
  std::vector<uint64_t> words;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_GRID_H
