//===- Reconvergence.h - Where a wave parks and resumes lanes ---*- C++ -*-===//
//
// When a branch splits a wave, it goes on at the lower address and parks the
// other lanes at the higher one. A forward jump cannot carry the wave past
// parked lanes: the jumping lanes park too, and the wave resumes the nearest.
// Those hand-overs are the physical edges, which no single lane follows.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_ANALYSIS_RECONVERGENCE_H
#define IR3_DIALECT_IR3_ANALYSIS_RECONVERGENCE_H

#include "mlir/IR/Region.h"

#include <vector>

namespace ir3 {

/// For a region whose terminators are `ir3.goto`, `ir3.branch` and `ir3.exit`.
struct Reconvergence {
  explicit Reconvergence(mlir::Region &region);

  struct BlockInfo {
    mlir::Block *block;
    llvm::SmallVector<unsigned, 2> successors;
    /// The successors of the wave that are not those of a lane.
    llvm::SmallVector<unsigned, 2> physicalSuccessors;
    /// Parked lanes may rejoin here, so the block needs (jp).
    bool resumes = false;
  };

  /// In layout order.
  std::vector<BlockInfo> blocks;
  /// The most blocks at which lanes are parked at once.
  unsigned branchStack = 0;
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_ANALYSIS_RECONVERGENCE_H
