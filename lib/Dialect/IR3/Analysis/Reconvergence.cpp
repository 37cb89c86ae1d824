//===- Reconvergence.cpp - Where a wave parks and resumes lanes -----------===//
//
// One sweep in layout order carries the set of blocks at which lanes may be
// parked. Lanes that left a loop stay parked through its later iterations, so
// the sweep repeats until each loop header has seen them.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Reconvergence.h"

#include "Dialect/IR3/IR/Ops.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace ir3;

Reconvergence::Reconvergence(Region &region) {
  DenseMap<Block *, unsigned> positions;
  for (Block &block : region) {
    positions[&block] = blocks.size();
    blocks.push_back({&block});
  }
  for (BlockInfo &info : blocks)
    for (Block *successor : info.block->getSuccessors())
      info.successors.push_back(positions[successor]);

  using ParkedSet = llvm::SmallSetVector<unsigned, 4>;
  DenseMap<unsigned, ParkedSet> parkedDuringLoop;
  for (bool changed = true; std::exchange(changed, false);) {
    ParkedSet parked;
    for (auto [position, info] : llvm::enumerate(blocks)) {
      info.resumes = parked.remove(position);
      if (auto loop = parkedDuringLoop.find(position);
          loop != parkedDuringLoop.end())
        parked.insert_range(loop->second);

      info.physicalSuccessors.clear();
      ParkedSet before = parked;
      auto branch = dyn_cast<BranchOp>(info.block->back());
      if (branch && branch.isDivergent() && !branch.getPredicated() &&
          info.successors[0] != info.successors[1])
        if (unsigned far = *llvm::max_element(info.successors); far > position)
          parked.insert(far);

      for (unsigned target : info.successors) {
        for (unsigned point : before) {
          if (point >= target)
            continue;
          parked.insert(target);
          if (!llvm::is_contained(info.successors, point) &&
              !llvm::is_contained(info.physicalSuccessors, point))
            info.physicalSuccessors.push_back(point);
        }
      }
      for (unsigned target : info.successors)
        if (target <= position)
          for (unsigned point : parked)
            changed |= parkedDuringLoop[target].insert(point);
      branchStack = std::max<unsigned>(branchStack, parked.size());
    }
  }
}
