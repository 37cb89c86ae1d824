//===- Reorder.h - Schedule again for the allocator's sake ------*- C++ -*-===//
//
// Budgets are in units of the general file. Both functions leave `flat` stale.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_REGALLOC_REORDER_H
#define IR3_LIB_DIALECT_IR3_REGALLOC_REORDER_H

#include "CodeGen/FlatRegion.h"
#include "ISA/GPU.h"
#include "ISA/ProgramInfo.h"

namespace ir3 {

/// Orders the blocks of a region that has been spilled, so that reloads come
/// early and together.
void hideReloads(const codegen::FlatRegion &flat, const adreno::GPU &gpu,
                 adreno::Stage stage, unsigned budget);

/// What a wave spends, with a loop counted eight times.
struct WaveTime {
  uint64_t slots = 0, stalls = 0;
};

/// Gives the blocks that exceed `budget` an order that does not. Returns false,
/// and changes nothing, if there are none, if one of them has no such order, or
/// if `pays` refuses the change in time.
bool relieveBlocks(const codegen::FlatRegion &flat, const adreno::GPU &gpu,
                   adreno::Stage stage, unsigned budget,
                   llvm::function_ref<bool(WaveTime, WaveTime)> pays);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_REGALLOC_REORDER_H
