//===- ApplySteps.cpp - Put a block in the order that was found -----------===//

#include "Search.h"

using namespace mlir;

namespace ir3::bifrost {

void applySteps(Problem &problem, Block &block, ArrayRef<Step> steps,
                function_ref<void(const Step &)> startTuple,
                function_ref<void(Operation *, Unit)> placed) {
  Operation *terminator = &block.back();
  uint32_t front = 0;
  auto placeFences = [&](uint32_t end) {
    for (; front < end; ++front)
      if (problem.items[front].isFence)
        problem.items[front].op->moveBefore(terminator);
  };
  placeFences(llvm::find_if(problem.items,
                            [](const Item &item) { return !item.isFence; }) -
              problem.items.begin());
  for (const Step &step : steps) {
    if (startTuple)
      startTuple(step);
    for (Unit unit : bothUnits) {
      uint32_t rank = step.ranks[unsigned(unit)];
      if (rank == none)
        continue;
      Operation *op = problem.commit(rank, unit);
      if (op != terminator)
        op->moveBefore(terminator);
      if (placed)
        placed(op, unit);
    }
    placeFences(step.front);
  }
}

} // namespace ir3::bifrost
