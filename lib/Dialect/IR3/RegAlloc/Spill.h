//===- Spill.h - Keep values in private memory ------------------*- C++ -*-===//
//
// For the allocator, which spills when it cannot do without.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_REGALLOC_SPILL_H
#define IR3_LIB_DIALECT_IR3_REGALLOC_SPILL_H

#include "Dialect/IR3/Analysis/Machine.h"

namespace ir3 {

/// Brings the pressure of `file` down to `budget` units, or as near as the
/// instructions allow, and adds the memory that it takes to `info`. On a GPU
/// without private memory, only values that can be computed again give way.
void spill(mlir::Region &region, const adreno::GPU &gpu,
           const codegen::RegisterFile &file, adreno::ProgramInfo &info,
           unsigned budget);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_REGALLOC_SPILL_H
