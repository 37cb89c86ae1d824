//===- Constraints.cpp - What a machine asks of the allocator -------------===//

#include "CodeGen/Constraints.h"

using namespace ir3::codegen;

ConstrainedRegion::ConstrainedRegion(mlir::Region &region,
                                     const AllocatedMachine &machine)
    : FlatRegion(region, machine), machine(&machine), constraints(ops.size()) {
  // The runs move as they grow, so the ops get their slices afterwards.
  llvm::SmallVector<std::pair<uint32_t, uint32_t>> counts;
  for (uint32_t op = 0; op < ops.size(); ++op) {
    size_t before = runs.size();
    machine.constrain(ops[op].op, constraints[op], runs);
    if (runs.size() > before)
      counts.emplace_back(op, runs.size() - before);
  }
  llvm::ArrayRef<Run> rest = runs;
  for (auto [op, count] : counts) {
    constraints[op].runs = rest.take_front(count);
    rest = rest.drop_front(count);
  }
}
