//===- BlockLayout.cpp - Loops and guards, from block order ---------------===//

#include "BlockLayout.h"

#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace ir3;

float BlockLayout::Place::getFrequency() const {
  // A loop is taken to run 8 times, up to this depth, and a guard to let half
  // of the lanes pass.
  constexpr unsigned log2Trips = 3, deepest = 4;
  return float(1U << log2Trips * std::min(loopDepth, deepest)) /
         (guard ? 2 : 1);
}

BlockLayout::BlockLayout(Region &region) {
  for (auto [position, block] : llvm::enumerate(region)) {
    places[&block].position = position;
    for (Block *target : block.getSuccessors())
      if (auto header = places.find(target); header != places.end())
        header->second.latch = position;
  }

  SmallVector<unsigned> latches;
  unsigned furthest = 0;
  Operation *furthestJump = nullptr;
  for (Block &block : region) {
    Place &place = places[&block];
    while (!latches.empty() && latches.back() < place.position)
      latches.pop_back();
    if (place.latch)
      latches.push_back(*place.latch);
    place.loopDepth = latches.size();
    place.guard = furthest > place.position ? furthestJump : nullptr;
    for (Block *target : block.getSuccessors()) {
      if (places[target].position > furthest) {
        furthest = places[target].position;
        furthestJump = &block.back();
      }
    }
  }
}
